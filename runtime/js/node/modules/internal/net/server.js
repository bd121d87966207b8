'use strict';
// net.Server

const host = require('internal/host');
const { EventEmitter } = require('events');
const { coded } = require('internal/errors');
const { Socket } = require('internal/net/socket');
const { Operations, onAbort, placeArguments, validPort } = require('internal/net/support');

/** @import { Connection, Listener, Options } from 'internal/net/support' */

class Server extends EventEmitter {
  /** @type {number | undefined} */ maxConnections;
  /** @type {Connection | undefined} */ #listener;
  /** @type {string | undefined} */ #path;
  #operations = new Operations();
  #connections = 0;
  #options;

  /** @param {Options | Listener} [options] @param {Listener} [listener] */
  constructor(options, listener) {
    super();
    /** @type {Options} */
    this.#options = typeof options === 'object' && options ? options : {};
    if (typeof options === 'function') listener = /** @type {Listener} */ (options);
    if (listener) this.on('connection', listener);
  }

  /** @param {...any} args */
  listen(...args) {
    const [options, callback] = placeArguments(args);
    if (this.#listener) throw coded(Error, 'ERR_SERVER_ALREADY_LISTEN', 'Listen method has been called more than once without closing.');
    if (options.fd !== undefined) throw new Error('The "fd" option of server.listen is not available');
    const place = options.path ? { path: options.path } : { host: options.host, port: validPort(options.port ?? 0, 'options.port') };
    if (callback) this.once('listening', callback);
    try {
      this.#listener = host.call('net.listen', place);
    } catch (error) {
      process.nextTick(() => this.emit('error', error));
      return this;
    }
    this.#path = options.path;
    this.#accept();
    onAbort(options.signal, this, () => this.close());
    process.nextTick(() => this.#listener && this.emit('listening'));
    return this;
  }

  #accept() {
    const listener = this.#listener;
    this.#operations.start('net.accept', { handle: listener?.handle }, (connection) => {
      if (this.#listener !== listener) return host.call('net.close', connection);
      this.#accept();
      this.#admit(connection);
    }, (error) => { if (this.#listener === listener) this.emit('error', error); });
  }

  /** @param {Connection} connection */
  #admit(connection) {
    const { address, family, port } = connection.remote;
    if (this.#connections >= (this.maxConnections ?? Infinity) || (address && this.#options.blockList?.check(address, family))) {
      host.call('net.close', connection);
      this.emit('drop', { remoteAddress: address, remotePort: port, remoteFamily: family });
      return;
    }
    const socket = this._createSocket({ ...this.#options, signal: undefined });
    socket.server = this;
    this.#connections++;
    socket.once('close', () => {
      this.#connections--;
      this.#closeIfDrained();
    });
    if (this.#options.pauseOnConnect) socket.pause();
    socket._adopt(connection);
    this.emit('connection', socket);
  }

  /** @param {Options} options */
  _createSocket(options) { return new Socket(options); }

  #closeIfDrained() {
    if (!this.#listener && this.#connections === 0) process.nextTick(() => this.emit('close'));
  }

  /** @param {Listener} [callback] */
  close(callback) {
    const listener = this.#listener;
    if (typeof callback === 'function') {
      this.once('close', listener ? callback : () => callback(coded(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.')));
    }
    this.#listener = undefined;
    if (listener) host.call('net.close', listener);
    this.#closeIfDrained();
    return this;
  }

  get listening() { return Boolean(this.#listener); }
  address() { return this.#listener ? this.#path ?? { ...this.#listener.local } : null; }

  /** @param {Listener} callback */
  getConnections(callback) {
    process.nextTick(callback, null, this.#connections);
    return this;
  }

  ref() {
    this.#operations.ref(true);
    return this;
  }

  unref() {
    this.#operations.ref(false);
    return this;
  }
}

module.exports = { Server };
