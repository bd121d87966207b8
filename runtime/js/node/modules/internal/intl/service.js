'use strict';
// Asks the engine's formatters of dates and numbers, which know the locale en-US alone.

const native = require('internal/native');

/** @param {unknown} value */
function encode(value) {
  const plain = value instanceof Date ? value.getTime() : value;
  if (typeof plain === 'bigint' || typeof plain === 'string') return [typeof plain, String(plain)];
  return ['number', Object.is(plain, -0) ? '-0' : String(Number(plain))];
}

/** @type {Set<string>} */
const reported = new Set(['undefined', 'default', 'en', 'en-US']);

/**
 * Says, once for each locale, that another takes its place.
 * @param {unknown} locales
 */
function reportFallback(locales) {
  const tag = String([locales].flat()[0]);
  if (!reported.has(tag)) native.log('warn', `Intl has no data for this in the locale ${tag}, and uses en-US`);
  reported.add(tag);
}

/**
 * @param {string} kind a class of Intl, or Date, or Intl itself
 * @param {unknown} locales
 * @param {unknown} options
 * @param {string} method
 * @param {...unknown} args
 * @returns {any}
 */
function ask(kind, locales, options, method, ...args) {
  if (args.length > 0) reportFallback(locales);
  const { value, error } = native.intl(JSON.stringify({ kind, locales, options, method, args: args.map(encode) }));
  if (error) throw require('internal/errors').fromHost(error);
  return value;
}

module.exports = { ask, reportFallback };
