'use strict';
// The server's side of one HTTP connection.

const host = require('internal/host');
const { coded } = require('internal/errors');
const { STATUS_CODES } = require('internal/http/constants');
const { IncomingMessage } = require('internal/http/incoming');
const { Parser } = require('internal/http/parser');
const { ServerResponse } = require('internal/http/response');
const { connectionReset } = require('internal/net/support');

/** @import { CodedError, Listener, Options } from 'internal/net/support' */
/** @typedef {InstanceType<typeof IncomingMessage>} Request */
/** @typedef {InstanceType<typeof ServerResponse>} Response */

/** Reading stops while this many pipelined requests wait for their answers. */
const MAX_PIPELINED = 32;

/** A client that reuses the connection at the last moment gets this much grace. */
const KEEP_ALIVE_GRACE = 1000;

class ServerConnection {
  /** @type {Response[]} In the order of their requests; the first has the socket. */ #responses = [];
  /** @type {Request | undefined} The one being read. */ #request;
  /** @type {'upgrade' | 'connect' | undefined} */ #handover;
  /** @type {NodeJS.Timeout | undefined} */ #deadline;
  #resting = false;
  #server;
  #options;
  #parser;

  /** @type {Record<string, Listener>} */
  #listeners = {
    data: (data) => this.feed(data),
    end: () => this.#ended(),
    close: () => this.#closed(),
    error: (error) => this.#fail(error),
    drain: () => this.#responses[0]?._drain(),
    timeout: () => this.#timedOut(),
  };

  /**
   * @param {any} server gets the events, and holds the timeouts
   * @param {any} socket
   * @param {Options} options those of createServer; and single, for a socket that carries one request
   */
  constructor(server, socket, options) {
    this.#server = server;
    this.#options = options;
    this.socket = socket;
    this.#parser = new Parser('request', {
      head: (head) => this.#begin(head),
      body: (chunk) => this.#request?._receive(chunk),
      end: (trailers) => this.#complete(trailers),
      fail: (error) => this.#fail(error),
    }, options.maxHeaderSize);
    for (const [event, listener] of Object.entries(this.#listeners)) socket.on(event, listener);
    if (server.timeout) socket.setTimeout(server.timeout);
    this.#allow(server.headersTimeout);
  }

  get idle() { return this.#responses.length === 0 && this.#parser.idle && !this.#handover; }
  get handedOver() { return Boolean(this.#handover); }

  /** @param {number | undefined} milliseconds for the client to send what is due */
  #allow(milliseconds) {
    clearTimeout(this.#deadline);
    if (!milliseconds) return;
    this.#deadline = setTimeout(() => this.#fail(coded(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout')), milliseconds).unref();
  }

  /** @param {Buffer} data */
  feed(data) {
    if (this.#resting) {
      this.#resting = false;
      this.socket.setTimeout?.(this.#server.timeout);
      this.#allow(this.#server.headersTimeout);
    }
    const rest = this.#parser.feed(data);
    if (this.#responses.length >= MAX_PIPELINED) this.socket.pause();
    if (!this.#handover) return;
    for (const [event, listener] of Object.entries(this.#listeners)) this.socket.off(event, listener);
    this.socket.readableFlowing = null;
    if (!this.#server.emit(this.#handover, this.#request, this.socket, rest)) this.socket.destroy();
  }

  /** @param {import('internal/http/parser').Head} head */
  #begin(head) {
    const server = this.#server;
    const request = this.#request = new (this.#options.IncomingMessage ?? IncomingMessage)(this.socket)._begin(head);
    if (head.method === 'CONNECT' || (head.upgrade && server.listenerCount('upgrade') > 0)) {
      this.#handover = head.method === 'CONNECT' ? 'connect' : 'upgrade';
      this.#allow(0);
      request.upgrade = request.complete = true;
      request.push(null);
      return 'stop';
    }
    this.#allow(server.requestTimeout);
    /** @type {Response} */
    const response = new (this.#options.ServerResponse ?? ServerResponse)(request);
    response.shouldKeepAlive = head.keepAlive;
    if (server.keepAliveTimeout) response._keepAlive = `Keep-Alive: timeout=${Math.floor(server.keepAliveTimeout / 1000)}\r\n`;
    response.on('finish', () => this.#finished(response));
    if (this.#responses.push(response) === 1) response.assignSocket(this.socket);
    // The VM outlives a handler that throws, so the parser must too.
    host.guard(() => this.#dispatch(request, response));
    return 'body';
  }

  /** @param {Request} request @param {Response} response */
  #dispatch(request, response) {
    const { expect } = request.headers;
    const current = request.httpVersion === '1.1';
    if (current && request.headers.host === undefined && this.#options.requireHostHeader !== false) {
      response.writeHead(400, { Connection: 'close' }).end();
    } else if (!current || expect === undefined) {
      this.#server.emit('request', request, response);
    } else if (!/\b100-continue\b/i.test(expect)) {
      if (!this.#server.emit('checkExpectation', request, response)) response.writeHead(417).end();
    } else if (!this.#server.emit('checkContinue', request, response)) {
      response.writeContinue();
      this.#server.emit('request', request, response);
    }
  }

  /** @param {string[]} trailers */
  #complete(trailers) {
    this.#allow(0);
    if (this.#options.single) this.#parser.stop();
    this.#request?._complete(trailers);
    this.#restIfIdle();
  }

  /** @param {Response} response */
  #finished(response) {
    this.#responses.shift();
    if (!response.req._consuming) response.req._dump();
    if (response.req.destroyed) this.socket.resume();
    response.detachSocket(this.socket);
    process.nextTick(() => response._close());
    if (!response.shouldKeepAlive) return this.#hangUp(response);
    this.#responses[0]?.assignSocket(this.socket);
    if (this.#responses.length === MAX_PIPELINED - 1) this.socket.resume();
    this.#restIfIdle();
  }

  /** @param {Response} response the last one */
  #hangUp(response) {
    // A single request's owner closes the socket, unless only closing can end the body.
    if (this.#options.single && !response.req.complete && (response.chunkedEncoding || /\ncontent-length:/i.test(response._header ?? ''))) return;
    if (this.socket.destroySoon) this.socket.destroySoon();
    else this.socket.end();
  }

  #restIfIdle() {
    if (this.#responses.length > 0 || !this.#request?.complete || !this.#server.keepAliveTimeout) return;
    this.#resting = true;
    this.socket.setTimeout?.(this.#server.keepAliveTimeout + KEEP_ALIVE_GRACE);
  }

  #timedOut() {
    const heard = [this.#request?.complete ? undefined : this.#request, this.#responses[0], this.#server].map((target) => target?.emit('timeout', this.socket));
    if (!heard.includes(true)) this.socket.destroy();
  }

  #ended() {
    if (this.#parser.idle) this.socket.end();
    else this.#fail(coded(Error, 'HPE_INVALID_EOF_STATE', 'Parse Error'));
  }

  #closed() {
    this.#allow(0);
    for (const response of this.#responses.splice(0)) {
      response.req.destroy(connectionReset('aborted'));
      response._close();
    }
    if (!this.#request?.complete) this.#request?.destroy(connectionReset('aborted'));
  }

  /** @param {CodedError} error */
  #fail(error) {
    this.socket.off('error', this.#listeners.error).on('error', () => {});
    if (this.#server.emit('clientError', error, this.socket)) return;
    if (this.socket.writable && !this.#responses[0]?._headerSent && !this.#options.single) {
      const status = { HPE_HEADER_OVERFLOW: 431, ERR_HTTP_REQUEST_TIMEOUT: 408 }[/** @type {string} */ (error.code)] ?? 400;
      this.socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    this.socket.destroy(error);
  }
}

module.exports = { ServerConnection };
