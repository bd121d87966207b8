'use strict';
// Checks and conversions that fs, child_process, zlib and crypto share.

const host = require('internal/host');
const errors = require('internal/errors');

const promisified = Symbol.for('nodejs.util.promisify.custom');

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {number}
 */
function integer(name, value, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') throw errors.invalidType(name, 'number', value);
  if (!Number.isInteger(value)) throw errors.outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw errors.outOfRange(name, `>= ${min} && <= ${max}`, value);
  return value;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function string(name, value) {
  if (typeof value !== 'string') throw errors.invalidType(name, 'string', value);
  return value;
}

/**
 * @param {unknown} value
 * @returns {Function}
 */
function callback(value, name = 'callback') {
  if (typeof value !== 'function') throw errors.invalidType(name, 'function', value);
  return value;
}

/**
 * @param {unknown} value
 * @returns {value is ArrayBufferView | ArrayBuffer}
 */
const isBinary = (value) => ArrayBuffer.isView(value) || value instanceof ArrayBuffer;

/**
 * The bytes of a string or of binary data. The latter are not copied.
 * @param {string} name
 * @param {unknown} value
 * @param {string | null} [encoding]
 * @returns {Uint8Array}
 */
function bytes(name, value, encoding) {
  if (isBinary(value)) return host.view(value);
  if (typeof value !== 'string') throw errors.invalidType(name, 'string or an instance of Buffer, TypedArray, or DataView', value);
  return isUTF8(encoding ?? 'utf8') || encoding === 'buffer' ? host.utf8Encode(value) : Buffer.from(value, /** @type {BufferEncoding} */ (encoding));
}

/** @param {unknown} encoding */
const isUTF8 = (encoding) => encoding === 'utf8' || encoding === 'utf-8';

/**
 * The bytes of a Go []byte field.
 * @param {string | null | undefined} base64
 */
const buffer = (base64) => Buffer.from(host.decode(base64).buffer);

/**
 * Bytes as they are, or as text if an encoding is named.
 * @param {Buffer} data
 * @param {string | null} [encoding]
 * @returns {any}
 */
const encoded = (data, encoding) => (encoding && encoding !== 'buffer' ? data.toString(/** @type {BufferEncoding} */ (encoding)) : data);

/**
 * Hands a promise's outcome to an error-first callback.
 * @template T
 * @param {Promise<T>} promise
 * @param {Function} done
 * @param {(value: T) => unknown[]} [results]
 */
function settle(promise, done, results = (value) => (value === undefined ? [] : [value])) {
  promise.then(
    (value) => host.guard(done, null, ...results(value)),
    (error) => host.guard(done, error),
  );
}

/**
 * Pushes to a stream, and reads on even if a listener throws, since the VM outlives that.
 * @param {import('stream').Readable} stream
 * @param {Uint8Array | null} chunk
 */
function push(stream, chunk) {
  try {
    stream.push(chunk);
  } catch (error) {
    host.uncaught(error);
    stream.read(0);
  }
}

/**
 * Calls back once a signal is aborted, on the next tick if it already is.
 * @param {AbortSignal | null | undefined} signal
 * @param {() => void} listener
 * @returns {() => void} stops listening
 */
function onAbort(signal, listener) {
  if (signal?.aborted) host.nextTick(listener);
  else signal?.addEventListener('abort', listener, { once: true });
  return () => signal?.removeEventListener('abort', listener);
}

/**
 * A path given as a string, bytes or a file: URL.
 * @param {any} value
 * @returns {string}
 */
function path(value, name = 'path') {
  let text = value;
  if (value instanceof Uint8Array) text = host.utf8Decode(value);
  else if (value?.href && value.protocol) text = require('url').fileURLToPath(value);
  if (typeof text !== 'string') throw errors.invalidType(name, 'string or an instance of Buffer or URL', value);
  if (text.includes('\0')) throw errors.invalidValue(name, value, 'must be a string, Uint8Array, or URL without null bytes');
  return text;
}

module.exports = { promisified, integer, string, callback, isBinary, isUTF8, bytes, buffer, encoded, settle, push, onAbort, path };
