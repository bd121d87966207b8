'use strict';

const host = require('internal/host');

const escape = (/** @type {unknown} */ text) => encodeURIComponent(String(text));

/**
 * Unlike decodeURIComponent, this leaves a faulty escape as it is.
 * @param {string} text
 */
function unescape(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, (escapes) => host.utf8Decode(Uint8Array.fromHex(escapes.replaceAll('%', ''))));
}

/** @type {(query: unknown, separator?: string | null, equals?: string | null, options?: {maxKeys?: number, decodeURIComponent?: typeof unescape}) => Record<string, string | string[]>} */
function parse(query, separator, equals, { maxKeys = 1000, decodeURIComponent: custom } = {}) {
  const decode = (/** @type {string} */ text) => (custom ? custom(text.replaceAll('+', '%20')) : unescape(text.replaceAll('+', ' ')));
  const parsed = Object.create(null);
  if (typeof query !== 'string') return parsed;
  for (const pair of query.split(separator || '&', maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined).filter(Boolean)) {
    const [rawName, ...rest] = pair.split(equals || '=');
    const [name, value] = [decode(rawName), decode(rest.join(equals || '='))];
    if (Array.isArray(parsed[name])) parsed[name].push(value);
    else parsed[name] = name in parsed ? [parsed[name], value] : value;
  }
  return parsed;
}

/** @param {unknown} value */
const plain = (value) => (['string', 'boolean', 'bigint'].includes(typeof value) || Number.isFinite(value) ? String(value) : '');

/** @type {(object: unknown, separator?: string | null, equals?: string | null, options?: {encodeURIComponent?: (text: string) => string}) => string} */
function stringify(object, separator, equals, { encodeURIComponent: encode = escape } = {}) {
  if (typeof object !== 'object' || object === null) return '';
  return Object.entries(object)
    .flatMap(([name, values]) => [values].flat().map((value) => encode(name) + (equals || '=') + encode(plain(value))))
    .join(separator || '&');
}

module.exports = { parse, stringify, decode: parse, encode: stringify, escape, unescape };
host.lacking(module.exports, 'querystring', ['unescapeBuffer']);
