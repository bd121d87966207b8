const crypto = require('node:crypto');
const { promisify, types } = require('node:util');

// Keys made for this test alone, each with Node's signature of "message".
const made = {
  rsa: [
    'MIICdgIBADANBgkqhkiG9w0BAQEFAASCAmAwggJcAgEAAoGBAMdyxJlPpjpqrho41Oh6LW+9+yiw1Puo0YimOlvuGStYNd66WxM7jzSlBY+9MzzW3USQva6W7tTmrDvQYgd8/P/74dwirn4md4mDRhSNcm2QkUeAp8JqOchg5Bs+d2Fur45pKsETJOAbgN0qwYVJbCO9WH9Q3iUH8mFhBNHRNrjVAgMBAAECgYEAs1zR0rHfYp93jNtZFOxzGg925AQKtXr/XG1pBC1ecy1z3KYoq2Yfhg91retPPcJY4IVuH6lahRog//WJgwRzHESyNwgnVRf55bgEfXhbUjdsdql5y7u3wh2zoUR+/p4W33flF1BXFdTssVjINXy3VnTVWIyus63Z4K+0dTIEkoECQQD/gUuRZY4tVVQN3q2hrWl8CcZcqUAyxoiQE/jRRnfeBJfV8ayRmFAjDIAahDucORDToADTX92j1MdTEquSOpghAkEAx9WsnNiWq9xTXEeNb8Bdo1lV8qlj4ObCig+WEyw3ZwX9cpzr8qIuCgkF1TCXGPuePPwCes2xFP6A4o+pneX6NQJAVuiP38D/f4QKtz0LKndl7f8VLeeUIrFNOlTQyb6Cf05opykxXcTFXWafHGXmMNloU9OU9FEjftqdgjBTk8XCgQJAF8ZHG/30pwu2azMkE5iKS2XUgONAO8CYgn5qN2u6R6qBxcH/nEVJPu5l4EBAqbs9zzmYPe381GeXA91dq6hxxQJAFHwPRpl0oYuZLaLgJx0feyfeq9Vw1KXkbuwzlbxcre+BMY8D//Sazmq4ed7XfJFfZvQpjCFAg3bQuUgx3gIHrQ==',
    'h7YRv3fMjMCJIBnnXPfhN2U5OJlkAXyUe3CwuIkwMDEjk7zr7cxiQYCqEIuElBaoB/rCi7G4jKagNG7YiqT9+pvFwHemGXt8dnhAKIhtl75AdQNQ/msIVYPP2cBpjWg3RDVqV/KR3BP2hjb1tQFYhTdyb0/LNshmdL0+y2ZPYYw=',
  ],
  ec: [
    'MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQg9iNVnY84M3Ap/sOmQJtRZjfZecPAIG2GivwWc8KcRPqhRANCAAReIX7O5VIooGl6CU9R+di06EId2504PM2eeLwXtTb/teSWSIWT7N+7d0VUPmMFUiNK+aP3VlxkQzEQJN5qDk1g',
    'MEUCIENa7D0jh7k0jZ0RMCjWM+JcxORp0AFzzgsscGaXiyscAiEA9tsvAW7skphbTC4E718kiGB2uvBomOtxs2rV5d8CJmg=',
  ],
  ed25519: [
    'MC4CAQAwBQYDK2VwBCIEICY1GyYGmFMMO+Jm/0MFGOg8Key0UWLMO8eFoonVG3mY',
    'zrROFl/pQLS1IrMmFeEnjZD7p1tCSq1gOG5J3ck1uIU/MgGN+/U/fefD+K3ghkjlG9p+erNT+5fK5dRB3ZIdCw==',
  ],
};
const { subtle } = globalThis.crypto;
const show = async (label, work) => console.log(label, await (async () => work())().then(JSON.stringify, (error) => error.name));
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const brief = (data) => crypto.hash('md5', typeof data === 'string' ? data : Buffer.from(data));
const sorted = (object) => JSON.stringify(object, Object.keys(object).sort());
const message = Buffer.from('message');
const der = (type) => Buffer.from(made[type][0], 'base64');
const load = (type) => crypto.createPrivateKey({ key: der(type), format: 'der', type: 'pkcs8' });

async function keyObjects() {
  for (const [type, hash, structure] of [['rsa', 'sha256', 'pkcs1'], ['ec', 'sha256', 'sec1'], ['ed25519', null, 'pkcs8']]) {
    const [key, signature] = [load(type), Buffer.from(made[type][1], 'base64')];
    const [pem, publicPem] = [key.export({ format: 'pem', type: structure }), crypto.createPublicKey(key).export({ format: 'pem', type: 'spki' })];
    await show(type, () => [key.type, key.asymmetricKeyType, Object.values(key.asymmetricKeyDetails).join(), types.isKeyObject(key), brief(pem), publicPem]);
    await show('JWK', (jwk = key.export({ format: 'jwk' })) => [brief(sorted(jwk)), crypto.createPrivateKey({ key: jwk, format: 'jwk' }).equals(key)]);
    await show('verify', () => [crypto.verify(hash, message, publicPem, signature), crypto.verify(hash, Buffer.from('other'), publicPem, signature), crypto.verify(hash, message, key, message)]);
    await show('sign', async () => {
      const ours = await promisify(crypto.sign)(hash, message, pem);
      return [crypto.verify(hash, message, publicPem, ours), ours.equals(signature)];
    });
    await show('a public key cannot sign', () => crypto.sign(hash, message, crypto.createPublicKey(publicPem)));
  }
  const [rsa, ec] = [load('rsa'), load('ec')];
  await show('createSign', () => crypto.createSign('RSA-SHA256').update('mess').update('age').sign(rsa, 'base64') === made.rsa[1]);
  await show('createVerify', () => crypto.createVerify('SHA256').end('message').verify(ec, made.ec[1], 'base64'));
  for (const key of [{ key: ec, dsaEncoding: 'ieee-p1363' }, { key: rsa, padding: crypto.constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 }]) {
    const signature = crypto.sign('sha256', message, key);
    await show('options', () => [signature.length, crypto.verify('sha256', message, key, signature), crypto.verify('sha256', message, key.key, signature)]);
  }
  await show('OAEP', (key = { key: rsa, oaepHash: 'sha256' }) => `${crypto.privateDecrypt(key, crypto.publicEncrypt(key, message))}`);
  await show('not a key', () => crypto.createPrivateKey('words'));
  await show('generate', async () => {
    const { publicKey, privateKey } = await promisify(crypto.generateKeyPair)('x25519', {});
    const other = crypto.generateKeyPairSync('x25519');
    return crypto.diffieHellman({ privateKey, publicKey: other.publicKey }).equals(crypto.diffieHellman({ privateKey: other.privateKey, publicKey }));
  });
  await show('generate as text', () => crypto.generateKeyPairSync('ec', { namedCurve: 'secp384r1', publicKeyEncoding: { type: 'spki', format: 'pem' } }).publicKey.length);
  await show('ECDH', (ecdh = crypto.createECDH('prime256v1')) => {
    ecdh.setPrivateKey('01'.repeat(32), 'hex');
    return [ecdh.getPublicKey('hex', 'compressed'), ecdh.computeSecret(ecdh.getPublicKey(null, 'compressed'), null, 'hex')];
  });
}

async function webCrypto() {
  const iv = new Uint8Array(16);
  await show('digest', async () => [crypto.webcrypto === globalThis.crypto, hex(await subtle.digest('sha-256', message)), hex(await subtle.digest({ name: 'SHA-1' }, iv.buffer))]);
  await show('unknown', () => subtle.digest('MD5', message));
  const mac = await subtle.importKey('raw', message, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);
  await show('HMAC', async () => [mac instanceof CryptoKey, mac.algorithm.length, hex(await subtle.sign('HMAC', mac, iv)), await subtle.verify('HMAC', mac, iv, iv)]);
  await show('not extractable', () => subtle.exportKey('raw', mac).catch((error) => error.message));
  await show('wrong usage', () => subtle.importKey('raw', iv, 'AES-GCM', false, ['sign']));
  await show('wrong size', () => subtle.importKey('raw', message, 'AES-GCM', false, ['encrypt']));
  const password = await subtle.importKey('raw', message, 'PBKDF2', false, ['deriveKey']);
  for (const algorithm of [{ name: 'AES-GCM', iv, additionalData: message, tagLength: 96 }, { name: 'AES-CBC', iv }, { name: 'AES-CTR', counter: iv, length: 64 }]) {
    const key = await subtle.deriveKey({ name: 'PBKDF2', hash: 'SHA-256', salt: iv, iterations: 2 }, password, { name: algorithm.name, length: 256 }, true, ['encrypt', 'decrypt']);
    const sealed = await subtle.encrypt(algorithm, key, message);
    await show(algorithm.name, async () => [hex(sealed), hex(await subtle.decrypt(algorithm, key, sealed)), sorted(await subtle.exportKey('jwk', key))]);
    await show('cut short', async () => hex(await subtle.decrypt(algorithm, key, sealed.slice(1))));
    await show('not for signing', () => subtle.sign('HMAC', key, message));
  }
  await show('HKDF', async () => hex(await subtle.deriveBits({ name: 'HKDF', hash: 'SHA-384', salt: iv, info: iv }, await subtle.importKey('raw', iv, 'HKDF', false, ['deriveBits']), 64)));
  for (const [type, algorithm] of [
    ['rsa', { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' }], ['rsa', { name: 'RSA-PSS', hash: 'SHA-256', saltLength: 32 }],
    ['ec', { name: 'ECDSA', hash: 'SHA-256', namedCurve: 'P-256' }], ['ed25519', { name: 'Ed25519' }],
  ]) {
    const signature = await subtle.sign(algorithm, await subtle.importKey('pkcs8', der(type), algorithm, false, ['sign']), message);
    const key = await subtle.importKey('jwk', crypto.createPublicKey(load(type)).export({ format: 'jwk' }), algorithm, true, ['verify']);
    await show(algorithm.name, async () => [signature.byteLength, await subtle.verify(algorithm, key, signature, message), await subtle.verify(algorithm, key, signature, iv), brief(await subtle.exportKey('spki', key))]);
  }
  await show('ECDH', async (algorithm = { name: 'ECDH', namedCurve: 'P-256' }) => {
    const [a, b] = await Promise.all([0, 1].map(() => subtle.generateKey(algorithm, false, ['deriveBits'])));
    const sent = await subtle.importKey('raw', await subtle.exportKey('raw', b.publicKey), algorithm, true, []);
    return hex(await subtle.deriveBits({ name: 'ECDH', public: sent }, a.privateKey, 256)) === hex(await subtle.deriveBits({ name: 'ECDH', public: a.publicKey }, b.privateKey, 256));
  });
  await show('wrap', async (algorithm = { name: 'AES-GCM', length: 128, iv }) => {
    const key = await subtle.generateKey(algorithm, true, ['wrapKey', 'unwrapKey']);
    const twin = await subtle.unwrapKey('jwk', await subtle.wrapKey('jwk', key, key, algorithm), key, algorithm, algorithm, true, ['wrapKey']);
    return crypto.KeyObject.from(twin).equals(crypto.KeyObject.from(key));
  });
}

keyObjects().then(webCrypto);
