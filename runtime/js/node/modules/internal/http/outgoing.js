'use strict';
// http.OutgoingMessage: the framing and writing that requests and responses share.
// Middleware and proxy agents reach for _header, _implicitHeader and outputData, so those keep Node's names.

const { coded, invalidType } = require('internal/errors');
const { Fields, linesOf, pairsOf } = require('internal/http/fields');

/** @import { Listener } from 'internal/net/support' */

const HIGH_WATER_MARK = 16 * 1024;

/** @param {unknown} chunk @param {BufferEncoding} [encoding] */
function bytesOf(chunk, encoding) {
  if (typeof chunk === 'string') return Buffer.from(chunk, encoding);
  if (chunk instanceof Uint8Array) return chunk;
  if (chunk === null) throw coded(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
  throw invalidType('chunk', 'of type string or an instance of Buffer or Uint8Array', chunk);
}

class OutgoingMessage extends Fields {
  /** @type {any} */ socket = null;
  /** @type {{data: string | Uint8Array, callback?: Listener}[]} What waits for a socket. */ outputData = [];
  writable = true;
  destroyed = false;
  finished = false;
  chunkedEncoding = false;
  shouldKeepAlive = true;
  useChunkedEncodingByDefault = true;
  sendDate = false;
  writableNeedDrain = false;
  /** @type {Error | null} */ errored = null;
  _hasBody = true;
  _headerSent = false;
  _flushed = false;
  _closed = false;
  _trailer = '';
  /** The Keep-Alive field to send with a connection that stays open. */
  _keepAlive = '';
  /** @type {number | null} */ _contentLength = null;

  get connection() { return this.socket; }
  set connection(socket) { this.socket = socket; }
  get closed() { return this._closed; }
  get writableEnded() { return this.finished; }
  get writableFinished() { return this._flushed; }
  get writableObjectMode() { return false; }
  get writableCorked() { return this.socket?.writableCorked ?? 0; }
  get writableHighWaterMark() { return this.socket?.writableHighWaterMark ?? HIGH_WATER_MARK; }
  get writableLength() { return this.outputData.reduce((size, { data }) => size + data.length, this.socket?.writableLength ?? 0); }

  _implicitHeader() { throw coded(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The _implicitHeader() method is not implemented'); }

  /**
   * Fixes the head, adding the fields that say how the body and the connection end.
   * @param {string} firstLine
   * @param {[string, any][]} pairs
   */
  _storeHeader(firstLine, pairs) {
    const given = new Map(pairs.map(([name, value]) => [`${name}`.toLowerCase(), `${value}`]));
    /** @param {string} name */
    const open = (name) => !given.has(name) && !this._removed.has(name);
    let framing = '';
    this.chunkedEncoding = this._hasBody && /\bchunked\b/i.test(given.get('transfer-encoding') ?? '');
    if (this._hasBody && !given.has('content-length') && !given.has('transfer-encoding')) {
      if (this.useChunkedEncodingByDefault && this._contentLength !== null && !given.has('trailer') && open('content-length')) {
        framing = `Content-Length: ${this._contentLength}\r\n`;
      } else if (this.useChunkedEncodingByDefault && open('transfer-encoding')) {
        framing = 'Transfer-Encoding: chunked\r\n';
        this.chunkedEncoding = true;
      } else {
        this._unframed();
      }
    }
    let head = firstLine + linesOf(pairs);
    if (this.sendDate && open('date')) head += `Date: ${new Date().toUTCString()}\r\n`;
    if (given.has('connection')) this.shouldKeepAlive &&= !/\bclose\b/i.test(given.get('connection') ?? '');
    else if (open('connection')) head += this.shouldKeepAlive ? `Connection: keep-alive\r\n${open('keep-alive') ? this._keepAlive : ''}` : 'Connection: close\r\n';
    this._header = `${head}${framing}\r\n`;
  }

  /** Called when nothing in the head says where the body ends. */
  _unframed() {}

  /** @param {(string | Uint8Array)[]} parts @param {Listener} [callback] */
  _send(parts, callback) {
    if (!this._headerSent) parts.unshift(this._header ?? '');
    this._headerSent = true;
    parts.forEach((data, i) => this.outputData.push({ data, callback: i === parts.length - 1 ? callback : undefined }));
    return this._flush();
  }

  /** Moves what waits to the socket, if there is one, and tells whether there is room for more. */
  _flush() {
    const { socket } = this;
    if (socket?.writable) {
      socket.cork();
      for (const { data, callback } of this.outputData.splice(0)) socket.write(data, 'latin1', callback);
      socket.uncork();
    }
    const room = !socket?.destroyed && !socket?.writableNeedDrain && this.writableLength < this.writableHighWaterMark;
    this.writableNeedDrain ||= !room;
    return room;
  }

  /** Called when the socket has come, or has room again. */
  _drain() {
    const waiting = this.writableNeedDrain;
    if (!this._flush() || !waiting) return;
    this.writableNeedDrain = false;
    if (!this.finished) this.emit('drain');
  }

  /** @param {Uint8Array | undefined} bytes */
  _frame(bytes) {
    if (!bytes?.length || !this._hasBody) return [''];
    return this.chunkedEncoding ? [`${bytes.length.toString(16)}\r\n`, bytes, '\r\n'] : [bytes];
  }

  /** @param {Listener} [callback] */
  _refuseWrite(callback) {
    const error = this.finished ? coded(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
      : coded(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
    const report = !this.destroyed;
    process.nextTick(() => {
      callback?.(error);
      if (report && !this._closed) this.emit('error', error);
    });
  }

  /** @param {unknown} chunk @param {any} [encoding] @param {Listener} [callback] */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    const bytes = bytesOf(chunk, encoding);
    if (this.finished || this.destroyed) {
      this._refuseWrite(callback);
      return false;
    }
    if (!this._header) this._implicitHeader();
    return this._send(this._frame(bytes), callback);
  }

  /** @param {any} [chunk] @param {any} [encoding] @param {Listener} [callback] */
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') [chunk, callback] = [undefined, chunk];
    else if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    if (this.finished) {
      if (chunk) this._refuseWrite(callback);
      else if (callback && this._flushed) callback(coded(Error, 'ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished'));
      else if (callback) this.once('finish', callback);
      return this;
    }
    const bytes = chunk ? bytesOf(chunk, encoding) : undefined;
    if (!this._header) {
      this._contentLength = bytes?.length ?? 0;
      this._implicitHeader();
    }
    if (callback) this.once('finish', callback);
    this.finished = true;
    while (this.socket?.writableCorked) this.socket.uncork();
    this._send([...this._frame(bytes), this.chunkedEncoding ? `0\r\n${this._trailer}\r\n` : ''], (error) => {
      if (error) return;
      this._flushed = true;
      this.emit('finish');
    });
    return this;
  }

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send([]);
  }

  /** @param {unknown} trailers */
  addTrailers(trailers) { this._trailer = linesOf(pairsOf(trailers)); }

  cork() { this.socket?.cork(); }
  uncork() { this.socket?.uncork(); }

  /** @param {(socket: any) => void} action */
  _withSocket(action) {
    if (this.socket) action(this.socket);
    else this.once('socket', action);
  }

  /** @param {number} milliseconds @param {Listener} [callback] */
  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    this._withSocket((socket) => socket.setTimeout(milliseconds));
    return this;
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.errored = error ?? null;
    this._withSocket((socket) => socket.destroy(error));
    return this;
  }

  _close() {
    if (this._closed) return;
    this.destroyed = this._closed = true;
    this.emit('close');
  }
}

module.exports = { OutgoingMessage };
