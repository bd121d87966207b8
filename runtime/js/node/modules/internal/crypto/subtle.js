'use strict';
// crypto.subtle, on top of Node's crypto.

const errors = require('internal/errors');
const { runLater } = require('internal/io/steps');
const crypto = require('../../crypto');
const derive = require('./derive');
const { CryptoKey, algorithmOf, hashOf, binary, arrayBuffer, secretLength, generateKey, importKey, exportKey } = require('./web_keys');

/** @typedef {import('./web_keys').Algorithm} Algorithm */
/** @typedef {InstanceType<typeof CryptoKey>} Key */

/**
 * Checks that a key may be used so, and gives the algorithm.
 * @type {(given: unknown, key: Key, usage: string) => Algorithm}
 */
function permit(given, key, usage) {
  const algorithm = algorithmOf(given);
  if (!(key instanceof CryptoKey)) throw errors.invalidType('key', 'an instance of CryptoKey', key);
  if (key.algorithm.name !== algorithm.name || !key.usages.includes(usage)) {
    throw new DOMException('The requested operation is not valid for the provided key', 'InvalidAccessError');
  }
  return algorithm;
}

/** @type {(algorithm: Algorithm, key: Key) => [hash: string | null, key: object]} */
function signing({ name, hash, saltLength }, key) {
  const padding = name === 'RSA-PSS' ? crypto.constants.RSA_PKCS1_PSS_PADDING : undefined;
  return [name === 'Ed25519' ? null : hashOf(key.algorithm.hash ?? hash), { key, padding, saltLength, dsaEncoding: 'ieee-p1363' }];
}

/** @type {(key: Key, data: Uint8Array) => Buffer} */
const mac = (key, data) => crypto.createHmac(key.algorithm.hash.name, key).update(data).digest();

/** @type {(algorithm: Algorithm, key: Key, data: Uint8Array, decrypt: boolean) => Uint8Array} */
function applyAES({ name, iv, counter, additionalData, tagLength = 128 }, key, data, decrypt) {
  const [authenticated, authTagLength] = [name === 'AES-GCM', tagLength / 8];
  const create = decrypt ? crypto.createDecipheriv : crypto.createCipheriv;
  const cipher = create(`aes-${key.algorithm.length}-${name.slice(4)}`, key, binary('algorithm.iv', iv ?? counter), { authTagLength });
  if (authenticated && additionalData) cipher.setAAD(binary('algorithm.additionalData', additionalData));
  if (authenticated && decrypt) cipher.setAuthTag(data.subarray(-authTagLength));
  const pieces = [cipher.update(authenticated && decrypt ? data.subarray(0, -authTagLength) : data), cipher.final()];
  return Buffer.concat(authenticated && !decrypt ? [...pieces, cipher.getAuthTag()] : pieces);
}

/** @type {(given: unknown, key: Key, data: unknown, usage: string) => ArrayBuffer} */
function applyCipher(given, key, data, usage) {
  const [algorithm, bytes, decrypt] = [permit(given, key, usage), binary('data', data), usage === 'decrypt' || usage === 'unwrapKey'];
  try {
    if (algorithm.name !== 'RSA-OAEP') return arrayBuffer(applyAES(algorithm, key, bytes, decrypt));
    return arrayBuffer((decrypt ? crypto.privateDecrypt : crypto.publicEncrypt)({ key, oaepHash: key.algorithm.hash.name, oaepLabel: algorithm.label }, bytes));
  } catch (cause) {
    throw Object.assign(new DOMException('The operation failed for an operation-specific reason', 'OperationError'), { cause });
  }
}

/** @type {(algorithm: Algorithm, key: Key, bits: number | null) => Promise<ArrayBuffer>} */
async function deriveBits({ name, hash, salt, info, iterations, public: publicKey }, key, bits) {
  if (name === 'ECDH' || name === 'X25519') {
    const shared = crypto.diffieHellman({ privateKey: key, publicKey });
    if (Number(bits) > shared.length * 8) throw new DOMException('derived bit length is too small', 'OperationError');
    return arrayBuffer(bits === null ? shared : shared.subarray(0, Math.ceil(bits / 8)));
  }
  if (bits === null || bits % 8 !== 0) throw new DOMException('length must be a multiple of 8', 'OperationError');
  if (name === 'HKDF') return runLater(derive.hkdf(hashOf(hash), key, binary('algorithm.salt', salt), binary('algorithm.info', info), bits / 8));
  return arrayBuffer(await runLater(derive.pbkdf2(key, binary('algorithm.salt', salt), iterations, bits / 8, hashOf(hash))));
}

class SubtleCrypto {
  get [Symbol.toStringTag]() { return 'SubtleCrypto'; }

  /** @type {(algorithm: unknown, data: unknown) => Promise<ArrayBuffer>} */
  async digest(algorithm, data) { return arrayBuffer(crypto.hash(hashOf(algorithm), binary('data', data), 'buffer')); }

  /** @param {Parameters<typeof generateKey>} args */
  generateKey(...args) { return generateKey(...args); }
  /** @param {Parameters<typeof importKey>} args */
  async importKey(...args) { return importKey(...args); }
  /** @param {Parameters<typeof exportKey>} args */
  async exportKey(...args) { return exportKey(...args); }

  /** @type {(algorithm: unknown, key: Key, data: unknown) => Promise<ArrayBuffer>} */
  async encrypt(algorithm, key, data) { return applyCipher(algorithm, key, data, 'encrypt'); }
  /** @type {(algorithm: unknown, key: Key, data: unknown) => Promise<ArrayBuffer>} */
  async decrypt(algorithm, key, data) { return applyCipher(algorithm, key, data, 'decrypt'); }

  /** @type {(algorithm: unknown, key: Key, data: unknown) => Promise<ArrayBuffer>} */
  async sign(given, key, data) {
    const [algorithm, bytes] = [permit(given, key, 'sign'), binary('data', data)];
    const [hash, options] = signing(algorithm, key);
    return arrayBuffer(algorithm.name === 'HMAC' ? mac(key, bytes) : crypto.sign(hash, bytes, options));
  }

  /** @type {(algorithm: unknown, key: Key, signature: unknown, data: unknown) => Promise<boolean>} */
  async verify(given, key, signature, data) {
    const [algorithm, claimed, bytes] = [permit(given, key, 'verify'), binary('signature', signature), binary('data', data)];
    const [hash, options] = signing(algorithm, key);
    if (algorithm.name !== 'HMAC') return crypto.verify(hash, bytes, options, claimed);
    const expected = mac(key, bytes);
    return expected.length === claimed.length && crypto.timingSafeEqual(expected, claimed);
  }

  /** @type {(algorithm: unknown, key: Key, bits?: number | null) => Promise<ArrayBuffer>} */
  async deriveBits(algorithm, key, bits = null) { return deriveBits(permit(algorithm, key, 'deriveBits'), key, bits); }

  /** @type {(algorithm: unknown, key: Key, wanted: unknown, extractable: boolean, usages: string[]) => Promise<Key>} */
  async deriveKey(algorithm, key, wanted, extractable, usages) {
    return importKey('raw', await deriveBits(permit(algorithm, key, 'deriveKey'), key, secretLength(algorithmOf(wanted))), wanted, extractable, usages);
  }

  /** @type {(format: string, key: Key, wrapper: Key, algorithm: unknown) => Promise<ArrayBuffer>} */
  async wrapKey(format, key, wrapper, algorithm) {
    const exported = exportKey(format, key);
    return applyCipher(algorithm, wrapper, format === 'jwk' ? Buffer.from(JSON.stringify(exported)) : exported, 'wrapKey');
  }

  /** @type {(format: string, data: unknown, wrapper: Key, algorithm: unknown, wanted: unknown, extractable: boolean, usages: string[]) => Promise<Key>} */
  async unwrapKey(format, data, wrapper, algorithm, wanted, extractable, usages) {
    const plain = applyCipher(algorithm, wrapper, data, 'unwrapKey');
    return importKey(format, format === 'jwk' ? JSON.parse(Buffer.from(plain).toString()) : plain, wanted, extractable, usages);
  }
}

module.exports = { SubtleCrypto, subtle: new SubtleCrypto() };
