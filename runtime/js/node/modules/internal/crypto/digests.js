'use strict';
// The names of hashes, and hashing that needs no stream.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');

/** @type {Record<string, number>} In bytes. */
const sizes = {
  md5: 16, sha1: 20, sha224: 28, sha256: 32, sha384: 48, sha512: 64, 'sha512-224': 28, 'sha512-256': 32,
  'sha3-224': 28, 'sha3-256': 32, 'sha3-384': 48, 'sha3-512': 64,
};

/**
 * The host's name for a hash, however OpenSSL lets it be spelled.
 * @param {unknown} spelling
 * @param {() => Error} [unknown]
 */
function digestName(spelling, unknown = () => errors.coded(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${spelling}`)) {
  const lower = check.string('algorithm', spelling).toLowerCase();
  if (Object.hasOwn(sizes, lower)) return lower;
  const name = lower.replace(/^(rsa-|ecdsa-with-)|withrsaencryption$/, '').replace(/^sha2?-/, 'sha').replace('/', '-');
  if (!Object.hasOwn(sizes, name)) throw unknown();
  return name;
}

/** @param {unknown} spelling */
const unsupported = (spelling) => () => new Error(`Digest method not supported: ${spelling}`);

/**
 * crypto.hash.
 * @param {unknown} algorithm
 * @param {unknown} data
 * @param {any} [output]
 */
function hash(algorithm, data, output = 'hex') {
  const request = { hash: digestName(algorithm, unsupported(algorithm)), data: host.encode(check.bytes('input', data)) };
  return check.encoded(check.buffer(host.call('crypto.digest', request)), typeof output === 'string' ? output : (output.outputEncoding ?? 'hex'));
}

/** The bytes of a message that comes in pieces. */
class Message {
  /** @type {Uint8Array[]} */
  #pieces = [];
  length = 0;

  /**
   * @param {unknown} data
   * @param {string} [encoding]
   */
  add(data, encoding) {
    const bytes = check.bytes('data', data, encoding);
    // The caller may reuse its buffer.
    this.#pieces.push(typeof data === 'string' ? bytes : new Uint8Array(bytes));
    this.length += bytes.length;
  }

  /** Empties the message, and gives what it held as the host takes it. */
  take() {
    const pieces = this.#pieces.splice(0);
    this.length = 0;
    return host.encode(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
  }
}

module.exports = { sizes, digestName, unsupported, hash, Message };
