'use strict';

const { abortError } = require('internal/errors');
const timers = require('timers');

/** @typedef {{signal?: AbortSignal, ref?: boolean}} Options */

/**
 * @template T
 * @param {(callback: () => void) => {unref(): unknown} & Disposable} schedule
 * @param {T} value
 * @param {Options} options
 * @returns {Promise<T>}
 */
function wait(schedule, value, { signal, ref = true }) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const abort = () => {
      timer[Symbol.dispose]();
      reject(abortError(signal));
    };
    const timer = schedule(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    if (!ref) timer.unref();
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/** @type {(delay?: number, value?: unknown, options?: Options) => Promise<unknown>} */
const setTimeout = (delay, value, options = {}) => wait((done) => timers.setTimeout(done, delay), value, options);

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
const setImmediate = (value, options = {}) => wait(timers.setImmediate, value, options);

/**
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, { signal, ref = true } = {}) {
  let due = 0;
  /** @type {(value?: unknown) => void} */
  let wake = () => {};
  const timer = timers.setInterval(() => wake(due++), delay);
  const abort = () => wake(timers.clearInterval(timer));
  if (!ref) timer.unref();
  signal?.addEventListener('abort', abort, { once: true });
  try {
    while (!signal?.aborted) {
      if (due === 0) await new Promise((resolve) => (wake = resolve));
      for (; due > 0; due--) yield value;
    }
    throw abortError(signal);
  } finally {
    timers.clearInterval(timer);
    signal?.removeEventListener('abort', abort);
  }
}

const scheduler = {
  wait: (/** @type {number} */ delay, /** @type {Options=} */ options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
