'use strict';
// Chat commands: api.registerCommand and api.registerAutoReply.

const config = require('./config');
const ledger = require('./ledger');

/** @import { Call, Facts, Foreign } from './types' */

/** @param {unknown} name */
const cleanName = (name) => String(name).trim().replace(/^\//, '').toLowerCase();

/** @param {Foreign} command */
exports.registerCommand = function registerCommand(command) {
  if (!ledger.needName(command?.name, 'command')) return;
  const name = cleanName(command.name);
  if (typeof command?.handler !== 'function' && typeof command?.action === 'function') return registerAction(name, command);
  if (ledger.needFunction(command?.handler, `the command "${name}"`, 'handler')) {
    add(name, command, { acceptsArgs: command.acceptsArgs === true }, (context) => command.handler(context));
  }
};

/** @param {Foreign} command */
exports.registerAutoReply = function registerAutoReply(command) {
  if (!ledger.needName(command?.command ?? command?.name, 'command')) return;
  const name = cleanName(command.command ?? command.name);
  if (ledger.needFunction(command?.handler, `the auto-reply "${name}"`, 'handler')) {
    add(name, command, { acceptsArgs: command.acceptsArgs !== false, replaces: true }, (context) => command.handler(context));
  }
};

/**
 * A command with an action prints its answer. It works in a chat, and as a subcommand of the binary.
 * @param {string} name
 * @param {Foreign} command
 */
function registerAction(name, command) {
  add(name, command, { acceptsArgs: command.acceptsArgs !== false }, (context, call) => collectPrinted(() => command.action(context.args ?? '', context), call.signal));
  require('./cli').registerAction(name, command);
}

/** @type {Promise<unknown>} */
let printing = Promise.resolve();

/**
 * Returns what work printed with console.log, then what it returned. Actions take turns, since they share the console.
 * A turn ends when the gateway stops waiting, since an action may never end.
 * @param {() => unknown} work
 * @param {AbortSignal} signal
 */
function collectPrinted(work, signal) {
  const outcome = printing.then(async () => {
    signal.throwIfAborted();
    const abandoned = new Promise((resolve) => signal.addEventListener('abort', () => resolve('')));
    const { log, info } = console;
    /** @type {string[]} */
    const lines = [];
    console.log = console.info = (...args) => void lines.push(require('util').format(...args));
    try {
      const returned = require('./messages').readReply(await Promise.race([work(), abandoned]));
      return [...lines, returned].join('\n').trim();
    } finally {
      Object.assign(console, { log, info });
    }
  });
  printing = outcome.catch(() => {});
  return outcome;
}

/**
 * @param {string} name
 * @param {Foreign} command
 * @param {{acceptsArgs: boolean, replaces?: boolean}} traits
 * @param {(context: Foreign, call: Call) => unknown} run
 */
function add(name, command, traits, run) {
  const registration = { kind: 'command', name, description: String(command.description ?? ''), public: command.requireAuth === false, ...traits };
  ledger.add(registration, async (facts, call) => {
    if (call.aborted) return undefined; // it was given up while it waited for the VM
    const context = commandContext(name, facts);
    if (command.channels?.length > 0 && !command.channels.includes(context.channel)) return `/${name} does not work on ${context.channel}.`;
    if (command.requiredScopes?.length > 0 && !facts.scope.owner) return `Only the gateway's owner may use /${name}.`;
    return require('./messages').readReply(await run(context, call));
  });
}

/**
 * @param {string} name
 * @param {Facts} facts
 */
function commandContext(name, { scope, text: args, authorized = false }) {
  const { chat, agentId, sessionKey, sessionId } = scope;
  const channel = chat.channel || 'webchat';
  const { from, metadata } = require('./contexts').origin(scope);
  return config.attach({
    args, channel, agentId, sessionKey, sessionId,
    commandBody: args ? `/${name} ${args}` : `/${name}`,
    channelId: channel,
    senderId: metadata.senderId,
    isAuthorizedSender: authorized,
    senderIsOwner: scope.owner,
    from: from || undefined,
    to: metadata.to,
    accountId: chat.id ? (chat.accountId ?? 'default') : undefined,
    messageThreadId: chat.threadId,
  }, 'config');
}
