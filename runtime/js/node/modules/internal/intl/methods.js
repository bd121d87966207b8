'use strict';
// The toLocale methods of the language's own classes.

/** @type {(date: Date, method: string, locales?: unknown, options?: Intl.DateTimeFormatOptions) => string} */
exports.date = (date, method, locales, options) => {
  if (Number.isNaN(date.getTime())) return 'Invalid Date';
  const parts = require('./numeric_dates')(locales, options, method)?.(date);
  return parts ? parts.map((part) => part.value).join('') : require('./service').ask('Date', locales, options, method, date);
};

/** @type {(number: number | bigint, method: string, locales?: unknown, options?: unknown) => string} */
exports.number = (number, _method, locales, options) => require('./service').ask('NumberFormat', locales, options, 'format', number.valueOf());

/** @type {((a: unknown, b: unknown) => number) | undefined} */
let compareByDefault;

/** @type {(text: string, method: string, other: unknown, locales?: any, options?: Intl.CollatorOptions) => number} */
exports.compare = (text, _method, other, locales, options) =>
  (locales || options ? require('./collation')(locales, options) : (compareByDefault ??= require('./collation')()))(text, other);
