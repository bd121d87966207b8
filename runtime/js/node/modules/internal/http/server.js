'use strict';
// What http.Server and https.Server add to the server that they extend.

const { ServerConnection } = require('internal/http/connection');
const { warnIgnored } = require('internal/ignored');

/** @import { Listener, Options } from 'internal/net/support' */

/**
 * @param {typeof import('internal/net/server').Server} Base
 * @param {string} event the one by which Base announces a usable socket
 * @param {Options} [defaults]
 */
function httpServer(Base, event, defaults) {
  return class Server extends Base {
    /** @type {Set<InstanceType<typeof ServerConnection>>} */
    #connections = new Set();

    /** @param {Options | Listener} [options] @param {Listener} [listener] */
    constructor(options, listener) {
      /** @type {Options} */
      const given = { ...defaults, ...(typeof options === 'object' && options) };
      super({ ...given, allowHalfOpen: true });
      warnIgnored('http', given, { insecureHTTPParser: false });
      this.timeout = 0;
      this.keepAliveTimeout = given.keepAliveTimeout ?? 5000;
      this.requestTimeout = given.requestTimeout ?? 300_000;
      this.headersTimeout = given.headersTimeout ?? 60_000;
      if (typeof options === 'function') listener = /** @type {Listener} */ (options);
      if (listener) this.on('request', listener);
      this.on(event, (socket) => {
        warnIgnored('http', this, { maxHeadersCount: 2000, maxRequestsPerSocket: 0 });
        const connection = new ServerConnection(this, socket, given);
        this.#connections.add(connection);
        socket.once('close', () => this.#connections.delete(connection));
      });
    }

    /** @param {number} milliseconds @param {Listener} [callback] */
    setTimeout(milliseconds, callback) {
      this.timeout = milliseconds;
      return callback ? this.on('timeout', callback) : this;
    }

    /** @param {Listener} [callback] */
    close(callback) {
      this.closeIdleConnections();
      return super.close(callback);
    }

    closeIdleConnections() { for (const { idle, socket } of this.#connections) if (idle) socket.destroy(); }
    closeAllConnections() { for (const { handedOver, socket } of this.#connections) if (!handedOver) socket.destroy(); }
  };
}

module.exports = { httpServer };
