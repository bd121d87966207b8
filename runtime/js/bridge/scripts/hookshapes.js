'use strict';
// For each typed hook: the event that its handler gets, and how its result is read.

const contexts = require('./contexts');
const messages = require('./messages');

/** @import { Facts, Foreign } from './types' */

/**
 * @typedef {object} Shape
 * @property {(facts: Facts) => object} context
 * @property {(facts: Facts) => object} event
 * @property {(result: Foreign, facts: Facts) => unknown} [read] is not called when the handler gives nothing
 * @property {string} [as] the gateway's hook, when its name is another
 * @property {string} [trigger] the only kind of input that it sees
 */

/** @param {unknown} value */
const text = (value) => (typeof value === 'string' ? value : undefined);

/** @type {Shape} */
const prompt = {
  context: contexts.agent,
  event: (f) => ({ prompt: f.text ?? '', currentUserMessage: f.text ?? '', messages: messages.showAll(f.messages) }),
  read(result) {
    const { toolsAllow, providerOverride, modelOverride } = result;
    const unread = toolsAllow ? 'toolsAllow' : providerOverride && !modelOverride && 'providerOverride without modelOverride';
    if (unread) require('./ledger').report(`a prompt hook returns ${unread}, which this gateway does not support`);
    const model = modelOverride ? [providerOverride, modelOverride].filter(Boolean).join('/') : undefined;
    const names = ['systemPrompt', 'prependContext', 'appendContext', 'prependSystemContext', 'appendSystemContext'];
    return { ...Object.fromEntries(names.map((name) => [name, text(result[name])])), model };
  },
};

/** @type {Shape} */
const compaction = {
  context: contexts.agent,
  event: (f) => ({ messageCount: f.messageCount ?? 0, tokenCount: f.tokenCount, compactedCount: f.compactedCount }),
};

/** @param {Facts} facts */
const toolEvent = ({ name, params, id, scope }) => ({ toolName: name, params, toolCallId: id, runId: scope.runId });

/** @param {Facts} facts */
const modelEvent = ({ scope, provider, model }) => ({ runId: scope.runId, sessionId: scope.sessionId, provider, model });

/** @param {Facts} facts */
function llmInput(facts) {
  const all = facts.messages ?? [];
  const at = all.findLastIndex((message) => message.role === 'user');
  return {
    ...modelEvent(facts),
    systemPrompt: facts.system,
    prompt: messages.textsOf(all[at]).join('\n'),
    historyMessages: messages.showAll(all.slice(0, Math.max(at, 0))),
    imagesCount: (all[at]?.content ?? []).filter((part) => part.type === 'image').length,
  };
}

/** @type {Record<string, Shape>} */
module.exports = {
  before_agent_start: prompt,
  before_prompt_build: prompt,
  before_model_resolve: { ...prompt, as: 'before_agent_start', event: (f) => ({ prompt: f.text ?? '' }) },
  agent_turn_prepare: { ...prompt, as: 'before_prompt_build', event: (f) => ({ ...prompt.event(f), queuedInjections: [] }) },
  heartbeat_prompt_contribution: {
    ...prompt, as: 'before_agent_start', trigger: 'heartbeat',
    event: ({ scope }) => ({ sessionKey: scope.sessionKey, agentId: scope.agentId }),
  },
  before_agent_reply: {
    context: contexts.agent,
    event: (f) => ({ cleanedBody: f.text ?? '' }),
    read: (result) => ({ handled: result.handled === true, text: messages.readReply(result.reply) }),
  },
  before_dispatch: {
    as: 'before_agent_reply', trigger: 'message', context: contexts.message,
    event: ({ text: content = '', scope }) => ({
      content, body: content, channel: contexts.channelOf(scope), sessionKey: scope.sessionKey,
      senderId: scope.sender.id || undefined, isGroup: Boolean(scope.chat.id) && scope.chat.type !== 'direct',
    }),
    read: (result) => ({ handled: result.handled === true, text: text(result.text) }),
  },
  agent_end: {
    context: contexts.agent,
    event: (f) => ({ runId: f.scope.runId, messages: messages.showAll(f.messages), success: !f.error, error: f.error, durationMs: f.durationMs ?? 0 }),
  },
  llm_input: { context: contexts.agent, event: llmInput },
  llm_output: {
    context: contexts.agent,
    event: (f) => ({
      ...modelEvent(f), assistantTexts: messages.textsOf(f.message),
      lastAssistant: f.message && messages.show(f.message), usage: messages.showUsage(f.message?.usage),
    }),
  },
  model_call_ended: {
    context: contexts.agent,
    event: (f) => ({ ...modelEvent(f), sessionKey: f.scope.sessionKey, durationMs: f.durationMs ?? 0, outcome: f.error ? 'error' : 'completed' }),
  },
  before_compaction: compaction,
  after_compaction: compaction,
  before_reset: { context: contexts.agent, event: (f) => ({ messages: messages.showAll(f.messages), reason: f.reason }) },
  message_received: {
    context: contexts.message,
    event: ({ scope, text: content = '', time }) => ({
      ...contexts.origin(scope), content, timestamp: time, sessionKey: scope.sessionKey, senderId: scope.sender.id || undefined, threadId: scope.chat.threadId,
    }),
  },
  message_sending: {
    context: contexts.message,
    event: ({ scope: { chat }, text: content = '' }) => ({ to: chat.id, content, threadId: chat.threadId, metadata: { channel: chat.channel, accountId: chat.accountId } }),
    // A message whose text a hook has emptied is not sent with its old text.
    read: (result) => ({ content: text(result.content), cancel: result.cancel === true || result.content === '' }),
  },
  message_sent: { context: contexts.message, event: (f) => ({ to: f.scope.chat.id, content: f.text ?? '', success: !f.error, error: f.error }) },
  before_tool_call: {
    context: contexts.tool,
    event: (f) => toolEvent({ ...f, params: JSON.parse(JSON.stringify(f.params)) }),
    read: (result, f) => ({
      block: Boolean(result.block),
      blockReason: text(result.blockReason),
      params: result.params && typeof result.params === 'object' ? { ...f.params, ...result.params } : undefined,
      approval: result.requireApproval ? require('./approvals').describe(result.requireApproval, f) : undefined,
    }),
  },
  after_tool_call: {
    context: contexts.tool,
    event: (f) => ({
      ...toolEvent(f), durationMs: f.durationMs ?? 0, error: f.error,
      result: { content: messages.showParts(f.result?.content), details: f.result?.details },
    }),
  },
  tool_result_persist: {
    context: contexts.tool,
    event: (f) => ({ toolName: f.name, toolCallId: f.id, message: f.message && messages.show(f.message), isSynthetic: false }),
    read: (result) => ({ content: result.message ? messages.readContent(result.message.content) : undefined }),
  },
  session_start: { context: contexts.session, event: (f) => ({ sessionId: f.scope.sessionId, sessionKey: f.scope.sessionKey, resumedFrom: f.previous }) },
  session_end: {
    context: contexts.session,
    event: (f) => ({ sessionId: f.scope.sessionId, sessionKey: f.scope.sessionKey, messageCount: f.messageCount ?? 0, durationMs: f.durationMs ?? 0, reason: f.reason }),
  },
  subagent_spawned: {
    context: contexts.subagent,
    event: ({ scope, name }) => ({ runId: scope.runId, childSessionKey: scope.sessionKey, agentId: scope.agentId, label: name, mode: 'run', threadRequested: false }),
  },
  subagent_ended: {
    context: contexts.subagent,
    event: ({ scope, error }) => ({
      runId: scope.runId, targetSessionKey: scope.sessionKey, targetKind: 'subagent', endedAt: Date.now(), error,
      reason: error ? 'subagent-error' : 'subagent-complete', outcome: error ? 'error' : 'ok',
    }),
  },
  gateway_start: { context: contexts.gateway, event: (f) => ({ port: f.port }) },
  gateway_stop: { context: contexts.gateway, event: (f) => ({ reason: f.reason }) },
};
