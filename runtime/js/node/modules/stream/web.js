'use strict';
// node:stream/web: the standard streams from web-streams-polyfill, and the transforms built on them.

const { coded, invalidType } = require('internal/errors');

/** @type {typeof import('node:stream/web')} */
const streams = require('thirdparty/web-streams-polyfill');

/** The two ends of a TransformStream, without being one. */
class Pair {
  #ends;

  /** @param {import('node:stream/web').Transformer} transformer */
  constructor(transformer) { this.#ends = new streams.TransformStream(transformer); }

  get readable() { return this.#ends.readable; }
  get writable() { return this.#ends.writable; }
}

class TextDecoderStream extends Pair {
  #decoder;

  /** @param {string} [encoding] @param {{fatal?: boolean, ignoreBOM?: boolean}} [options] */
  constructor(encoding, options) {
    const decoder = new TextDecoder(encoding, options);
    super({
      transform(chunk, controller) {
        const text = decoder.decode(chunk, { stream: true });
        if (text) controller.enqueue(text);
      },
      flush(controller) {
        const text = decoder.decode();
        if (text) controller.enqueue(text);
      },
    });
    this.#decoder = decoder;
  }

  get encoding() { return this.#decoder.encoding; }
  get fatal() { return this.#decoder.fatal; }
  get ignoreBOM() { return this.#decoder.ignoreBOM; }
}

class TextEncoderStream extends Pair {
  constructor() {
    const encoder = new TextEncoder();
    let halfPair = '';
    super({
      transform(chunk, controller) {
        const text = `${halfPair}${chunk}`;
        halfPair = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
        if (text.length > halfPair.length) controller.enqueue(encoder.encode(halfPair ? text.slice(0, -1) : text));
      },
      flush(controller) { if (halfPair) controller.enqueue(encoder.encode(halfPair)); },
    });
  }

  get encoding() { return 'utf-8'; }
}

/**
 * @param {string} format
 * @param {Record<string, () => import('node:stream').Transform>} makers by format
 * @returns {import('node:stream/web').Transformer}
 */
function zlibTransformer(format, makers) {
  if (!Object.hasOwn(makers, format)) throw coded(TypeError, 'ERR_INVALID_ARG_VALUE', `The argument 'format' is invalid. Received '${format}'`);
  const engine = makers[format]();
  return {
    start(controller) {
      engine.on('data', (chunk) => {
        try {
          controller.enqueue(new Uint8Array(chunk));
        } catch {
          engine.destroy(); // The reader has cancelled.
        }
      });
      engine.on('error', (error) => controller.error(error));
    },
    transform(chunk) {
      const bytes = require('internal/blob').viewOf(chunk) ?? chunk;
      if (typeof bytes !== 'string' && !(bytes instanceof Uint8Array)) throw invalidType('chunk', 'an instance of Buffer, TypedArray, or DataView', chunk);
      return new Promise((resolve, reject) => { engine.write(bytes, (error) => (error ? reject(error) : resolve())); });
    },
    flush: () => new Promise((resolve, reject) => {
      if (engine.readableEnded) resolve();
      engine.on('end', resolve).on('error', reject).end();
    }),
  };
}

class CompressionStream extends Pair {
  /** @param {string} format */
  constructor(format) {
    const zlib = require('zlib');
    super(zlibTransformer(format, { gzip: zlib.createGzip, deflate: zlib.createDeflate, 'deflate-raw': zlib.createDeflateRaw }));
  }
}

class DecompressionStream extends Pair {
  /** @param {string} format */
  constructor(format) {
    const zlib = require('zlib');
    super(zlibTransformer(format, { gzip: zlib.createGunzip, deflate: zlib.createInflate, 'deflate-raw': zlib.createInflateRaw }));
  }
}

module.exports = { ...streams, TextDecoderStream, TextEncoderStream, CompressionStream, DecompressionStream };
