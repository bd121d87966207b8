'use strict';

const host = require('internal/host');
const { ask } = require('./service');

const getCanonicalLocales = (/** @type {unknown} */ locales) => /** @type {string[]} */ (ask('Intl', locales, undefined, 'getCanonicalLocales'));
const supportedLocalesOf = (/** @type {unknown} */ locales) => getCanonicalLocales(locales).filter((tag) => /^en(-US)?$/.test(tag));

/**
 * Makes a constructor that also works without `new`, as the oldest three of Intl do.
 * @param {string} name
 * @param {(locales: any, options: any) => Record<string, Function>} methodsFor
 */
function formatter(name, methodsFor) {
  /** @type {(locales?: unknown, options?: object) => object} */
  const Class = function (locales, options) {
    const instance = Object.create((new.target ?? Class).prototype);
    for (const [key, value] of Object.entries(methodsFor(locales, { ...options }))) {
      Object.defineProperty(instance, key, { value, writable: true, configurable: true });
    }
    return instance;
  };
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: `Intl.${name}` });
  return Object.assign(Object.defineProperty(Class, 'name', { value: name }), { supportedLocalesOf });
}

/**
 * @param {string} kind
 * @param {() => unknown} fallback what is formatted when nothing is given
 */
function served(kind, fallback) {
  return formatter(kind, (locales, options) => {
    const resolved = ask(kind, locales, options, 'resolvedOptions');
    const inDigits = kind === 'DateTimeFormat' ? require('./numeric_dates')(locales, options, 'format') : undefined;
    if (inDigits) resolved.locale = [locales].flat()[0];
    return {
      format: (value = fallback()) => inDigits?.(value).map((part) => part.value).join('') ?? ask(kind, locales, options, 'format', value),
      formatToParts: (value = fallback()) => inDigits?.(value) ?? ask(kind, locales, options, 'formatToParts', value),
      formatRange: host.missing(`Intl.${kind}.formatRange`),
      formatRangeToParts: host.missing(`Intl.${kind}.formatRangeToParts`),
      resolvedOptions: () => ({ ...resolved }),
    };
  });
}

const Intl = {
  DateTimeFormat: served('DateTimeFormat', () => Date.now()),
  NumberFormat: served('NumberFormat', () => NaN),
  Collator: formatter('Collator', (locales, options) => ({
    compare: require('./collation')(locales, options),
    resolvedOptions: () => ({ locale: 'en-US', usage: 'sort', sensitivity: 'variant', numeric: false, ...options }),
  })),
  getCanonicalLocales,
  [Symbol.toStringTag]: 'Intl',
};
host.lazy(Intl, 'Segmenter', () => require('./segmenter'));
for (const name of ['PluralRules', 'RelativeTimeFormat', 'ListFormat']) {
  host.lazy(Intl, name, () => Object.assign(Reflect.get(require('./english'), name), { supportedLocalesOf }));
}
host.lacking(Intl, 'Intl', ['DisplayNames', 'DurationFormat', 'Locale', 'supportedValuesOf']);

module.exports = Intl;
