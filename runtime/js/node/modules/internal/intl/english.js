'use strict';
// The formatters that need only a few English words. Any locale resolves to en-US, as resolvedOptions says.

const host = require('internal/host');
const { reportFallback } = require('./service');

const locale = 'en-US';

class PluralRules {
  #options;

  /** @param {unknown} [locales] @param {Intl.PluralRulesOptions} [options] */
  constructor(locales, options) {
    reportFallback(locales);
    this.#options = { ...options, type: options?.type ?? 'cardinal' };
  }

  /** @param {number} number */
  select(number) {
    const size = Math.abs(number);
    if (this.#options.type === 'cardinal') return size.toLocaleString(locale, this.#options) === '1' ? 'one' : 'other';
    return (Math.trunc(size / 10) % 10 !== 1 && ['other', 'one', 'two', 'few'][size % 10]) || 'other';
  }

  resolvedOptions() {
    return { locale, ...this.#options, pluralCategories: this.#options.type === 'cardinal' ? ['one', 'other'] : ['one', 'two', 'few', 'other'] };
  }
}

/** @type {Record<string, {short: string[], narrow: string, named: Record<number, string>}>} short is singular and plural. */
const units = {
  second: { short: ['sec.', 'sec.'], narrow: 's', named: { 0: 'now' } },
  minute: { short: ['min.', 'min.'], narrow: 'm', named: { 0: 'this minute' } },
  hour: { short: ['hr.', 'hr.'], narrow: 'h', named: { 0: 'this hour' } },
  day: { short: ['day', 'days'], narrow: 'd', named: { '-1': 'yesterday', 0: 'today', 1: 'tomorrow' } },
  week: { short: ['wk.', 'wk.'], narrow: 'w', named: {} },
  month: { short: ['mo.', 'mo.'], narrow: 'mo', named: {} },
  quarter: { short: ['qtr.', 'qtrs.'], narrow: 'q', named: {} },
  year: { short: ['yr.', 'yr.'], narrow: 'y', named: {} },
};

class RelativeTimeFormat {
  #options;

  /** @param {unknown} [locales] @param {Intl.RelativeTimeFormatOptions} [options] */
  constructor(locales, { style = 'long', numeric = 'always' } = {}) {
    reportFallback(locales);
    this.#options = { style, numeric };
  }

  /** @param {number} value @param {string} unitName */
  format(value, unitName) {
    const name = unitName.replace(/s$/, '');
    const { style, numeric } = this.#options;
    if (!Object.hasOwn(units, name) || !Number.isFinite(Number(value))) throw new RangeError(`Invalid relative time: ${value} ${unitName}`);
    const { short, narrow, named } = units[name];
    const words = style === 'long' ? [name, `${name}s`] : short;
    if (numeric === 'auto' && named[value]) return named[value];
    if (numeric === 'auto' && !named[0] && [-1, 0, 1].includes(value)) return `${['last', 'this', 'next'][value + 1]} ${words[0]}`;
    const count = Math.abs(value).toLocaleString(locale);
    const amount = style === 'narrow' ? count + narrow : `${count} ${words[count === '1' ? 0 : 1]}`;
    return value < 0 || Object.is(value, -0) ? `${amount} ago` : `in ${amount}`;
  }

  resolvedOptions() {
    return { locale, ...this.#options, numberingSystem: 'latn' };
  }
}

class ListFormat {
  #options;

  /** @param {unknown} [locales] @param {Intl.ListFormatOptions} [options] */
  constructor(locales, { type = 'conjunction', style = 'long' } = {}) {
    reportFallback(locales);
    this.#options = { type, style };
  }

  /** @param {Iterable<string>} list */
  format(list = []) {
    const items = [...list];
    const { type, style } = this.#options;
    const word = { conjunction: { long: 'and', short: '&', narrow: '' }[style], disjunction: 'or', unit: '' }[type];
    if (!word || items.length < 2) return items.join(type === 'unit' && style === 'narrow' ? ' ' : ', ');
    return `${items.slice(0, -1).join(', ')}${items.length > 2 ? ',' : ''} ${word} ${items.at(-1)}`;
  }

  resolvedOptions() {
    return { locale, ...this.#options };
  }
}

host.lacking(PluralRules.prototype, 'Intl.PluralRules', ['selectRange']);
host.lacking(RelativeTimeFormat.prototype, 'Intl.RelativeTimeFormat', ['formatToParts']);
host.lacking(ListFormat.prototype, 'Intl.ListFormat', ['formatToParts']);

module.exports = { PluralRules, RelativeTimeFormat, ListFormat };
