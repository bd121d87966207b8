'use strict';
// Defining a plugin.

/** @import { Foreign } from '../types' */

/** @param {string} message */
const refusal = (message) => ({ success: false, error: { issues: [{ path: [], message }] } });

exports.emptyPluginConfigSchema = () => ({
  jsonSchema: { type: 'object', additionalProperties: false, properties: {} },
  safeParse(/** @type {unknown} */ data) {
    const empty = data === undefined || JSON.stringify(data) === '{}';
    return empty ? { success: true, data } : refusal('this plugin takes no config');
  },
});

// The compiler checks the config against the manifest, so these only carry their schema.
exports.buildJsonPluginConfigSchema = (/** @type {unknown} */ jsonSchema, /** @type {Foreign} */ options) => ({ jsonSchema, ...options });
exports.buildPluginConfigSchema = (/** @type {Foreign} */ schema, /** @type {Foreign} */ options) => ({ safeParse: (/** @type {unknown} */ data) => schema.safeParse(data), ...options });

exports.definePluginEntry = (/** @type {Foreign} */ definition) => definition;

exports.defineChannelPluginEntry = (/** @type {Foreign} */ definition) => ({
  ...definition,
  register: (/** @type {Foreign} */ api) => api.registerChannel({ plugin: definition.plugin }),
});

exports.defineToolPlugin = (/** @type {Foreign} */ { tools, ...definition }) => ({
  ...definition,
  register(/** @type {Foreign} */ api) {
    for (const tool of tools((/** @type {unknown} */ described) => described)) registerDefinedTool(api, tool);
  },
});

/**
 * @param {Foreign} api
 * @param {Foreign} tool
 */
function registerDefinedTool(api, { factory, execute, optional, ...described }) {
  if (factory) {
    api.registerTool((/** @type {unknown} */ toolContext) => factory({ api, config: api.pluginConfig, toolContext }), { name: described.name, optional });
    return;
  }
  const { jsonResult, textResult } = require('./params');
  const run = async (/** @type {string} */ toolCallId, /** @type {unknown} */ params, /** @type {AbortSignal} */ signal, /** @type {Function} */ onUpdate) => {
    const result = await execute(params, api.pluginConfig, { api, signal, toolCallId, onUpdate });
    return typeof result === 'string' ? textResult(result, result) : jsonResult(result);
  };
  api.registerTool({ ...described, execute: run }, { optional });
}

exports.createPluginRuntimeStore = (/** @type {Foreign} */ options) => {
  /** @type {unknown} */
  let held = null;
  return {
    setRuntime: (/** @type {unknown} */ runtime) => void (held = runtime),
    clearRuntime: () => void (held = null),
    tryGetRuntime: () => held,
    getRuntime() {
      if (!held) throw new Error(options?.errorMessage ?? options);
      return held;
    },
  };
};

exports.createLazyRuntimeModule = (/** @type {() => Promise<unknown>} */ load) => {
  /** @type {Promise<unknown> | undefined} */
  let loading;
  return () => (loading ??= load());
};

// The gateway compacts a conversation that the engine has not.
exports.delegateCompactionToRuntime = async () => ({ ok: true, compacted: false, reason: 'left to the gateway' });
