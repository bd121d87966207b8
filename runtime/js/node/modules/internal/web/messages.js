'use strict';
// MessageChannel within one thread, which libraries use to schedule work. An open port does not keep a command alive.

const host = require('internal/host');
const { Event, EventTarget, MessageEvent, defineHandler } = require('./events');

/** @type {(a: MessagePort, b: MessagePort) => void} */
let entangle;

class MessagePort extends EventTarget {
  /** @type {MessagePort | undefined} */
  #other;
  /** @type {unknown[]} */
  #waiting = [];
  #started = false;
  /** @type {WeakMap<Function, (event: any) => void>} */
  #adapters = new WeakMap();

  static {
    entangle = (a, b) => void ([a.#other, b.#other] = [b, a]);
  }

  /** @type {(message: unknown, transfer?: any) => void} */
  postMessage(message, transfer) {
    if (!this.#other) return;
    this.#other.#waiting.push(structuredClone(message, Array.isArray(transfer) ? { transfer } : transfer));
    if (this.#other.#started) this.#other.start();
  }

  start() {
    this.#started = true;
    for (const data of this.#waiting.splice(0)) host.timer(-1, () => this.dispatchEvent(new MessageEvent('message', { data })));
  }

  close() {
    for (const port of this.#other ? [this, this.#other] : []) {
      port.#other = undefined;
      host.timer(-1, () => port.dispatchEvent(new Event('close')));
    }
  }

  /** @type {EventTarget['addEventListener']} */
  addEventListener(type, callback, options) {
    super.addEventListener(type, callback, options);
    if (type === 'message') this.start();
  }

  /** @type {(type: string, listener: Function, once?: boolean) => this} */
  on(type, listener, once = false) {
    const adapter = this.#adapters.get(listener) ?? ((event) => listener.call(this, event.data));
    this.#adapters.set(listener, adapter);
    this.addEventListener(type, adapter, { once });
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  once(type, listener) {
    return this.on(type, listener, true);
  }

  /** @type {(type: string, listener: Function) => this} */
  off(type, listener) {
    this.removeEventListener(type, this.#adapters.get(listener) ?? (() => {}));
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  removeListener(type, listener) {
    return this.off(type, listener);
  }

  hasRef() { return false; }
  ref() {}
  unref() {}
}
defineHandler(MessagePort.prototype, 'message');

class MessageChannel {
  port1 = new MessagePort();
  port2 = new MessagePort();

  constructor() {
    entangle(this.port1, this.port2);
  }
}

module.exports = { MessageChannel, MessagePort };
