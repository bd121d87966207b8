'use strict';
// The host's compressors and decompressors.

const host = require('internal/host');
const errors = require('internal/errors');
const { warnIgnored } = require('internal/ignored');
const check = require('internal/io/arguments');
const constants = require('./constants');

/** @typedef {{format: string, decode: boolean}} Kind */
/** @typedef {Record<string, any>} Options */

/**
 * Checks the options, and gives what zlib.open takes.
 * @param {Kind} kind
 * @param {Options} options
 */
function settings(kind, options) {
  const { level, params, dictionary, finishFlush } = options;
  // A decoder's largest window reads what any smaller one wrote.
  if (!kind.decode) warnIgnored('zlib', options, { windowBits: 15, memLevel: 8, strategy: 0 });
  warnIgnored('zlib', options, { info: false });
  const brotli = kind.format === 'brotli';
  const quality = params?.[constants.BROTLI_PARAM_QUALITY] ?? constants.BROTLI_DEFAULT_QUALITY;
  if (!brotli && (level < -1 || level > 9)) throw errors.outOfRange('options.level', '>= -1 and <= 9', level);
  return {
    ...kind,
    level: brotli ? check.integer('options.params', quality, 0, 11) : check.integer('options.level', level ?? -1),
    dictionary: dictionary && host.encode(check.bytes('options.dictionary', dictionary)),
    // A decoder then accepts an input that ends early, and an encoder leaves its output open.
    lenient: finishFlush !== undefined && finishFlush !== finishOf(kind),
  };
}

/**
 * The flags of a stream's last piece.
 * @param {ReturnType<typeof settings>} chosen
 */
const ending = ({ decode, lenient }) => ({ flush: true, last: decode || !lenient });

/**
 * Feeds one piece, and gathers all that comes of it.
 * @param {number | undefined} handle
 * @param {object} piece
 * @returns {import('internal/io/steps').Steps<Buffer>}
 */
function* convert(handle, piece, limit = Infinity) {
  const chunks = [];
  for (let length = 0, more = true; more; ) {
    /** @type {{data: string, more: boolean}} */
    const output = yield ['zlib.feed', chunks.length === 0 ? { handle, ...piece } : { handle }];
    const chunk = check.buffer(output.data);
    if ((length += chunk.length) > limit) throw errors.coded(RangeError, 'ERR_BUFFER_TOO_LARGE', `Cannot create a Buffer larger than ${limit} bytes`);
    chunks.push(chunk);
    more = output.more;
  }
  return Buffer.concat(chunks);
}

/**
 * Converts a whole input.
 * @param {Kind} kind
 * @param {unknown} input
 * @param {Options} [options]
 * @returns {import('internal/io/steps').Steps<Buffer>}
 */
function* whole(kind, input, options) {
  const [data, chosen] = [host.encode(check.bytes('buffer', input)), settings(kind, options ?? {})];
  const handle = host.call('zlib.open', chosen);
  try {
    return yield* convert(handle, { data, ...ending(chosen) }, options?.maxOutputLength);
  } finally {
    host.call('zlib.close', { handle });
  }
}

/**
 * The kind of flush that ends a stream.
 * @param {Kind} kind
 */
const finishOf = ({ format }) => (format === 'brotli' ? constants.BROTLI_OPERATION_FINISH : constants.Z_FINISH);

module.exports = { settings, ending, finishOf, convert, whole };
