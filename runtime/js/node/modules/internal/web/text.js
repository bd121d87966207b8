'use strict';
// TextEncoder, and TextDecoder for UTF-8, UTF-16 and Windows-1252.

const { coded, invalidType } = require('internal/errors');
const host = require('internal/host');
const native = require('internal/native');
const { encodings, join, unfinishedUTF8, unfinishedUTF16 } = require('internal/util/encodings');

class TextEncoder {
  get encoding() { return 'utf-8'; }
  get [Symbol.toStringTag]() { return 'TextEncoder'; }

  encode(text = '') {
    return host.utf8Encode(`${text}`);
  }

  /**
   * @param {string} text
   * @param {Uint8Array} target
   */
  encodeInto(text, target) {
    const bytes = host.utf8Encode(text);
    const fitting = bytes.subarray(0, target.length);
    const written = fitting.length - unfinishedUTF8(fitting);
    target.set(fitting.subarray(0, written));
    return { read: written === bytes.length ? text.length : host.utf8Decode(fitting.subarray(0, written)).length, written };
  }
}

/** @param {Uint8Array} bytes */
const swapped = (bytes) => Uint8Array.from(bytes, (byte, i) => bytes[i ^ 1] ?? byte);

/** @param {Uint8Array} bytes */
function decodeUTF16(bytes) {
  const text = encodings.utf16le.decode(bytes);
  const cut = unfinishedUTF16(bytes) === 1; // After half a pair, the two faults count as one.
  return { text: text.toWellFormed() + (cut ? '\ufffd' : ''), valid: !cut && text.isWellFormed() };
}

/** What Windows-1252 has from 0x80 to 0x9f, where it differs from Latin-1. */
const windowsExtras = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** @type {Record<string, {labels: string[], unfinished(bytes: Uint8Array): number, decode(bytes: Uint8Array, fatal: boolean): {text: string, valid: boolean}}>} */
const decoders = {
  'utf-8': {
    labels: ['utf8', 'unicode-1-1-utf-8'],
    unfinished: unfinishedUTF8,
    decode: (bytes, fatal) => ({ text: native.utf8Decode(bytes), valid: !fatal || native.utf8Valid(bytes) }),
  },
  'utf-16le': { labels: ['utf-16', 'ucs-2', 'unicode'], unfinished: unfinishedUTF16, decode: decodeUTF16 },
  'utf-16be': { labels: [], unfinished: (bytes) => unfinishedUTF16(swapped(bytes)), decode: (bytes) => decodeUTF16(swapped(bytes)) },
  'windows-1252': {
    labels: ['latin1', 'l1', 'iso-8859-1', 'iso8859-1', 'iso_8859-1', 'ascii', 'us-ascii', 'cp1252'],
    unfinished: () => 0,
    decode: (bytes) => ({
      text: encodings.latin1.decode(bytes).replace(/[\x80-\x9f]/g, (char) => windowsExtras[char.charCodeAt(0) - 0x80]),
      valid: true,
    }),
  },
};

const nothing = new Uint8Array(0);

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #held = nothing;
  #begun = false;

  /**
   * @param {string} [label]
   * @param {{fatal?: boolean, ignoreBOM?: boolean} | null} [options]
   */
  constructor(label = 'utf-8', options) {
    const wanted = `${label}`.trim().toLowerCase();
    const encoding = Object.keys(decoders).find((name) => name === wanted || decoders[name].labels.includes(wanted));
    if (!encoding) throw coded(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    this.#encoding = encoding;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding() { return this.#encoding; }
  get fatal() { return this.#fatal; }
  get ignoreBOM() { return this.#ignoreBOM; }
  get [Symbol.toStringTag]() { return 'TextDecoder'; }

  /**
   * @param {ArrayBufferView | ArrayBufferLike} [input]
   * @param {{stream?: boolean} | null} [options]
   */
  decode(input = nothing, options) {
    if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer) && !(input instanceof SharedArrayBuffer)) {
      throw invalidType('input', 'an instance of ArrayBuffer or ArrayBufferView', input);
    }
    const decoder = decoders[this.#encoding];
    const bytes = join(this.#held, host.view(input));
    const ready = bytes.length - (options?.stream ? decoder.unfinished(bytes) : 0);
    this.#held = ready === bytes.length ? nothing : new Uint8Array(bytes.subarray(ready));
    const { text, valid } = decoder.decode(bytes.subarray(0, ready), this.#fatal);
    const marked = !this.#begun && !this.#ignoreBOM && text.startsWith('\ufeff');
    this.#begun = Boolean(options?.stream) && (this.#begun || text !== '');
    if (this.#fatal && !valid) throw coded(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', `The encoded data was not valid for encoding ${this.#encoding}`);
    return marked ? text.slice(1) : text;
  }
}

module.exports = { TextEncoder, TextDecoder };
