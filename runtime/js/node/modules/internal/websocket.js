'use strict';
// The global WebSocket client, and its events.

const host = require('internal/host');
const { Blob, bytesOf, viewOf } = require('internal/blob');
const { Headers } = require('internal/fetch/headers');
const { startOpening } = require('internal/net/opening');

/** @import { Listener, Options } from 'internal/net/support' */

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const NO_STATUS = 1005;
const ABNORMAL = 1006;

class MessageEvent extends Event {
  /** @param {string} type @param {Options} [init] */
  constructor(type, init = {}) {
    super(type, init);
    this.data = init.data ?? null;
    this.origin = init.origin ?? '';
    this.lastEventId = init.lastEventId ?? '';
    this.source = init.source ?? null;
    this.ports = init.ports ?? [];
  }
}

class CloseEvent extends Event {
  /** @param {string} type @param {Options} [init] */
  constructor(type, init = {}) {
    super(type, init);
    this.code = init.code ?? 0;
    this.reason = init.reason ?? '';
    this.wasClean = init.wasClean ?? false;
  }
}

/** @param {string | URL} input */
function socketURL(input) {
  if (!URL.canParse(`${input}`)) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
  const url = new URL(input);
  url.protocol = url.protocol.replace(/^http/, 'ws');
  if (url.protocol !== 'ws:' && url.protocol !== 'wss:') throw new DOMException('expected a ws: or wss: url', 'SyntaxError');
  if (url.href.includes('#')) throw new DOMException('hash', 'SyntaxError');
  return url;
}

class WebSocket extends EventTarget {
  binaryType = 'blob';
  #state = STATES.CONNECTING;
  #handle = 0;
  #protocol = '';
  #buffered = 0;
  #opening = new AbortController();
  /** @type {Promise<unknown>} The last of the frames that go out one after another. */ #sent = Promise.resolve();
  /** @type {Record<string, Listener | null>} */ #handlers = {};
  #url;

  static {
    for (const type of ['open', 'message', 'error', 'close']) {
      Object.defineProperty(this.prototype, `on${type}`, {
        /** @this {WebSocket} */
        get() { return this.#handlers[type] ?? null; },
        /** @this {WebSocket} @param {Listener | null} handler */
        set(handler) {
          if (!(type in this.#handlers)) this.addEventListener(type, (event) => this.#handlers[type]?.call(this, event));
          this.#handlers[type] = handler;
        },
      });
    }
  }

  /** @param {string | URL} url @param {any} [options] the protocols, or {protocols, headers} */
  constructor(url, options = []) {
    super();
    this.#url = socketURL(url);
    const { protocols = [], headers = {}, dispatcher } = typeof options === 'object' && !Array.isArray(options) ? options : { protocols: options };
    if (dispatcher) throw new TypeError('The "dispatcher" option of WebSocket is not available: set HTTPS_PROXY to use a proxy');
    const insecure = this.#url.protocol === 'wss:' && process.env.NODE_TLS_REJECT_UNAUTHORIZED === '0';
    this.#run({ url: this.url, protocols: [protocols].flat().map(String), headers: [...new Headers(headers)], insecure });
  }

  get url() { return this.#url.href; }
  get readyState() { return this.#state; }
  get protocol() { return this.#protocol; }
  get extensions() { return ''; }
  get bufferedAmount() { return this.#buffered; }

  /** @param {Options} request */
  async #run(request) {
    let ending = { code: ABNORMAL, reason: '', wasClean: false };
    try {
      ({ handle: this.#handle, protocol: this.#protocol } = await startOpening('websocket.open', request, { signal: this.#opening.signal }));
      this.#opening.signal.throwIfAborted();
      this.#state = STATES.OPEN;
      this.dispatchEvent(new Event('open'));
      ending = { ...await this.#receive(), wasClean: true };
    } catch (cause) {
      const error = this.#opening.signal.reason ?? cause;
      this.#state = STATES.CLOSED;
      this.dispatchEvent(Object.assign(new Event('error'), { error, message: /** @type {Error} */ (error).message }));
    }
    this.#state = STATES.CLOSED;
    host.call('net.close', { handle: this.#handle });
    this.dispatchEvent(new CloseEvent('close', ending));
  }

  /** Delivers messages, and returns the closing frame. */
  async #receive() {
    for (;;) {
      const { text, data, code, reason } = await host.start('websocket.read', { handle: this.#handle });
      if (code) return { code, reason };
      if (this.#state !== STATES.OPEN) continue;
      const bytes = host.decode(data ?? null);
      const message = text ?? (this.binaryType === 'blob' ? new Blob([bytes]) : bytes.slice().buffer);
      this.dispatchEvent(new MessageEvent('message', { data: message, origin: this.#url.origin }));
    }
  }

  /**
   * A frame that cannot be sent breaks the connection, which the reader reports.
   * @param {string} operation
   * @param {Options} frame
   */
  #queue(operation, frame) {
    this.#sent = this.#sent.then(() => host.start(operation, { handle: this.#handle, ...frame })).catch(() => {});
    return this.#sent;
  }

  /** @param {unknown} data */
  send(data) {
    if (this.#state === STATES.CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    if (this.#state !== STATES.OPEN) return;
    const bytes = data instanceof Blob ? bytesOf(data) : viewOf(data);
    const size = bytes?.length ?? Buffer.byteLength(`${data}`);
    this.#buffered += size;
    this.#queue('websocket.send', bytes ? { data: host.encode(bytes) } : { text: `${data}` }).then(() => { this.#buffered -= size; });
  }

  /** @param {number} [code] @param {string} [reason] */
  close(code, reason = '') {
    if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999)) throw new DOMException('invalid code', 'InvalidAccessError');
    const size = Buffer.byteLength(reason);
    if (size > 123) throw new DOMException(`Reason must be less than 123 bytes; received ${size}`, 'SyntaxError');
    if (this.#state >= STATES.CLOSING) return;
    if (this.#state === STATES.CONNECTING) this.#opening.abort();
    else this.#queue('websocket.close', { code: code ?? (reason ? 1000 : NO_STATUS), reason });
    this.#state = STATES.CLOSING;
  }
}

Object.assign(WebSocket, STATES);
Object.assign(WebSocket.prototype, STATES);

module.exports = { WebSocket, MessageEvent, CloseEvent };
