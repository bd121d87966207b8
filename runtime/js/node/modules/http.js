'use strict';
// node:http. Each part loads on first use.

const host = require('internal/host');
const { METHODS, STATUS_CODES, MAX_HEADER_SIZE } = require('internal/http/constants');
const { callable } = require('internal/net/support');

/** @type {Record<string, any>} */
const http = {
  METHODS, STATUS_CODES,
  maxHeaderSize: MAX_HEADER_SIZE,
  /** @param {...any} args */
  createServer: (...args) => new http.Server(...args),
  /** @param {...any} args */
  request: (...args) => new (require('internal/http/client').ClientRequest)(...args),
  /** @param {...any} args */
  get: (...args) => new (require('internal/http/client').ClientRequest)(...args).end(),
};

const parts = {
  Agent: () => callable(require('internal/http/agent').Agent),
  globalAgent: () => new http.Agent({ keepAlive: true, timeout: 5000 }),
  ClientRequest: () => require('internal/http/client').ClientRequest,
  IncomingMessage: () => require('internal/http/incoming').IncomingMessage,
  OutgoingMessage: () => require('internal/http/outgoing').OutgoingMessage,
  ServerResponse: () => require('internal/http/response').ServerResponse,
  Server: () => callable(require('internal/http/server').httpServer(require('internal/net/server').Server, 'connection')),
  validateHeaderName: () => require('internal/http/fields').validateHeaderName,
  validateHeaderValue: () => require('internal/http/fields').validateHeaderValue,
  CloseEvent: () => require('internal/websocket').CloseEvent,
  MessageEvent: () => require('internal/websocket').MessageEvent,
  WebSocket: () => require('internal/websocket').WebSocket,
};
for (const [name, load] of Object.entries(parts)) host.lazy(http, name, load);
host.lacking(http, 'http', ['setGlobalProxyFromEnv', 'setMaxIdleHTTPParsers']);

module.exports = http;
