'use strict';
// The functions of `events` that work on an EventEmitter and on an EventTarget alike.

const { abortError } = require('internal/errors');

/**
 * Listens, and returns the function that stops.
 * @param {any} source
 * @param {string | symbol} name
 * @param {(...args: any[]) => void} listener
 */
function listen(source, name, listener) {
  const [add, remove] = typeof source.on === 'function' ? ['on', 'removeListener'] : ['addEventListener', 'removeEventListener'];
  source[add](name, listener);
  return () => void source[remove](name, listener);
}

/**
 * Listens for an event, and for the error or abort that means it will not come.
 * @param {any} source
 * @param {string | symbol} name
 * @param {AbortSignal | undefined} signal
 * @param {(...args: any[]) => void} receive
 * @param {(error: unknown) => void} fail
 */
function watch(source, name, signal, receive, fail) {
  if (signal?.aborted) throw abortError(signal);
  const stops = [listen(source, name, receive)];
  if (name !== 'error' && typeof source.on === 'function') stops.push(listen(source, 'error', fail));
  if (signal) stops.push(listen(signal, 'abort', () => fail(abortError(signal))));
  return stops;
}

/** @type {(source: any, name: string | symbol, options?: {signal?: AbortSignal}) => Promise<unknown[]>} */
exports.once = (source, name, { signal } = {}) =>
  new Promise((resolve, reject) => {
    const ending = (/** @type {(value: any) => void} */ settle, /** @type {unknown} */ value) => {
      for (const stop of stops) stop();
      settle(value);
    };
    const stops = watch(source, name, signal, (...args) => ending(resolve, args), (error) => ending(reject, error));
  });

/** @type {(source: any, name: string | symbol, options?: {signal?: AbortSignal, close?: string[]}) => AsyncIterableIterator<unknown[]>} */
exports.on = (source, name, { signal, close = [] } = {}) => {
  /** @type {unknown[][]} */
  const events = [];
  /** @type {Array<PromiseWithResolvers<IteratorResult<unknown[]>>>} */
  const readers = [];
  /** @type {unknown[] | undefined} Once it has ended: the error, until that is thrown. */
  let ended;
  const deliver = () => {
    while (readers.length > 0 && (events.length > 0 || ended)) {
      const [reader] = readers.splice(0, 1);
      if (events.length > 0) reader.resolve({ value: events.splice(0, 1)[0], done: false });
      else if (ended?.length) reader.reject(ended.pop());
      else reader.resolve({ value: undefined, done: true });
    }
  };
  const end = (/** @type {unknown[]} */ ...error) => {
    for (const stop of stops) stop();
    ended ??= error;
    deliver();
  };
  const receive = (/** @type {unknown[]} */ ...args) => {
    events.push(args);
    deliver();
  };
  const stops = watch(source, name, signal, receive, end);
  stops.push(...close.map((closing) => listen(source, closing, () => end())));
  return {
    next() {
      /** @type {(typeof readers)[0]} */
      const reader = Promise.withResolvers();
      readers.push(reader);
      deliver();
      return reader.promise;
    },
    async return() {
      end();
      return { value: undefined, done: true };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
};

/** @type {WeakMap<object, number>} An EventTarget warns of nothing here, so its limit is only remembered. */
const targetLimits = new WeakMap();

/** @type {(source: any, name: string) => Function[]} */
exports.getEventListeners = (source, name) => source.listeners?.(name) ?? require('internal/web/events').listenersOf(source, name);

/** @type {(source: any) => number} */
exports.getMaxListeners = (source) => source.getMaxListeners?.() ?? targetLimits.get(source) ?? require('events').defaultMaxListeners;

/** @type {(count: number, ...sources: any[]) => void} */
exports.setMaxListeners = (count, ...sources) => {
  if (sources.length === 0) require('events').defaultMaxListeners = count;
  for (const source of sources) {
    if (source.setMaxListeners) source.setMaxListeners(count);
    else targetLimits.set(source, count);
  }
};

/** @type {(signal: AbortSignal, listener: (event?: Event) => void) => Disposable} */
exports.addAbortListener = (signal, listener) => {
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener('abort', listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
};
