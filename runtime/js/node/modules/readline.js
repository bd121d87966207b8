'use strict';
// Node's readline.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const shared = require('internal/readline/interface');

class Interface extends shared.Interface {
  /**
   * @param {string} query
   * @param {any} options
   * @param {any} [answer]
   */
  question(query, options, answer = options) {
    if (typeof answer === 'function') this._ask(query, options?.signal, answer);
  }
}

Object.defineProperty(Interface.prototype.question, check.promisified, {
  /** @type {(this: Interface, query: string, options?: {signal?: AbortSignal}) => Promise<string>} */
  value(query, options) {
    return new Promise((resolve, reject) => this._ask(query, options?.signal, resolve, () => reject(errors.abortError(options?.signal))));
  },
});

module.exports = {
  ...require('internal/readline/cursor'),
  Interface,
  createInterface: (/** @type {unknown[]} */ ...args) => new Interface(...args),
  emitKeypressEvents: (/** @type {NodeJS.ReadableStream} */ stream) => require('internal/readline/keys').emitKeypressEvents(stream),
};
host.lazy(module.exports, 'promises', () => require('readline/promises'));
