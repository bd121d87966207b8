'use strict';
// The algorithms and keys of Web Crypto.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const keys = require('./keys');

/** @typedef {{name: string} & Record<string, any>} Algorithm */

const [signs, encrypts, derives] = [['sign', 'verify'], ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'], ['deriveKey', 'deriveBits']];
const publicUsages = ['verify', 'encrypt', 'wrapKey'];

/** @type {Record<string, {type?: string, usages: string[]}>} The type of key that each takes, if it is no secret one. */
const algorithms = {
  HMAC: { usages: signs }, HKDF: { usages: derives }, PBKDF2: { usages: derives },
  'AES-GCM': { usages: encrypts }, 'AES-CBC': { usages: encrypts }, 'AES-CTR': { usages: encrypts },
  'RSASSA-PKCS1-v1_5': { type: 'rsa', usages: signs }, 'RSA-PSS': { type: 'rsa', usages: signs }, 'RSA-OAEP': { type: 'rsa', usages: encrypts },
  ECDSA: { type: 'ec', usages: signs }, ECDH: { type: 'ec', usages: derives },
  Ed25519: { type: 'ed25519', usages: signs }, X25519: { type: 'x25519', usages: derives },
};

/** @type {(given: any, names: string[]) => Algorithm} */
function oneOf(given, names) {
  const spelling = String(given?.name ?? given);
  const name = names.find((known) => known.toLowerCase() === spelling.toLowerCase());
  if (!name) throw new DOMException(`Unrecognized algorithm name: ${spelling}`, 'NotSupportedError');
  return typeof given === 'object' ? { ...given, name } : { name };
}

/** @param {unknown} given */
const algorithmOf = (given) => oneOf(given, Object.keys(algorithms));
/** @param {unknown} given */
const hashOf = (given) => oneOf(given, ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512']).name;

/** @type {(name: string, value: unknown) => Uint8Array} */
function binary(name, value) {
  if (!check.isBinary(value)) throw errors.invalidType(name, 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView', value);
  return host.view(value);
}

/** @param {Uint8Array} bytes */
const arrayBuffer = (bytes) => new Uint8Array(bytes).buffer;

class CryptoKey {
  #facts;

  /**
   * @param {Uint8Array | import('./keys').HostKey} held
   * @param {Algorithm} algorithm
   * @param {boolean} extractable
   * @param {string[]} usages
   */
  constructor(held, algorithm, extractable, usages) {
    keys.material.set(this, held);
    const { type } = new keys.KeyObject(held);
    if (usages.some((usage) => !suits(algorithm, type, usage))) throw new DOMException(`Unsupported key usage for a ${algorithm.name} key`, 'SyntaxError');
    if (usages.length === 0 && type !== 'public') throw new DOMException(`Usages cannot be empty when importing a ${type} key.`, 'SyntaxError');
    this.#facts = { type, algorithm: describe(held, algorithm), extractable: Boolean(extractable), usages: [...usages] };
  }

  get [Symbol.toStringTag]() { return 'CryptoKey'; }
  get type() { return this.#facts.type; }
  get algorithm() { return this.#facts.algorithm; }
  get extractable() { return this.#facts.extractable; }
  get usages() { return this.#facts.usages; }
}

/** @type {(algorithm: Algorithm, type: string, usage: string) => boolean} */
const suits = ({ name }, type, usage) => algorithms[name].usages.includes(usage) && (type === 'secret' || publicUsages.includes(usage) === (type === 'public'));

/** @type {(held: Uint8Array | import('./keys').HostKey, algorithm: Algorithm) => Algorithm} */
function describe(held, { name, hash, namedCurve }) {
  if (Reflect.get(held, 'type') !== algorithms[name].type) throw new DOMException('Invalid key type', 'DataError');
  if (held instanceof Uint8Array) {
    const length = held.length * 8;
    if (name.startsWith('AES') && ![128, 192, 256].includes(length)) throw new DOMException('Invalid key length', 'DataError');
    if (name === 'HMAC' && length === 0) throw new DOMException('Zero-length key is not supported', 'DataError');
    return name === 'HMAC' ? { name, hash: { name: hashOf(hash) }, length } : name.startsWith('AES') ? { name, length } : { name };
  }
  if (held.type === 'rsa') {
    const digits = Number(held.exponent).toString(16);
    return { name, modulusLength: held.bits, publicExponent: Uint8Array.fromHex(digits.length % 2 ? `0${digits}` : digits), hash: { name: hashOf(hash) } };
  }
  if (held.type === 'ec' && held.curve !== namedCurve) throw new DOMException('Named curve mismatch', 'DataError');
  return held.type === 'ec' ? { name, namedCurve } : { name };
}

/**
 * How many bits a new secret key gets.
 * @param {Algorithm} algorithm
 * @returns {number | null}
 */
const secretLength = ({ name, length, hash }) => length ?? (name !== 'HMAC' ? null : ['SHA-1', 'SHA-256'].includes(hashOf(hash)) ? 512 : 1024);

/** @type {(given: unknown, extractable: boolean, usages: string[]) => Promise<CryptoKey | {publicKey: CryptoKey, privateKey: CryptoKey}>} */
async function generateKey(given, extractable, usages) {
  const algorithm = algorithmOf(given);
  const { type } = algorithms[algorithm.name];
  if (!type) {
    const length = check.integer('algorithm.length', secretLength(algorithm), 8) >> 3;
    return new CryptoKey(host.decode(host.call('crypto.random', { length })), algorithm, extractable, usages);
  }
  const exponent = type === 'rsa' ? binary('algorithm.publicExponent', algorithm.publicExponent).reduce((sum, byte) => sum * 256 + byte, 0) : undefined;
  const key = await host.start('crypto.generateKey', { type, exponent, bits: algorithm.modulusLength, curve: algorithm.namedCurve });
  return {
    publicKey: new CryptoKey(keys.publicHalf(key), algorithm, true, usages.filter((usage) => publicUsages.includes(usage))),
    privateKey: new CryptoKey(key, algorithm, extractable, usages.filter((usage) => !publicUsages.includes(usage))),
  };
}

/** @type {(format: string, data: any, algorithm: Algorithm) => Uint8Array | import('./keys').HostKey} */
function parse(format, data, { name, namedCurve }) {
  if (format === 'jwk') return data.kty === 'oct' ? new Uint8Array(Buffer.from(data.k, 'base64url')) : host.call('crypto.fromJWK', data);
  if (format === 'raw' && !algorithms[name].type) return new Uint8Array(data);
  if (format === 'raw') return host.call('crypto.fromRaw', { curve: namedCurve ?? name, data: host.encode(data) });
  const key = keys.asymmetric({ key: data, format: 'der' });
  if (key.private !== (format === 'pkcs8')) throw new Error(`The key is not in the format ${format}`);
  return key;
}

/** @type {(format: string, data: any, given: unknown, extractable: boolean, usages: string[]) => CryptoKey} */
function importKey(format, data, given, extractable, usages) {
  if (!['raw', 'jwk', 'spki', 'pkcs8'].includes(format)) throw errors.invalidValue('format', format);
  const [algorithm, source] = [algorithmOf(given), format === 'jwk' ? data : binary('keyData', data)];
  let held;
  try {
    held = parse(format, source, algorithm);
  } catch (cause) {
    throw Object.assign(new DOMException('Invalid keyData', 'DataError'), { cause });
  }
  return new CryptoKey(held, algorithm, extractable, usages);
}

/** @param {Algorithm} algorithm */
function jwkName({ name, hash, length }) {
  const size = hash?.name.slice(4);
  if (name.startsWith('AES')) return `A${length}${name.slice(4)}`;
  return { HMAC: `HS${size}`, 'RSASSA-PKCS1-v1_5': `RS${size}`, 'RSA-PSS': `PS${size}`, 'RSA-OAEP': size === '1' ? name : `${name}-${size}`, Ed25519: name }[name];
}

/** @type {(format: string, key: CryptoKey) => any} */
function exportKey(format, key) {
  const object = keys.KeyObject.from(key);
  if (!key.extractable) throw new DOMException('key is not extractable', 'InvalidAccessError');
  if (format === 'jwk') {
    const alg = jwkName(key.algorithm);
    return { key_ops: key.usages, ext: true, ...(alg && { alg }), ...object.export({ format }) };
  }
  if (format === 'raw' && key.type === 'secret') return arrayBuffer(object.export());
  if (format === 'raw' && key.type === 'public' && object.asymmetricKeyType !== 'rsa') return arrayBuffer(require('./asymmetric').point(keys.hostKey(key)));
  if (format === { public: 'spki', private: 'pkcs8', secret: '' }[key.type]) return arrayBuffer(object.export({ format: 'der', type: format }));
  throw new DOMException(`Unable to export ${key.algorithm.name} ${key.type} key using ${format} format`, 'InvalidAccessError');
}

module.exports = { CryptoKey, algorithmOf, hashOf, binary, arrayBuffer, secretLength, generateKey, importKey, exportKey };
