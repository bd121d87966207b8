'use strict';
// Event and EventTarget. As in Node there is no tree, so an event only ever meets its target.

const host = require('internal/host');

/** @typedef {((event: Event) => any) | {handleEvent(event: Event): any}} Callback */
/** @typedef {{callback: Callback, capture: boolean, once: boolean, removed: boolean, unwatch?: () => void}} Listener */
/** @typedef {{capture?: boolean, once?: boolean, signal?: AbortSignal} | boolean | null} ListenerOptions */
/** @typedef {{bubbles?: boolean, cancelable?: boolean, composed?: boolean}} EventOptions */

/** @type {(event: Event) => {target: EventTarget | null, dispatching: boolean, stopped: boolean}} */
let stateOf;

class Event {
  static NONE = 0;
  static CAPTURING_PHASE = 1;
  static AT_TARGET = 2;
  static BUBBLING_PHASE = 3;

  #type;
  #options;
  #prevented = false;
  #created = performance.now();
  #state = { target: null, dispatching: false, stopped: false };
  cancelBubble = false;

  static {
    stateOf = (event) => event.#state;
  }

  /**
   * @param {string} type
   * @param {EventOptions} [options]
   */
  constructor(type, options) {
    if (arguments.length === 0) throw require('internal/errors').coded(TypeError, 'ERR_MISSING_ARGS', 'The "type" argument must be specified');
    this.#type = `${type}`;
    this.#options = { ...options };
  }

  get type() { return this.#type; }
  get bubbles() { return Boolean(this.#options.bubbles); }
  get cancelable() { return Boolean(this.#options.cancelable); }
  get composed() { return Boolean(this.#options.composed); }
  get defaultPrevented() { return this.#prevented; }
  get returnValue() { return !this.#prevented; }
  get timeStamp() { return this.#created; }
  get isTrusted() { return false; }
  get target() { return this.#state.target; }
  get srcElement() { return this.#state.target; }
  get currentTarget() { return this.#state.dispatching ? this.#state.target : null; }
  get eventPhase() { return this.#state.dispatching ? Event.AT_TARGET : Event.NONE; }
  get [Symbol.toStringTag]() { return 'Event'; }

  composedPath() { return this.#state.dispatching ? [this.#state.target] : []; }
  preventDefault() { this.#prevented = this.cancelable; }
  stopPropagation() { this.cancelBubble = true; }
  stopImmediatePropagation() { this.#state.stopped = true; }
}

class CustomEvent extends Event {
  /**
   * @param {string} type
   * @param {EventOptions & {detail?: unknown}} [options]
   */
  constructor(type, options) {
    super(type, options);
    this.detail = options?.detail ?? null;
  }
}

class MessageEvent extends Event {
  /**
   * @param {string} type
   * @param {EventOptions & {data?: unknown, origin?: string, lastEventId?: string, source?: unknown, ports?: unknown[]}} [options]
   */
  constructor(type, options = {}) {
    super(type, options);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = options;
    Object.assign(this, { data, origin, lastEventId, source, ports });
  }
}

/** @param {ListenerOptions} [options] */
const flags = (options) => (typeof options === 'object' ? (options ?? {}) : { capture: options });

/**
 * What a listener throws or rejects with is uncaught, and does not keep the others from running.
 * @param {EventTarget} target
 * @param {Callback} callback
 * @param {Event} event
 */
function notify(target, callback, event) {
  const fail = (/** @type {unknown} */ error) => host.nextTick(host.uncaught, error);
  try {
    (typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent(event))?.then?.(undefined, fail);
  } catch (error) {
    fail(error);
  }
}

/** @type {(target: EventTarget, type: string) => Callback[]} */
let listenersOf = () => [];

class EventTarget {
  /** @type {Map<string, Map<Callback, Listener>[]>} By type, and then by whether they capture. */
  #listeners = new Map();

  static {
    listenersOf = (target, type) => target.#all(type).map((listener) => listener.callback);
  }

  /** @param {string} type */
  #all(type) {
    return this.#listeners.get(type)?.flatMap((group) => [...group.values()]) ?? [];
  }

  /**
   * @param {string} type
   * @param {Callback | null} callback
   * @param {ListenerOptions} [options]
   */
  addEventListener(type, callback, options) {
    const { capture = false, once = false, signal } = flags(options);
    if (!callback || signal?.aborted) return;
    if (!this.#listeners.has(`${type}`)) this.#listeners.set(`${type}`, [new Map(), new Map()]);
    const group = this.#listeners.get(`${type}`)?.[capture ? 0 : 1];
    if (!group || group.has(callback)) return;
    const remove = () => this.removeEventListener(type, callback, capture);
    group.set(callback, { callback, capture, once, removed: false, unwatch: signal && (() => signal.removeEventListener('abort', remove)) });
    signal?.addEventListener('abort', remove);
  }

  /**
   * @param {string} type
   * @param {Callback} callback
   * @param {ListenerOptions} [options]
   */
  removeEventListener(type, callback, options) {
    const group = this.#listeners.get(`${type}`)?.[flags(options).capture ? 0 : 1];
    const listener = group?.get(callback);
    if (listener) listener.removed = true;
    listener?.unwatch?.();
    group?.delete(callback);
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw require('internal/errors').invalidType('event', 'an instance of Event', event);
    const state = Object.assign(stateOf(event), { target: this, dispatching: true });
    for (const listener of this.#all(event.type)) {
      if (state.stopped) break;
      if (listener.removed) continue;
      if (listener.once) this.removeEventListener(event.type, listener.callback, listener.capture);
      notify(this, listener.callback, event);
    }
    Object.assign(state, { dispatching: false, stopped: false });
    return !event.defaultPrevented;
  }

  get [Symbol.toStringTag]() {
    return 'EventTarget';
  }
}

/**
 * Defines a property such as onabort.
 * @param {EventTarget} prototype
 * @param {string} type
 */
function defineHandler(prototype, type) {
  /** @type {WeakMap<EventTarget, Function | null>} */
  const handlers = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    configurable: true,
    enumerable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      if (!handlers.has(this)) this.addEventListener(type, (/** @type {Event} */ event) => handlers.get(this)?.call(this, event));
      handlers.set(this, typeof handler === 'function' ? handler : null);
    },
  });
}

module.exports = { Event, CustomEvent, MessageEvent, EventTarget, defineHandler, listenersOf };
