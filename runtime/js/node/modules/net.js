'use strict';
// node:net. Sockets load on first use, since many programs want only isIP.

const host = require('internal/host');
const { isIP, BlockList, SocketAddress } = require('internal/net/ip');
const { callable, familySelection, placeArguments } = require('internal/net/support');

/** @param {...any} args */
function connect(...args) {
  const [options, callback] = placeArguments(args);
  const socket = new (require('internal/net/socket').Socket)(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options, callback);
}

module.exports = {
  BlockList, SocketAddress, isIP, connect,
  createConnection: connect,
  /** @param {unknown} address */
  isIPv4: (address) => isIP(address) === 4,
  /** @param {unknown} address */
  isIPv6: (address) => isIP(address) === 6,
  /** @param {...any} args */
  createServer: (...args) => new (require('internal/net/server').Server)(...args),
  getDefaultAutoSelectFamily: () => familySelection.enabled,
  /** @param {boolean} enabled */
  setDefaultAutoSelectFamily(enabled) { familySelection.enabled = enabled; },
  getDefaultAutoSelectFamilyAttemptTimeout: () => familySelection.timeout,
  /** @param {number} milliseconds */
  setDefaultAutoSelectFamilyAttemptTimeout(milliseconds) { familySelection.timeout = Math.max(milliseconds, 10); },
};
host.lazy(module.exports, 'Socket', () => callable(require('internal/net/socket').Socket));
host.lazy(module.exports, 'Stream', () => callable(require('internal/net/socket').Socket));
host.lazy(module.exports, 'Server', () => callable(require('internal/net/server').Server));
