'use strict';
// The toLocale methods of the language's own classes.

const ask = require('./service');

/** @type {(date: Date, method: string, locales?: unknown, options?: unknown) => string} */
exports.date = (date, method, locales, options) => ask('Date', locales, options, method, date);

/** @type {(number: number | bigint, method: string, locales?: unknown, options?: unknown) => string} */
exports.number = (number, _method, locales, options) => ask('NumberFormat', locales, options, 'format', number.valueOf());

/** @type {(text: string, method: string, other: unknown, locales?: any, options?: Intl.CollatorOptions) => number} */
exports.compare = (text, _method, other, locales, options) => comparing(locales, options)(text, other);

/**
 * @param {string | string[]} [locales]
 * @param {Intl.CollatorOptions} [options]
 * @returns {(a: unknown, b: unknown) => number}
 */
function comparing(locales = [], { sensitivity = 'variant', numeric, ignorePunctuation, caseFirst } = {}) {
  const host = require('internal/host');
  if (caseFirst === 'upper') host.missing('Intl.Collator with caseFirst')();
  const strength = { base: 'ks-level1', accent: 'ks-level2', case: 'kc-true-ks-level1', variant: 'ks-level3' }[sensitivity];
  if (!strength) throw new RangeError(`Value ${sensitivity} out of range for Intl.Collator options property sensitivity`);
  const tag = `${String([locales].flat()[0] ?? 'en').split('-u-')[0]}-u-${strength}`;
  const prepare = (/** @type {unknown} */ value) => {
    const text = ignorePunctuation ? `${value}`.replace(/[\p{P}\s]/gu, '') : `${value}`;
    // A number that begins with its length sorts by its value.
    return numeric ? text.replace(/0*(\d+)/g, (_, digits) => String(digits.length).padStart(3, '0') + digits) : text;
  };
  return (a, b) => host.call('intl.compare', [tag, prepare(a), prepare(b)]);
}
exports.comparing = comparing;
