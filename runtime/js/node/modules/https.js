'use strict';
// node:https

const host = require('internal/host');
const { Agent: HTTPAgent } = require('internal/http/agent');
const { callable } = require('internal/net/support');

/** @import { Options } from 'internal/net/support' */

/** A socket is reused only by a request that would have trusted it. */
const TRUST_OPTIONS = ['ca', 'cert', 'key', 'rejectUnauthorized', 'servername', 'minVersion', 'maxVersion'];

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
let numbered = 0;

/** @param {object | undefined} object */
function numberOf(object) {
  if (object && !numbers.has(object)) numbers.set(object, ++numbered);
  return object && numbers.get(object);
}

class Agent extends HTTPAgent {
  /** @param {Options} [options] */
  constructor(options) {
    super(options);
    this.defaultPort = 443;
    this.protocol = 'https:';
  }

  /** @param {Options} options */
  createConnection(options) { return require('tls').connect(options); }

  /** @param {Options} [options] */
  getName(options = {}) {
    const objects = [options.secureContext, options.checkServerIdentity].map(numberOf);
    return [super.getName(options), ...TRUST_OPTIONS.map((name) => options[name]), ...objects].join(':');
  }
}

/** @param {...any} args */
function request(...args) {
  const [options, callback] = require('internal/http/request_options').requestArguments(args);
  return new (require('internal/http/client').ClientRequest)({ ...options, href: undefined, _defaultAgent: https.globalAgent, _protocol: 'https:' }, callback);
}

/** @type {Record<string, any>} */
const https = {
  request,
  Agent: callable(Agent),
  globalAgent: new Agent({ keepAlive: true, timeout: 5000 }),
  /** @param {...any} args */
  get: (...args) => request(...args).end(),
  /** @param {...any} args */
  createServer: (...args) => new https.Server(...args),
};
host.lazy(https, 'Server', () =>
  callable(require('internal/http/server').httpServer(/** @type {any} */ (require('tls').Server), 'secureConnection', { ALPNProtocols: ['http/1.1'] })));

module.exports = https;
