'use strict';
// Random values, from the system's source.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');

/** @param {number} length */
const draw = (length) => host.decode(host.call('crypto.random', { length }));

/**
 * Gives a result to a callback if there is one, and else returns it.
 * @template T
 * @param {T} result
 * @param {unknown} done
 */
function deliver(result, done) {
  if (done === undefined) return result;
  host.nextTick(check.callback(done), null, result);
}

/** @type {(size: unknown, done?: unknown) => Buffer | undefined} */
const randomBytes = (size, done) => deliver(Buffer.from(draw(check.integer('size', size, 0, 2 ** 31 - 1)).buffer), done);

/** @type {(target: any, offset?: number, size?: number) => unknown} */
function randomFillSync(target, offset = 0, size) {
  if (!check.isBinary(target)) throw errors.invalidType('buf', 'an instance of ArrayBuffer or ArrayBufferView', target);
  const width = Reflect.get(target, 'BYTES_PER_ELEMENT') ?? 1;
  const rest = host.view(target).subarray(check.integer('offset', offset * width, 0, target.byteLength));
  rest.set(draw(size === undefined ? rest.length : check.integer('size', size * width, 0, rest.length)));
  return target;
}

/** @type {(target: unknown, ...rest: any[]) => void} */
function randomFill(target, ...rest) {
  const done = check.callback(rest.pop());
  deliver(randomFillSync(target, ...rest), done);
}

/** @param {unknown[]} args (min?, max, callback?) */
function randomInt(...args) {
  const span = 2 ** 48;
  const done = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const [low, high] = args[1] === undefined ? [0, args[0]] : args;
  for (const [name, value] of [['min', low], ['max', high]]) {
    if (!Number.isSafeInteger(value)) throw errors.invalidType(String(name), 'a safe integer', value);
  }
  const [min, max] = [Number(low), Number(high)];
  if (max <= min) throw errors.outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min >= span) throw errors.outOfRange('max - min', `<= ${span - 1}`, max - min);
  // A draw beyond the last whole multiple of the range would favour small results.
  for (;;) {
    const drawn = draw(6).reduce((sum, byte) => sum * 256 + byte, 0);
    if (drawn < span - (span % (max - min))) return deliver(min + (drawn % (max - min)), done);
  }
}

function randomUUID() {
  const bytes = draw(16);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** @param {unknown} target */
function getRandomValues(target) {
  if (!ArrayBuffer.isView(target) || /^(Float|DataView)/.test(Reflect.get(target, Symbol.toStringTag))) {
    throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (target.byteLength > 65536) throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  return randomFillSync(target);
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID, getRandomValues };
