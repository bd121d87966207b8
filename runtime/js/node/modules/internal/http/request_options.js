'use strict';
// Reads the arguments of http.request.

const { coded, invalidType } = require('internal/errors');
const { validateHeaderName } = require('internal/http/fields');
const { warnIgnored } = require('internal/ignored');

/** @import { Listener, Options } from 'internal/net/support' */

/**
 * @param {any[]} args a URL, options or both, then a callback
 * @returns {[Options, Listener | undefined]}
 */
function requestArguments(args) {
  const [first, ...others] = args;
  const url = typeof first === 'string' ? new URL(first) : first;
  const isURL = url?.href && url.protocol && url.auth === undefined && url.path === undefined;
  const options = { ...(isURL ? require('url').urlToHttpOptions(url) : url), ...others.find((arg) => typeof arg === 'object') };
  return [options, args.find((arg) => typeof arg === 'function')];
}

/** @param {Options} options @param {any} fallback */
function chooseAgent({ agent, createConnection }, fallback) {
  if (agent === false) return new fallback.constructor();
  if (agent === undefined || agent === null) return createConnection ? undefined : fallback;
  if (typeof agent.addRequest !== 'function') throw invalidType('options.agent', 'one of Agent-like Object, undefined, or false', agent);
  return agent;
}

/**
 * Checks the options and fills their defaults.
 * @param {Options} options
 * @returns {Options}
 */
function resolveOptions(options) {
  warnIgnored('http', options, { insecureHTTPParser: false });
  const fallback = options._defaultAgent ?? require('http').globalAgent;
  const agent = chooseAgent(options, fallback);
  // Proxy agents guess their protocol from the call stack, in a getter. They serve either.
  const fixed = agent && Object.hasOwn(agent, 'protocol') && agent.protocol ? agent : undefined;
  const expected = fixed?.protocol ?? options._protocol ?? 'http:';
  const protocol = options.protocol || options._protocol || 'http:';
  if (protocol !== expected) throw coded(TypeError, 'ERR_INVALID_PROTOCOL', `Protocol "${protocol}" not supported. Expected "${expected}"`);
  if (/[^!-\xff]/.test(options.path ?? '')) throw coded(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
  if (options.method) validateHeaderName(options.method, 'Method');
  const defaultPort = options.defaultPort || fixed?.defaultPort || (protocol === 'https:' ? 443 : 80);
  return {
    ...options, agent, protocol, defaultPort, port: options.port || defaultPort, path: options.path || '/',
    host: options.hostname || options.host || 'localhost', method: (options.method || 'GET').toUpperCase(),
  };
}

/** @param {Options} options */
function hostField({ host, port, defaultPort }) {
  const name = /:.*:/.test(host) && !host.startsWith('[') ? `[${host}]` : host;
  return Number(port) === defaultPort ? name : `${name}:${port}`;
}

module.exports = { requestArguments, resolveOptions, hostField };
