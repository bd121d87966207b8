'use strict';
// The second argument of a typed hook, for each family of hooks.

const config = require('./config');

/** @import { Facts, Scope } from './types' */

/** @param {Scope} scope */
const channelOf = ({ chat, trigger }) => chat.channel || (trigger === 'message' ? 'webchat' : undefined);

/** @param {Scope} scope */
const accountOf = ({ chat }) => (chat.id ? (chat.accountId ?? 'default') : undefined);

/** @param {Facts} facts */
exports.agent = ({ scope, provider, model }) => ({
  runId: scope.runId,
  agentId: scope.agentId,
  sessionKey: scope.sessionKey,
  sessionId: scope.sessionId,
  workspaceDir: scope.workspace,
  trigger: scope.trigger === 'message' ? 'user' : scope.trigger,
  messageProvider: channelOf(scope),
  channel: channelOf(scope),
  channelId: channelOf(scope),
  accountId: accountOf(scope),
  chatId: scope.chat.id || undefined,
  senderId: scope.sender.id || undefined,
  modelProviderId: provider,
  modelId: model,
});

/** @param {Facts} facts */
exports.message = ({ scope }) => ({
  channelId: channelOf(scope),
  accountId: accountOf(scope),
  conversationId: scope.chat.id || undefined,
  sessionKey: scope.sessionKey,
  senderId: scope.sender.id || undefined,
});

/** @param {Facts} facts */
exports.tool = ({ scope, name, id }) => ({
  agentId: scope.agentId,
  sessionKey: scope.sessionKey,
  sessionId: scope.sessionId,
  runId: scope.runId,
  toolName: name,
  toolCallId: id,
  channelId: channelOf(scope),
  requester: { channel: channelOf(scope), accountId: accountOf(scope), senderId: scope.sender.id || undefined, senderIsOwner: scope.owner },
});

/** @param {Facts} facts */
exports.session = ({ scope }) => ({ agentId: scope.agentId, sessionId: scope.sessionId, sessionKey: scope.sessionKey });

/** @param {Facts} facts */
exports.gateway = ({ port }) => config.attach({ port, workspaceDir: config.agent()?.workspace }, 'config');

/** @param {Facts} facts */
exports.subagent = ({ scope, previous }) => ({ runId: scope.runId, childSessionKey: scope.sessionKey, requesterSessionKey: previous });

/**
 * Who sent a message, as message_received and message:received tell it.
 * @param {Scope} scope
 */
exports.origin = ({ chat, sender }) => ({
  from: sender.id ? `${chat.channel}:${chat.type === 'direct' ? sender.id : `group:${chat.id}`}` : '',
  metadata: {
    to: chat.id ? `${chat.channel}:${chat.id}` : undefined,
    provider: chat.channel || 'webchat',
    surface: chat.channel || 'webchat',
    threadId: chat.threadId,
    senderId: sender.id || undefined,
    senderName: sender.name,
    senderUsername: sender.username,
    senderE164: sender.phone,
    guildId: chat.guildId,
    channelName: chat.title,
  },
});

exports.channelOf = channelOf;
