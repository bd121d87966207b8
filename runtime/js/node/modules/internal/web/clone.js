'use strict';

const { classOf } = require('internal/native');

const uncloneable = new WeakSet();
const ordinary = classOf({});
const errorClasses = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), Symbol.toStringTag)?.get;

/** @param {any} value */
function refuse(value) {
  const shown = typeof value === 'object' ? `#<${value.constructor?.name ?? 'Object'}>` : String(value);
  return new DOMException(`${shown} could not be cloned.`, 'DataCloneError');
}

/**
 * A copy of an object of a built-in kind, without what it contains.
 * @param {any} value
 * @param {(value: any) => any} clone
 */
function shell(value, clone) {
  const types = require('util/types');
  if (types.isDate(value)) return new Date(value.getTime());
  if (types.isRegExp(value)) return new RegExp(value.source, value.flags);
  if (types.isMap(value)) return new Map();
  if (types.isSet(value)) return new Set();
  if (types.isArrayBuffer(value)) return value.slice(0);
  if (types.isSharedArrayBuffer(value)) return value;
  if (types.isDataView(value)) return new DataView(clone(value.buffer), value.byteOffset, value.byteLength);
  if (types.isTypedArray(value)) return new (Reflect.get(globalThis, typedArrayName?.call(value)))(clone(value.buffer), value.byteOffset, value.length);
  if (types.isBoxedPrimitive(value) && !types.isSymbolObject(value)) return Object(value.valueOf());
  if (!types.isNativeError(value)) throw refuse(value);
  const error = value instanceof DOMException
    ? new DOMException(value.message, value.name)
    : new (Reflect.get(errorClasses, value.name) ?? Error)(value.message);
  return Object.assign(error, { stack: value.stack });
}

/** @type {(copy: any, key: string, value: unknown, enumerable?: boolean) => void} */
const define = (copy, key, value, enumerable = true) => Object.defineProperty(copy, key, { value, enumerable, writable: true, configurable: true });

/** @type {(value: any, options?: {transfer?: Iterable<ArrayBuffer>}) => any} */
function structuredClone(root, options) {
  const copies = new Map();
  /** @type {(value: any) => any} */
  const clone = (value) => {
    if (typeof value === 'function' || typeof value === 'symbol') throw refuse(value);
    if (typeof value !== 'object' || value === null) return value;
    if (uncloneable.has(value)) throw refuse(value);
    if (copies.has(value)) return copies.get(value);
    const plain = Array.isArray(value) || classOf(value) === ordinary;
    const copy = plain ? (Array.isArray(value) ? new Array(value.length) : {}) : shell(value, clone);
    copies.set(value, copy);
    if (plain) {
      for (const key of Object.keys(value)) {
        if (key === '__proto__') define(copy, key, clone(value[key]));
        else copy[key] = clone(value[key]);
      }
    } else if (copy instanceof Map) for (const [key, item] of value) copy.set(clone(key), clone(item));
    else if (copy instanceof Set) for (const item of value) copy.add(clone(item));
    else if (copy instanceof Error && Object.hasOwn(value, 'cause')) define(copy, 'cause', clone(value.cause), false);
    return copy;
  };
  const copy = clone(root);
  for (const buffer of options?.transfer ?? []) buffer.transfer(0);
  return copy;
}

module.exports = { structuredClone, uncloneable };
