'use strict';
// api.registerHook and HOOK.md: string events, whose handlers change the event in place.

const config = require('./config');
const contexts = require('./contexts');
const ledger = require('./ledger');

/** @import { Facts, Foreign } from './types' */

/** OpenClaw lists these even when they are missing, and handlers fill them in. */
const BOOTSTRAP_NAMES = ['AGENTS.md', 'SOUL.md', 'TOOLS.md', 'IDENTITY.md', 'USER.md'];

/**
 * @param {string | string[]} events
 * @param {Function} handler
 * @param {Foreign} [options]
 */
exports.registerHook = function registerHook(events, handler, options) {
  if (options?.register === false) return;
  for (const name of new Set([events].flat())) {
    if (ledger.needFunction(handler, `the hook for "${name}"`, 'handler')) ledger.add({ kind: 'event', name: String(name) }, (facts) => emit(handler, facts));
  }
};

/**
 * @param {Function} handler
 * @param {Facts} facts
 */
async function emit(handler, facts) {
  const [type, ...action] = (facts.name ?? '').split(':');
  /** @type {Foreign} */
  const event = {
    type,
    action: action.join(':'),
    sessionKey: facts.scope.sessionKey ?? (type === 'gateway' ? facts.name : ''),
    context: config.attach(contextOf(facts), 'cfg'),
    timestamp: new Date(facts.time ?? Date.now()),
    messages: [],
  };
  await handler(event);
  /** @type {Foreign[]} */
  const files = event.context?.bootstrapFiles ?? [];
  return {
    replies: [event.messages ?? []].flat().map(String),
    files: files
      .filter((file) => !file.missing && typeof file.content === 'string')
      .map((file) => ({ name: String(file.name ?? require('path').basename(file.path ?? '')), content: file.content })),
  };
}

/** @param {Facts} facts */
function contextOf(facts) {
  const { scope, text: content = '' } = facts;
  const { agentId, sessionKey, sessionId } = scope;
  const common = { agentId, sessionKey, sessionId, workspaceDir: config.agent(agentId)?.workspace };
  switch (facts.name) {
    case 'agent:bootstrap':
      return { ...common, bootstrapFiles: bootstrapFiles(facts.files ?? [], common.workspaceDir) };
    case 'message:received':
      return { ...common, ...contexts.message(facts), ...contexts.origin(scope), content, timestamp: facts.time };
    case 'message:sent':
      return { ...contexts.message(facts), to: scope.chat.id, content, success: true, isGroup: (scope.chat.type ?? 'direct') !== 'direct' };
    case 'gateway:startup':
      return common;
    case 'gateway:shutdown':
      return { ...common, reason: 'shutdown', restartExpectedMs: null };
    default:
      return {
        ...common, sessionEntry: { sessionId }, previousSessionEntry: { sessionId },
        commandSource: contexts.channelOf(scope), senderId: scope.sender.id || undefined,
      };
  }
}

/**
 * @param {{name: string, content: string}[]} files
 * @param {string} workspace
 */
function bootstrapFiles(files, workspace) {
  const missing = BOOTSTRAP_NAMES.filter((name) => !files.some((file) => file.name === name)).map((name) => ({ name, missing: true }));
  return [...files, ...missing].map((file) => ({ missing: false, ...file, path: require('path').join(workspace, file.name) }));
}
