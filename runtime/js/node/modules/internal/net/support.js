'use strict';
// What sockets, servers and resolvers share.

const host = require('internal/host');
const { coded, abortError } = require('internal/errors');
const { startOpening } = require('internal/net/opening');

/** @typedef {Error & Record<string, any>} CodedError */
/** @typedef {Record<string, any>} Options */
/** @typedef {(...args: any[]) => void} Listener */
/** @typedef {{address?: string, family?: string, port?: number}} Endpoint */
/** @typedef {{handle: number, local: Endpoint, remote: Endpoint}} Connection */

/**
 * Calls action when the signal aborts, unless the emitter has closed by then.
 * @param {AbortSignal | undefined} signal
 * @param {{once(name: string, listener: () => void): unknown}} emitter
 * @param {(error: Error) => void} action
 */
function onAbort(signal, emitter, action) {
  if (!signal) return;
  const abort = () => action(abortError(signal));
  if (signal.aborted) return process.nextTick(abort);
  signal.addEventListener('abort', abort, { once: true });
  emitter.once('close', () => signal.removeEventListener('abort', abort));
}

/**
 * @param {unknown} port
 * @param {string} [name]
 */
function validPort(port, name = 'Port') {
  const number = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '') ? Number(port) : NaN;
  if (Number.isInteger(number) && number >= 0 && number < 65536) return number;
  const shown = port === undefined || port === null ? port : `type ${typeof port} (${typeof port === 'string' ? `'${port}'` : port})`;
  throw coded(RangeError, 'ERR_SOCKET_BAD_PORT', `${name} should be >= 0 and < 65536. Received ${shown}.`);
}

/**
 * Reads the arguments of connect and listen: options, a path, or a port and a host; then a callback.
 * @param {any[]} args
 * @returns {[Options, Listener | undefined]}
 */
function placeArguments(args) {
  const [first, second] = args;
  const callback = typeof args.at(-1) === 'function' ? args.at(-1) : undefined;
  if (typeof first === 'object' && first !== null) return [first, callback];
  if (typeof first === 'string' && !(Number(first) >= 0)) return [{ path: first }, callback];
  return [{ port: first === callback ? undefined : first, host: typeof second === 'string' ? second : undefined }, callback];
}

/** @param {unknown} family */
const familyNumber = (family) => Number(/[46]$/.exec(`${family}`)?.[0] ?? 0);

/** Whether a connection also tries the other IP family, and after how many milliseconds. */
const familySelection = { enabled: true, timeout: 250 };

/** @param {string} message */
const connectionReset = (message) => coded(Error, 'ECONNRESET', message);

/** The operations that one socket or server has in flight, which ref and unref apply to. */
class Operations {
  /** @type {Set<Promise<unknown>>} */
  #pending = new Set();
  #referenced = true;

  /**
   * Starts an operation. What its callbacks throw is an uncaught exception, not a rejection.
   * @param {string} name
   * @param {object} args
   * @param {(value: any) => void} done
   * @param {(error: CodedError) => void} failed
   * @param {AbortSignal} [signal] for one that opens a connection
   */
  start(name, args, done, failed, signal) {
    const promise = (signal ? startOpening : host.start)(name, args, { signal, unref: !this.#referenced });
    this.#pending.add(promise);
    /** @param {Listener} callback @returns {Listener} */
    const then = (callback) => (outcome) => {
      this.#pending.delete(promise);
      host.guard(callback, outcome);
    };
    promise.then(then(done), then(failed));
  }

  /** @param {boolean} referenced */
  ref(referenced) {
    this.#referenced = referenced;
    for (const promise of this.#pending) host.ref(promise, referenced);
  }
}

/**
 * Lets a class be called without new, as Node's older constructors can.
 * @template {new (...args: any[]) => any} T
 * @param {T} Class
 * @returns {T}
 */
const callable = (Class) => new Proxy(Class, { apply: (_, _self, args) => new Class(...args) });

module.exports = { Operations, callable, connectionReset, familyNumber, familySelection, onAbort, placeArguments, validPort };
