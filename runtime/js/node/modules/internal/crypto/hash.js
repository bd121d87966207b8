'use strict';
// Hash and Hmac.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const { digestName, unsupported, Message } = require('./digests');
const { LazyStream } = require('./lazy_stream');

/** How much a Hash holds before the host absorbs it. */
const maxHeld = 1 << 16;

const finalized = () => errors.coded(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');

class Hash extends LazyStream {
  #hash;
  /** @type {string | undefined} */
  #state;
  #held = new Message();
  /** @type {Buffer | undefined} */
  #result;
  #finished = false;

  /** @param {unknown} algorithm */
  constructor(algorithm) {
    super();
    this.#hash = digestName(algorithm, unsupported(algorithm));
  }

  /** @param {string} operation */
  #hand(operation) {
    if (this.#finished) throw finalized();
    return host.call(operation, { hash: this.#hash, state: this.#state, data: this.#held.take() });
  }

  /**
   * @param {unknown} data
   * @param {string} [encoding]
   */
  update(data, encoding) {
    if (this.#finished) throw finalized();
    this.#held.add(data, encoding);
    if (this.#held.length > maxHeld) this.#state = this.#hand('crypto.absorb');
    return this;
  }

  copy() {
    const twin = new Hash(this.#hash);
    twin.#state = this.#state = this.#hand('crypto.absorb');
    return twin;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    if (this.#finished) throw finalized();
    const result = this.#result ?? check.buffer(this.#hand('crypto.digest'));
    this.#finished = true;
    return check.encoded(result, encoding);
  }

  /** @type {(chunk: Buffer, encoding: string, done: () => void) => void} */
  _transform(chunk, _encoding, done) {
    this.update(chunk);
    done();
  }

  /**
   * Leaves digest() to be called, as it often is after a pipeline.
   * @param {(error: null, result: Buffer) => void} done
   */
  _flush(done) {
    this.#result ??= this.#finished ? Buffer.alloc(0) : check.buffer(this.#hand('crypto.digest'));
    done(null, this.#result);
  }
}

class Hmac extends LazyStream {
  #request;
  /** @type {Message | undefined} */
  #message = new Message();

  /**
   * @param {unknown} algorithm
   * @param {unknown} key
   * @param {{encoding?: string}} [options]
   */
  constructor(algorithm, key, options) {
    super();
    this.#request = { hash: digestName(algorithm), key: host.encode(require('./keys').secret('key', key, options?.encoding)) };
  }

  /**
   * @param {unknown} data
   * @param {string} [encoding]
   */
  update(data, encoding) {
    if (!this.#message) throw finalized();
    this.#message.add(data, encoding);
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    const result = this.#message && host.call('crypto.hmac', { ...this.#request, data: this.#message.take() });
    this.#message = undefined;
    return check.encoded(check.buffer(result), encoding);
  }

  /** @type {(chunk: Buffer, encoding: string, done: () => void) => void} */
  _transform(chunk, _encoding, done) {
    this.update(chunk);
    done();
  }

  /** @param {(error: null, result: Buffer) => void} done */
  _flush(done) { done(null, this.digest()); }
}

module.exports = { Hash, Hmac };
