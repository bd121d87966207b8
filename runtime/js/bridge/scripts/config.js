'use strict';
// The gateway's config as plugins expect it. It crosses into the VM when it is first read.

const host = require('internal/host');
const ledger = require('./ledger');

/** @import { Foreign } from './types' */

/** @type {Foreign} */
let own;
/** @type {Foreign} */
let whole;

/**
 * @param {Foreign} value
 * @param {string} path
 */
const watched = (value, path) => (ledger.setup.mode === 'capture' ? require('./capture').watchReferences(value, path) : value);

exports.own = () => (own ??= watched(host.call('bridge.pluginConfig', {}) ?? {}, `plugins.entries.${ledger.setup.id}.config`));

exports.whole = () => (whole ??= watched(assemble(), ''));

function assemble() {
  const { settings, secrets } = host.call('bridge.config', {});
  const config = settings ?? {};
  for (const [path, value] of Object.entries(secrets ?? {})) {
    const steps = path.split('.');
    steps.slice(0, -1).reduce((at, step) => (at[step] ??= {}), config)[steps[steps.length - 1]] = value;
  }
  const entries = ((config.plugins ??= {}).entries ??= {});
  (entries[ledger.setup.id] ??= {}).config = host.call('bridge.pluginConfig', {}) ?? {};
  describeAgents((config.agents ??= {}));
  return config;
}

/**
 * Gives each agent the workspace that it has on this machine, under both releases' spellings.
 * @param {Foreign} agents
 */
function describeAgents(agents) {
  agents.entries ??= {};
  agents.list = ledger.setup.agents.map(({ id, workspace }, index) => {
    const entry = Object.assign((agents.entries[id] ??= {}), { workspace });
    return { id, ...entry, default: index === 0 };
  });
  (agents.defaults ??= {}).workspace = ledger.setup.agents[0]?.workspace;
}

/**
 * Adds the whole config to a context, without fetching it for the handlers that never look.
 * @template {object} T
 * @param {T} context
 * @param {string[]} names
 */
exports.attach = function attach(context, ...names) {
  for (const name of names) host.lazy(context, name, exports.whole);
  return context;
};

/** @param {string} [id] */
exports.agent = (id) => ledger.setup.agents.find((agent) => agent.id === id?.toLowerCase()) ?? ledger.setup.agents[0];

/** @param {string} [id] */
exports.agentDir = (id) => require('path').join(ledger.setup.stateDir, 'agents', exports.agent(id)?.id ?? 'main', 'agent');

/** @param {string} name */
exports.refuseWrite = (name) => async () => {
  throw new Error(`${name} cannot work here: the config is compiled into this binary. Change its source and build again`);
};
