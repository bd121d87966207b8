const crypto = require('node:crypto');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');

const show = async (label, work) => console.log(label, await (async () => work())().then(JSON.stringify, (error) => `${error.name} ${error.code}`));
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const counting = (length) => Buffer.from(Array.from({ length }, (_, i) => i));

async function hashes() {
  for (const name of ['md5', 'SHA1', 'sha224', 'SHA-256', 'RSA-SHA384', 'sha512', 'sha512-256', 'sha3-256']) {
    await show(name, () => [
      crypto.createHash(name).update('é').update('ff', 'hex').update(Buffer.alloc(70000)).update(new Uint16Array([1])).digest('base64url'),
      crypto.createHmac(name, 'key').update('a').update('b').digest('hex'),
    ]);
  }
  const hash = crypto.createHash('md5').update('a');
  await show('copy', () => [hash.copy().update('b').digest('hex'), hash.digest(), crypto.hash('sha1', ''), hash instanceof crypto.Hash]);
  await show('digested', () => hash.update('c'));
  await show('a reused buffer', (data = Buffer.from('a'), h = crypto.createHash('md5').update(data)) => (data.fill(0), h.digest('hex')));
  await show('unknown', () => crypto.createHash('none'));
  await show('bad data', () => crypto.createHash('md5').update(1));
  await show('no key', () => crypto.createHmac('md5'));
  await show('piped', async (h = crypto.createHash('md5')) => (await pipeline(Readable.from(['a', 'b']), h), h.digest('hex')));
  await show('written', (h = crypto.createHash('md5').setEncoding('hex')) => (h.end('ab'), h.read()));
  await show('equal', () => [crypto.timingSafeEqual(counting(3), counting(3)), crypto.timingSafeEqual(counting(3), Buffer.alloc(3))]);
  await show('unequal lengths', () => crypto.timingSafeEqual(counting(3), counting(4)));
  await show('pbkdf2', async () => [hex(crypto.pbkdf2Sync('pass', 'salt', 10, 20, 'sha512')), hex(await promisify(crypto.pbkdf2)('', '', 1, 4, 'sha1'))]);
  await show('scrypt', async () => hex(await promisify(crypto.scrypt)('pass', 'salt', 16, { N: 16 })));
  await show('scrypt too costly', () => crypto.scryptSync('pass', 'salt', 16, { N: 2 ** 20 }));
  await show('hkdf', () => hex(crypto.hkdfSync('sha256', crypto.createSecretKey('key', 'utf8'), 'salt', 'info', 40)));
}

async function random() {
  await show('UUID', () => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()) && crypto.randomUUID() !== crypto.randomUUID());
  await show('bytes', async () => [crypto.randomBytes(0).length, (await promisify(crypto.randomBytes)(5)).toString('hex').length, hex(crypto.randomBytes(16)) !== hex(crypto.randomBytes(16))]);
  await show('bad size', () => crypto.randomBytes(-1));
  await show('int', () => [...new Set(Array.from({ length: 100 }, () => crypto.randomInt(-1, 2)))].sort());
  await show('empty range', () => crypto.randomInt(0));
  await show('fill', () => [...crypto.randomFillSync(new BigUint64Array(4), 1, 2)].map(Boolean));
  await show('too many values', () => globalThis.crypto.getRandomValues(new Uint8Array(65537)));
  await show('floats', () => globalThis.crypto.getRandomValues(new Float32Array(1)));
}

async function ciphers() {
  const full = Buffer.alloc(16, 255);
  for (const [name, size, iv] of [
    ['aes-256-gcm', 32, counting(12)], ['aes-128-gcm', 16, counting(16)], ['chacha20-poly1305', 32, counting(12)],
    ['aes-256-cbc', 32, full], ['aes-192-ctr', 24, full], ['aes-128-ecb', 16, null],
  ]) {
    const authenticated = /gcm|poly/.test(name);
    const [cipher, decipher, misled] = [crypto.createCipheriv, crypto.createDecipheriv, crypto.createDecipheriv]
      .map((create, i) => create(name, counting(size).fill(i >> 1, 0, 1), iv, { authTagLength: 16 }));
    if (authenticated) [cipher, decipher, misled].forEach((each) => each.setAAD(Buffer.from('header')));
    const pieces = [...['é', 'x'.repeat(70), 'end'].map((piece) => cipher.update(piece, 'utf8', 'base64')), cipher.final('base64')];
    if (authenticated) [decipher, misled].forEach((each) => each.setAuthTag(cipher.getAuthTag()));
    await show(name, () => [pieces, authenticated && hex(cipher.getAuthTag()), decipher.update(pieces.join(''), 'base64', 'utf8'), decipher.final('utf8')]);
    await show('wrong key', () => misled.update(pieces.join(''), 'base64').length + misled.final().length);
  }
  await show('no tag', () => crypto.createDecipheriv('aes-128-gcm', full, full).final());
  await show('early tag', () => crypto.createCipheriv('aes-128-gcm', full, full).getAuthTag());
  await show('short key', () => crypto.createCipheriv('aes-256-cbc', full, full));
  await show('short IV', () => crypto.createCipheriv('aes-128-cbc', full, 'iv'));
  await show('unknown', () => crypto.createCipheriv('none', full, full));
  await show('unpadded', (cipher = crypto.createCipheriv('aes128', full, full).setAutoPadding(false)) => hex(cipher.update(full)) + cipher.final('hex'));
  await show('stream', async () => hex(Buffer.concat(await Readable.from(['a', 'b']).pipe(crypto.createCipheriv('aes-128-cbc', full, full)).toArray())));
}

hashes().then(random).then(ciphers);
