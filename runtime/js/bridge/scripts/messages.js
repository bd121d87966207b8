'use strict';
// Messages and tool results, between the gateway's form and OpenClaw's.

/** @import { Foreign, Message, Part, Usage } from './types' */

/** @param {Part} part */
function showPart({ type, text = '', signature, ...rest }) {
  if (type === 'text') return { type, text };
  if (type === 'thinking') return { type, thinking: text, thinkingSignature: signature };
  return signature ? { type, ...rest, thoughtSignature: signature } : { type, ...rest };
}

/** @param {Part[] | null | undefined} parts */
const showParts = (parts) => (parts ?? []).map(showPart);

/** @param {Usage} [usage] */
function showUsage({ input, output, cacheRead = 0, cacheWrite = 0 } = { input: 0, output: 0 }) {
  return { input, output, cacheRead, cacheWrite, total: input + output + cacheRead + cacheWrite };
}

/** @param {Message} message */
function show({ time, content, usage, ...rest }) {
  const shown = { ...rest, content: showParts(content), timestamp: time ? Date.parse(time) : undefined };
  if (rest.role === 'toolResult') return { ...shown, isError: rest.isError ?? false };
  if (rest.role !== 'assistant') return shown;
  const { total, ...counts } = showUsage(usage);
  return { ...shown, usage: { ...counts, totalTokens: total } };
}

/** @param {Message[]} [messages] */
const showAll = (messages = []) => messages.map(show);

/** @param {Message} [message] */
const textsOf = (message) => (message?.content ?? []).filter((part) => part.type === 'text').map((part) => part.text ?? '');

/**
 * Writes any value as JSON, also one with cycles, big integers or errors.
 * @param {unknown} value
 * @param {number} [indent]
 */
function stringify(value, indent) {
  /** @type {{member: unknown, shown: unknown}[]} */
  const enclosing = [];
  return JSON.stringify(value, function (_, member) {
    if (typeof member === 'bigint') return String(member);
    if (typeof member !== 'object' || member === null) return member;
    while (enclosing.length > 0 && enclosing.at(-1)?.shown !== this) enclosing.pop();
    if (enclosing.some((outer) => outer.member === member)) return '[Circular]';
    const shown = member instanceof Error ? { ...member, name: member.name, message: member.message } : member;
    enclosing.push({ member, shown });
    return shown;
  }, indent);
}

/** @param {unknown} value */
const plain = (value) => JSON.parse(stringify(value) ?? 'null');

/**
 * @param {Foreign} part
 * @returns {Part}
 */
function readPart(part) {
  if (part?.type === 'image') {
    const data = part.data ?? part.source?.data;
    const mimeType = part.mimeType ?? part.source?.media_type ?? 'image/png';
    if (data) return { type: 'image', mimeType, data: (typeof data === 'string' ? Buffer.from(data.replace(/^data:.*?,/, ''), 'base64') : Buffer.from(data)).toString('base64') };
  }
  const text = part?.type === 'text' ? (part.text ?? '') : part;
  return { type: 'text', text: typeof text === 'string' ? text : stringify(text, 2) };
}

/**
 * Reads text and images. Anything else is shown to the model as JSON.
 * @param {Foreign} content
 */
const readContent = (content) => [content].flat().filter((part) => part !== undefined && part !== null).map(readPart);

/**
 * @param {Foreign} message
 * @returns {Message}
 */
function read(message) {
  const { role, toolCallId, toolName, isError, provider, model, stopReason, timestamp } = message;
  const content = [message.content ?? message.summary ?? []].flat().map((/** @type {Foreign} */ part) => {
    if (part?.type === 'thinking') return { type: 'thinking', text: part.thinking, signature: part.thinkingSignature };
    if (part?.type !== 'toolCall') return readPart(part);
    return { type: 'toolCall', id: part.id, name: part.name, arguments: part.arguments ?? {}, signature: part.thoughtSignature };
  });
  return {
    role: role === 'assistant' || role === 'toolResult' ? role : 'user',
    time: Number.isFinite(timestamp) ? new Date(timestamp).toISOString() : undefined,
    content, toolCallId, toolName, isError, provider, model, stopReason,
  };
}

/** @param {Foreign} result what a tool's execute gave */
function readResult(result) {
  const isParts = (/** @type {Foreign[]} */ list) => list.every((part) => typeof part?.type === 'string');
  const onlyKnownKeys = () => Object.keys(result).every((key) => ['content', 'details', 'isError'].includes(key));
  const { content } = result ?? {};
  if (Array.isArray(content) ? isParts(content) || onlyKnownKeys() : typeof content === 'string' && onlyKnownKeys()) {
    return { content: readContent(content), details: plain(result.details) ?? undefined, isError: result.isError === true };
  }
  if (typeof result !== 'object' || result === null) return { content: readContent(result) };
  return { content: [{ type: 'text', text: stringify(result, 2) }], details: plain(result) };
}

/**
 * Reads what a command or a hook answers: a text, or an object with text and links to media.
 * @param {Foreign} reply
 * @returns {string}
 */
function readReply(reply) {
  if (typeof reply !== 'object' || reply === null) return String(reply ?? '');
  if (Array.isArray(reply)) return reply.map(readReply).join('\n\n');
  const lines = [reply.text, reply.mediaUrl, ...(reply.mediaUrls ?? [])].filter((line) => line !== undefined && line !== null);
  return lines.length > 0 || Object.keys(reply).length === 0 || 'text' in reply ? [...new Set(lines)].join('\n') : stringify(reply, 2);
}

module.exports = { show, showAll, showParts, showUsage, textsOf, read, readContent, readResult, readReply, stringify, plain };
