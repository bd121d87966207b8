'use strict';
// Node's character encodings, between strings and plain bytes.

const host = require('internal/host');

/** @typedef {{encode(text: string): Uint8Array, decode(bytes: Uint8Array): string}} Encoding */

/** @param {Uint8Array | Uint16Array} units */
function fromUnits(units) {
  let text = '';
  for (let i = 0; i < units.length; i += 8192) text += Reflect.apply(String.fromCharCode, null, units.subarray(i, i + 8192));
  return text;
}

/**
 * @template {Uint8Array | Uint16Array} T
 * @param {string} text
 * @param {T} units
 */
function toUnits(text, units) {
  for (let i = 0; i < text.length; i++) units[i] = text.charCodeAt(i);
  return units;
}

/**
 * Node reads both alphabets, skips what is in neither, and stops at the first padding.
 * @param {string} text
 */
function fromBase64(text) {
  try {
    return Uint8Array.fromBase64(text);
  } catch {
    const clean = text.split('=', 1)[0].replaceAll('-', '+').replaceAll('_', '/').replace(/[^A-Za-z0-9+/]/g, '');
    return Uint8Array.fromBase64(clean.length % 4 === 1 ? clean.slice(0, -1) : clean);
  }
}

/**
 * Node stops at the first pair that is not hexadecimal.
 * @param {string} text
 */
function fromHex(text) {
  try {
    return Uint8Array.fromHex(text);
  } catch {
    return Uint8Array.fromHex(text.slice(0, text.search(/[^0-9a-f]|$/i) & ~1));
  }
}

const toLatin1 = (/** @type {string} */ text) => toUnits(text, new Uint8Array(text.length));

/** @type {Record<string, Encoding>} */
const encodings = {
  utf8: { encode: host.utf8Encode, decode: host.utf8Decode },
  hex: { encode: fromHex, decode: (bytes) => bytes.toHex() },
  base64: { encode: fromBase64, decode: (bytes) => bytes.toBase64() },
  base64url: { encode: fromBase64, decode: (bytes) => bytes.toBase64({ alphabet: 'base64url', omitPadding: true }) },
  latin1: { encode: toLatin1, decode: fromUnits },
  ascii: { encode: toLatin1, decode: (bytes) => fromUnits(Uint8Array.from(bytes, (byte) => byte & 0x7f)) },
  utf16le: {
    encode: (text) => new Uint8Array(toUnits(text, new Uint16Array(text.length)).buffer),
    decode: (bytes) => fromUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
  },
};

/** @type {Record<string, string>} */
const aliases = { 'utf-8': 'utf8', binary: 'latin1', ucs2: 'utf16le', 'ucs-2': 'utf16le', 'utf-16le': 'utf16le' };

/**
 * The main name of an encoding, or undefined if there is none such.
 * @param {unknown} name
 */
function normalize(name) {
  const lower = String(name).toLowerCase();
  if (Object.hasOwn(encodings, lower)) return lower;
  return Object.hasOwn(aliases, lower) ? aliases[lower] : undefined;
}

/** @param {unknown} [name] */
function nameOf(name) {
  const known = name ? normalize(name) : 'utf8';
  if (!known) throw require('internal/errors').coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
  return known;
}

/**
 * How many bytes at the end begin a UTF-8 sequence that more bytes could complete.
 * @param {Uint8Array} bytes
 */
function unfinishedUTF8(bytes) {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count];
    if (byte >> 6 === 0b10) continue;
    const needed = byte >= 0xf5 || byte < 0xc2 ? 0 : byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2;
    return needed > count ? count : 0;
  }
  return 0;
}

/**
 * How many bytes at the end are half a UTF-16LE unit, or half a surrogate pair.
 * @param {Uint8Array} bytes
 */
function unfinishedUTF16(bytes) {
  const odd = bytes.length % 2;
  return bytes[bytes.length - odd - 1] >> 2 === 0xd8 >> 2 ? odd + 2 : odd;
}

/**
 * @param {Uint8Array} first
 * @param {Uint8Array} second
 */
function join(first, second) {
  if (first.length === 0) return second;
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

module.exports = { encodings, normalize, nameOf, unfinishedUTF8, unfinishedUTF16, join };
