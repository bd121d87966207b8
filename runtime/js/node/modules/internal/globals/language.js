'use strict';
// What V8 has and QuickJS lacks, or has without regard to locale.

/**
 * @param {object} target
 * @param {string} name
 * @param {Function} value
 */
function define(target, name, value) {
  Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

for (const name of ['dispose', 'asyncDispose']) {
  if (!(name in Symbol)) Object.defineProperty(Symbol, name, { value: Symbol.for(`nodejs.${name}`) });
}

define(Array, 'fromAsync', async function fromAsync(/** @type {any} */ items, /** @type {Function=} */ map, /** @type {unknown} */ self) {
  if (map !== undefined && typeof map !== 'function') throw new TypeError(`${String(map)} is not a function`);
  const all = [];
  const iterable = items[Symbol.asyncIterator] || items[Symbol.iterator] ? items : Array.from(items);
  for await (const item of iterable) all.push(map ? await map.call(self, item, all.length) : item);
  return all;
});

// With one thread nothing can end a wait early, so it is a sleep. Libraries use it as one, between tries for a lock.
define(Atomics, 'wait', function wait(/** @type {Int32Array} */ array, /** @type {number} */ index, /** @type {number} */ expected, timeout = Infinity) {
  if (Atomics.load(array, index) !== expected) return 'not-equal';
  const host = require('internal/host');
  if (!(timeout < Infinity)) host.missing('Atomics.wait without a timeout')();
  host.call('process.sleep', Math.max(timeout, 0));
  return 'timed-out';
});

// QuickJS does not keep the last match, and undefined in its place would pass unnoticed.
for (const name of ['$1', '$2', '$3', '$4', '$5', '$6', '$7', '$8', '$9', 'lastMatch', 'leftContext', 'rightContext']) {
  Object.defineProperty(RegExp, name, { get: () => require('internal/host').missing(`RegExp.${name}`)(), configurable: true });
}

/** @type {Array<[object, string, string]>} */
const localized = [
  [Date.prototype, 'toLocaleString', 'date'],
  [Date.prototype, 'toLocaleDateString', 'date'],
  [Date.prototype, 'toLocaleTimeString', 'date'],
  [Number.prototype, 'toLocaleString', 'number'],
  [BigInt.prototype, 'toLocaleString', 'number'],
  [String.prototype, 'localeCompare', 'compare'],
];
for (const [prototype, name, kind] of localized) {
  /** @type {Function | undefined} */
  let method;
  define(prototype, name, /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
    method ??= /** @type {any} */ (require('internal/intl/methods'))[kind];
    return method?.(this, name, ...args);
  });
}
