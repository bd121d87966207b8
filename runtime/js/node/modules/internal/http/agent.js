'use strict';
// http.Agent: a pool of sockets. Proxy and keep-alive agents extend it, so its methods and fields keep Node's names.

const { EventEmitter } = require('events');
const { isIP } = require('internal/net/ip');

/** @import { Listener, Options } from 'internal/net/support' */
/** @typedef {Record<string, any[]>} Lists by the name of a destination */

/** A socket is dropped this long before the server said that it would close it. */
const KEEP_ALIVE_MARGIN = 1000;

/** @param {Lists} lists @param {string} name @param {unknown} item */
function remove(lists, name, item) {
  const index = lists[name]?.indexOf(item) ?? -1;
  if (index >= 0) lists[name].splice(index, 1);
  if (lists[name]?.length === 0) delete lists[name];
}

/** @param {any} request @param {Options} options */
function serverName(request, options) {
  const name = `${request.getHeader('host') ?? options.host}`.replace(/^\[(.*)\].*|^([^:]*):\d*$/, '$1$2');
  return isIP(name) ? '' : name;
}

/** @this {{destroy(): void}} */
function dropIdle() { this.destroy(); }

class Agent extends EventEmitter {
  /** @type {Lists} */ requests = Object.create(null);
  /** @type {Lists} */ sockets = Object.create(null);
  /** @type {Lists} */ freeSockets = Object.create(null);
  totalSocketCount = 0;
  /** @type {WeakMap<object, Options>} */ #queuedOptions = new WeakMap();
  /** @type {Record<string, number>} Sockets that createConnection has yet to hand over. */ #coming = Object.create(null);

  static defaultMaxSockets = Infinity;

  /** @param {Options} [options] */
  constructor(options) {
    super();
    /** @type {Options} */
    this.options = { noDelay: true, ...options, path: null };
    this.defaultPort = 80;
    this.protocol = 'http:';
    this.keepAlive = this.options.keepAlive || false;
    this.keepAliveMsecs = this.options.keepAliveMsecs || 1000;
    this.maxSockets = this.options.maxSockets || Agent.defaultMaxSockets;
    this.maxFreeSockets = this.options.maxFreeSockets || 256;
    this.maxTotalSockets = this.options.maxTotalSockets ?? Infinity;
    this.scheduling = this.options.scheduling || 'lifo';
    this.on('free', (socket, given) => this.#reclaim(socket, this.getName(given)));
  }

  /** @param {Options} options @param {Listener} [_created] for agents that connect later @returns {any} */
  createConnection(options, _created) { return require('net').connect(/** @type {any} */ (options)); }

  /** @param {Options} [options] */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    return [host || 'localhost', port || '', localAddress || '', ...[family, socketPath].filter(Boolean)].join(':');
  }

  /** @param {any} request @param {Options} given */
  addRequest(request, given) {
    /** @type {Options} */
    const options = { ...given, ...this.options };
    if (options.socketPath) options.path = options.socketPath;
    options.servername ??= serverName(request, options);
    const name = this.getName(options);
    const socket = this.freeSockets[name]?.filter((free) => free.writable).at(this.scheduling === 'fifo' ? 0 : -1);
    if (socket) {
      remove(this.freeSockets, name, socket);
      (this.sockets[name] ??= []).push(socket);
      this.reuseSocket(socket, request);
      this.#assign(request, socket);
    } else if (this.#hasRoom(name)) {
      this.#connect(request, options, name);
    } else {
      this.#queuedOptions.set(request, options);
      (this.requests[name] ??= []).push(request);
    }
  }

  /** @param {string} name */
  #hasRoom(name) {
    return (this.sockets[name]?.length ?? 0) + (this.#coming[name] ?? 0) < this.maxSockets && this.totalSocketCount < this.maxTotalSockets;
  }

  /** @param {any} request @param {Options} options @param {string} name */
  #connect(request, options, name) {
    this.#coming[name] = (this.#coming[name] ?? 0) + 1;
    this.createSocket(request, options, (error, socket) => {
      if (--this.#coming[name] === 0) delete this.#coming[name];
      if (!error) return this.#assign(request, socket);
      request.onSocket(undefined, error);
      this.#serveWaiting();
    });
  }

  /** @param {any} request @param {any} socket */
  #assign(request, socket) {
    request.onSocket(socket);
    socket.setTimeout?.(request.timeout ?? this.options.timeout ?? 0);
  }

  /** @param {any} _request @param {Options} given @param {Listener} callback */
  createSocket(_request, given, callback) {
    const options = { ...given, ...this.options, path: given.socketPath ?? null, signal: undefined };
    const name = this.getName(options);
    let called = false;
    /** @type {Listener} */
    const created = (error, socket) => {
      if (called) return;
      called = true;
      if (!error) this.#track(socket, name, options);
      callback(error, socket);
    };
    const socket = this.createConnection(options, created);
    if (socket) created(null, socket);
  }

  /** @param {any} socket @param {string} name @param {Options} options */
  #track(socket, name, options) {
    (this.sockets[name] ??= []).push(socket);
    this.totalSocketCount++;
    const free = () => this.emit('free', socket, options);
    const forget = () => {
      socket.off('free', free).off('close', forget).off('agentRemove', forget);
      this.totalSocketCount--;
      this.removeSocket(socket, options);
    };
    socket.on('free', free).on('close', forget).on('agentRemove', forget);
  }

  /** @param {any} socket @param {Options} options */
  removeSocket(socket, options) {
    const name = this.getName(options);
    remove(this.sockets, name, socket);
    remove(this.freeSockets, name, socket);
    this.#serveWaiting();
  }

  #serveWaiting() {
    const name = Object.keys(this.requests).find((waiting) => this.#hasRoom(waiting));
    if (name === undefined) return;
    const [request] = this.requests[name];
    remove(this.requests, name, request);
    this.#connect(request, this.#queuedOptions.get(request) ?? {}, name);
  }

  /** @param {any} socket @param {string} name */
  #reclaim(socket, name) {
    if (!socket.writable) return socket.destroy();
    const waiting = this.requests[name]?.[0];
    if (waiting) {
      remove(this.requests, name, waiting);
      return this.#assign(waiting, socket);
    }
    const wanted = this.keepAlive && Object.keys(this.requests).length === 0 && (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets;
    if (!wanted || !this.keepSocketAlive(socket)) return socket.destroy();
    remove(this.sockets, name, socket);
    (this.freeSockets[name] ??= []).push(socket);
    socket._httpMessage = null;
    for (const event of ['error', 'timeout']) socket.on(event, dropIdle);
  }

  /** @param {any} socket */
  keepSocketAlive(socket) {
    const [, seconds] = /timeout=(\d+)/.exec(socket._httpMessage?.res?.headers['keep-alive'] ?? '') ?? [];
    const timeout = Math.min(this.options.timeout || Infinity, seconds ? Number(seconds) * 1000 - KEEP_ALIVE_MARGIN : Infinity);
    socket.unref?.();
    socket.setTimeout?.(timeout === Infinity ? 0 : Math.max(timeout, 0));
    return timeout > 0;
  }

  /** @param {any} socket @param {any} request */
  reuseSocket(socket, request) {
    for (const event of ['error', 'timeout']) socket.off(event, dropIdle);
    request.reusedSocket = true;
    socket.ref?.();
  }

  destroy() {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket.destroy();
  }
}

module.exports = { Agent };
