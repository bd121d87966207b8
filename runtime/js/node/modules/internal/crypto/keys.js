'use strict';
// KeyObject, and the making of keys.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');

/** @typedef {{der: string, private: boolean, type: string, bits?: number, exponent?: number, curve?: string}} HostKey */

/** @type {Record<string, string>} OpenSSL's name for each curve. */
const curves = { 'P-256': 'prime256v1', 'P-384': 'secp384r1', 'P-521': 'secp521r1' };

/** @param {unknown} name */
const curveName = (name) => Object.keys(curves).find((nist) => curves[nist] === name) ?? check.string('namedCurve', name);

/** @type {WeakMap<object, Uint8Array | HostKey>} What each KeyObject and CryptoKey holds, out of sight of a log. */
const material = new WeakMap();

/** @param {object} key */
const hostKey = (key) => /** @type {HostKey} */ (material.get(key));

/**
 * @param {string} type
 * @param {string} expected
 */
const wrongType = (type, expected) => errors.coded(TypeError, 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', `Invalid key object type ${type}, expected ${expected}.`);

class KeyObject {
  /** @param {Uint8Array | HostKey} held */
  constructor(held) { material.set(this, held); }

  /** @param {object} cryptoKey */
  static from(cryptoKey) {
    const held = material.get(cryptoKey);
    if (!held) throw errors.invalidType('key', 'an instance of CryptoKey', cryptoKey);
    return new KeyObject(held);
  }

  get [Symbol.toStringTag]() { return 'KeyObject'; }

  get type() { return material.get(this) instanceof Uint8Array ? 'secret' : hostKey(this).private ? 'private' : 'public'; }

  get symmetricKeySize() { return this.type === 'secret' ? secret('key', this).length : undefined; }

  get asymmetricKeyType() { return hostKey(this).type; }

  get asymmetricKeyDetails() {
    const { type, bits, exponent = 0, curve } = hostKey(this);
    if (type === 'rsa') return { modulusLength: bits, publicExponent: BigInt(exponent) };
    return curve ? { namedCurve: curves[curve] } : type && {};
  }

  /** @param {Record<string, any>} [options] */
  export(options = {}) {
    const { format, type } = options;
    if (this.type === 'secret') {
      const bytes = Buffer.from(secret('key', this));
      return format === 'jwk' ? { kty: 'oct', k: bytes.toString('base64url') } : bytes;
    }
    const key = hostKey(this);
    if (format === 'jwk') return host.call('crypto.toJWK', key);
    if (format !== 'pem' && format !== 'der') throw errors.invalidValue('options.format', format);
    if (options.cipher) host.missing('Exporting a key with a passphrase')();
    const suits = { pkcs8: key.private, spki: !key.private, pkcs1: key.type === 'rsa', sec1: key.private && key.type === 'ec' };
    if (Reflect.get(suits, type) !== true) throw errors.invalidValue('options.type', type);
    return check.encoded(check.buffer(host.call('crypto.encodeKey', { key, structure: type, pem: format === 'pem' })), format === 'pem' ? 'utf8' : null);
  }

  /** @param {KeyObject} other */
  equals(other) {
    if (!(other instanceof KeyObject)) throw errors.invalidType('otherKeyObject', 'an instance of KeyObject', other);
    const [a, b] = [this, other].map((key) => (key.type === 'secret' ? host.encode(secret('key', key)) : hostKey(key).der));
    return this.type === other.type && host.call('crypto.equal', { a, b });
  }
}

/**
 * The bytes of a secret key, in any form that Node takes one.
 * @param {string} name
 * @param {any} key
 * @param {string} [encoding]
 * @returns {Uint8Array}
 */
function secret(name, key, encoding) {
  const held = material.get(key);
  if (held && !(held instanceof Uint8Array)) throw wrongType(key.type, 'secret');
  if (held) return held;
  if (typeof key === 'string' || check.isBinary(key)) return check.bytes(name, key, encoding);
  throw errors.invalidType(name, 'string or an instance of ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey', key);
}

/**
 * An asymmetric key, in any form that Node takes one.
 * @param {any} given
 * @returns {HostKey}
 */
function asymmetric(given) {
  const { key, format = 'pem', encoding } = given?.key === undefined ? { key: given, encoding: undefined } : given;
  const held = material.get(key);
  if (held instanceof Uint8Array) throw wrongType('secret', 'private or public');
  if (held) return held;
  if (format === 'jwk') return host.call('crypto.fromJWK', key);
  return host.call('crypto.parseKey', { data: host.encode(secret('key', key, encoding)), pem: format === 'pem' });
}

/** @param {unknown} given */
function privateKey(given) {
  const key = asymmetric(given);
  if (!key.private) throw wrongType('public', 'private');
  return key;
}

/** @param {HostKey} key */
const publicHalf = (key) => (key.private ? /** @type {HostKey} */ (host.call('crypto.publicKey', key)) : key);

/** @type {Record<string, import('internal/io/steps').Procedure>} */
const generators = {
  *generateKeyPair(type, options = {}) {
    const key = yield ['crypto.generateKey', {
      type: check.string('type', type),
      bits: type === 'rsa' ? check.integer('options.modulusLength', options.modulusLength, 0) : undefined,
      exponent: options.publicExponent ?? 65537,
      curve: type === 'ec' ? curveName(options.namedCurve) : undefined,
    }];
    /** @type {(half: HostKey, encoding?: object) => unknown} */
    const present = (half, encoding) => (encoding ? new KeyObject(half).export(encoding) : new KeyObject(half));
    return { publicKey: present(publicHalf(key), options.publicKeyEncoding), privateKey: present(key, options.privateKeyEncoding) };
  },

  *generateKey(type, options) {
    if (type !== 'aes' && type !== 'hmac') throw errors.invalidValue('type', type, 'must be a supported key type');
    if (type === 'aes' && ![128, 192, 256].includes(options?.length)) throw errors.invalidValue('options.length', options?.length, 'must be one of: 128, 192, 256');
    return new KeyObject(host.decode(yield ['crypto.random', { length: check.integer('options.length', options?.length, 8, 2 ** 31 - 1) >> 3 }]));
  },
};

/** @type {(key: unknown, encoding?: string) => KeyObject} */
const createSecretKey = (key, encoding) => new KeyObject(new Uint8Array(secret('key', key, encoding)));
/** @param {unknown} key */
const createPrivateKey = (key) => new KeyObject(privateKey(key));
/** @param {unknown} key */
const createPublicKey = (key) => new KeyObject(publicHalf(asymmetric(key)));

module.exports = {
  KeyObject, createSecretKey, createPrivateKey, createPublicKey, generators,
  curves, curveName, material, hostKey, secret, asymmetric, privateKey, publicHalf,
};
