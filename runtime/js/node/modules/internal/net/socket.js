'use strict';
// net.Socket

const host = require('internal/host');
const { Duplex } = require('stream');
const { coded } = require('internal/errors');
const { isIP } = require('internal/net/ip');
const { Operations, familyNumber, familySelection, onAbort, placeArguments, validPort } = require('internal/net/support');

/** @import { Connection, Listener, Options } from 'internal/net/support' */

/** A write waits for the host once this many bytes are queued there. */
const MAX_QUEUED = 64 * 1024;
/** How long the peer's end waits for ours, which a peer that does not read can put off for ever. */
const SHUTDOWN_WAIT_MS = 1000;

class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  /** @type {number | undefined} */ timeout;
  /** @type {any} */ server = null;
  /** @type {string | undefined} The name that was dialled, which TLS over this socket checks. */ _host;
  /** @type {any} The HTTP message that is being written. */ _httpMessage;
  /** @type {Connection | undefined} */ _connection;
  _operations = new Operations();

  /** Whether bytes may flow, which for TLS is later than being connected. */
  #open = false;
  #reading = false;
  #written = 0;
  /** @type {Promise<void> | undefined} Is there while the host ends the sending half. */ #shutdown;
  /** @type {((error?: Error) => void) | undefined} */ #whenOpen;
  /** @type {NodeJS.Timeout | undefined} */ #timer;
  /** @type {AbortController | undefined} */ #attempt;
  /** @type {Options[]} */ #settings = [];

  /** @param {Options} [options] */
  constructor(options = {}) {
    super({ allowHalfOpen: Boolean(options.allowHalfOpen), highWaterMark: options.highWaterMark, emitClose: false });
    for (const name of ['fd', 'onread']) {
      if (options[name] !== undefined) throw new Error(`The "${name}" option of net.Socket is not available`);
    }
    if (options.keepAlive) this.setKeepAlive(true, options.keepAliveInitialDelay);
    onAbort(options.signal, this, (error) => this.destroy(error));
  }

  /** @param {...any} args */
  connect(...args) {
    const [options, callback] = placeArguments(args);
    if (!options.path && options.port === undefined) {
      throw coded(TypeError, 'ERR_MISSING_ARGS', 'The "options" or "port" or "path" argument must be specified');
    }
    const { localAddress, localPort } = options;
    /** @type {Options} */
    const place = options.path ? { path: options.path }
      : { host: options.host || 'localhost', port: validPort(options.port), family: familyNumber(options.family), localAddress, localPort };
    const { autoSelectFamily = familySelection.enabled, autoSelectFamilyAttemptTimeout = familySelection.timeout } = options;
    place.fallbackDelay = autoSelectFamily ? Math.trunc(autoSelectFamilyAttemptTimeout) : -1;
    if (this.destroyed) /** @type {any} */ (this)._undestroy();
    if (callback) this.once('connect', callback);
    this.connecting = true;
    this._host = place.host;
    const { signal } = this.#attempt = new AbortController();
    this.#touch();
    if (place.host && (options.lookup || options.blockList)) this.#lookup(place, options, signal);
    else this.#dial([place], signal);
    return this;
  }

  /** @param {Options} place @param {Options} options @param {AbortSignal} signal */
  #lookup(place, { lookup = require('dns').lookup, blockList }, signal) {
    /** @type {(error: Error | null, found: any, family?: number) => void} */
    const resolved = (error, found, family) => {
      if (signal.aborted) return;
      /** @type {{address: string, family: number}[]} */
      const all = Array.isArray(found) ? found : [{ address: found, family }];
      this.emit('lookup', error, all[0]?.address, all[0]?.family, place.host);
      const valid = all.filter(({ address }) => isIP(address));
      const allowed = valid.filter(({ address }) => !blockList?.check(address, `ipv${isIP(address)}`));
      if (error) this.destroy(error);
      else if (valid.length === 0) this.destroy(coded(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${all[0]?.address}`));
      else if (allowed.length === 0) this.destroy(coded(Error, 'ERR_IP_BLOCKED', `IP(${valid[0].address}) is blocked by net.BlockList`));
      else this.#dial(allowed.map(({ address }) => ({ ...place, host: address })), signal);
    };
    if (isIP(place.host)) process.nextTick(resolved, null, place.host, isIP(place.host));
    else lookup(place.host, { family: place.family, hints: 0, all: true }, resolved);
  }

  /** @param {Options[]} places tried in order @param {AbortSignal} signal */
  #dial([place, ...others], signal) {
    this._operations.start('net.connect', place, (connection) => {
      if (signal.aborted) return host.call('net.close', connection);
      this.connecting = false;
      this._adopt(connection);
      this.emit('connect');
      this.emit('ready');
    }, (error) => {
      if (signal.aborted) return;
      if (others.length > 0) this.#dial(others, signal);
      else this.destroy(error);
    }, signal);
  }

  /**
   * Takes over an open connection of the host.
   * @param {Connection} connection
   */
  _adopt(connection) {
    this._connection = connection;
    for (const setting of this.#settings.splice(0)) this.#configure(setting);
    this.#touch();
    this._negotiate();
  }

  /** What must happen between connecting and the first byte. */
  _negotiate() { this._open(); }

  _open() {
    this.#open = true;
    this.#resumeWriting();
    if (this.#reading) this.#receive();
    else if (!this.isPaused()) this.read(0);
  }

  /** @param {Error} [error] */
  #resumeWriting(error) {
    const resume = this.#whenOpen;
    this.#whenOpen = undefined;
    resume?.(error);
  }

  _read() {
    if (this.#reading) return;
    this.#reading = true;
    if (this.#open) this.#receive();
  }

  #receive() {
    const connection = this._connection;
    const current = () => this.#open && this._connection === connection;
    const deliver = (/** @type {{data: string, end?: boolean}} */ { data, end }) => {
      if (!current()) return;
      this.#reading = false;
      this.#touch();
      const bytes = end ? null : Buffer.from(data, 'base64');
      this.bytesRead += bytes?.length ?? 0;
      // The VM outlives a listener that throws, so reading must go on.
      host.guard(() => this.push(bytes));
      this.read(0);
    };
    this._operations.start('net.read', { handle: connection?.handle }, (chunk) => {
      // The peer's answer to our end can overtake the host's word that ours is sent, and 'finish' must come first.
      if (chunk.end && this.#shutdown) this.#afterShutdown(() => deliver(chunk));
      else deliver(chunk);
    }, (error) => { if (current()) this.destroy(error); });
  }

  /** @param {() => void} callback */
  async #afterShutdown(callback) {
    let timer;
    await Promise.race([this.#shutdown, new Promise((resolve) => (timer = setTimeout(resolve, SHUTDOWN_WAIT_MS).unref()))]);
    clearTimeout(timer);
    host.guard(callback);
  }

  /** @param {Buffer} chunk @param {BufferEncoding} encoding @param {Listener} callback */
  _write(chunk, encoding, callback) {
    if (!this.#open) {
      if (!this.connecting && !this._connection) return callback(coded(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
      this.#whenOpen = (error) => (error ? callback(error) : this._write(chunk, encoding, callback));
      return;
    }
    const handle = this._connection?.handle;
    this.#touch();
    this.#written += chunk.length;
    let queued;
    try {
      queued = host.call('net.write', { handle, data: host.encode(chunk) });
    } catch (error) {
      return callback(error);
    }
    if (queued < MAX_QUEUED) callback();
    else this._operations.start('net.flush', { handle }, () => callback(), callback);
  }

  /** @param {{chunk: Buffer}[]} chunks @param {Listener} callback */
  _writev(chunks, callback) { this._write(Buffer.concat(chunks.map(({ chunk }) => chunk)), 'binary', callback); }

  /** @param {Listener} callback */
  _final(callback) {
    if (this.#open) this.#shutDown(callback);
    else if (this.connecting || this._connection) this.#whenOpen = (error) => (error ? callback(error) : this._final(callback));
    else callback();
  }

  /** @param {Listener} callback */
  #shutDown(callback) {
    this.#shutdown = new Promise((resolve) => {
      const settled = (/** @type {Error | undefined} */ error) => {
        this.#shutdown = undefined;
        resolve();
        callback(error);
      };
      this._operations.start('net.shutdown', { handle: this._connection?.handle }, () => settled(undefined), settled);
    });
  }

  /** @param {Error | null} error @param {Listener} callback */
  _destroy(error, callback) {
    const handle = this._connection?.handle;
    this._connection &&= { ...this._connection, handle: 0 };
    this.connecting = this.#open = this.#reading = false;
    this.#attempt?.abort();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#resumeWriting(error ?? coded(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', 'Socket closed before the connection was established'));
    callback(error);
    const closed = () => this.emit('close', Boolean(error));
    if (handle) this._operations.start('net.destroy', { handle }, closed, closed);
    else process.nextTick(closed);
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  }

  resetAndDestroy() { return this.#configure({ reset: true }).destroy(); }

  #touch() { this.#timer?.refresh(); }

  /** @param {number} milliseconds @param {Listener} [callback] */
  setTimeout(milliseconds, callback) {
    if (this.destroyed) return this;
    this.timeout = milliseconds;
    clearTimeout(this.#timer);
    this.#timer = milliseconds > 0 ? setTimeout(() => this.emit('timeout'), Math.min(milliseconds, 2 ** 31 - 1)).unref() : undefined;
    if (callback && milliseconds > 0) this.once('timeout', callback);
    else if (callback) this.removeListener('timeout', callback);
    return this;
  }

  /** @param {Options} setting */
  #configure(setting) {
    if (this._connection?.handle) host.call('net.configure', { handle: this._connection.handle, ...setting });
    else this.#settings.push(setting);
    return this;
  }

  setNoDelay(enable = true) { return this.#configure({ noDelay: Boolean(enable) }); }
  setKeepAlive(enable = false, delay = 0) { return this.#configure({ keepAlive: Boolean(enable), delay: Math.trunc(delay) }); }

  ref() {
    this._operations.ref(true);
    return this;
  }

  unref() {
    this._operations.ref(false);
    return this;
  }

  address() { return { ...this._connection?.local }; }
  get localAddress() { return this._connection?.local.address; }
  get localPort() { return this._connection?.local.port; }
  get localFamily() { return this._connection?.local.family; }
  get remoteAddress() { return this._connection?.remote.address; }
  get remotePort() { return this._connection?.remote.port; }
  get remoteFamily() { return this._connection?.remote.family; }
  get pending() { return this.connecting || !this._connection?.handle; }
  get bufferSize() { return this.writableLength; }
  get bytesWritten() { return this.#written + (this.#open ? 0 : this.writableLength); }

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }
}

module.exports = { Socket };
