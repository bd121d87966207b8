'use strict';
// QuickJS gives no sign of an await, so a context cannot follow one. What would need that throws its name.

const host = require('internal/host');

let lastID = 1;
let running = 0;

class AsyncResource {
  #id = ++lastID;
  #trigger = running;

  /** @type {(callback: Function, type?: string, self?: unknown) => Function} */
  static bind(callback, _type, self) {
    return new AsyncResource().bind(callback, self);
  }

  /** @type {(callback: Function, self?: unknown, ...args: unknown[]) => unknown} */
  runInAsyncScope(callback, self, ...args) {
    const outer = running;
    running = this.#id;
    try {
      return callback.apply(self, args);
    } finally {
      running = outer;
    }
  }

  /** @type {(callback: Function, self?: unknown) => Function} */
  bind(callback, self) {
    const resource = this;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    const bound = function (...args) {
      return resource.runInAsyncScope(callback, self ?? this, ...args);
    };
    return Object.defineProperty(bound, 'length', { value: callback.length });
  }

  asyncId() { return this.#id; }
  triggerAsyncId() { return this.#trigger; }
  emitDestroy() { return this; }
}

/** No store can ever be entered, so these are right as they stand. */
class AsyncLocalStorage {
  static bind = (/** @type {Function} */ callback) => callback;
  static snapshot = () => AsyncLocalStorage.prototype.exit;

  #fallback;

  /** @param {{defaultValue?: unknown}} [options] */
  constructor(options) {
    this.#fallback = options?.defaultValue;
  }

  getStore() { return this.#fallback; }
  disable() {}

  /** @type {(callback: Function, ...args: unknown[]) => unknown} */
  exit(callback, ...args) {
    return callback(...args);
  }
}
host.lacking(AsyncLocalStorage.prototype, 'AsyncLocalStorage', ['run', 'enterWith']);

module.exports = { AsyncResource, AsyncLocalStorage };
host.lacking(module.exports, 'async_hooks', ['createHook', 'executionAsyncId', 'executionAsyncResource', 'triggerAsyncId']);
