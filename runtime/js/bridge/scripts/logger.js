'use strict';
// The loggers that plugins get. Their lines go to the gateway's log, or in a CLI command to the terminal.

const host = require('internal/host');
const ledger = require('./ledger');

/**
 * @param {'debug' | 'info' | 'warn' | 'error'} level
 * @param {string} prefix
 * @param {unknown[]} args
 */
function write(level, prefix, args) {
  const text = prefix + (args.length === 1 && typeof args[0] === 'string' ? args[0] : require('util').format(...args));
  if (ledger.setup.mode === 'cli' && !ledger.open && level !== 'debug') console[level](text);
  else host.call('bridge.log', { level, text });
}

/** @param {string} [subsystem] */
function create(subsystem) {
  const at = (/** @type {'debug' | 'info' | 'warn' | 'error'} */ level) => (/** @type {unknown[]} */ ...args) =>
    write(level, subsystem ? `[${subsystem}] ` : '', args);
  return {
    trace: at('debug'),
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    fatal: at('error'),
    child: (/** @type {unknown} */ name) => create([subsystem, typeof name === 'string' && name].filter(Boolean).join('/')),
  };
}

module.exports = { create, plain: create() };
