'use strict';
// api.runtime.llm and api.runtime.subagent.

const host = require('internal/host');
const config = require('../config');
const messages = require('../messages');

/** @import { Foreign } from '../types' */

/** @param {Foreign} request */
async function complete({ messages: conversation = [], systemPrompt, model, agentId, signal }) {
  const isSystem = (/** @type {Foreign} */ message) => message.role === 'system';
  const system = [systemPrompt, ...conversation.filter(isSystem).map((/** @type {Foreign} */ message) => message.content)].filter(Boolean).join('\n\n');
  const asked = conversation.filter((/** @type {Foreign} */ message) => !isSystem(message)).map(messages.read);
  const reply = await host.start('bridge.ask', { agentId, model, system, messages: asked }, { signal });
  const usage = messages.showUsage(reply.usage);
  return {
    text: messages.textsOf(reply).join('\n'),
    provider: reply.provider,
    model: reply.model,
    stopReason: reply.stopReason,
    agentId: config.agent(agentId).id,
    usage: { inputTokens: usage.input, outputTokens: usage.output, cacheReadTokens: usage.cacheRead, cacheWriteTokens: usage.cacheWrite, totalTokens: usage.total },
  };
}

const subagent = {
  /** @param {Foreign} request */
  complete: ({ message, extraSystemPrompt, ...rest }) => complete({ ...rest, systemPrompt: extraSystemPrompt, messages: [{ role: 'user', content: message }] }),

  /** @param {Foreign} request */
  async run(request) {
    const unsupported = ['deliver', 'disableTools', 'model', 'provider'].find((option) => request[option]);
    if (unsupported) throw new Error(`api.runtime.subagent.run does not support ${unsupported} in this gateway`);
    const text = [request.extraSystemPrompt, request.message].filter(Boolean).join('\n\n');
    return { runId: await host.start('bridge.enqueue', { sessionKey: request.sessionKey, text, key: request.idempotencyKey }), sessionKey: request.sessionKey };
  },

  /** @param {Foreign} request */
  async waitForRun({ runId, timeoutMs = 30_000 }) {
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      await host.start('bridge.wait', runId, { signal });
      return { status: 'ok' };
    } catch (error) {
      return signal.aborted ? { status: 'timeout' } : { status: 'error', error: /** @type {Error} */ (error).message };
    }
  },

  /** @param {Foreign} request */
  getSessionMessages: async ({ sessionKey, limit }) => ({ messages: messages.showAll((await host.start('bridge.history', { sessionKey, limit })) ?? []) }),
};

module.exports = { complete, subagent };
