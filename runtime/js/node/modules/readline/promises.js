'use strict';
// Node's readline/promises.

const errors = require('internal/errors');
const cursor = require('internal/readline/cursor');
const shared = require('internal/readline/interface');

class Interface extends shared.Interface {
  /**
   * @param {string} query
   * @param {{signal?: AbortSignal}} [options]
   * @returns {Promise<string>}
   */
  question(query, options) {
    return new Promise((resolve, reject) => this._ask(query, options?.signal, resolve, () => reject(errors.abortError(options?.signal))));
  }
}

/** Gathers movements of the cursor, to write them at once. */
class Readline {
  #stream;
  #autoCommit;
  #pending = '';

  /** @param {NodeJS.WritableStream} stream */
  constructor(stream, { autoCommit = false } = {}) {
    this.#stream = stream;
    this.#autoCommit = autoCommit;
  }

  /** @param {(output: import('internal/readline/cursor').Output) => void} action */
  #add(action) {
    action(this.#autoCommit ? this.#stream : { write: (text) => Boolean((this.#pending += text)) });
    return this;
  }

  /** @type {(x: number, y?: number) => this} */
  cursorTo(x, y) { return this.#add((output) => cursor.cursorTo(output, x, y)); }
  /** @type {(dx: number, dy: number) => this} */
  moveCursor(dx, dy) { return this.#add((output) => cursor.moveCursor(output, dx, dy)); }
  /** @param {number} side */
  clearLine(side) { return this.#add((output) => cursor.clearLine(output, side)); }
  clearScreenDown() { return this.#add((output) => cursor.clearScreenDown(output)); }

  commit() {
    const text = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

module.exports = { Interface, Readline, createInterface: (/** @type {unknown[]} */ ...args) => new Interface(...args) };
