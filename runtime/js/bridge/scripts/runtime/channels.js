'use strict';
// api.runtime.channel. Of it, the cutting of texts works, and the sends: they store a message in the outbox.

const host = require('internal/host');
const { lacking } = require('../absent');
const { chunkMarkdownText, chunkText, resolveTextChunkLimit } = require('../sdk/text');

/** @import { Foreign } from '../types' */

const SENDS = {
  discord: 'sendMessageDiscord',
  imessage: 'sendMessageIMessage',
  line: 'sendMessageLine',
  signal: 'sendMessageSignal',
  slack: 'sendMessageSlack',
  telegram: 'sendMessageTelegram',
  whatsapp: 'sendMessageWhatsApp',
};

const ABSENT = {
  commands: 'isControlCommandMessage resolveCommandAuthorizedFromAuthorizers shouldComputeCommandAuthorized shouldHandleTextCommands',
  media: 'fetchRemoteMedia saveMediaBuffer',
  pairing: 'buildPairingReply readAllowFromStore upsertPairingRequest',
  reply: 'dispatchReplyFromConfig dispatchReplyWithBufferedBlockDispatcher finalizeInboundContext formatAgentEnvelope',
  routing: 'buildAgentSessionKey resolveAgentRoute',
  session: 'readSessionUpdatedAt recordInboundSession resolveStorePath updateLastRoute',
};

/**
 * @param {string} channel
 * @param {string | number} to a chat's id, with or without OpenClaw's prefixes and topic
 * @param {string} text
 * @param {Foreign} [options]
 */
async function send(channel, to, text, options) {
  if (!to) throw new TypeError(`a message to ${channel} needs the id of a chat`);
  const [, kind, id, topic] = /^(?:(user|channel|group):)?(.*?)(?::topic:(\d+))?$/s.exec(String(to).trim().replace(`${channel}:`, '')) ?? [];
  const threadId = options?.messageThreadId ?? options?.threadId ?? options?.threadTs ?? topic;
  const replyTo = options?.replyToMessageId ?? options?.replyToId ?? options?.replyTo;
  const chat = { channel, id, type: kind === 'user' ? 'direct' : kind, threadId: threadId?.toString(), accountId: options?.accountId === 'default' ? undefined : options?.accountId };
  await host.start('bridge.send', { chat, text: [text, options?.mediaUrl].filter(Boolean).join('\n'), replyTo: replyTo?.toString() });
  return { channel, chatId: id, channelId: id };
}

module.exports = {
  ...Object.fromEntries(Object.entries(SENDS).map(([channel, name]) => [channel, { [name]: send.bind(undefined, channel) }])),
  ...Object.fromEntries(Object.entries(ABSENT).map(([group, names]) => [group, lacking(`api.runtime.channel.${group}`, names)])),
  text: lacking('api.runtime.channel.text', 'convertMarkdownTables hasControlCommand', { chunkMarkdownText, chunkText, resolveTextChunkLimit }),
  outbound: {
    loadAdapter: async (/** @type {string} */ channel) => ({ sendText: (/** @type {Foreign} */ message) => send(channel, message.to, message.text, message) }),
  },
};
