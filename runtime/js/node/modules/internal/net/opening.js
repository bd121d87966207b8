'use strict';
// Starts the host's operations that open a connection and may be aborted.

const host = require('internal/host');

/**
 * Unlike host.start, this gives the outcome even after an abort. The caller must then close what was opened.
 * @param {string} name
 * @param {object} input
 * @param {{signal?: AbortSignal, unref?: boolean}} options
 */
function startOpening(name, input, { signal, unref }) {
  if (!signal) return host.start(name, { input }, { unref });
  const attempt = host.call('net.attempt', {});
  const end = () => {
    signal.removeEventListener('abort', end);
    host.call('net.close', { handle: attempt });
  };
  signal.addEventListener('abort', end);
  if (signal.aborted) end();
  const outcome = host.start(name, { attempt, input }, { unref });
  outcome.then(end, end);
  return outcome;
}

module.exports = { startOpening };
