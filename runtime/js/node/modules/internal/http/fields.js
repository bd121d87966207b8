'use strict';
// The header fields of an outgoing HTTP message.

const { Stream } = require('stream');
const { coded, invalidType } = require('internal/errors');
const { TOKEN, INVALID_IN_HEADER } = require('internal/http/constants');

/** @param {unknown} name @param {string} [label] */
function validateHeaderName(name, label = 'Header name') {
  if (typeof name !== 'string' || !TOKEN.test(name)) throw coded(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${name}"]`);
}

/** @param {string} name @param {unknown} value */
function validateHeaderValue(name, value) {
  if (value === undefined) throw coded(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`);
  if (INVALID_IN_HEADER.test(`${value}`)) throw coded(TypeError, 'ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`);
}

/**
 * Lists fields given as an object, as pairs, or as names and values in turn.
 * @param {any} fields
 * @returns {[string, any][]}
 */
function pairsOf(fields) {
  if (!Array.isArray(fields)) return Object.entries(fields ?? {});
  return Array.isArray(fields[0]) ? fields : fields.flatMap((name, i) => (i % 2 === 0 ? [/** @type {[string, any]} */ ([name, fields[i + 1]])] : []));
}

/** @param {Iterable<[string, any]>} pairs */
function linesOf(pairs) {
  let lines = '';
  for (const [name, value] of pairs) {
    validateHeaderName(name);
    const values = Array.isArray(value) ? value : [value];
    for (const one of values.length > 1 && name.toLowerCase() === 'cookie' ? [values.join('; ')] : values) {
      validateHeaderValue(name, one);
      lines += `${name}: ${one}\r\n`;
    }
  }
  return lines;
}

/** @param {unknown} name */
function keyOf(name) {
  if (typeof name !== 'string') throw invalidType('name', 'string', name);
  return name.toLowerCase();
}

class Fields extends Stream {
  /** @type {Map<string, [string, any]>} by lower-case name */
  _fields = new Map();
  /** @type {Set<string>} Fields that were removed, and so are not added by default. */
  _removed = new Set();
  /** @type {string | null} The head as it is sent. */
  _header = null;

  get headersSent() { return Boolean(this._header); }

  /** @param {string} action */
  _refuseIfSent(action) {
    if (this._header) throw coded(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${action} headers after they are sent to the client`);
  }

  /** @param {string} name @param {unknown} value */
  setHeader(name, value) {
    this._refuseIfSent('set');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this._fields.set(keyOf(name), [name, value]);
    return this;
  }

  /** @param {Headers | Map<string, unknown>} headers */
  setHeaders(headers) {
    for (const name of new Set(headers.keys())) {
      this.setHeader(name, name === 'set-cookie' && 'getSetCookie' in headers ? headers.getSetCookie() : headers.get(name));
    }
    return this;
  }

  /** @param {string} name @param {unknown} value */
  appendHeader(name, value) {
    this._refuseIfSent('append');
    const earlier = this._fields.get(keyOf(name));
    return earlier ? this.setHeader(earlier[0], [earlier[1], value].flat()) : this.setHeader(name, value);
  }

  /** @param {string} name */
  removeHeader(name) {
    this._refuseIfSent('remove');
    this._fields.delete(keyOf(name));
    this._removed.add(keyOf(name));
  }

  /** @param {string} name */
  getHeader(name) { return this._fields.get(keyOf(name))?.[1]; }
  /** @param {string} name */
  hasHeader(name) { return this._fields.has(keyOf(name)); }
  getHeaderNames() { return [...this._fields.keys()]; }
  getRawHeaderNames() { return Array.from(this._fields.values(), ([name]) => name); }

  getHeaders() {
    const headers = Object.create(null);
    for (const [key, [, value]] of this._fields) headers[key] = value;
    return headers;
  }
}

module.exports = { Fields, linesOf, pairsOf, validateHeaderName, validateHeaderValue };
