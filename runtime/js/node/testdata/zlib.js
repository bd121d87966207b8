const zlib = require('node:zlib');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer, text } = require('node:stream/consumers');
const { promisify } = require('node:util');

const show = async (label, work) => console.log(label, await (async () => work())().then(JSON.stringify, (error) => `${error.code} ${error.message}`));
const bytewise = (data) => Readable.from([...data].map((byte) => Buffer.of(byte)));
const large = Buffer.alloc(600000, 'several pieces of output ');
// What Node makes of "héllo".
const made = {
  gunzip: Buffer.from('1f8b0800000000000003cb38bc3227271f0036823b9e06000000', 'hex'),
  inflate: Buffer.from('789ccb38bc3227271f000b74031c', 'hex'),
  inflateRaw: Buffer.from('cb38bc3227271f00', 'hex'),
  brotliDecompress: Buffer.from('8b028068c3a96c6c6f03', 'hex'),
};
const create = (name, options) => zlib[`create${name[0].toUpperCase()}${name.slice(1)}`](options);

async function main() {
  for (const [pack, unpack] of [['gzip', 'gunzip'], ['deflate', 'inflate'], ['deflateRaw', 'inflateRaw'], ['brotliCompress', 'brotliDecompress']]) {
    const quick = { level: 1, params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } };
    await show(unpack, async () => [`${zlib[`${unpack}Sync`](made[unpack])}`, await text(bytewise(made[unpack]).pipe(create(unpack)))]);
    await show(pack, async () => `${await promisify(zlib[unpack])(await promisify(zlib[pack])('héllo', quick))}`);
    await show('cut short', () => zlib[`${unpack}Sync`](made[unpack].subarray(0, -3)));
  }
  const packed = zlib.gzipSync(large);
  await show('large', async () => [packed.length < 5000, zlib.unzipSync(packed).length, (await buffer(zlib.createGunzip().end(packed))).subarray(-9).toString()]);
  await show('unzip', () => `${zlib.unzipSync(made.inflate)}`);
  await show('members and padding', () => `${zlib.gunzipSync(Buffer.concat([made.gunzip, made.gunzip, Buffer.alloc(3)]))}`);
  await show('nothing', async () => [zlib.gunzipSync(zlib.gzipSync('')).length, await text(zlib.createGzip().end().pipe(zlib.createGunzip()))]);
  await show('no input', () => text(zlib.createGunzip().end()));
  await show('lenient', () => `${zlib.gunzipSync(made.gunzip.subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`);
  await show('not gzip', () => zlib.gunzipSync('plain'));
  await show('not zlib', () => text(zlib.createInflate().end('plain')));
  await show('checksum', () => zlib.inflateSync(Buffer.concat([made.inflate.subarray(0, -1), Buffer.of(0)])));
  await show('limit', () => zlib.gunzipSync(packed, { maxOutputLength: 100 }));
  await show('level', () => zlib.gzipSync('', { level: 10 }));
  await show('dictionary', (dictionary = Buffer.from('héllo')) => `${zlib.inflateSync(zlib.deflateSync('héllo', { dictionary }), { dictionary })}`);
  await show('messages, as WebSocket sends them', async (seen = []) => {
    const [deflate, inflate] = [zlib.createDeflateRaw(), zlib.createInflateRaw()];
    deflate.pipe(inflate);
    for (const message of ['first', 'second']) {
      deflate.write(message);
      deflate.flush(zlib.Z_SYNC_FLUSH);
      seen.push(`${await once(inflate, 'data')}`);
    }
    deflate.close();
    inflate.close();
    return seen;
  });
  await show('the private calls that tar makes', (gzip = zlib.createGzip()) => {
    return [typeof gzip._handle.close, `${zlib.gunzipSync(gzip._processChunk(Buffer.from('entry'), zlib.constants.Z_FINISH))}`];
  });
  await show('crc32', () => [zlib.crc32('hello'), zlib.crc32('lo', zlib.crc32('hel')), zlib.Gzip() instanceof zlib.Gzip]);
}

main();
