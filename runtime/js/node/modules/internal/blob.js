'use strict';
// Blob and File, held in memory.

const { coded } = require('internal/errors');

/** @param {Uint8Array[]} chunks */
function concat(chunks) {
  const all = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    all.set(chunk, offset);
    offset += chunk.length;
  }
  return all;
}

/**
 * Views binary data as bytes, without a copy.
 * @param {unknown} data
 * @returns {Uint8Array | undefined}
 */
function viewOf(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return data instanceof ArrayBuffer ? new Uint8Array(data) : undefined;
}

/** @type {(blob: Blob) => Uint8Array} */
let bytesOf = () => new Uint8Array();

class Blob {
  #bytes;
  #type;

  static { bytesOf = (blob) => blob.#bytes; }

  /** @param {any} [parts] @param {{type?: string}} [options] */
  constructor(parts = [], options) {
    if (typeof parts !== 'object' || !parts?.[Symbol.iterator]) throw coded(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "sources" argument must be a sequence');
    /** @type {Uint8Array} */
    this.#bytes = concat(Array.from(parts, (part) =>
      (part instanceof Blob ? part.#bytes : viewOf(part) ?? new TextEncoder().encode(`${part}`))));
    const type = `${options?.type ?? ''}`;
    this.#type = /^[ -~]*$/.test(type) ? type.toLowerCase() : '';
  }

  get size() { return this.#bytes.length; }
  get type() { return this.#type; }

  /** @param {number} [start] @param {number} [end] @param {string} [type] */
  slice(start, end, type) { return new Blob([this.#bytes.subarray(start, end)], { type }); }

  async bytes() { return this.#bytes.slice(); }
  async arrayBuffer() { return this.#bytes.slice().buffer; }
  async text() { return new TextDecoder().decode(this.#bytes); }

  /** @returns {ReadableStream<Uint8Array>} */
  stream() {
    const bytes = this.#bytes;
    return new ReadableStream({
      type: 'bytes',
      start(controller) {
        if (bytes.length > 0) controller.enqueue(bytes.slice());
        controller.close();
      },
    });
  }

  get [Symbol.toStringTag]() { return 'Blob'; }

  [Symbol.for('nodejs.util.inspect.custom')]() { return `Blob { size: ${this.size}, type: '${this.type}' }`; }
}

class File extends Blob {
  #name;
  #lastModified;

  /** @param {any} parts @param {string} name @param {{type?: string, lastModified?: number}} [options] */
  constructor(parts, name, options) {
    if (arguments.length < 2) throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "fileBits" and "fileName" arguments must be specified');
    super(parts, options);
    this.#name = `${name}`;
    this.#lastModified = Number(options?.lastModified ?? Date.now());
  }

  get name() { return this.#name; }
  get lastModified() { return this.#lastModified; }
  get [Symbol.toStringTag]() { return 'File'; }
}

module.exports = { Blob, File, bytesOf, concat, viewOf };
