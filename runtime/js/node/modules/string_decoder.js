'use strict';

const { invalidType } = require('internal/errors');
const host = require('internal/host');
const { encodings, join, nameOf, unfinishedUTF8, unfinishedUTF16 } = require('internal/util/encodings');

const nothing = new Uint8Array(0);
const held = Symbol('held');

/** @type {Record<string, ((bytes: Uint8Array) => number) | undefined>} How many bytes must wait for the next chunk. */
const unfinished = {
  utf8: unfinishedUTF8,
  utf16le: unfinishedUTF16,
  base64: (bytes) => bytes.length % 3,
  base64url: (bytes) => bytes.length % 3,
};

/** @typedef {{encoding: string, [held]: Uint8Array, write(chunk: string | ArrayBufferView): string}} Decoder */

/**
 * Not a class, since libraries call it on objects of their own.
 * @type {(this: Decoder, encoding?: string) => void}
 */
const StringDecoder = function (encoding) {
  this.encoding = nameOf(encoding);
  this[held] = nothing;
};

/** @type {(this: Decoder, chunk: string | ArrayBufferView) => string} */
StringDecoder.prototype.write = function (chunk) {
  if (typeof chunk === 'string') return chunk;
  if (!ArrayBuffer.isView(chunk)) throw invalidType('buf', 'an instance of Buffer, TypedArray, or DataView', chunk);
  const bytes = join(this[held], host.view(chunk));
  const ready = bytes.length - (unfinished[this.encoding]?.(bytes) ?? 0);
  this[held] = ready === bytes.length ? nothing : new Uint8Array(bytes.subarray(ready));
  return encodings[this.encoding].decode(ready === bytes.length ? bytes : bytes.subarray(0, ready));
};

/** @type {(this: Decoder, chunk?: string | ArrayBufferView) => string} */
StringDecoder.prototype.end = function (chunk) {
  const text = (chunk === undefined ? '' : this.write(chunk)) + encodings[this.encoding].decode(this[held]);
  this[held] = nothing;
  return text;
};

module.exports = { StringDecoder };
