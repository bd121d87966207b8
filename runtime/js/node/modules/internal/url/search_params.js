'use strict';
// URLSearchParams, and the application/x-www-form-urlencoded format.

const { coded } = require('internal/errors');

/** @typedef {[string, string]} Pair */

/** @param {unknown} value */
const text = (value) => `${value}`.toWellFormed();

/** @param {string} part */
function decode(part) {
  const spaced = part.replaceAll('+', ' ');
  if (!spaced.includes('%')) return spaced;
  try {
    return decodeURIComponent(spaced);
  } catch {
    return spaced.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  }
}

/** @param {string} part */
function encode(part) {
  return encodeURIComponent(part).replace(/[!'()~]|%20/g, (found) =>
    found === '%20' ? '+' : `%${found.charCodeAt(0).toString(16).toUpperCase()}`);
}

/**
 * @param {string} query
 * @returns {Pair[]}
 */
function parse(query) {
  return query.replace(/^\?/, '').split('&').filter(Boolean).map((field) => {
    const at = field.indexOf('=');
    return at < 0 ? [decode(field), ''] : [decode(field.slice(0, at)), decode(field.slice(at + 1))];
  });
}

/**
 * @param {any} pair
 * @returns {Pair}
 */
function toPair(pair) {
  const items = typeof pair === 'object' && pair?.[Symbol.iterator] ? [...pair] : [];
  if (items.length !== 2) throw coded(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
  return [text(items[0]), text(items[1])];
}

/**
 * @param {number} count
 * @param {1 | 2} needed
 */
function requireArguments(count, needed) {
  if (count >= needed) return;
  throw coded(TypeError, 'ERR_MISSING_ARGS', `The ${needed === 1 ? '"name" argument' : '"name" and "value" arguments'} must be specified`);
}

/** @type {(params: URLSearchParams, query: string, changed: (query: string) => void) => void} */
let follow = () => {};

class URLSearchParams {
  /** @type {Pair[]} */
  #pairs;
  /** @type {((query: string) => void) | undefined} */
  #changed;

  static {
    follow = (params, query, changed) => {
      params.#pairs = parse(query);
      params.#changed = changed;
    };
  }

  /** @param {any} [init] */
  constructor(init = '') {
    if (init === null) this.#pairs = [];
    else if (typeof init !== 'object' && typeof init !== 'function') this.#pairs = parse(text(init));
    else if (init[Symbol.iterator]) this.#pairs = Array.from(init, toPair);
    else this.#pairs = Object.entries(init).map(toPair);
  }

  #update() { this.#changed?.(this.toString()); }

  get size() { return this.#pairs.length; }

  /** @param {unknown} name @param {unknown} value */
  append(name, value) {
    requireArguments(arguments.length, 2);
    this.#pairs.push([text(name), text(value)]);
    this.#update();
  }

  /** @param {unknown} name @param {unknown} [value] */
  delete(name, value) {
    requireArguments(arguments.length, 1);
    const matches = matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#update();
  }

  /** @param {unknown} name */
  get(name) {
    requireArguments(arguments.length, 1);
    return this.#pairs.find(matcher(name))?.[1] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    requireArguments(arguments.length, 1);
    return this.#pairs.filter(matcher(name)).map((pair) => pair[1]);
  }

  /** @param {unknown} name @param {unknown} [value] */
  has(name, value) {
    requireArguments(arguments.length, 1);
    return this.#pairs.some(matcher(name, value));
  }

  /** @param {unknown} name @param {unknown} value */
  set(name, value) {
    requireArguments(arguments.length, 2);
    const matches = matcher(name);
    const first = this.#pairs.findIndex(matches);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#pairs.splice(first < 0 ? this.#pairs.length : first, 0, [text(name), text(value)]);
    this.#update();
  }

  sort() {
    this.#pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
    this.#update();
  }

  /** @returns {Generator<Pair>} */
  *#each() { for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]]; }
  entries() { return this.#each(); }
  *keys() { for (const [name] of this.#each()) yield name; }
  *values() { for (const [, value] of this.#each()) yield value; }
  [Symbol.iterator]() { return this.#each(); }

  /** @param {Function} callback @param {unknown} [self] */
  forEach(callback, self) {
    for (const [name, value] of this.#each()) callback.call(self, value, name, this);
  }

  toString() { return this.#pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`).join('&'); }

  get [Symbol.toStringTag]() { return 'URLSearchParams'; }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    const { inspect } = require('util');
    const fields = this.#pairs.map(([name, value]) => `${inspect(name)} => ${inspect(value)}`);
    return `URLSearchParams {${fields.length ? ` ${fields.join(', ')} ` : ''}}`;
  }
}

/**
 * @param {unknown} name
 * @param {unknown} [value]
 * @returns {(pair: Pair) => boolean}
 */
function matcher(name, value) {
  const wanted = text(name);
  return (pair) => pair[0] === wanted && (value === undefined || pair[1] === text(value));
}

module.exports = { URLSearchParams, follow };
