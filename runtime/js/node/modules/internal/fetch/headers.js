'use strict';
// The Headers of fetch.

const TOKEN = /^[\^`\w!#$%&'*+.|~-]+$/;

/** @param {unknown} value */
function byteString(value) {
  const text = `${value}`;
  const index = text.search(/[^\0-\xff]/);
  if (index < 0) return text;
  throw new TypeError(`Cannot convert argument to a ByteString because the character at index ${index} has a value of ${text.charCodeAt(index)} which is greater than 255.`);
}

/** @param {string} method @param {unknown} name */
function validName(method, name) {
  const text = byteString(name);
  if (!TOKEN.test(text)) throw new TypeError(`Headers.${method}: "${text}" is an invalid header name.`);
  return text.toLowerCase();
}

/** @param {string} method @param {unknown} value */
function validValue(method, value) {
  const text = byteString(value).replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\n\r]/.test(text)) throw new TypeError(`Headers.${method}: "${text}" is an invalid header value.`);
  return text;
}

/** @type {(fields: Record<string, string[]>) => Headers} */
let receivedHeaders = () => new Headers();

class Headers {
  /** @type {Map<string, string[]>} */
  #fields = new Map();
  #immutable = false;

  static {
    receivedHeaders = (fields) => {
      const headers = new Headers();
      headers.#fields = new Map(Object.entries(fields));
      headers.#immutable = true;
      return headers;
    };
  }

  /** @param {any} [init] */
  constructor(init) {
    if (init === undefined) return;
    if (init === null || typeof init !== 'object') {
      throw new TypeError('Headers constructor: Argument 1 could not be converted to one of: sequence<sequence<ByteString>>, record<ByteString, ByteString>.');
    }
    for (const pair of init[Symbol.iterator] ? init : Object.entries(init)) {
      const items = [...pair];
      if (items.length !== 2) throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${items.length}.`);
      this.#append(items[0], items[1]);
    }
  }

  #writable() {
    if (this.#immutable) throw new TypeError('immutable');
    return this.#fields;
  }

  /** @param {unknown} name @param {unknown} value */
  #append(name, value) {
    const key = validName('append', name);
    this.#writable().set(key, [...(this.#fields.get(key) ?? []), validValue('append', value)]);
  }

  /** @param {string} key */
  #joined(key) { return this.#fields.get(key)?.join(key === 'cookie' ? '; ' : ', ') ?? null; }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) { this.#append(name, value); }
  /** @param {unknown} name @param {unknown} value */
  set(name, value) { this.#writable().set(validName('set', name), [validValue('set', value)]); }
  /** @param {unknown} name */
  delete(name) { this.#writable().delete(validName('delete', name)); }
  /** @param {unknown} name */
  get(name) { return this.#joined(validName('get', name)); }
  /** @param {unknown} name */
  has(name) { return this.#fields.has(validName('has', name)); }
  getSetCookie() { return [...(this.#fields.get('set-cookie') ?? [])]; }

  /** @returns {Generator<[string, string]>} */
  *#each() {
    for (const key of [...this.#fields.keys()].sort()) {
      for (const value of key === 'set-cookie' ? this.#fields.get(key) ?? [] : [this.#joined(key)]) {
        if (value !== null) yield [key, value];
      }
    }
  }

  entries() { return this.#each(); }
  *keys() { for (const [name] of this.#each()) yield name; }
  *values() { for (const [, value] of this.#each()) yield value; }
  [Symbol.iterator]() { return this.#each(); }

  /** @param {Function} callback @param {unknown} [self] */
  forEach(callback, self) {
    for (const [name, value] of this.#each()) callback.call(self, value, name, this);
  }

  get [Symbol.toStringTag]() { return 'Headers'; }

  /** @param {number} _depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    return `Headers ${require('util').inspect(Object.fromEntries(this), options)}`;
  }
}

module.exports = { Headers, receivedHeaders, TOKEN };
