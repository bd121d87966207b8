'use strict';

const host = require('internal/host');

const maxDelay = 2 ** 31 - 1;

/** @type {Map<number, Timeout>} The timers that have been turned into a number. */
const numbered = new Map();

/** @param {unknown} callback */
function checkCallback(callback) {
  if (typeof callback !== 'function') throw require('internal/errors').invalidType('callback', 'function', callback);
}

class Timeout {
  #task = 0;
  #number = 0;
  #referenced = true;
  #cleared = false;

  /**
   * @param {Function} callback
   * @param {unknown} delay
   * @param {unknown[]} args
   * @param {boolean} repeats
   */
  constructor(callback, delay, args, repeats) {
    checkCallback(callback);
    const milliseconds = Number(delay);
    this._idleTimeout = milliseconds >= 1 && milliseconds <= maxDelay ? milliseconds : 1;
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    this.refresh();
  }

  #fire() {
    this.#task = 0;
    if (this._repeat) this.refresh();
    try {
      this._onTimeout.apply(this, this._timerArgs);
    } finally {
      this._destroyed = !this.#task;
      if (this._destroyed) numbered.delete(this.#number);
    }
  }

  refresh() {
    if (this.#cleared) return this;
    if (this.#task) host.cancel(this.#task);
    this.#task = host.timer(Math.trunc(this._idleTimeout), () => this.#fire());
    this._destroyed = false;
    return this.#referenced ? this : this.unref();
  }

  ref() {
    host.ref(this.#task, (this.#referenced = true));
    return this;
  }

  unref() {
    host.ref(this.#task, (this.#referenced = false));
    return this;
  }

  hasRef() {
    return this.#referenced;
  }

  close() {
    host.cancel(this.#task);
    numbered.delete(this.#number);
    this.#task = 0;
    this.#cleared = this._destroyed = true;
    return this;
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.toPrimitive]() {
    this.#number ||= this.#task;
    if (this.#task) numbered.set(this.#number, this);
    return this.#number;
  }
}

class Immediate {
  #task;
  #referenced = true;

  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  constructor(callback, args) {
    checkCallback(callback);
    this.#task = host.timer(-1, () => {
      this.#referenced = false;
      callback.apply(this, args);
    });
  }

  ref() {
    host.ref(this.#task, (this.#referenced = true));
    return this;
  }

  unref() {
    host.ref(this.#task, (this.#referenced = false));
    return this;
  }

  hasRef() {
    return this.#referenced;
  }

  [Symbol.dispose]() {
    this.#referenced = false;
    host.cancel(this.#task);
  }
}

/** @type {(callback: Function, delay?: number, ...args: unknown[]) => Timeout} */
const setTimeout = (callback, delay, ...args) => new Timeout(callback, delay, args, false);

/** @type {(callback: Function, delay?: number, ...args: unknown[]) => Timeout} */
const setInterval = (callback, delay, ...args) => new Timeout(callback, delay, args, true);

/** @type {(callback: Function, ...args: unknown[]) => Immediate} */
const setImmediate = (callback, ...args) => new Immediate(callback, args);

/** @param {unknown} timer */
function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') numbered.get(Number(timer))?.close();
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate[Symbol.dispose]();
}

const promisified = Symbol.for('nodejs.util.promisify.custom');
host.lazy(setTimeout, promisified, () => require('timers/promises').setTimeout, false);
host.lazy(setImmediate, promisified, () => require('timers/promises').setImmediate, false);

module.exports = { setTimeout, clearTimeout, setInterval, clearInterval: clearTimeout, setImmediate, clearImmediate };
host.lazy(module.exports, 'promises', () => require('timers/promises'));
