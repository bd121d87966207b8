'use strict';
// The way from JavaScript to Go's operations and to the event loop.

const native = require('internal/native');

const { stringify } = JSON;

/** @type {Map<number, (outcome: any) => void>} */
const waiting = new Map();
const taskOf = Symbol('task');
/** @type {Array<[Function, unknown[]]>} */
let ticks = [];

/** What happens at the edges of a program. The module `process` replaces these with its events. */
const program = {
  /** An error went uncaught. */
  failed: false,
  /** @type {(error: unknown, origin: string) => boolean} Reports whether a listener took it. */
  uncaught: () => false,
  /** @type {(reason: unknown, promise: Promise<unknown>) => boolean} Reports whether a listener took it. */
  rejected: () => false,
  beforeExit() {},
  exit() {
    native.exit(program.failed ? 1 : 0);
  },
};

/**
 * Runs an operation and waits for it.
 * @param {string} name
 * @param {unknown} [args]
 * @returns {any}
 */
function call(name, args) {
  const { value, error } = native.call(name, stringify(args ?? null));
  if (error) throw require('internal/errors').fromHost(error);
  return value;
}

/**
 * Runs an operation on a goroutine.
 * @param {string} name
 * @param {unknown} [args]
 * @param {{signal?: AbortSignal | null, unref?: boolean}} [options]
 * @returns {Promise<any>}
 */
function start(name, args, { signal, unref } = {}) {
  let task = 0;
  const promise = new Promise((resolve, reject) => {
    if (signal?.aborted) throw require('internal/errors').abortError(signal);
    const origin = native.rawStack(start); // By the time that it fails, the caller is no longer on the stack.
    const abort = () => {
      cancel(task);
      reject(require('internal/errors').abortError(signal));
    };
    task = native.start(name, stringify(args ?? null));
    waiting.set(task, ({ value, error }) => {
      signal?.removeEventListener('abort', abort);
      if (error) reject(require('internal/errors').fromHost(error, origin));
      else resolve(value);
    });
    signal?.addEventListener('abort', abort, { once: true });
    if (unref) native.ref(task, false);
  });
  return Object.defineProperty(promise, taskOf, { value: task });
}

/**
 * Says whether an operation in flight, or a timer, keeps the loop from being idle.
 * @param {Promise<unknown> | number} pending what start or timer returned
 * @param {boolean} referenced
 */
function ref(pending, referenced) {
  native.ref(typeof pending === 'number' ? pending : (Reflect.get(pending, taskOf) ?? 0), referenced);
}

/**
 * Calls back after a delay, or with a negative one in the loop's phase for immediates.
 * @param {number} milliseconds
 * @param {() => void} callback
 */
function timer(milliseconds, callback) {
  const task = native.timer(milliseconds);
  waiting.set(task, callback);
  return task;
}

/** @param {number} task */
function cancel(task) {
  waiting.delete(task);
  native.cancel(task);
}

/**
 * @param {number} task
 * @param {unknown} outcome
 */
function complete(task, outcome) {
  const callback = waiting.get(task);
  waiting.delete(task);
  callback?.(outcome);
}

/**
 * @param {Function} callback
 * @param {...unknown} args
 */
function nextTick(callback, ...args) {
  if (typeof callback !== 'function') throw require('internal/errors').invalidType('callback', 'function', callback);
  if (ticks.push([callback, args]) === 1) native.wantTicks();
}

function runTicks() {
  while (ticks.length > 0) {
    const batch = ticks;
    ticks = [];
    for (const [callback, args] of batch) guard(callback, ...args);
  }
}

/**
 * Runs a callback. What it throws is an uncaught exception, and does not reach the caller.
 * @param {Function} callback
 * @param {...unknown} args
 */
function guard(callback, ...args) {
  try {
    callback(...args);
  } catch (error) {
    uncaught(error);
  }
}

/**
 * Hands an error to the program's listeners, or else logs it.
 * @param {unknown} error
 * @param {string} [origin]
 * @param {string} [raw] a raw stack, for a value that has none
 */
function uncaught(error, origin = 'uncaughtException', raw = '') {
  try {
    if (program.uncaught(error, origin)) return;
  } catch (fromListener) {
    native.report('uncaught exception', require('internal/stack').describe(fromListener));
  }
  program.failed = true;
  const kind = origin === 'unhandledRejection' ? 'unhandled rejection' : 'uncaught exception';
  native.report(kind, require('internal/stack').describe(error, raw));
}

/**
 * A Uint8Array over the same memory.
 * @param {ArrayBufferView | ArrayBufferLike} data
 */
function view(data) {
  if (data instanceof Uint8Array) return data;
  return ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
}

/**
 * Bytes as a Go []byte field takes them.
 * @param {ArrayBufferView | ArrayBufferLike} data
 * @returns {string}
 */
const encode = (data) => view(data).toBase64();

/**
 * The bytes of a Go []byte field, which is null when it is empty.
 * @param {string | null | undefined} base64
 */
const decode = (base64) => Uint8Array.fromBase64(base64 ?? '');

/** @param {string} text */
const utf8Encode = (text) => new Uint8Array(native.utf8Encode(text));

/** @param {ArrayBufferView | ArrayBufferLike} data */
const utf8Decode = (data) => native.utf8Decode(view(data));

/**
 * Stands for a function or class that Node has and this runtime lacks. Calling it throws its name.
 * @param {string} name such as "fs.watch"
 * @returns {any}
 */
function missing(name) {
  const absent = function () {
    throw Object.assign(new Error(`${name} is not available in this gateway's JavaScript runtime`), { code: 'ERR_NOT_IMPLEMENTED' });
  };
  return Object.defineProperty(absent, 'name', { value: name.slice(name.lastIndexOf('.') + 1) });
}

/**
 * Adds a missing function for each name.
 * @param {any} target
 * @param {string} owner
 * @param {string[]} names
 */
function lacking(target, owner, names) {
  for (const name of names) target[name] = missing(`${owner}.${name}`);
}

/**
 * Defines a property whose value is made when it is first read.
 * @param {object} target
 * @param {PropertyKey} name
 * @param {() => unknown} make
 * @param {boolean} [enumerable]
 */
function lazy(target, name, make, enumerable = true) {
  /** @this {object} @param {unknown} value */
  function set(value) {
    Reflect.defineProperty(this, name, { value, enumerable, writable: true, configurable: true });
  }
  /** @type {{value: unknown} | undefined} Outlasts the accessor, for a copy of it and for a frozen target. */
  let made;
  const get = () => {
    if (!made) {
      made = { value: make() };
      set.call(target, made.value);
    }
    return made.value;
  };
  Object.defineProperty(target, name, { get, set, enumerable, configurable: true });
}

module.exports = {
  call, start, ref, timer, cancel, complete, nextTick, runTicks, guard, uncaught, program,
  view, encode, decode, utf8Encode, utf8Decode, missing, lacking, lazy, log: native.log, note: native.note,
};
