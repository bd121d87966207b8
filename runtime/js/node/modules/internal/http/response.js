'use strict';
// http.ServerResponse

const { coded } = require('internal/errors');
const { STATUS_CODES, INVALID_IN_HEADER } = require('internal/http/constants');
const { linesOf, pairsOf } = require('internal/http/fields');
const { OutgoingMessage } = require('internal/http/outgoing');

/** @import { Listener } from 'internal/net/support' */

class ServerResponse extends OutgoingMessage {
  /** @param {any} req */
  constructor(req) {
    super();
    this.req = req;
    this.statusCode = 200;
    /** @type {string | undefined} */
    this.statusMessage = undefined;
    this.sendDate = true;
    this._hasBody = req.method !== 'HEAD';
    this.useChunkedEncodingByDefault = req.httpVersion !== '1.0';
  }

  _implicitHeader() { this.writeHead(this.statusCode); }

  _unframed() { this.shouldKeepAlive = false; }

  /** @param {number} statusCode @param {any} [reason] @param {any} [headers] */
  writeHead(statusCode, reason, headers) {
    this._refuseIfSent('write');
    const status = statusCode | 0;
    if (status < 100 || status > 999) throw coded(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${statusCode}`);
    if (typeof reason === 'string') this.statusMessage = reason;
    else headers ??= reason;
    this.statusMessage ||= STATUS_CODES[status] ?? 'unknown';
    if (INVALID_IN_HEADER.test(this.statusMessage)) throw coded(TypeError, 'ERR_INVALID_CHAR', 'Invalid character in statusMessage');
    this.statusCode = status;
    if (status < 200 || status === 204 || status === 304) this._hasBody = false;

    let pairs = pairsOf(headers);
    if (this._fields.size > 0) {
      const listed = Array.isArray(headers);
      if (listed) for (const [name] of pairs) this._fields.delete(name.toLowerCase());
      for (const [name, value] of pairs) this[listed ? 'appendHeader' : 'setHeader'](name, value);
      pairs = [...this._fields.values()];
    }
    this._storeHeader(`HTTP/1.1 ${status} ${this.statusMessage}\r\n`, pairs);
    return this;
  }

  /** @param {number} status @param {unknown} fields @param {Listener} [callback] */
  _inform(status, fields, callback) {
    this.outputData.push({ data: `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${linesOf(pairsOf(fields))}\r\n`, callback });
    this._flush();
  }

  /** @param {Listener} [callback] */
  writeContinue(callback) { this._inform(100, {}, callback); }
  /** @param {Listener} [callback] */
  writeProcessing(callback) { this._inform(102, {}, callback); }
  /** @param {unknown} hints @param {Listener} [callback] */
  writeEarlyHints(hints, callback) { this._inform(103, hints, callback); }

  /** @param {any} socket */
  assignSocket(socket) {
    socket._httpMessage = this;
    this.socket = socket;
    this.emit('socket', socket);
    this._drain();
  }

  /** @param {any} socket */
  detachSocket(socket) { socket._httpMessage = this.socket = null; }
}

module.exports = { ServerResponse };
