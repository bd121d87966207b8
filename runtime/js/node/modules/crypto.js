'use strict';
// Node's crypto. Each part is loaded when one of its names is first read.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const random = require('internal/crypto/random');

/** @type {Record<string, any>} */
const crypto = {
  ...random,
  pseudoRandomBytes: random.randomBytes,
  timingSafeEqual,
  getHashes: () => Object.keys(part('digests').sizes),
  getCurves: () => Object.values(part('keys').curves),
  getFips: () => 0,
};
module.exports = crypto;

/** @param {string} name */
function part(name) {
  return require(`internal/crypto/${name}`);
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function timingSafeEqual(a, b) {
  const expected = 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView';
  if (!check.isBinary(a)) throw errors.invalidType('buf1', expected, a);
  if (!check.isBinary(b)) throw errors.invalidType('buf2', expected, b);
  if (a.byteLength !== b.byteLength) throw errors.coded(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
  return host.call('crypto.equal', { a: host.encode(a), b: host.encode(b) });
}

for (const [file, names] of Object.entries({
  digests: ['hash'],
  keys: ['KeyObject', 'createSecretKey', 'createPrivateKey', 'createPublicKey'],
  cipher: ['getCiphers', 'getCipherInfo'],
  asymmetric: ['sign', 'verify', 'publicEncrypt', 'privateDecrypt', 'diffieHellman'],
  web: ['webcrypto'],
})) {
  for (const name of names) host.lazy(crypto, name, () => part(file)[name]);
}

for (const [name, file] of Object.entries({
  Hash: 'hash', Hmac: 'hash', Cipheriv: 'cipher', Decipheriv: 'cipher', Sign: 'asymmetric', Verify: 'asymmetric', ECDH: 'asymmetric',
})) {
  host.lazy(crypto, name, () => part(file)[name]);
  crypto[`create${name}`] = (/** @type {unknown[]} */ ...args) => new crypto[name](...args);
}

for (const name of ['pbkdf2', 'hkdf', 'scrypt', 'generateKey', 'generateKeyPair']) {
  const procedure = () => (name.startsWith('generate') ? part('keys').generators : part('derive'))[name];
  const steps = () => require('internal/io/steps');
  host.lazy(crypto, `${name}Sync`, () => steps().syncForm(procedure()));
  host.lazy(crypto, name, () => {
    if (name !== 'generateKeyPair') return steps().callbackForm(procedure());
    return Object.defineProperty(steps().callbackForm(procedure(), Object.values), check.promisified, { value: steps().promiseForm(procedure()) });
  });
}

host.lazy(crypto, 'constants', () => part('constants'));
host.lazy(crypto, 'subtle', () => crypto.webcrypto.subtle);
host.lacking(crypto, 'crypto', [
  'Certificate', 'DiffieHellman', 'DiffieHellmanGroup', 'X509Certificate', 'argon2', 'argon2Sync', 'checkPrime', 'checkPrimeSync',
  'createDiffieHellman', 'createDiffieHellmanGroup', 'decapsulate', 'encapsulate', 'generatePrime', 'generatePrimeSync', 'getDiffieHellman',
  'privateEncrypt', 'publicDecrypt', 'secureHeapUsed', 'setEngine', 'setFips',
]);
