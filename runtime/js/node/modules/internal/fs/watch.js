'use strict';
// fs.watch, which the system tells of changes, and fs.watchFile, which polls.

const EventEmitter = require('events');
const { resolve } = require('path');
const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const { runNow } = require('internal/io/steps');
const take = require('./arguments');
const paths = require('./paths');
const { Stats } = require('./stats');

class FSWatcher extends EventEmitter {
  /** @type {number | undefined} */
  #handle;
  /** @type {Promise<{type: string, name: string}>} */
  #next = Promise.resolve({ type: '', name: '' });
  #referenced;
  #forgetSignal;

  /**
   * @param {string} path
   * @param {import('./arguments').Options} options
   */
  constructor(path, { recursive, persistent = true, encoding, signal }) {
    super();
    this.#handle = host.call('fs.watch', { path, recursive: Boolean(recursive) });
    this.#referenced = persistent;
    this.#forgetSignal = check.onAbort(signal, () => this.close());
    this.#listen(encoding);
  }

  /** @param {string} [encoding] */
  #listen(encoding) {
    this.#next = host.start('fs.nextEvent', { handle: this.#handle }, { unref: !this.#referenced });
    check.settle(this.#next, (/** @type {Error} */ error, /** @type {{type: string, name: string}} */ event) => {
      if (this.#handle === undefined) return;
      if (error) {
        this.close();
        this.emit('error', error);
        return;
      }
      this.#listen(encoding);
      this.emit('change', event.type, take.spelled(event.name, encoding));
    });
  }

  close() {
    if (this.#handle === undefined) return;
    host.call('fs.close', { handle: this.#handle });
    this.#handle = undefined;
    this.#forgetSignal();
    host.nextTick(() => this.emit('close'));
  }

  ref() {
    host.ref(this.#next, (this.#referenced = true));
    return this;
  }

  unref() {
    host.ref(this.#next, (this.#referenced = false));
    return this;
  }
}

/**
 * @param {unknown} file
 * @param {any} [options]
 * @param {(...args: any[]) => void} [listener]
 * @returns {FSWatcher}
 */
function watch(file, options, listener) {
  if (typeof options === 'function') return watch(file, {}, options);
  const watcher = new FSWatcher(check.path(file, 'filename'), take.options(options));
  return listener ? watcher.on('change', listener) : watcher;
}

/**
 * The watch of fs/promises.
 * @param {unknown} file
 * @param {unknown} [options]
 */
async function* changes(file, options) {
  const { signal } = take.options(options);
  if (signal?.aborted) throw errors.abortError(signal);
  const watcher = watch(file, options);
  try {
    for await (const [eventType, filename] of EventEmitter.on(watcher, 'change', { signal })) yield { eventType, filename };
  } finally {
    watcher.close();
  }
}

class StatWatcher extends EventEmitter {
  #timer;

  /**
   * @param {string} path
   * @param {import('./arguments').Options} options
   */
  constructor(path, { interval = 5007, persistent = true, bigint }) {
    super();
    const look = () => {
      try {
        return runNow(paths.stat(path, { bigint }));
      } catch {
        return new Stats({}, bigint); // Node shows a file that it cannot see as all zeros.
      }
    };
    let previous = look();
    if (!previous.mode) setImmediate((absent) => this.emit('change', absent, absent), previous);
    this.#timer = setInterval(() => {
      const [before, current] = [previous, (previous = look())];
      if (['ino', 'size', 'mode', 'mtimeMs', 'ctimeMs'].some((field) => before[field] !== current[field])) this.emit('change', current, before);
    }, interval);
    if (!persistent) this.unref();
  }

  stop() {
    clearInterval(this.#timer);
    host.nextTick(() => this.emit('stop'));
  }

  ref() {
    this.#timer.ref();
    return this;
  }

  unref() {
    this.#timer.unref();
    return this;
  }
}

/** @type {Map<string, StatWatcher>} */
const polled = new Map();

/**
 * @param {unknown} file
 * @param {any} options
 * @param {any} [listener]
 * @returns {StatWatcher}
 */
function watchFile(file, options, listener) {
  if (typeof options === 'function') return watchFile(file, {}, options);
  check.callback(listener, 'listener');
  const path = resolve(check.path(file));
  const watcher = polled.get(path) ?? new StatWatcher(path, options ?? {});
  polled.set(path, watcher);
  return watcher.on('change', listener);
}

/**
 * @param {unknown} file
 * @param {(...args: any[]) => void} [listener]
 */
function unwatchFile(file, listener) {
  const path = resolve(check.path(file));
  const watcher = polled.get(path);
  if (listener) watcher?.off('change', listener);
  else watcher?.removeAllListeners('change');
  if (watcher?.listenerCount('change') !== 0) return;
  watcher.stop();
  polled.delete(path);
}

module.exports = { watch, changes, watchFile, unwatchFile };
