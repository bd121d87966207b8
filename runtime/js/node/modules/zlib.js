'use strict';
// Node's zlib. What it compresses is valid, but not byte for byte what the C library makes.

const host = require('internal/host');
const check = require('internal/io/arguments');
const constants = require('internal/zlib/constants');
const { whole } = require('internal/zlib/codec');
const { runNow, runLater } = require('internal/io/steps');

/** @type {Record<string, any>} */
const zlib = { constants };
module.exports = zlib;

/** @type {Record<string, import('internal/zlib/codec').Kind>} */
const kinds = {
  Gzip: { format: 'gzip', decode: false },
  Gunzip: { format: 'gzip', decode: true },
  Deflate: { format: 'zlib', decode: false },
  Inflate: { format: 'zlib', decode: true },
  DeflateRaw: { format: 'raw', decode: false },
  InflateRaw: { format: 'raw', decode: true },
  Unzip: { format: 'either', decode: true },
  BrotliCompress: { format: 'brotli', decode: false },
  BrotliDecompress: { format: 'brotli', decode: true },
};

for (const [Name, kind] of Object.entries(kinds)) {
  const name = Name[0].toLowerCase() + Name.slice(1);
  host.lazy(zlib, Name, () => require('internal/zlib/stream').classOf(Name, kind));
  zlib[`create${Name}`] = (/** @type {object} */ options) => new zlib[Name](options);
  zlib[`${name}Sync`] = (/** @type {unknown} */ data, /** @type {object} */ options) => runNow(whole(kind, data, options));
  zlib[name] = (/** @type {unknown} */ data, /** @type {any} */ options, done = options) => {
    check.callback(done);
    const steps = whole(kind, data, options === done ? {} : options);
    check.settle(runLater(steps, steps.next()), done);
  };
}

zlib.crc32 = (/** @type {unknown} */ data, value = 0) => {
  return host.call('zlib.crc32', { data: host.encode(check.bytes('data', data)), value: check.integer('value', value, 0, 2 ** 32 - 1) });
};

// Older code finds the constants on the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (name.startsWith('Z_')) Object.defineProperty(zlib, name, { value });
}
// Zstandard is absent rather than throwing: HTTP clients offer it to servers whenever they find its functions.
