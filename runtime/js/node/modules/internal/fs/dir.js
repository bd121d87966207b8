'use strict';
// fs.Dir, over entries that were read when it was opened.

const errors = require('internal/errors');
const { settle } = require('internal/io/arguments');

/** @typedef {import('./stats').Dirent} Dirent */

/**
 * @template T
 * @param {() => T} work
 * @param {Function} [done]
 */
function later(work, done) {
  const promise = Promise.resolve().then(work);
  return done ? settle(promise, done) : promise;
}

class Dir {
  #path;
  /** @type {Iterator<Dirent> | undefined} */
  #entries;

  /**
   * @param {string} path
   * @param {Dirent[]} entries
   */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() { return this.#path; }

  #open() {
    if (!this.#entries) throw errors.coded(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries;
  }

  /** @returns {Dirent | null} */
  readSync() { return this.#open().next().value ?? null; }

  closeSync() {
    this.#open();
    this.#entries = undefined;
  }

  /** @param {Function} [done] */
  read(done) { return later(() => this.readSync(), done); }

  /** @param {Function} [done] */
  close(done) { return later(() => this.closeSync(), done); }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry = this.readSync(); entry; entry = this.readSync()) yield entry;
    } finally {
      this.#entries = undefined;
    }
  }
}

module.exports = { Dir };
