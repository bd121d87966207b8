'use strict';
// fetch: default headers, redirects and data: URLs.

const { Content, CONTENT } = require('internal/fetch/body');
const { receivedHeaders } = require('internal/fetch/headers');
const { Request, signalOf } = require('internal/fetch/request');
const { makeResponse, BODYLESS, REDIRECTS } = require('internal/fetch/response');
const { send } = require('internal/fetch/transport');

/** @typedef {import('internal/fetch/transport').Hop & {headers: Map<string, string>}} Hop */

const MAX_REDIRECTS = 20;
const BODY_HEADERS = ['content-encoding', 'content-language', 'content-location', 'content-type', 'content-length'];
const CREDENTIAL_HEADERS = ['authorization', 'proxy-authorization', 'cookie'];
const DEFAULT_HEADERS = { accept: '*/*', 'accept-language': '*', 'sec-fetch-mode': 'cors', 'user-agent': 'node' };

/** @param {URL} url */
function dataResponse(url) {
  const [, type, base64, data] = /^data:([^,]*?)(; *base64)? *,([^#]*)/i.exec(url.href) ?? [];
  if (data === undefined) throw new Error('failed to fetch the data URL');
  const binary = data.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  const headers = receivedHeaders({ 'content-type': [type.replace(/^;/, 'text/plain;') || 'text/plain;charset=US-ASCII'] });
  const content = new Content({ whole: Buffer.from(binary, base64 ? 'base64' : 'latin1') });
  return makeResponse({ type: 'basic', url: url.href, statusText: 'OK', headers }, content);
}

/**
 * Turns hop into the request that a redirect asks for.
 * @param {Hop} hop
 * @param {number} status
 * @param {string} location
 */
function follow(hop, status, location) {
  const url = new URL(Buffer.from(location, 'latin1').toString(), hop.url);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw new Error('URL scheme must be a HTTP(S) scheme');
  if (status !== 303 && typeof hop.body === 'object' && 'read' in hop.body) throw new Error('a streamed body cannot be sent again');
  if ((status <= 302 && hop.method === 'POST') || (status === 303 && hop.method !== 'HEAD')) {
    hop.method = 'GET';
    hop.body = undefined;
    for (const name of BODY_HEADERS) hop.headers.delete(name);
  }
  if (url.origin !== hop.url.origin) for (const name of CREDENTIAL_HEADERS) hop.headers.delete(name);
  hop.url = url;
}

/** @param {InstanceType<typeof Request>} request @returns {Hop} */
function firstHop(request) {
  const headers = new Map([...Object.entries(DEFAULT_HEADERS), ...request.headers]);
  const content = request[CONTENT];
  const source = content?.take();
  return { url: new URL(request.url), method: request.method, headers, body: content?.whole ?? source, signal: signalOf(request) };
}

/** @param {InstanceType<typeof Request>} request */
async function perform(request) {
  const hop = firstHop(request);
  if (hop.url.protocol === 'data:') return dataResponse(hop.url);
  if (hop.url.protocol !== 'http:' && hop.url.protocol !== 'https:') throw new Error('unknown scheme');
  for (let redirects = 0; ; redirects++) {
    const { status, statusText, headers, content } = await send(hop);
    const redirecting = REDIRECTS.includes(status) && request.redirect !== 'manual' && (headers.location || request.redirect === 'error');
    const bodyless = hop.method === 'HEAD' || BODYLESS.includes(status);
    if (redirecting || bodyless) content.source?.cancel();
    if (!redirecting) {
      const url = hop.url.href.replace(/#.*/, '');
      const head = { type: 'basic', url, redirected: redirects > 0, status, statusText, headers: receivedHeaders(headers) };
      return makeResponse(head, bodyless ? null : content);
    }
    if (request.redirect === 'error') throw new Error('unexpected redirect');
    if (redirects === MAX_REDIRECTS) throw new Error('redirect count exceeded');
    follow(hop, status, headers.location[0]);
  }
}

/**
 * @param {unknown} input
 * @param {Record<string, any>} [init]
 */
async function fetch(input, init) {
  const request = new Request(input, init);
  // Either may be what keeps a request safe, so neither is ignored.
  if (init?.dispatcher) throw new TypeError('The "dispatcher" option of fetch is not available: set HTTPS_PROXY to use a proxy');
  if (request.integrity) throw new TypeError('The "integrity" option of fetch is not available');
  const signal = signalOf(request);
  if (signal?.aborted) throw signal.reason;
  try {
    return await perform(request);
  } catch (cause) {
    throw signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
  }
}

module.exports = { fetch };
