'use strict';
// The lenient URL functions from before the WHATWG standard: url.parse, url.format and url.resolve.

const host = require('internal/host');
const { coded, invalidType } = require('internal/errors');

const SLASHED = /^(?:https?|ftp|gopher|file|wss?):$/;

/** @param {string} character */
const escape = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

class Url {
  /** @type {string | null} */ protocol = null;
  /** @type {boolean | null} */ slashes = null;
  /** @type {string | null} */ auth = null;
  /** @type {string | null} */ host = null;
  /** @type {string | null} */ port = null;
  /** @type {string | null} */ hostname = null;
  /** @type {string | null} */ hash = null;
  /** @type {string | null} */ search = null;
  /** @type {any} */ query = null;
  /** @type {string | null} */ pathname = null;
  /** @type {string | null} */ path = null;
  /** @type {string | null} */ href = null;

  /**
   * @param {string} input
   * @param {boolean} [parseQuery]
   * @param {boolean} [slashesDenoteHost]
   */
  parse(input, parseQuery, slashesDenoteHost) {
    if (typeof input !== 'string') throw invalidType('url', 'string', input);
    let rest = input.replace(/^[\0- \u00a0\ufeff]+|[\0- \u00a0\ufeff]+$/g, '').replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/'));
    const plainPath = !slashesDenoteHost && /^\/\/?(?!\/)[^\s#@?]*(?:\?[^\s#]*)?$/.test(rest);
    if (!plainPath) rest = takeAuthority(this, rest, Boolean(slashesDenoteHost));
    if (!plainPath && this.protocol !== 'javascript:') rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, escape);

    const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest) ?? [];
    this.hash = hash;
    this.search = search;
    this.query = parseQuery ? require('querystring').parse(search?.slice(1) ?? '') : search?.slice(1) ?? null;
    this.pathname = pathname || (this.hostname && SLASHED.test(this.protocol ?? '') ? '/' : null);
    if (this.pathname || search) this.path = (this.pathname ?? '') + (search ?? '');
    this.href = format(this);
    return this;
  }

  format() { return format(this); }

  /** @param {string} relative */
  resolve(relative) { return resolve(format(this), relative); }

  /** @param {string | Url} relative */
  resolveObject(relative) { return parse(resolve(format(this), relative)); }
}

/**
 * Fills the protocol, user and host of url, and returns what follows them.
 * @param {Url} url
 * @param {string} input
 * @param {boolean} slashesDenoteHost
 */
function takeAuthority(url, input, slashesDenoteHost) {
  url.protocol = /^[a-z0-9.+-]+:/i.exec(input)?.[0].toLowerCase() ?? null;
  let rest = input.slice(url.protocol?.length ?? 0);
  if (url.protocol === 'javascript:') return rest;
  if (rest.startsWith('//') && (url.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]+/.test(rest))) {
    url.slashes = true;
    rest = rest.slice(2);
  } else if (!url.protocol || SLASHED.test(url.protocol)) {
    return rest;
  }

  rest = rest.replace(/^[^/?#]*/, (authority) => authority.replace(/[\t\n\r]/g, ''));
  const [whole = '', auth, authority = ''] = /^(?:([^/?#]*)@)?([^/?#%;\s"'<>\\^`{|}]*)/.exec(rest) ?? [];
  const [, name = '', port] = /^(.*?)(?::(\d*))?$/.exec(authority) ?? [];
  const bracketed = name.startsWith('[') && name.endsWith(']');
  if (!bracketed && /[:[\]]/.test(name)) throw Object.assign(coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input });
  const hostname = /^[\0-\x7f]*$/.test(name) ? name.toLowerCase() : host.call('url.domain', { domain: name }).ascii;
  url.auth = auth === undefined ? null : decodeURIComponent(auth);
  url.port = port || null;
  url.host = hostname + (port ? `:${port}` : '');
  url.hostname = bracketed ? hostname.slice(1, -1) : hostname;
  rest = rest.slice(whole.length);
  return bracketed && !rest.startsWith('/') ? `/${rest}` : rest;
}

/**
 * @param {string | Url} input
 * @param {boolean} [parseQuery]
 * @param {boolean} [slashesDenoteHost]
 */
function parse(input, parseQuery, slashesDenoteHost) {
  return input instanceof Url ? input : new Url().parse(input, parseQuery, slashesDenoteHost);
}

/** @param {Record<string, any>} url */
function formatAuthority(url) {
  if (!url.host && !url.hostname) return '';
  const auth = url.auth ? `${encodeURIComponent(url.auth).replaceAll('%3A', ':')}@` : '';
  if (url.host) return auth + url.host;
  const name = url.hostname.includes(':') && !url.hostname.startsWith('[') ? `[${url.hostname}]` : url.hostname;
  return auth + name + (url.port ? `:${url.port}` : '');
}

/**
 * @param {Record<string, any>} url
 * @returns {string}
 */
function format(url) {
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ':') : '';
  let authority = formatAuthority(url);
  let pathname = (url.pathname || '').replace(/[#?]/g, escape);
  if (url.slashes || (authority && SLASHED.test(protocol))) {
    if (pathname && !pathname.startsWith('/')) pathname = `/${pathname}`;
    authority = `//${authority}`;
  } else if (protocol === 'file:') {
    authority = '//';
  }
  const query = url.search || (url.query && typeof url.query === 'object' ? require('querystring').stringify(url.query) : '');
  const search = query && query.replace(/^\??/, '?').replaceAll('#', '%23');
  return protocol + authority + pathname + search + (url.hash ? url.hash.replace(/^#?/, '#') : '');
}

/**
 * @param {string} path
 * @param {boolean} rooted whether ".." stops at the top
 */
function removeDots(path, rooted) {
  /** @type {string[]} */
  const kept = [];
  const segments = path.replace(/^\//, '').split('/');
  for (const segment of segments) {
    if (segment === '..' && (rooted || (kept.length > 0 && kept.at(-1) !== '..'))) kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1) ?? '')) kept.push('');
  return (rooted ? '/' : '') + kept.join('/');
}

/**
 * @param {string | Url} from
 * @param {string | Url} to
 */
function resolve(from, to) {
  const base = parse(from, false, true);
  const target = parse(to, false, true);
  if (target.protocol && target.protocol !== base.protocol) return format(target);
  const result = { ...base, query: null, hash: target.hash };
  if (target.host) {
    const auth = target.auth ?? (target.host === base.host ? base.auth : null);
    Object.assign(result, { auth, host: target.host, slashes: target.slashes, pathname: '', search: null });
  }
  if (target.pathname) {
    const folder = target.pathname.startsWith('/') ? '' : (result.pathname ?? '').replace(/[^/]*$/, '');
    const path = folder + target.pathname;
    result.pathname = removeDots(path, path.startsWith('/') || Boolean(result.host));
  } else if (target.host && SLASHED.test(result.protocol ?? '')) {
    result.pathname = '/';
  }
  if (target.pathname || target.search) result.search = target.search;
  return format(result);
}

module.exports = { Url, parse, format, resolve };
