'use strict';

const host = require('internal/host');
const { Event, EventTarget, defineHandler, listenersOf } = require('./events');

const permit = Symbol('permit');

/** @type {(signal: AbortSignal, reason?: unknown) => void} */
let abort;

class AbortSignal extends EventTarget {
  #aborted = false;
  /** @type {unknown} */
  #reason;
  /** @type {Map<WeakRef<AbortSignal>, AbortSignal | undefined>} The signals of `any` that follow this one. */
  #followers = new Map();
  #sweepAt = 64;
  /** @type {WeakRef<AbortSignal>} */
  #weak = new WeakRef(this);
  /** @type {AbortSignal[]} */
  #sources = [];

  /** @param {symbol} [key] */
  constructor(key) {
    if (key !== permit) throw require('internal/errors').coded(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
    super();
  }

  static {
    abort = (signal, reason = new DOMException('This operation was aborted', 'AbortError')) => {
      if (signal.#aborted) return;
      const all = [signal, ...[...signal.#followers.keys()].flatMap((weak) => weak.deref() ?? [])];
      for (const each of all) {
        each.#aborted = true;
        each.#reason = reason;
        for (const source of each.#sources.splice(0)) source.#followers.delete(each.#weak);
      }
      for (const each of all) each.dispatchEvent(new Event('abort'));
    };
  }

  /** @param {unknown} [reason] */
  static abort(reason) {
    const signal = new AbortSignal(permit);
    abort(signal, reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    if (typeof delay !== 'number') throw require('internal/errors').invalidType('delay', 'number', delay);
    if (!(delay >= 0 && delay < 2 ** 32)) throw require('internal/errors').outOfRange('delay', '>= 0 && <= 4294967295', delay);
    const signal = new AbortSignal(permit);
    const expire = () => abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    host.ref(host.timer(Math.max(delay, 1), expire), false);
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    const all = [...signals];
    const bad = all.findIndex((signal) => !(signal instanceof AbortSignal));
    if (bad >= 0) throw require('internal/errors').invalidType(`signals[${bad}]`, 'an instance of AbortSignal', all[bad]);
    const aborted = all.find((signal) => signal.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const combined = new AbortSignal(permit);
    combined.#sources = all.flatMap((signal) => (signal.#sources.length > 0 ? signal.#sources : [signal]));
    combined.#follow();
    return combined;
  }

  /** A source that lasts must not pile up followers, so it holds on to one only while somebody listens to that. */
  #follow() {
    for (const source of this.#sources) {
      source.#followers.set(this.#weak, listenersOf(this, 'abort').length > 0 ? this : undefined);
      if (source.#followers.size < source.#sweepAt) continue;
      for (const weak of source.#followers.keys()) if (!weak.deref()) source.#followers.delete(weak);
      source.#sweepAt = 2 * source.#followers.size + 64;
    }
  }

  /** @type {EventTarget['addEventListener']} */
  addEventListener(type, callback, options) {
    super.addEventListener(type, callback, options);
    this.#follow();
  }

  /** @type {EventTarget['removeEventListener']} */
  removeEventListener(type, callback, options) {
    super.removeEventListener(type, callback, options);
    this.#follow();
  }

  get aborted() { return this.#aborted; }
  get reason() { return this.#reason; }
  get [Symbol.toStringTag]() { return 'AbortSignal'; }

  throwIfAborted() {
    if (this.#aborted) throw this.#reason;
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return `AbortSignal { aborted: ${this.#aborted} }`;
  }
}
defineHandler(AbortSignal.prototype, 'abort');

class AbortController {
  #signal = new AbortSignal(permit);

  get signal() { return this.#signal; }
  get [Symbol.toStringTag]() { return 'AbortController'; }

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.#signal, reason);
  }
}

module.exports = { AbortController, AbortSignal };
