'use strict';
// Signatures, RSA encryption and key agreement.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const constants = require('./constants');
const keys = require('./keys');
const { digestName, Message } = require('./digests');
const { LazyStream } = require('./lazy_stream');

/**
 * @param {unknown} algorithm
 * @param {import('./keys').HostKey} key
 * @param {any} options the key as it was given
 */
function signing(algorithm, key, { padding, saltLength = constants.RSA_PSS_SALTLEN_AUTO, dsaEncoding }) {
  const pss = padding === constants.RSA_PKCS1_PSS_PADDING;
  if (algorithm && key.type === 'ed25519') throw errors.coded(Error, 'ERR_OSSL_INVALID_DIGEST', 'An Ed25519 key takes no digest');
  // To the host, zero means the longest salt.
  if (pss && saltLength === 0) host.missing('RSA-PSS without a salt')();
  return {
    key, pss, hash: algorithm ? digestName(algorithm) : undefined, concatenated: dsaEncoding === 'ieee-p1363',
    saltLength: saltLength === constants.RSA_PSS_SALTLEN_AUTO ? 0 : saltLength,
  };
}

/**
 * @param {string} name
 * @param {object} request
 * @param {unknown} done
 * @param {(result: any) => unknown} convert
 */
function perform(name, request, done, convert) {
  if (done === undefined) return convert(host.call(name, request));
  check.settle(host.start(name, request).then(convert), check.callback(done));
}

/** @type {(algorithm: unknown, data: unknown, key: unknown, done?: unknown) => any} */
function sign(algorithm, data, key, done) {
  return perform('crypto.sign', { ...signing(algorithm, keys.privateKey(key), key), data: host.encode(check.bytes('data', data)) }, done, check.buffer);
}

/** @type {(algorithm: unknown, data: unknown, key: unknown, signature: unknown, done?: unknown) => any} */
function verify(algorithm, data, key, signature, done) {
  const signed = { data: host.encode(check.bytes('data', data)), signature: host.encode(check.bytes('signature', signature)) };
  return perform('crypto.verify', { ...signing(algorithm, keys.asymmetric(key), key), ...signed }, done, Boolean);
}

class Signer extends LazyStream {
  /** @param {unknown} algorithm */
  constructor(algorithm) {
    super();
    this._hash = digestName(algorithm);
    this._message = new Message();
  }

  /**
   * @param {unknown} data
   * @param {string} [encoding]
   */
  update(data, encoding) {
    this._message.add(data, encoding);
    return this;
  }

  /** @type {(chunk: Buffer, encoding: string, done: () => void) => void} */
  _transform(chunk, _encoding, done) {
    this.update(chunk);
    done();
  }
}

class Sign extends Signer {
  /** @type {(key: unknown, encoding?: string) => Buffer | string} */
  sign(key, encoding) { return check.encoded(sign(this._hash, host.decode(this._message.take()), key), encoding); }
}

class Verify extends Signer {
  /** @type {(key: unknown, signature: unknown, encoding?: string) => boolean} */
  verify(key, signature, encoding) { return verify(this._hash, host.decode(this._message.take()), key, check.bytes('signature', signature, encoding)); }
}

/**
 * @param {string} name
 * @param {import('./keys').HostKey} key
 * @param {any} options the key as it was given
 * @param {unknown} data
 */
function applyRSA(name, key, { padding = constants.RSA_PKCS1_OAEP_PADDING, oaepHash, oaepLabel = '' }, data) {
  const legacy = padding === constants.RSA_PKCS1_PADDING && name === 'crypto.encrypt';
  if (padding !== constants.RSA_PKCS1_OAEP_PADDING && !legacy) throw errors.invalidValue('options.padding', padding, 'is not supported');
  const [label, text] = [check.bytes('options.oaepLabel', oaepLabel), check.bytes('buffer', data)].map(host.encode);
  return check.buffer(host.call(name, { key, legacy, hash: oaepHash && digestName(oaepHash), label, data: text }));
}

/** @type {(key: unknown, data: unknown) => Buffer} */
const publicEncrypt = (key, data) => applyRSA('crypto.encrypt', keys.asymmetric(key), key, data);
/** @type {(key: unknown, data: unknown) => Buffer} */
const privateDecrypt = (key, data) => applyRSA('crypto.decrypt', keys.privateKey(key), key, data);

/** @param {{privateKey: unknown, publicKey: unknown}} pair */
function diffieHellman({ privateKey, publicKey }) {
  return check.buffer(host.call('crypto.agree', { private: keys.privateKey(privateKey), public: keys.asymmetric(publicKey) }));
}

/**
 * The point of a key on a curve.
 * @param {import('./keys').HostKey} key
 */
function point(key, format = 'uncompressed') {
  const jwk = host.call('crypto.toJWK', key);
  const [x, y] = [jwk.x, jwk.y ?? ''].map((coordinate) => Buffer.from(coordinate, 'base64url'));
  if (y.length === 0) return x;
  return Buffer.concat(format === 'compressed' ? [Buffer.of(2 + (y[y.length - 1] & 1)), x] : [Buffer.of(4), x, y]);
}

class ECDH {
  #curve;
  /** @type {import('./keys').HostKey | undefined} */
  #key;

  /** @param {unknown} curve */
  constructor(curve) {
    this.#curve = keys.curveName(curve);
    if (!Object.hasOwn(keys.curves, this.#curve)) throw errors.coded(TypeError, 'ERR_CRYPTO_INVALID_CURVE', `Invalid EC curve name: ${curve}`);
  }

  get #made() {
    if (!this.#key) throw errors.coded(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'The ECDH has no keys yet');
    return this.#key;
  }

  /** @type {(encoding?: string, format?: string) => Buffer | string} */
  generateKeys(encoding, format) {
    this.#key = host.call('crypto.generateKey', { type: 'ec', curve: this.#curve });
    return this.getPublicKey(encoding, format);
  }

  /** @type {(encoding?: string, format?: string) => Buffer | string} */
  getPublicKey(encoding, format) { return check.encoded(point(this.#made, format), encoding); }

  /** @param {string} [encoding] */
  getPrivateKey(encoding) { return check.encoded(Buffer.from(host.call('crypto.toJWK', this.#made).d, 'base64url'), encoding); }

  /** @type {(key: unknown, encoding?: string) => this} */
  setPrivateKey(key, encoding) {
    this.#key = host.call('crypto.fromRaw', { curve: this.#curve, private: true, data: host.encode(check.bytes('key', key, encoding)) });
    return this;
  }

  /** @type {(key: unknown, inputEncoding?: string, outputEncoding?: string) => Buffer | string} */
  computeSecret(key, inputEncoding, outputEncoding) {
    const data = host.encode(check.bytes('key', key, inputEncoding));
    let theirs;
    try {
      theirs = host.call('crypto.fromRaw', { curve: this.#curve, data });
    } catch {
      throw errors.coded(Error, 'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve');
    }
    return check.encoded(check.buffer(host.call('crypto.agree', { private: this.#made, public: theirs })), outputEncoding);
  }
}

module.exports = { sign, verify, Sign, Verify, publicEncrypt, privateDecrypt, diffieHellman, ECDH, point };
