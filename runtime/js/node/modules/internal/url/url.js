'use strict';
// The WHATWG URL class. Go parses; this file holds the parts.

const host = require('internal/host');
const { coded } = require('internal/errors');

/** @typedef {Record<'href'|'protocol'|'username'|'password'|'host'|'hostname'|'port'|'pathname'|'search'|'hash', string>} Parts */

const TUPLE_ORIGINS = ['http:', 'https:', 'ws:', 'wss:', 'ftp:'];

/**
 * @param {unknown} input
 * @param {unknown} [base]
 * @returns {Parts | null}
 */
function parse(input, base) {
  return host.call('url.parse', { input: `${input}`, base: base === undefined ? null : `${base}` });
}

class URL {
  /** @type {Parts} */
  #parts;
  /** @type {import('internal/url/search_params').URLSearchParams | undefined} */
  #params;

  /** @param {unknown} input @param {unknown} [base] */
  constructor(input, base) {
    if (arguments.length === 0) throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "url" argument must be specified');
    const parts = parse(input, base);
    if (!parts) {
      const error = Object.assign(coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input: `${input}` });
      throw base === undefined ? error : Object.assign(error, { base: `${base}` });
    }
    this.#parts = parts;
  }

  /** @param {unknown} input @param {unknown} [base] */
  static canParse(input, base) { return parse(input, base) !== null; }

  /** @param {unknown} input @param {unknown} [base] */
  static parse(input, base) { return URL.canParse(input, base) ? new URL(input, base) : null; }

  static createObjectURL() { throw new Error('URL.createObjectURL is not available'); }
  static revokeObjectURL() { throw new Error('URL.revokeObjectURL is not available'); }

  /** @param {string} part @param {unknown} value */
  #set(part, value) {
    this.#parts = host.call('url.set', { href: this.#parts.href, part, value: `${value}` });
  }

  #syncParams() {
    if (!this.#params) return;
    require('internal/url/search_params').follow(this.#params, this.#parts.search, (query) => this.#set('search', query));
  }

  get href() { return this.#parts.href; }
  set href(value) {
    this.#parts = new URL(value).#parts;
    this.#syncParams();
  }

  /** @returns {string} */
  get origin() {
    const { protocol, host: authority, pathname } = this.#parts;
    if (protocol === 'blob:' && /^https?:/.test(pathname)) return URL.parse(pathname)?.origin ?? 'null';
    return TUPLE_ORIGINS.includes(protocol) ? `${protocol}//${authority}` : 'null';
  }

  get protocol() { return this.#parts.protocol; }
  set protocol(value) { this.#set('protocol', value); }
  get username() { return this.#parts.username; }
  set username(value) { this.#set('username', value); }
  get password() { return this.#parts.password; }
  set password(value) { this.#set('password', value); }
  get host() { return this.#parts.host; }
  set host(value) { this.#set('host', value); }
  get hostname() { return this.#parts.hostname; }
  set hostname(value) { this.#set('hostname', value); }
  get port() { return this.#parts.port; }
  set port(value) { this.#set('port', value); }
  get pathname() { return this.#parts.pathname; }
  set pathname(value) { this.#set('pathname', value); }

  get search() { return this.#parts.search; }
  set search(value) {
    this.#set('search', value);
    this.#syncParams();
  }

  get searchParams() {
    if (!this.#params) {
      this.#params = new (require('internal/url/search_params').URLSearchParams)();
      this.#syncParams();
    }
    return this.#params;
  }

  get hash() { return this.#parts.hash; }
  set hash(value) { this.#set('hash', value); }

  toString() { return this.#parts.href; }
  toJSON() { return this.#parts.href; }

  get [Symbol.toStringTag]() { return 'URL'; }

  /** @param {number} _depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    const { href, origin, protocol, username, password, host, hostname, port, pathname, search, searchParams, hash } = this;
    const shown = { href, origin, protocol, username, password, host, hostname, port, pathname, search, searchParams, hash };
    return `URL ${require('util').inspect(shown, options)}`;
  }
}

// Libraries copy a URL with for...in, which needs the accessors to be enumerable.
for (const name of Object.getOwnPropertyNames(URL.prototype)) {
  if (name !== 'constructor') Object.defineProperty(URL.prototype, name, { enumerable: true });
}

module.exports = { URL };
