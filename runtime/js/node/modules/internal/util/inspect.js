'use strict';
// Node's own inspect, from the library. It cannot see into a promise, so promises are told how to show themselves.

const native = require('internal/native');

const library = require('thirdparty/node-inspect-extracted');

Object.defineProperty(Promise.prototype, library.inspect.custom, {
  configurable: true,
  writable: true,
  /** @type {(this: Promise<unknown>, depth: number | null, options: object) => unknown} */
  value(depth, options) {
    const [state, result] = native.promiseState(this);
    if (state < 0) return this;
    if (depth !== null && depth < 0) return '[Promise]';
    const shown = state === 0 ? '<pending>' : library.inspect(result, { ...options, depth: depth === null ? null : depth - 1 });
    const text = state === 2 ? `<rejected> ${shown}` : shown;
    return text.includes('\n') ? `Promise {\n${text.replace(/^/gm, '  ')}\n}` : `Promise { ${text} }`;
  },
});

module.exports = library;
