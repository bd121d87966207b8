'use strict';
// Buffer from the library, with its conversions and its loops over bytes replaced by native ones.

const host = require('internal/host');
const native = require('internal/native');
const { encodings, normalize, nameOf } = require('internal/util/encodings');

/** @type {{Buffer: any, SlowBuffer: Function, kMaxLength: number}} */
const { Buffer, SlowBuffer, kMaxLength } = require('thirdparty/buffer');

const { from } = Buffer;
const { lastIndexOf: findLast } = Buffer.prototype;
const { subarray } = Uint8Array.prototype;
const errors = () => require('internal/errors');
const isMemory = (/** @type {unknown} */ value) => value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;

/** @type {(value: any, encodingOrOffset?: any, length?: number) => Uint8Array} */
Buffer.from = function (value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    const encoding = nameOf(typeof encodingOrOffset === 'string' ? encodingOrOffset : undefined);
    return Object.setPrototypeOf(encodings[encoding].encode(value), Buffer.prototype);
  }
  if (ArrayBuffer.isView(value) || Array.isArray(value)) return Object.setPrototypeOf(new Uint8Array(/** @type {any} */ (value)), Buffer.prototype);
  if (typeof value === 'object' && value !== null) {
    const convertible = isMemory(value) || value.length !== undefined || value.type === 'Buffer';
    if (convertible || value.valueOf?.() !== value || value[Symbol.toPrimitive]) return from(value, encodingOrOffset, length);
  }
  throw errors().invalidType('first', 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object', value);
};

/** @type {(view: NodeJS.TypedArray, offset?: number, length?: number) => Uint8Array} */
Buffer.copyBytesFrom = (view, offset = 0, length = Infinity) => Buffer.from(host.view(view.subarray(offset, offset + length)));

Buffer.isEncoding = (/** @type {unknown} */ name) => typeof name === 'string' && normalize(name) !== undefined;

/** @type {(value: any, encoding?: string) => number} */
Buffer.byteLength = (value, encoding) => {
  if (ArrayBuffer.isView(value) || isMemory(value)) return value.byteLength;
  if (typeof value !== 'string') throw errors().invalidType('string', 'of type string or an instance of Buffer or ArrayBuffer', value);
  const name = normalize(encoding) ?? 'utf8';
  if (name === 'hex') return value.length >>> 1;
  if (name.startsWith('base64')) return (value.replace(/={1,2}$/, '').length * 3) >>> 2;
  return name === 'utf8' ? native.utf8Length(value) : value.length * (name === 'utf16le' ? 2 : 1);
};

/** @type {(list: Uint8Array[], length?: number) => Uint8Array} */
Buffer.concat = (list, length) => {
  if (!Array.isArray(list)) throw errors().invalidType('list', 'an instance of Array', list);
  const bad = list.findIndex((part) => !(part instanceof Uint8Array));
  if (bad >= 0) throw errors().invalidType(`list[${bad}]`, 'an instance of Buffer or Uint8Array', list[bad]);
  const all = new Uint8Array(length ?? list.reduce((total, part) => total + part.length, 0));
  for (let i = 0, offset = 0; i < list.length && offset < all.length; offset += list[i++].length) {
    all.set(offset + list[i].length > all.length ? list[i].subarray(0, all.length - offset) : list[i], offset);
  }
  return Object.setPrototypeOf(all, Buffer.prototype);
};

// Typed-array methods make their results with this, which spares them the library's slower constructor.
Object.defineProperty(Buffer, Symbol.species, {
  value: function (/** @type {any[]} */ ...args) {
    return Object.setPrototypeOf(Reflect.construct(Uint8Array, args), Buffer.prototype);
  },
});

/** @type {(this: Uint8Array, encoding?: string, start?: number, end?: number) => string} */
function toString(encoding, start = 0, end = Infinity) {
  const whole = start === 0 && end >= this.length;
  return encodings[nameOf(encoding)].decode(whole ? this : subarray.call(this, Math.max(start, 0), Math.max(end, 0)));
}

/** @type {(this: Uint8Array, text: string, ...rest: any[]) => number} offset, length and encoding, each optional */
function write(text, ...rest) {
  if (typeof text !== 'string') throw errors().invalidType('string', 'string', text);
  const encoding = nameOf(rest.find((arg) => typeof arg === 'string'));
  const [offset = 0, length = this.length] = rest.filter((arg) => typeof arg !== 'string');
  if (!(offset >= 0 && offset <= this.length)) throw errors().outOfRange('offset', `>= 0 && <= ${this.length}`, offset);
  const bytes = encodings[encoding].encode(text);
  let size = Math.min(bytes.length, length, this.length - offset);
  if (encoding === 'utf16le') size &= ~1;
  while (encoding === 'utf8' && size > 0 && bytes[size] >> 6 === 0b10) size--; // No part of a character is written.
  this.set(bytes.subarray(0, size), offset);
  return size;
}

/** @type {(this: Uint8Array, value: any, ...rest: any[]) => Uint8Array} offset, end and encoding, each optional */
function fill(value, ...rest) {
  const [offset = 0, end = this.length] = rest.filter((arg) => typeof arg !== 'string');
  if (!(offset >= 0)) throw errors().outOfRange('offset', '>= 0', offset);
  if (!(end >= 0 && end <= this.length)) throw errors().outOfRange('end', `>= 0 && <= ${this.length}`, end);
  const pattern = typeof value === 'string' ? encodings[nameOf(rest.find((arg) => typeof arg === 'string'))].encode(value) : value;
  if (value === '' || !ArrayBuffer.isView(pattern)) return Uint8Array.prototype.fill.call(this, value, offset, end);
  if (pattern.byteLength === 0) throw errors().invalidValue('value', value);
  const target = subarray.call(this, offset, end);
  target.set(host.view(pattern).subarray(0, target.length));
  for (let done = pattern.byteLength; done < target.length; done *= 2) target.copyWithin(done, 0, done);
  return this;
}

/** @type {(this: Uint8Array, value: any, offset?: any, encoding?: string) => number} */
function indexOf(value, offset, encoding) {
  if (typeof offset === 'string') return indexOf.call(this, value, 0, offset);
  if (typeof value === 'number') return Uint8Array.prototype.indexOf.call(this, value & 0xff, offset);
  const wanted = typeof value === 'string' ? encodings[nameOf(encoding)].encode(value) : value;
  if (!(wanted instanceof Uint8Array)) throw errors().invalidType('value', 'one of type number or string or an instance of Buffer or Uint8Array', value);
  const rest = subarray.call(this, offset);
  const found = native.findBytes(rest, wanted);
  return found < 0 ? -1 : found + this.length - rest.length;
}

/** @type {(this: Uint8Array, value: unknown, ...rest: unknown[]) => number} The library takes no plain Uint8Array. */
function lastIndexOf(value, ...rest) {
  return findLast.call(this, value instanceof Uint8Array ? Buffer.from(value) : value, ...rest);
}

/** @type {(a: unknown, b: unknown) => number} */
Buffer.compare = (a, b) => {
  if (a instanceof Uint8Array && b instanceof Uint8Array) return native.compareBytes(a, b);
  const [name, wrong] = a instanceof Uint8Array ? ['buf2', b] : ['buf1', a];
  throw errors().invalidType(String(name), 'an instance of Buffer or Uint8Array', wrong);
};

/** @type {(this: Uint8Array, other: Uint8Array) => boolean} */
function equals(other) {
  return Buffer.compare(this, other) === 0;
}

/** @type {(this: Uint8Array, target: Uint8Array, at?: number, start?: number, end?: number) => number} */
function copy(target, at = 0, start = 0, end = Infinity) {
  if (!ArrayBuffer.isView(target)) throw errors().invalidType('target', 'an instance of Buffer or Uint8Array', target);
  if (at < 0 || start < 0 || end < 0) throw errors().outOfRange('offset', '>= 0', Math.min(at, start, end));
  const part = subarray.call(this, start, Math.min(end, start + Math.max(target.byteLength - at, 0)));
  if (part.length > 0) host.view(target).set(part, at);
  return part.length;
}

Object.assign(Buffer.prototype, { toString, toLocaleString: toString, write, fill, indexOf, lastIndexOf, equals, copy, slice: subarray });
for (const name of ['readBigUInt64LE', 'readBigUInt64BE', 'writeBigUInt64LE', 'writeBigUInt64BE']) {
  Buffer.prototype[name.replace('UInt', 'Uint')] = Buffer.prototype[name];
}
for (const name of ['utf8', 'hex', 'base64', 'base64url', 'latin1', 'ascii', 'ucs2']) {
  /** @type {(this: Uint8Array, start?: number, end?: number) => string} */
  Buffer.prototype[`${name}Slice`] = function (start, end) {
    return toString.call(this, name, start, end);
  };
  /** @type {(this: Uint8Array, text: string, offset?: number, length?: number) => number} */
  Buffer.prototype[`${name}Write`] = function (text, offset, length) {
    return write.call(this, text, offset, length, name);
  };
}

/** @type {(this: Uint8Array) => string} */
Buffer.prototype[Symbol.for('nodejs.util.inspect.custom')] = function () {
  const more = this.length - exports.INSPECT_MAX_BYTES;
  const shown = this.subarray(0, exports.INSPECT_MAX_BYTES).toHex().replace(/..(?!$)/g, '$& ');
  return `<Buffer ${shown}${more > 0 ? ` ... ${more} more byte${more > 1 ? 's' : ''}` : ''}>`;
};

const kStringMaxLength = 2 ** 30 - 1;

exports.Buffer = Buffer;
exports.SlowBuffer = SlowBuffer;
exports.INSPECT_MAX_BYTES = 50;
exports.kMaxLength = kMaxLength;
exports.kStringMaxLength = kStringMaxLength;
exports.constants = { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength };
exports.isUtf8 = (/** @type {Uint8Array} */ data) => native.utf8Valid(host.view(data));
exports.isAscii = (/** @type {Uint8Array} */ data) => host.view(data).every((byte) => byte < 0x80);
for (const name of ['atob', 'btoa', 'Blob', 'File']) host.lazy(exports, name, () => Reflect.get(globalThis, name));
host.lacking(exports, 'buffer', ['transcode', 'resolveObjectURL']);
