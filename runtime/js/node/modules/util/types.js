'use strict';
// What kind of object a value is, by QuickJS's own record, which a changed prototype or tag does not deceive.

const { classOf, proxyParts } = require('internal/native');

/**
 * A test for values of the same kinds as the samples.
 * @param {...unknown} samples
 * @returns {(value: unknown) => boolean}
 */
function like(...samples) {
  const kinds = samples.map(classOf);
  return (value) => kinds.includes(classOf(value));
}

const asyncGenerator = async function* () {};
const boxed = { Number: 0, String: '', Boolean: false, BigInt: 0n, Symbol: Symbol.iterator };

/** @type {Record<string, (value: any) => boolean>} */
const types = {
  isAnyArrayBuffer: like(new ArrayBuffer(0), new SharedArrayBuffer(0)),
  isArrayBuffer: like(new ArrayBuffer(0)),
  isSharedArrayBuffer: like(new SharedArrayBuffer(0)),
  isArrayBufferView: ArrayBuffer.isView,
  isDataView: like(new DataView(new ArrayBuffer(0))),
  isTypedArray: (value) => ArrayBuffer.isView(value) && !types.isDataView(value),
  isArgumentsObject: like((function () { return arguments; })(), Function('return arguments')()),
  isAsyncFunction: like(async () => {}, asyncGenerator),
  isGeneratorFunction: like(function* () {}, asyncGenerator),
  isGeneratorObject: like((function* () {})(), asyncGenerator()),
  isBoxedPrimitive: like(...Object.values(boxed).map(Object)),
  isDate: like(new Date(0)),
  isMap: like(new Map()),
  isMapIterator: like(new Map().keys()),
  isSet: like(new Set()),
  isSetIterator: like(new Set().keys()),
  isWeakMap: like(new WeakMap()),
  isWeakSet: like(new WeakSet()),
  isNativeError: like(new Error()),
  isPromise: like(Promise.resolve()),
  isRegExp: like(/x/),
  isProxy: (value) => proxyParts(value) !== undefined,
  isKeyObject: (value) => value?.[Symbol.toStringTag] === 'KeyObject',
  isCryptoKey: (value) => value?.[Symbol.toStringTag] === 'CryptoKey',
  // This runtime has no value of these kinds.
  isExternal: () => false,
  isModuleNamespaceObject: () => false,
};
for (const [name, sample] of Object.entries(boxed)) types[`is${name}Object`] = like(Object(sample));
for (const Class of [
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array,
  Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array,
]) types[`is${Class.name}`] = like(new Class(0));

module.exports = types;
