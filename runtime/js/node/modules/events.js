'use strict';
// EventEmitter, with what Node has added since the library was taken from it.

const host = require('internal/host');

/** @type {any} */
const EventEmitter = require('thirdparty/events');

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const capturing = Symbol('kCapture');
const { init } = EventEmitter;
const { emit } = EventEmitter.prototype;

/**
 * Like emit, but a listener's rejected promise becomes an error event.
 * @param {any} emitter
 * @param {string | symbol} name
 * @param {unknown[]} args
 */
function emitCapturing(emitter, name, args) {
  const report = (/** @type {unknown} */ error) =>
    emitter[captureRejectionSymbol] ? emitter[captureRejectionSymbol](error, name, ...args) : emitter.emit('error', error);
  const listeners = emitter.rawListeners(name);
  for (const listener of listeners) {
    listener.apply(emitter, args)?.then?.(undefined, (/** @type {unknown} */ error) => host.nextTick(report, error));
  }
  return listeners.length > 0;
}

/** @type {(this: any, name: string | symbol, ...args: unknown[]) => boolean} */
EventEmitter.prototype.emit = function (name, ...args) {
  if (name !== 'error') return this[capturing] ? emitCapturing(this, name, args) : emit.call(this, name, ...args);
  emit.call(this, errorMonitor, ...args);
  if (this.listenerCount('error') > 0 || args[0] instanceof Error) return emit.call(this, name, ...args);
  const message = `Unhandled error. (${require('util').inspect(args[0])})`;
  throw Object.assign(require('internal/errors').coded(Error, 'ERR_UNHANDLED_ERROR', message), { context: args[0] });
};

/** @type {(this: any, options?: {captureRejections?: boolean}) => void} */
function Emitter(options) {
  init.call(this);
  if (options?.captureRejections ?? Emitter.captureRejections) Object.defineProperty(this, capturing, { value: true });
}
Object.defineProperty(Emitter, 'name', { value: 'EventEmitter' });
Object.defineProperty(Emitter, 'defaultMaxListeners', {
  enumerable: true,
  get: () => EventEmitter.defaultMaxListeners,
  set: (count) => void (EventEmitter.defaultMaxListeners = count),
});
Emitter.captureRejections = false;
Emitter.prototype = EventEmitter.prototype;
Object.defineProperty(Emitter.prototype, 'constructor', { value: Emitter });
Object.assign(Emitter, {
  EventEmitter: Emitter,
  usingDomains: false,
  listenerCount: EventEmitter.listenerCount,
  init, errorMonitor, captureRejectionSymbol,
});
for (const name of ['once', 'on', 'getEventListeners', 'getMaxListeners', 'setMaxListeners', 'addAbortListener']) {
  host.lazy(Emitter, name, () => /** @type {any} */ (require('internal/util/listening'))[name]);
}
host.lacking(Emitter, 'events', ['EventEmitterAsyncResource']);

module.exports = Emitter;
