'use strict';
// The Response of fetch.

const { Body, Content, CONTENT } = require('internal/fetch/body');
const { Headers, receivedHeaders } = require('internal/fetch/headers');

/** @typedef {{type: string, url: string, redirected: boolean, status: number, statusText: string, headers: InstanceType<typeof Headers>}} Head */
/** @typedef {{status?: number, statusText?: string, headers?: unknown}} Init */

const BODYLESS = [101, 103, 204, 205, 304];
const REDIRECTS = [301, 302, 303, 307, 308];

/** @type {(head: Partial<Head>, content: InstanceType<typeof Content> | null) => Response} */
let makeResponse = () => new Response();

class Response extends Body {
  /** @type {Head} */
  #head;

  static {
    makeResponse = (head, content) => {
      const response = new Response();
      Object.assign(response.#head, head);
      response[CONTENT] = content;
      return response;
    };
  }

  /** @param {unknown} [body] @param {Init | null} [init] */
  constructor(body, init) {
    super();
    const status = Number(init?.status ?? 200);
    if (!(status >= 200 && status <= 599)) throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    const content = Content.from(body);
    if (content && BODYLESS.includes(status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
    const headers = new Headers(init?.headers);
    if (content?.type && !headers.has('content-type')) headers.set('content-type', content.type);
    this.#head = { type: 'default', url: '', redirected: false, status, statusText: `${init?.statusText ?? ''}`, headers };
    this[CONTENT] = content;
  }

  static error() { return makeResponse({ type: 'error', status: 0, headers: receivedHeaders({}) }, null); }

  /** @param {string} url @param {number} [status] */
  static redirect(url, status = 302) {
    if (!URL.canParse(url)) throw new TypeError(`Failed to parse URL from ${url}`);
    if (!REDIRECTS.includes(status)) throw new RangeError(`Invalid status code ${status}`);
    return makeResponse({ status, headers: receivedHeaders({ location: [new URL(url).href] }) }, null);
  }

  /** @param {unknown} data @param {Init} [init] */
  static json(data, init) {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    const headers = new Headers(init?.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
  }

  get type() { return this.#head.type; }
  get url() { return this.#head.url; }
  get redirected() { return this.#head.redirected; }
  get status() { return this.#head.status; }
  get ok() { return this.#head.status >= 200 && this.#head.status < 300; }
  get statusText() { return this.#head.statusText; }
  get headers() { return this.#head.headers; }

  clone() {
    if (this[CONTENT]?.unusable) throw new TypeError('Response.clone: Body has already been consumed.');
    return makeResponse({ ...this.#head, headers: new Headers(this.#head.headers) }, this[CONTENT]?.clone() ?? null);
  }

  get [Symbol.toStringTag]() { return 'Response'; }

  /** @param {number} _depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    return `Response ${require('util').inspect({ ...this.#head, ok: this.ok, bodyUsed: this.bodyUsed }, options)}`;
  }
}

module.exports = { Response, makeResponse, BODYLESS, REDIRECTS };
