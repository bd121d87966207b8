'use strict';
// Asks the engine's formatters of dates and numbers, which know the locale en-US alone.

const native = require('internal/native');

/** @param {unknown} value */
function encode(value) {
  const plain = value instanceof Date ? value.getTime() : value;
  if (typeof plain === 'bigint' || typeof plain === 'string') return [typeof plain, String(plain)];
  return ['number', Object.is(plain, -0) ? '-0' : String(Number(plain))];
}

/**
 * @param {string} kind a class of Intl, or Date, or Intl itself
 * @param {unknown} locales
 * @param {unknown} options
 * @param {string} method
 * @param {...unknown} args
 * @returns {any}
 */
module.exports = (kind, locales, options, method, ...args) => {
  const { value, error } = native.intl(JSON.stringify({ kind, locales, options, method, args: args.map(encode) }));
  if (error) throw require('internal/errors').fromHost(error);
  return value;
};
