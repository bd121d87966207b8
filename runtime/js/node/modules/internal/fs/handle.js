'use strict';
// The FileHandle of fs/promises.

const EventEmitter = require('events');
const host = require('internal/host');
const errors = require('internal/errors');
const { runLater } = require('internal/io/steps');
const descriptors = require('./descriptors');
const take = require('./arguments');

const abandoned = new FinalizationRegistry((/** @type {number} */ fd) => {
  // It fails if the descriptor was closed by its number.
  runLater(descriptors.close(fd)).then(() => host.log('warn', 'A FileHandle was dropped without close()'), () => {});
});

class FileHandle extends EventEmitter {
  #fd;
  /** A cycle, so that as in Node the descriptor outlasts the last reference until a collection. */
  #token = { handle: this };
  /** @type {Set<Promise<unknown>>} */
  #pending = new Set();
  /** @type {Promise<void> | undefined} */
  #closing;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
    abandoned.register(this, fd, this.#token);
  }

  get fd() { return this.#fd; }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  async #run(name, args) {
    if (this.#fd === -1) throw Object.assign(errors.coded(Error, 'EBADF', 'file closed'), { syscall: name });
    const work = runLater(descriptors[name](this.#fd, ...args));
    this.#pending.add(work);
    try {
      return await work;
    } finally {
      this.#pending.delete(work);
    }
  }

  /** @param {unknown[]} args */
  read(...args) { return this.#run('read', args); }
  /** @param {unknown[]} args */
  readv(...args) { return this.#run('readv', args); }
  /** @param {unknown[]} args */
  readFile(...args) { return this.#run('readFile', args); }
  /** @param {unknown[]} args */
  write(...args) { return this.#run('write', args); }
  /** @param {unknown[]} args */
  writev(...args) { return this.#run('writev', args); }
  /** @param {unknown[]} args */
  stat(...args) { return this.#run('fstat', args); }
  /** @param {unknown[]} args */
  chmod(...args) { return this.#run('fchmod', args); }
  /** @param {unknown[]} args */
  chown(...args) { return this.#run('fchown', args); }
  /** @param {unknown[]} args */
  truncate(...args) { return this.#run('ftruncate', args); }
  /** @param {unknown[]} args */
  utimes(...args) { return this.#run('futimes', args); }
  sync() { return this.#run('fsync', []); }
  datasync() { return this.#run('fdatasync', []); }

  /**
   * @param {any} data text, bytes, or an iterable or a stream of them
   * @param {unknown} [options]
   */
  async writeFile(data, options) {
    if (!isSequence(data)) return this.#run('writeFile', [data, options]);
    const { signal } = take.options(options);
    for await (const chunk of data) {
      if (signal?.aborted) throw errors.abortError(signal);
      await this.#run('writeFile', [chunk, options]);
    }
  }

  /**
   * @param {unknown} data
   * @param {unknown} [options]
   */
  appendFile(data, options) { return this.writeFile(data, options); }

  /** @param {object} [options] */
  createReadStream(options) { return require('./streams').ReadStream('', { ...options, fd: this }); }

  /** @param {object} [options] */
  createWriteStream(options) { return require('./streams').WriteStream('', { ...options, fd: this }); }

  /** @param {object} [options] */
  readLines(options) { return require('readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity }); }

  readableWebStream({ autoClose = false } = {}) { return require('stream').Readable.toWeb(this.createReadStream({ autoClose })); }

  /** Waits for the calls that are under way. */
  close() {
    if (this.#closing) return this.#closing;
    const fd = this.#fd;
    this.#fd = -1;
    abandoned.unregister(this.#token);
    this.#closing = Promise.allSettled(this.#pending).then(() => runLater(descriptors.close(fd)));
    this.emit('close');
    return this.#closing;
  }

  [Symbol.asyncDispose]() { return this.close(); }
}

/** @param {any} data */
const isSequence = (data) => typeof data === 'object' && !ArrayBuffer.isView(data) && Boolean(data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);

module.exports = { FileHandle, isSequence };
