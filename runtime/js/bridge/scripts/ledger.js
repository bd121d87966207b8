'use strict';
// What the plugin has registered, and the handlers that the gateway calls by key.

const host = require('internal/host');

/** @import { Handler, Registration, Remark, Setup, Site } from './types' */

const ledger = {
  /** @type {Setup} */
  setup: /** @type {any} */ (undefined),
  /** False once register has returned. */
  open: true,
  /** @type {Registration[]} */
  registrations: [],
  /** @type {Remark[]} */
  unhonoured: [],
  /** @type {Map<string, Handler>} */
  handlers: new Map(),
  add,
  report,
  site,
  needFunction,
  needName,
};

/** The kinds of which a plugin may have several with one name. */
const REPEATABLE = ['hook', 'event', 'factory', 'fallback'];

/**
 * @param {Registration} registration
 * @param {Handler} handler
 * @returns {boolean} whether it was taken
 */
function add(registration, handler) {
  const { kind, name } = registration;
  if (!ledger.open) {
    report(`it registers the ${kind} "${name}" after register has returned`);
    return false;
  }
  let count = 1;
  while (ledger.handlers.has(`${kind} ${name} ${count}`)) count++;
  if (count > 1 && !REPEATABLE.includes(kind)) {
    report(`it registers the ${kind} "${name}" a second time, and the first one counts`);
    return false;
  }
  const key = `${kind} ${name} ${count}`;
  ledger.handlers.set(key, handler);
  // Only the build shows sites, and finding one means reading the source map.
  ledger.registrations.push({ ...registration, key, site: ledger.setup.mode === 'capture' ? site() : undefined });
  return true;
}

/**
 * Notes a registration that has no effect.
 * @param {string} message
 * @param {{fatal?: boolean, site?: Site}} [details]
 */
function report(message, details) {
  if (ledger.open || ledger.setup.mode === 'capture') {
    ledger.unhonoured.push({ message, site: ledger.setup.mode === 'capture' ? site() : undefined, ...details });
  } else {
    host.call('bridge.unhonoured', { message, site: site() });
  }
}

/**
 * Returns the innermost place in the plugin's source that led to an error, or else here.
 * @param {unknown} [error]
 * @returns {Site | undefined}
 */
function site(error = new Error()) {
  for (const frame of ((error instanceof Error && error.stack) || '').split('\n')) {
    const found = /^\s*at (?:.*? \()?(.+?):(\d+):(\d+)\)?$/.exec(frame);
    if (found && !found[1].startsWith('node:')) return { file: found[1], line: Number(found[2]), column: Number(found[3]) };
  }
  return undefined;
}

/**
 * @param {unknown} value
 * @param {string} owner such as `the route "/x"`
 * @param {string} member
 */
function needFunction(value, owner, member) {
  if (typeof value !== 'function') report(`${owner} has no ${member} function`);
  return typeof value === 'function';
}

/**
 * @param {unknown} name
 * @param {string} kind
 * @param {string} [member]
 */
function needName(name, kind, member = 'name') {
  const named = typeof name === 'string' && name.trim() !== '';
  if (!named) report(`it registers a ${kind} with no ${member}`);
  return named;
}

module.exports = ledger;
