'use strict';
// The parts of api.runtime.agent that run an agent for a plugin.

const host = require('internal/host');
const config = require('../config');
const ledger = require('../ledger');
const { LONGEST_MS, complete, within } = require('./agents');

/** @import { Foreign } from '../types' */

/** A run with tools cannot obey these, and going on without them would give it more rights than the plugin meant. */
const RESTRICTIONS = ['toolsAllow', 'toolsDeny', 'disableMessageTool', 'clientTools'];
const STREAMS = ['onAgentEvent', 'onBlockReply', 'onPartialReply', 'onReasoningStream', 'onToolResult'];

/**
 * The agent's own model.
 * @param {string} [agentId]
 */
function defaults(agentId) {
  const { agents } = config.whole();
  const chosen = agents.entries[config.agent(agentId).id].model ?? agents.defaults.model;
  const [provider, ...model] = String(chosen?.primary ?? chosen ?? '').split('/');
  return { provider, model: model.join('/') };
}

/** @param {Foreign} whole */
const resolveAgentTimeoutMs = (whole) => (whole?.cfg ?? whole)?.agents?.defaults?.timeoutSeconds * 1000 || LONGEST_MS;

/**
 * @param {Foreign} request
 * @param {string} agentId
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
async function runWithTools(request, agentId, signal) {
  const own = defaults(agentId);
  const refused = [
    ...RESTRICTIONS.filter((name) => request[name]),
    ...(request.config && JSON.stringify(request.config.tools) !== JSON.stringify(config.whole().tools) ? ['a config with other tools'] : []),
  ];
  if (refused.length > 0) throw new Error(`runEmbeddedAgent does not support ${refused.join(' or ')} in this gateway`);
  const unread = [
    ...STREAMS.filter((name) => request[name]),
    ...(request.model && request.model !== own.model ? ['model'] : []),
    ...(request.workspaceDir && request.workspaceDir !== config.agent(agentId).workspace ? ['workspaceDir'] : []),
  ];
  if (unread.length > 0) ledger.report(`it gives runEmbeddedAgent ${unread.join(', ')}, which this gateway does not use`);
  const sessionKey = request.sessionKey ?? `agent:${agentId}:plugin:${ledger.setup.id}:${request.sessionId ?? require('crypto').randomUUID()}`;
  const text = [request.extraSystemPrompt, request.prompt].filter(Boolean).join('\n\n');
  return host.start('bridge.wait', await host.start('bridge.enqueue', { agentId, sessionKey, text }), { signal });
}

/** @param {Foreign} request */
async function runEmbeddedAgent(request) {
  const began = Date.now();
  const agentId = config.agent(request.agentId ?? /^agent:([^:]+):/.exec(request.sessionKey ?? '')?.[1]).id;
  if (request.images?.length > 0) throw new Error('runEmbeddedAgent does not support images in this gateway');
  const run = async (/** @type {AbortSignal} */ signal) => (request.disableTools || request.toolsAllow?.length === 0
    ? complete({
      agentId, signal, systemPrompt: request.extraSystemPrompt, messages: [{ role: 'user', content: request.prompt }],
      model: request.model ? [request.provider, request.model].filter(Boolean).join('/') : undefined,
    })
    : { ...defaults(agentId), text: await runWithTools(request, agentId, signal) });
  const { text, provider, model } = await within(request.timeoutMs || resolveAgentTimeoutMs(config.whole()), request.abortSignal, run);
  return {
    payloads: text ? [{ text }] : [],
    meta: { durationMs: Date.now() - began, finalAssistantVisibleText: text, agentMeta: { sessionId: request.sessionId, provider, model } },
  };
}

module.exports = {
  runEmbeddedAgent,
  runEmbeddedPiAgent: runEmbeddedAgent,
  resolveAgentTimeoutMs,
  resolveThinkingDefault: (/** @type {Foreign} */ request) => (request?.cfg ?? config.whole()).agents?.defaults?.thinkingDefault ?? 'off',
  defaults: {
    get provider() { return defaults().provider; },
    get model() { return defaults().model; },
  },
};
