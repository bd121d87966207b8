'use strict';
// http.ClientRequest

const host = require('internal/host');
const { pairsOf } = require('internal/http/fields');
const { IncomingMessage } = require('internal/http/incoming');
const { OutgoingMessage } = require('internal/http/outgoing');
const { Parser } = require('internal/http/parser');
const { requestArguments, resolveOptions, hostField } = require('internal/http/request_options');
const { connectionReset, onAbort } = require('internal/net/support');

/** @import { Listener, Options } from 'internal/net/support' */

const USUALLY_BODYLESS = ['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT'];

class ClientRequest extends OutgoingMessage {
  /** @type {InstanceType<typeof IncomingMessage> | null} */ res = null;
  aborted = false;
  reusedSocket = false;
  /** By this field the stream module tells a client's response from a server's request. */
  upgradeOrConnect = false;
  /** @type {'upgrade' | 'connect' | undefined} */ #handover;
  #failed = false;
  #parser;

  /** @type {Record<string, Listener>} */
  #listeners = {
    data: (data) => this.#receive(data),
    end: () => this.#ended(),
    close: () => this.#closed(),
    error: (error) => this.#fail(error),
    drain: () => this._drain(),
    timeout: () => { for (const target of [this, this.res]) target?.emit('timeout'); },
  };

  /** @param {...any} args */
  constructor(...args) {
    super();
    const [given, callback] = requestArguments(args);
    const options = resolveOptions(given);
    this.agent = options.agent;
    this.method = options.method;
    this.path = options.path;
    this.host = options.host;
    this.protocol = options.protocol;
    this.timeout = options.timeout;
    this.shouldKeepAlive = Boolean(this.agent?.keepAlive || Number.isFinite(this.agent?.maxSockets));
    this.useChunkedEncodingByDefault = !USUALLY_BODYLESS.includes(this.method);
    this.#parser = new Parser('response', {
      head: (head) => this.#begin(head),
      body: (chunk) => this.res?._receive(chunk),
      end: (trailers) => this.#complete(trailers),
      fail: (error) => this.socket.destroy(error),
    }, options.maxHeaderSize);
    if (callback) this.once('response', callback);
    this.#setFields(options);
    onAbort(options.signal, this, (error) => this.destroy(error));
    if (this.agent) this.agent.addRequest(this, { ...options, signal: undefined });
    else this.#connect(options);
  }

  /** @param {Options} options */
  #setFields(options) {
    for (const [name, value] of pairsOf(options.headers)) {
      if (Array.isArray(options.headers)) this.appendHeader(name, value);
      else this.setHeader(name, value);
    }
    if (options.setHost !== false && !this.getHeader('host')) this.setHeader('Host', hostField(options));
    if (options.auth && !this.getHeader('authorization')) this.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
    if (this.getHeader('expect')) this.flushHeaders();
  }

  /** @param {Options} options */
  #connect(options) {
    let called = false;
    /** @type {Listener} */
    const created = (error, socket) => {
      if (!called) this.onSocket(socket, error);
      called = true;
    };
    const socket = options.createConnection({ ...options, path: options.socketPath, signal: undefined }, created);
    if (socket) created(null, socket);
  }

  _implicitHeader() { this._storeHeader(`${this.method} ${this.path} HTTP/1.1\r\n`, [...this._fields.values()]); }

  /**
   * Called by the agent, with a socket or the reason for having none.
   * @param {any} socket
   * @param {Error} [error]
   */
  onSocket(socket, error) {
    // The socket may fail before the next tick.
    /** @param {Error} early */
    const keep = (early) => { error ??= early; };
    socket?.on('error', keep);
    process.nextTick(() => {
      if (socket && !error && !this.destroyed) return this.#attach(socket.off('error', keep));
      socket?.destroy();
      this.#abandon(error);
    });
  }

  /** @param {Error} [error] */
  #abandon(error) {
    if (error || !this.aborted) this.#fail(error ?? this.errored ?? connectionReset('socket hang up'));
    this._close();
  }

  /** @param {any} socket */
  #attach(socket) {
    socket._httpMessage = this;
    this.socket = socket;
    for (const [event, listener] of Object.entries(this.#listeners)) socket.on(event, listener);
    if (this.timeout !== undefined) socket.setTimeout?.(this.timeout);
    this.emit('socket', socket);
    this._drain();
  }

  #detach() {
    for (const [event, listener] of Object.entries(this.#listeners)) this.socket.off(event, listener);
  }

  /** @param {Buffer} data */
  #receive(data) {
    const rest = this.#parser.feed(data);
    if (!this.#handover) return;
    const { socket } = this;
    if (this.listenerCount(this.#handover) === 0) return socket.destroy();
    this.#detach();
    socket.emit('agentRemove');
    socket._httpMessage = socket.readableFlowing = null;
    socket.setTimeout?.(0);
    this.emit(this.#handover, this.res, socket, rest);
    this._close();
  }

  /** @param {import('internal/http/parser').Head} head */
  #begin(head) {
    const response = Object.assign(new IncomingMessage(this.socket)._begin(head), { req: this });
    const status = head.status ?? 0;
    if (this.method === 'CONNECT' || (status === 101 && head.upgrade)) {
      this.#handover = this.method === 'CONNECT' ? 'connect' : 'upgrade';
      this.upgradeOrConnect = true;
      this.res = Object.assign(response, { upgrade: true, complete: true });
      response.push(null);
      return 'stop';
    }
    if (status < 200 && status !== 101) {
      if (status === 100) this.emit('continue');
      this.emit('information', response);
      return 'no body';
    }
    this.res = response;
    this.shouldKeepAlive &&= head.keepAlive;
    response.on('end', () => this.#release());
    host.guard(() => this.emit('response', response) || response._dump());
    return this.method === 'HEAD' || status < 200 || status === 204 || status === 304 ? 'no body' : 'body';
  }

  /** @param {string[]} trailers */
  #complete(trailers) {
    if (!this.res) return;
    this.#parser.stop();
    // node-fetch takes a listener that is still there for a body cut short.
    this.socket.off('data', this.#listeners.data);
    this.res._complete(trailers);
  }

  /** Gives the socket back once both messages have ended. */
  #release() {
    const { socket } = this;
    if (socket.destroyed || this._closed) return;
    if (!this.shouldKeepAlive) return socket.destroySoon ? socket.destroySoon() : socket.end();
    if (!this.writableFinished) return void this.once('finish', () => this.#release());
    this.destroyed = true;
    process.nextTick(() => {
      if (socket.destroyed) return;
      this.#detach();
      this._close();
      socket.emit('free');
    });
  }

  #ended() {
    if (!this.res) this.#fail(connectionReset('socket hang up'));
    this.#parser.finish();
    this.socket.destroy();
  }

  #closed() {
    this.#parser.finish();
    if (!this.res) this.#fail(connectionReset('socket hang up'));
    else if (!this.res.complete) this.res.destroy(connectionReset('aborted'));
    this._close();
  }

  /** @param {Error} error */
  #fail(error) {
    if (this.#failed || this._closed) return;
    this.#failed = true;
    this.emit('error', error);
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.errored = error ?? null;
    this.res?._dump();
    if (this.socket) this.socket.destroy(error);
    else process.nextTick(() => this.#abandon(error));
    return this;
  }

  abort() {
    if (!this.aborted) process.nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  /** @param {number} milliseconds @param {Listener} [callback] */
  setTimeout(milliseconds, callback) {
    if (this.res?.readableEnded) return this;
    if (callback) this.once('timeout', callback);
    this._withSocket((socket) => socket.setTimeout(milliseconds));
    return this;
  }

  /** @param {boolean} [enable] */
  setNoDelay(enable) { this._withSocket((socket) => socket.setNoDelay?.(enable)); }
  /** @param {boolean} [enable] @param {number} [delay] */
  setSocketKeepAlive(enable, delay) { this._withSocket((socket) => socket.setKeepAlive?.(enable, delay)); }
}

module.exports = { ClientRequest };
