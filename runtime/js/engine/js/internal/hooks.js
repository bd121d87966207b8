'use strict';
// The functions that Go calls. Each call is one turn of the event loop.

const host = require('internal/host');
const loader = require('internal/loader');
const native = require('internal/native');

const { stringify } = JSON;

/** The second argument of a function that Go calls. */
class Call {
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {string | undefined} */
  #aborted;

  /** Says what signal.aborted does, without the cost of making a signal. */
  get aborted() {
    return this.#aborted !== undefined;
  }

  /** Aborted when Go stops waiting. */
  get signal() {
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.#aborted) this.abort(this.#aborted);
    }
    return this.#controller.signal;
  }

  /** @param {string} name */
  abort(name) {
    this.#aborted = name;
    const message = name === 'TimeoutError' ? 'The operation was aborted due to timeout' : 'This operation was aborted';
    this.#controller?.abort(new DOMException(message, name));
  }
}

/** @type {Map<number, Call>} */
const calls = new Map();

/**
 * @param {number} id
 * @param {string} moduleName
 * @param {string} name
 * @param {unknown} input
 * @param {string} aborted is not empty if Go stopped waiting while the loop was busy
 */
exports.call = async (id, moduleName, name, input, aborted) => {
  const call = new Call();
  if (aborted) call.abort(aborted);
  calls.set(id, call);
  try {
    const module = loader.load(moduleName);
    if (name && typeof module[name] !== 'function') throw new TypeError(`${moduleName} has no function ${name}`);
    native.finish(id, true, stringify(name ? await module[name](input, call) : null) ?? 'null');
  } catch (error) {
    native.finish(id, false, require('internal/stack').describe(error));
  } finally {
    calls.delete(id);
  }
};

/**
 * @param {number} id
 * @param {string} name
 */
exports.abort = (id, name) => {
  calls.get(id)?.abort(name);
  calls.delete(id);
};

/**
 * @param {unknown} reason
 * @param {Promise<unknown>} promise
 * @param {string} raw where it was rejected
 */
exports.rejected = (reason, promise, raw) => {
  if (!host.program.rejected(reason, promise)) host.uncaught(reason, 'unhandledRejection', raw);
};

/**
 * @param {object} error
 * @param {unknown} stack
 */
exports.writeStack = (error, stack) => {
  Reflect.defineProperty(error, 'stack', { value: stack, writable: true, configurable: true });
};

/**
 * @param {object} error
 * @param {string} raw
 */
exports.readStack = (error, raw) => {
  const stack = require('internal/stack').format(error, raw);
  exports.writeStack(error, stack);
  return stack;
};

exports.preload = loader.load;
exports.complete = host.complete;
exports.runTicks = host.runTicks;
exports.uncaught = host.uncaught;
exports.beforeExit = () => host.program.beforeExit();
exports.exit = () => host.program.exit();

Error.stackTraceLimit = 10;
Error.captureStackTrace = function captureStackTrace(target, above) {
  if (Object(target) !== target) throw new TypeError('Invalid argument: an object is needed');
  native.setStack(target, native.rawStack(above));
};
// QuickJS throws its own class on stack overflow, where V8 throws a RangeError.
Object.setPrototypeOf(Reflect.get(globalThis, 'InternalError').prototype, RangeError.prototype);
