'use strict';
// The Request of fetch.

const { Body, Content, CONTENT } = require('internal/fetch/body');
const { Headers, TOKEN } = require('internal/fetch/headers');
const { URL } = require('internal/url/url');

/** Options that only a browser acts on, with their defaults. */
const BROWSER_OPTIONS = {
  mode: 'cors', credentials: 'same-origin', cache: 'default', referrer: 'about:client', referrerPolicy: '', integrity: '', keepalive: false,
};

/** @param {unknown} input */
function validURL(input) {
  let url;
  try {
    url = new URL(input);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
  if (url.username || url.password) throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
  return url.href;
}

/** @param {string} method */
function validMethod(method) {
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(?:connect|trace|track)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(?:delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
}

/** @type {(request: Request) => AbortSignal | undefined} */
let signalOf = () => undefined;

class Request extends Body {
  /** @type {string} */ #url;
  /** @type {string} */ #method;
  /** @type {InstanceType<typeof Headers>} */ #headers;
  /** @type {string} */ #redirect;
  /** @type {AbortSignal | undefined} */ #signal;
  /** @type {Record<string, any>} */ #options;

  static { signalOf = (request) => request.#signal; }

  /** @param {unknown} input @param {Record<string, any> | null} [options] */
  constructor(input, options) {
    super();
    const init = options ?? {};
    const base = input instanceof Request ? input : undefined;
    this.#url = base ? base.#url : validURL(input);
    this.#method = validMethod(`${init.method ?? base?.method ?? 'GET'}`);
    this.#headers = new Headers(init.headers ?? base?.headers);
    this.#redirect = init.redirect ?? base?.redirect ?? 'follow';
    this.#signal = init.signal === undefined ? base && base.#signal : init.signal ?? undefined;
    this.#options = { ...(base ? base.#options : BROWSER_OPTIONS) };
    for (const name in BROWSER_OPTIONS) this.#options[name] = init[name] ?? this.#options[name];
    if (!['follow', 'manual', 'error'].includes(this.#redirect)) {
      throw new TypeError(`Request constructor: ${this.#redirect} is not an accepted type. Expected one of follow, manual, error.`);
    }
    this.#setContent(init, base?.[CONTENT]);
  }

  /** @param {Record<string, any>} init @param {InstanceType<typeof Content> | null | undefined} inherited */
  #setContent(init, inherited) {
    const content = Content.from(init.body);
    if ((content || inherited) && (this.#method === 'GET' || this.#method === 'HEAD')) {
      throw new TypeError('Request with GET/HEAD method cannot have body.');
    }
    if (content && init.body[Symbol.asyncIterator] && !init.duplex) {
      throw new TypeError('RequestInit: duplex option is required when sending a body.');
    }
    if (!content && inherited?.unusable) {
      throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    }
    if (content?.type && !this.#headers.has('content-type')) this.#headers.set('content-type', content.type);
    this[CONTENT] = content ?? inherited?.transfer() ?? null;
  }

  get url() { return this.#url; }
  get method() { return this.#method; }
  get headers() { return this.#headers; }
  get redirect() { return this.#redirect; }
  get signal() { return (this.#signal ??= new AbortController().signal); }
  get mode() { return this.#options.mode; }
  get credentials() { return this.#options.credentials; }
  get cache() { return this.#options.cache; }
  get referrer() { return this.#options.referrer; }
  get referrerPolicy() { return this.#options.referrerPolicy; }
  get integrity() { return this.#options.integrity; }
  get keepalive() { return this.#options.keepalive; }
  get destination() { return ''; }
  get duplex() { return 'half'; }

  clone() {
    if (this[CONTENT]?.unusable) throw new TypeError('unusable');
    const { method, headers, redirect } = this;
    const copy = new Request(this.#url, { ...this.#options, method, headers, redirect, signal: this.#signal });
    copy[CONTENT] = this[CONTENT]?.clone() ?? null;
    return copy;
  }

  get [Symbol.toStringTag]() { return 'Request'; }
}

module.exports = { Request, signalOf };
