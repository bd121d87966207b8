'use strict';
// Dates and times in digits alone, for a few locales beyond en-US. Programs rely on these: en-CA and sv-SE are the
// usual way to get a day as 2026-02-03 in a given time zone.

const { ask } = require('./service');

/** @type {Record<string, [date: string, joiner: string, hour: string] | undefined>} A doubled letter has two digits. */
const patterns = {
  'en-CA': ['y-MM-dd', ', ', 'HH'],
  'en-GB': ['dd/MM/y', ', ', 'HH'],
  de: ['d.M.y', ', ', 'HH'],
  fr: ['dd/MM/y', ' ', 'HH'],
  ja: ['y/M/d', ' ', 'H'],
  ru: ['dd.MM.y', ', ', 'HH'],
  sv: ['y-MM-dd', ' ', 'HH'],
  zh: ['y/M/d', ' ', 'HH'],
};
/** @type {Record<string, string | undefined>} */
const homes = { 'de-DE': 'de', 'fr-FR': 'fr', 'ja-JP': 'ja', 'ru-RU': 'ru', 'sv-SE': 'sv', 'zh-CN': 'zh' };
/** @type {Record<string, Intl.DateTimeFormatPartTypes | undefined>} */
const fieldOf = { y: 'year', M: 'month', d: 'day', H: 'hour', h: 'hour', m: 'minute', s: 'second', a: 'dayPeriod' };
const dateFields = ['year', 'month', 'day'];
const timeFields = ['hour', 'minute', 'second'];

/**
 * The fields that are asked for, or that a method shows when none is.
 * @param {Record<string, unknown>} options
 * @param {string} method
 */
function fieldsOf(options, method) {
  const [date, time] = [dateFields, timeFields].map((fields) => fields.filter((field) => options[field]));
  const none = date.length + time.length === 0;
  if (method === 'toLocaleTimeString') return { date, time: time.length > 0 ? time : timeFields };
  if (method === 'toLocaleDateString') return { date: date.length > 0 ? date : dateFields, time };
  return { date: none ? dateFields : date, time: none && method === 'toLocaleString' ? timeFields : time };
}

/**
 * @param {string} locale
 * @param {Record<string, any>} options
 * @param {string} method
 * @returns {string | undefined}
 */
function patternFor(locale, options, method) {
  const known = patterns[locale];
  const inDigits = (/** @type {[string, unknown]} */ [key, value]) =>
    value === undefined || ['timeZone', 'hour12', 'hourCycle'].includes(key) || value === 'numeric' || value === '2-digit';
  if (!known || !Object.entries(options).every(inDigits)) return undefined;
  const { date, time } = fieldsOf(options, method);
  const twelve = options.hour12 ?? (options.hourCycle ? options.hourCycle.startsWith('h1') : locale === 'en-CA');
  const partial = date.length % 3 !== 0 || (time.length > 0 && !time.join().startsWith('hour,minute'));
  if (partial || (twelve && time.length > 0 && locale !== 'en-CA')) return undefined;
  const clock = `${twelve ? 'h' : known[2]}:mm${time.includes('second') ? ':ss' : ''}${twelve ? ' a' : ''}`;
  return [date.length > 0 && known[0], time.length > 0 && clock].filter(Boolean).join(known[1]);
}

/**
 * Gives a function like formatToParts, or undefined for a format that is not one of these.
 * @type {(locales: unknown, options: Record<string, any> | undefined, method: string) => ((date: unknown) => Intl.DateTimeFormatPart[]) | undefined}
 */
module.exports = (locales, options = {}, method) => {
  const tag = String([locales].flat()[0]);
  const pattern = patternFor(homes[tag] ?? tag, options, method);
  if (!pattern) return undefined;
  const english = {
    ...Object.fromEntries([...dateFields, ...timeFields].map((field) => [field, '2-digit'])),
    year: options.year ?? 'numeric', timeZone: options.timeZone, hourCycle: pattern.includes('h') ? 'h12' : 'h23',
  };
  return (date) => {
    /** @type {Intl.DateTimeFormatPart[]} */
    const parts = ask('DateTimeFormat', 'en-US', english, 'formatToParts', date);
    return [...pattern.matchAll(/([a-z])\1*|[^a-z]+/gi)].map(([token]) => {
      const part = parts.find(({ type }) => type === fieldOf[token[0]]);
      if (!part) return { type: 'literal', value: token };
      if (part.type === 'dayPeriod') return { ...part, value: part.value === 'AM' ? 'a.m.' : 'p.m.' };
      return token.length > 1 || options[part.type] === '2-digit' ? part : { ...part, value: String(Number(part.value)) };
    });
  };
};
