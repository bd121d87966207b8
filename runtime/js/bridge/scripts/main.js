'use strict';
// The functions that the Go side calls.

const host = require('internal/host');
const offered = require('internal/module/offered');
const ledger = require('./ledger');

/** @import { Call, Facts, Foreign, Setup } from './types' */

/** The name under which the Go side serves the plugin's code. */
const BUNDLE = 'plugin';
/** How long an asynchronous register is waited for. */
const REGISTER_WAIT_MS = 5000;

/**
 * Evaluates the bundle and runs its register.
 * @param {Setup} setup
 */
exports.load = async function load(setup) {
  ledger.setup = setup;
  const restore = setup.mode === 'cli' ? require('./cli').loosenIntervals() : undefined;
  try {
    const bundle = { exports: /** @type {Foreign} */ ({}) };
    const places = {
      path: (/** @type {string} */ name) => host.call('bridge.file', name),
      url: (/** @type {string} */ name) => require('url').pathToFileURL(places.path(name)).href,
      offer: (/** @type {string} */ name, /** @type {() => unknown} */ run) => offered.set(name, run),
    };
    await require(BUNDLE).call(bundle.exports, bundle, bundle.exports, requireForPlugin, places);
    if (setup.diagnostics) require('./diagnostics').watch();
    for (const entry of [bundle.exports].flat()) await patiently(register(entry));
  } finally {
    ledger.open = false;
    restore?.();
  }
  return { registrations: ledger.registrations, unhonoured: ledger.unhonoured };
};

/**
 * @param {Facts} facts
 * @param {Call} call
 */
exports.invoke = function invoke(facts, call) {
  const handler = ledger.handlers.get(facts.key);
  if (!handler) throw new Error(`the plugin has not registered its ${facts.key.replace(/ \d+$/, '')} this time`);
  return handler(facts, call);
};

/** Making it unpacks the plugin's files, so it waits for a use. */
const fromDisk = () => require('module').createRequire(host.call('bridge.file', ledger.setup.entry));

/**
 * Serves what the bundler left out: the gateway's own modules, and files whose names are computed.
 * @param {string} name
 */
function requireForPlugin(name) {
  if (/^(openclaw|clawdbot|moltbot)(\/|$)|^@openclaw\//.test(name)) return require('./sdk/index').open(name);
  if (/^file:/.test(name)) return fromDisk()(require('url').fileURLToPath(name));
  if (/^([./\\]|[a-z]:[/\\])/i.test(name)) return fromDisk()(name);
  const bundled = offered.get(name);
  if (bundled) return bundled();
  return ledger.setup.mode === 'capture' ? require('./capture').builtin(name) : require(name);
}
requireForPlugin.resolve = (/** @type {string} */ name, /** @type {Foreign} */ options) => fromDisk().resolve(name, options);
host.lazy(requireForPlugin, 'cache', () => fromDisk().cache);

/** @param {Foreign} entry */
function register(entry) {
  const { events, export: name = 'default' } = ledger.setup;
  const candidates = [entry?.[name]?.default, entry?.[name], entry?.default?.[name], entry];
  if (events) {
    const handler = candidates.find((candidate) => typeof candidate === 'function');
    if (!handler) throw new TypeError(`its ${name} export is not a function`);
    return require('./events').registerHook(events, handler);
  }
  for (const candidate of candidates) {
    const found = typeof candidate === 'function' ? candidate : (candidate?.register ?? candidate?.activate);
    if (typeof found === 'function') return found.call(candidate, require('./api').create(candidate));
  }
  throw new TypeError('it exports neither a function nor anything with a register function');
}

/** @param {Foreign} outcome */
async function patiently(outcome) {
  if (typeof outcome?.then !== 'function') return;
  const { setTimeout, clearTimeout } = require('timers'); // a capture watches the global ones
  let timer;
  const waited = new Promise((resolve) => (timer = setTimeout(resolve, REGISTER_WAIT_MS, 'waited')));
  try {
    if ((await Promise.race([outcome.then(() => 'done'), waited])) === 'done') return;
    ledger.report(`its register is still running after ${REGISTER_WAIT_MS / 1000} s, and of what it registers later only tools count`);
    outcome.then(undefined, (/** @type {unknown} */ error) => require('./logger').plain.error('register failed:', error));
  } finally {
    clearTimeout(timer);
  }
}
