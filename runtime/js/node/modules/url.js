'use strict';
// node:url

const host = require('internal/host');
const { coded, invalidType } = require('internal/errors');
const { URL } = require('internal/url/url');

const legacy = () => require('internal/url/legacy');

/** @param {{windows?: boolean} | undefined} options */
const onWindows = (options) => options?.windows ?? process.platform === 'win32';

/** @param {string} domain */
const domainToASCII = (domain) => URL.parse(`ws://${domain}`)?.hostname ?? '';

/** @param {string} domain @returns {string} */
const domainToUnicode = (domain) => host.call('url.domain', { domain: domainToASCII(domain) }).unicode;

/** @param {URL} url */
function windowsPath(url) {
  if (/%2f|%5c/i.test(url.pathname)) {
    throw coded(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded \\ or / characters');
  }
  const path = decodeURIComponent(url.pathname).replaceAll('/', '\\');
  if (url.hostname) return `\\\\${domainToUnicode(url.hostname)}${path}`;
  if (!/^\\[a-z]:/i.test(path)) throw coded(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must be absolute');
  return path.slice(1);
}

/**
 * @param {any} input
 * @param {{windows?: boolean}} [options]
 */
function fileURLToPath(input, options) {
  const url = typeof input === 'string' ? new URL(input) : input;
  if (!url?.href || !url.protocol) throw invalidType('path', 'of type string or an instance of URL', input);
  if (url.protocol !== 'file:') throw coded(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (onWindows(options)) return windowsPath(url);
  if (url.hostname) {
    throw coded(TypeError, 'ERR_INVALID_FILE_URL_HOST', `File URL host must be "localhost" or empty on ${process.platform}`);
  }
  if (/%2f/i.test(url.pathname)) {
    throw coded(TypeError, 'ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
  }
  return decodeURIComponent(url.pathname);
}

/**
 * @param {string} path
 * @param {{windows?: boolean}} [options]
 */
function pathToFileURL(path, options) {
  if (typeof path !== 'string') throw invalidType('path', 'string', path);
  const windows = onWindows(options);
  const paths = require('path');
  let full = windows ? paths.win32.resolve(path).replaceAll('\\', '/') : paths.posix.resolve(path);
  if ((windows ? /[\\/]$/ : /\/$/).test(path) && !full.endsWith('/')) full += '/';
  const escaped = full.replace(/[\0- %\\?#[\]^|~]/g, (found) => `%${found.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
  return new URL(windows && escaped.startsWith('//') ? `file:${escaped}` : `file:///${escaped.replace(/^\//, '')}`);
}

/**
 * @param {URL} url
 * @returns {Record<string, any>}
 */
function urlToHttpOptions(url) {
  const { protocol, hash, search, pathname, href } = url;
  const hostname = url.hostname.replace(/^\[(.*)\]$/, '$1');
  return {
    ...url, protocol, hostname, hash, search, pathname, path: pathname + search, href,
    ...(url.port !== '' && { port: Number(url.port) }),
    ...((url.username || url.password) && { auth: `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}` }),
  };
}

/**
 * @param {any} url
 * @param {{auth?: boolean, fragment?: boolean, search?: boolean, unicode?: boolean}} [options]
 */
function format(url, { auth = true, fragment = true, search = true, unicode = false } = {}) {
  if (typeof url === 'string') return legacy().parse(url).format();
  if (url === null || typeof url !== 'object') throw invalidType('urlObject', 'one of type object or string', url);
  if (!(url instanceof URL)) return legacy().format(url);
  const copy = new URL(url);
  if (!auth) copy.username = copy.password = '';
  if (!fragment) copy.hash = '';
  if (!search) copy.search = '';
  return unicode ? copy.href.replace(copy.hostname, domainToUnicode(copy.hostname)) : copy.href;
}

module.exports = {
  URL, domainToASCII, domainToUnicode, fileURLToPath, pathToFileURL, urlToHttpOptions, format,
  get URLSearchParams() { return require('internal/url/search_params').URLSearchParams; },
  get Url() { return legacy().Url; },
  get parse() { return legacy().parse; },
  get resolve() { return legacy().resolve; },
  /** @param {string} from @param {string} to */
  resolveObject: (from, to) => legacy().parse(legacy().resolve(from, to)),
};
host.lacking(module.exports, 'url', ['URLPattern', 'fileURLToPathBuffer']);
