'use strict';
// node:dgram

const host = require('internal/host');
const { EventEmitter } = require('events');
const { coded, invalidType } = require('internal/errors');
const { Operations, onAbort, validPort } = require('internal/net/support');

/** @import { Connection, Listener, Options } from 'internal/net/support' */

/** @param {unknown} part */
function bytesOf(part) {
  if (typeof part === 'string') return Buffer.from(part);
  if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
  throw invalidType('buffer', 'of type string or an instance of Buffer, TypedArray, or DataView', part);
}

class Socket extends EventEmitter {
  /** @type {Connection | undefined} */ #bound;
  /** @type {{address: string, family: string, port: number} | undefined} */ #peer;
  /** @type {{datagram: Options, callback?: Listener}[]} The first is being sent. */ #outbox = [];
  #closed = false;
  #receiving = new Operations();
  #sending = new Operations();
  #family;
  #options;

  /** @param {string | Options} type @param {Listener} [listener] */
  constructor(type, listener) {
    super();
    /** @type {Options} */
    this.#options = typeof type === 'object' ? type : { type };
    this.type = this.#options.type;
    if (this.type !== 'udp4' && this.type !== 'udp6') {
      throw coded(TypeError, 'ERR_SOCKET_BAD_TYPE', 'Bad socket type specified. Valid types are: udp4, udp6');
    }
    this.#family = this.type === 'udp4' ? 4 : 6;
    if (listener) this.on('message', listener);
    onAbort(this.#options.signal, this, () => this.close());
  }

  #refuseIfClosed() { if (this.#closed) throw coded(Error, 'ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running'); }

  get #loopback() { return this.#family === 4 ? '127.0.0.1' : '::1'; }

  /** @param {...any} args a port and an address, or options; then a callback */
  bind(...args) {
    this.#refuseIfClosed();
    if (this.#bound) throw coded(Error, 'ERR_SOCKET_ALREADY_BOUND', 'Socket is already bound');
    if (typeof args.at(-1) === 'function') this.once('listening', args.pop());
    const { port, address } = typeof args[0] === 'object' && args[0] ? args[0] : { port: args[0], address: args[1] };
    const place = { host: address || (this.#family === 4 ? '0.0.0.0' : '::'), port: validPort(port ?? 0), family: this.#family };
    try {
      this.#bound = host.call('dgram.bind', { ...place, reuseAddr: Boolean(this.#options.reuseAddr) });
    } catch (error) {
      process.nextTick(() => this.emit('error', error));
      return this;
    }
    this.#receive();
    process.nextTick(() => this.#closed || this.emit('listening'));
    return this;
  }

  #receive() {
    this.#receiving.start('dgram.receive', { handle: this.#bound?.handle }, ({ data, from }) => {
      if (this.#closed) return;
      this.#receive();
      if (this.#peer && (this.#peer.address !== from.address || this.#peer.port !== from.port)) return;
      const message = Buffer.from(data, 'base64');
      this.emit('message', message, { ...from, size: message.length });
    }, (error) => { if (!this.#closed) this.emit('error', error); });
  }

  /** @param {number} port @param {any} [address] @param {Listener} [callback] */
  connect(port, address, callback) {
    if (typeof address === 'function') [address, callback] = [undefined, address];
    if (this.#peer) throw coded(Error, 'ERR_SOCKET_DGRAM_IS_CONNECTED', 'Already connected');
    const number = validPort(port);
    if (!this.#bound) this.bind();
    require('dns').lookup(address || this.#loopback, this.#family, (/** @type {Error | null} */ error, /** @type {string} */ found) => {
      if (error) return callback ? callback(error) : this.emit('error', error);
      this.#peer = { address: found, family: `IPv${this.#family}`, port: number };
      this.emit('connect');
      return callback?.();
    });
  }

  disconnect() {
    this.remoteAddress();
    this.#peer = undefined;
  }

  /** @param {unknown} message @param {...any} args an offset and a length; a port and an address; a callback */
  send(message, ...args) {
    this.#refuseIfClosed();
    const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
    let bytes = Array.isArray(message) ? Buffer.concat(message.map(bytesOf)) : bytesOf(message);
    if (typeof args[1] === 'number') {
      const [offset, length] = args.splice(0, 2);
      bytes = bytes.subarray(offset, offset + length);
    }
    const { port, address } = this.#peer ?? { port: validPort(args[0]), address: args[1] || this.#loopback };
    if (!this.#bound) this.bind();
    const datagram = { handle: this.#bound?.handle, host: address, port, family: this.#family, data: host.encode(bytes) };
    if (this.#outbox.push({ datagram, callback }) === 1) this.#sendNext();
  }

  #sendNext() {
    /** @param {Error | null} error @param {number} [size] */
    const sent = (error, size) => {
      const { callback } = this.#outbox.splice(0, 1)[0];
      if (this.#outbox.length > 0) this.#sendNext();
      else if (this.#closed) this.#release();
      if (callback) callback(error, size);
      else if (error && 'hostname' in error) this.emit('error', error);
    };
    this.#sending.start('dgram.send', this.#outbox[0].datagram, (size) => sent(null, size), sent);
  }

  /** @param {Listener} [callback] */
  close(callback) {
    this.#refuseIfClosed();
    this.#closed = true;
    if (typeof callback === 'function') this.once('close', callback);
    if (this.#outbox.length === 0) this.#release();
    return this;
  }

  #release() {
    if (this.#bound) host.call('net.close', this.#bound);
    process.nextTick(() => this.emit('close'));
  }

  address() {
    this.#refuseIfClosed();
    if (!this.#bound) throw coded(Error, 'EBADF', 'getsockname EBADF');
    return { ...this.#bound.local };
  }

  remoteAddress() {
    if (!this.#peer) throw coded(Error, 'ERR_SOCKET_DGRAM_NOT_CONNECTED', 'Not connected');
    return { ...this.#peer };
  }

  /** @param {string} method @param {Options} setting */
  #configure(method, setting) {
    this.#refuseIfClosed();
    if (!this.#bound) throw coded(Error, 'EBADF', `${method} EBADF`);
    host.call('dgram.configure', { handle: this.#bound.handle, method, ...setting });
    return setting.value;
  }

  /** @param {string} group @param {string} [device] */
  addMembership(group, device) {
    if (!this.#bound) this.bind();
    this.#configure('addMembership', { group, interface: device });
  }

  /** @param {string} group @param {string} [device] */
  dropMembership(group, device) { this.#configure('dropMembership', { group, interface: device }); }
  /** @param {string} device */
  setMulticastInterface(device) { this.#configure('setMulticastInterface', { interface: device }); }
  /** @param {boolean} on */
  setMulticastLoopback(on) { return Boolean(this.#configure('setMulticastLoopback', { value: on ? 1 : 0 })); }
  /** @param {boolean} on */
  setBroadcast(on) { this.#configure('setBroadcast', { value: on ? 1 : 0 }); }
  /** @param {number} value */
  setMulticastTTL(value) { return this.#configure('setMulticastTTL', { value }); }
  /** @param {number} value */
  setTTL(value) { return this.#configure('setTTL', { value }); }
  /** @param {number} value */
  setRecvBufferSize(value) { this.#configure('setRecvBufferSize', { value }); }
  /** @param {number} value */
  setSendBufferSize(value) { this.#configure('setSendBufferSize', { value }); }

  ref() {
    this.#receiving.ref(true);
    return this;
  }

  unref() {
    this.#receiving.ref(false);
    return this;
  }
}

host.lacking(Socket.prototype, 'dgram.Socket', [
  'addSourceSpecificMembership', 'dropSourceSpecificMembership', 'getRecvBufferSize', 'getSendBufferSize', 'getSendQueueSize', 'getSendQueueCount',
]);

module.exports = {
  Socket,
  /** @param {string | Options} type @param {Listener} [listener] */
  createSocket: (type, listener) => new Socket(type, listener),
};
