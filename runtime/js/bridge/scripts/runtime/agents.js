'use strict';
// api.runtime.llm and api.runtime.subagent.

const host = require('internal/host');
const config = require('../config');
const ledger = require('../ledger');
const messages = require('../messages');

/** @import { Foreign } from '../types' */

/** A timer's longest delay stands for no limit. */
const LONGEST_MS = 2 ** 31 - 1;

/** The model's settings in the config decide these. */
const MODEL_SETTINGS = ['maxTokens', 'temperature', 'reasoning', 'responseFormat'];

/**
 * Gives work a signal for a time limit and for the caller's own. AbortSignal.timeout would be held until its time is over.
 * @template T
 * @param {number | undefined} limitMs
 * @param {AbortSignal | undefined} outer
 * @param {(signal: AbortSignal) => Promise<T>} work
 */
async function within(limitMs = LONGEST_MS, outer, work) {
  const limit = new AbortController();
  const timer = limitMs < LONGEST_MS ? setTimeout(() => limit.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError')), limitMs) : undefined;
  try {
    return await work(outer ? AbortSignal.any([limit.signal, outer]) : limit.signal);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Foreign} request */
async function complete(request) {
  const { messages: conversation = [], systemPrompt, model, agentId } = request;
  if (request.requiredAuthMode) throw new Error('api.runtime.llm.complete does not support requiredAuthMode in this gateway');
  const unread = MODEL_SETTINGS.filter((name) => request[name] !== undefined);
  if (unread.length > 0) ledger.report(`it gives a completion ${unread.join(', ')}, where this gateway uses the model's settings in the config`);
  const isSystem = (/** @type {Foreign} */ message) => message.role === 'system';
  const system = [systemPrompt, ...conversation.filter(isSystem).map(messages.read).flatMap(messages.textsOf)].filter(Boolean).join('\n\n');
  const asked = conversation.filter((/** @type {Foreign} */ message) => !isSystem(message)).map(messages.read);
  const limitMs = request.timeoutMs || request.execution?.timeoutMs || undefined;
  const reply = await within(limitMs, request.signal, (signal) => host.start('bridge.ask', { agentId, model, system, messages: asked }, { signal }));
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
  waitForRun: ({ runId, timeoutMs = 30_000 }) => within(timeoutMs, undefined, (signal) => host.start('bridge.wait', runId, { signal }).then(
    () => ({ status: 'ok' }),
    (error) => (signal.aborted ? { status: 'timeout' } : { status: 'error', error: error.message }),
  )),

  /** @param {Foreign} request */
  getSessionMessages: async ({ sessionKey, limit }) => ({ messages: messages.showAll((await host.start('bridge.history', { sessionKey, limit })) ?? []) }),
};

module.exports = { LONGEST_MS, complete, subagent, within };
