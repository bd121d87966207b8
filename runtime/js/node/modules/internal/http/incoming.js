'use strict';
// http.IncomingMessage: a request at a server, or a response at a client.

const { Readable } = require('stream');

/** @import { Listener } from 'internal/net/support' */

/** Of these fields, a repeat is dropped. */
const SINGLE = new Set([
  'age', 'authorization', 'content-length', 'content-type', 'etag', 'expires', 'from', 'host', 'if-modified-since', 'if-unmodified-since',
  'last-modified', 'location', 'max-forwards', 'proxy-authorization', 'referer', 'retry-after', 'server', 'user-agent',
]);

/** @param {string[]} fields */
function distinct(fields) {
  /** @type {Record<string, string[]>} */
  const found = Object.create(null);
  for (let i = 0; i < fields.length; i += 2) (found[fields[i].toLowerCase()] ??= []).push(fields[i + 1]);
  return found;
}

/** @param {string[]} fields @returns {Record<string, any>} */
function joined(fields) {
  return Object.fromEntries(Object.entries(distinct(fields)).map(([name, values]) => {
    if (name === 'set-cookie') return [name, values];
    return [name, SINGLE.has(name) ? values[0] : values.join(name === 'cookie' ? '; ' : ', ')];
  }));
}

class IncomingMessage extends Readable {
  /** @param {any} [socket] */
  constructor(socket) {
    super({ highWaterMark: socket?.readableHighWaterMark });
    this.socket = socket;
    this.httpVersion = '';
    this.httpVersionMajor = this.httpVersionMinor = 0;
    this.complete = this.aborted = this.upgrade = this._consuming = this._dumped = false;
    this.url = '';
    /** @type {string | null} */ this.method = null;
    /** @type {number | null} */ this.statusCode = null;
    /** @type {string | null} */ this.statusMessage = null;
    /** @type {string[]} */ this.rawHeaders = [];
    /** @type {string[]} */ this.rawTrailers = [];
    this.headers = joined([]);
    this.trailers = joined([]);
  }

  get connection() { return this.socket; }
  set connection(socket) { this.socket = socket; }
  get headersDistinct() { return distinct(this.rawHeaders); }
  get trailersDistinct() { return distinct(this.rawTrailers); }

  /** @param {import('internal/http/parser').Head} head */
  _begin({ version, fields, method, url = '', status, reason }) {
    Object.assign(this, { httpVersion: version, rawHeaders: fields, headers: joined(fields), url });
    Object.assign(this, { method: method ?? null, statusCode: status ?? null, statusMessage: reason ?? null });
    [this.httpVersionMajor, this.httpVersionMinor] = version.split('.').map(Number);
    return this;
  }

  /** @param {Buffer} chunk */
  _receive(chunk) { if (!this._dumped && !this.destroyed && !this.push(chunk)) this.socket?.pause(); }

  /** @param {string[]} trailers */
  _complete(trailers) {
    this.complete = true;
    this.rawTrailers = trailers;
    this.trailers = joined(trailers);
    this.push(null);
    this.socket?.resume();
  }

  /** Discards a body that nobody wants. */
  _dump() {
    this._dumped = true;
    this.resume();
  }

  _read() {
    this._consuming = true;
    if (!this.complete) this.socket?.resume?.();
  }

  /** @param {Error | null} error @param {Listener} callback */
  _destroy(error, callback) {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit('aborted');
      // A whole message no longer owns its socket, which may be serving another.
      if (!this.complete || this.method) this.socket?.destroy?.(error);
    }
    process.nextTick(() => callback(this.listenerCount('error') > 0 ? error : null));
  }

  /** @param {number} milliseconds @param {Listener} [callback] */
  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(milliseconds);
    return this;
  }
}

module.exports = { IncomingMessage };
