'use strict';
// api.registerTool: tools, and the factories that make them for each run.

const host = require('internal/host');
const config = require('./config');
const ledger = require('./ledger');
const signature = require('./signature');

/** @import { Call, Facts, Foreign, Registration, Scope } from './types' */

/** How many runs' tools are kept for each factory. One that was dropped is made again when it is called. */
const KEPT_RUNS = 64;

/** @type {Map<unknown, {make: Function, optional: boolean}>} By name, since a plugin that reconnects registers the same tools again. */
const late = new Map();
/** @type {WeakSet<object>} */
const lateOptional = new WeakSet();
/** @type {Map<Registration, Function>} the factories, for the capture to try */
exports.factories = new Map();

/**
 * @param {Foreign} tool
 * @param {Foreign} [options]
 */
exports.registerTool = function registerTool(tool, options) {
  const optional = options?.optional === true;
  const make = typeof tool === 'function' ? tool : tool?.contextVersion === 2 ? tool.create.bind(tool) : undefined;
  const names = [...new Set([options?.name, options?.names].flat().filter((name) => name && typeof name === 'string'))];
  if (!make && !isSound(tool)) return;
  if (!ledger.open && ledger.setup.lateTools) {
    const key = make ? names.join(', ') || tool : tool.name;
    late.delete(key);
    late.set(key, { make: make ?? (() => tool), optional });
    host.call('bridge.lateTools', {});
  } else if (make) {
    if (ledger.add({ kind: 'factory', name: names.join(', '), names: names.length > 0 ? names : ['*'], optional }, serveFactory(make))) {
      exports.factories.set(ledger.registrations[ledger.registrations.length - 1], make);
    }
  } else {
    ledger.add({ ...describe(tool), optional }, (facts, call) => use(tool, facts, call));
  }
};

/**
 * Reports what is wrong with a tool.
 * @param {Foreign} tool
 */
function isSound(tool) {
  if (!ledger.needName(tool?.name, 'tool') || !ledger.needFunction(tool.execute, `the tool "${tool.name}"`, 'execute')) return false;
  const { parameters } = tool;
  const fits = Array.isArray(parameters) ? parameters.length === 0 : !parameters || Object(parameters) === parameters;
  if (!fits) ledger.report(`the parameters of the tool "${tool.name}" are not a JSON Schema`);
  return fits;
}

/** @param {Foreign} tool */
function describe(tool) {
  return {
    kind: 'tool',
    name: tool.name,
    description: String(tool.description ?? tool.label ?? ''),
    parameters: signature.schemaOf(tool.parameters),
    prepares: typeof tool.prepareArguments === 'function',
  };
}

/** @type {WeakMap<object, {argumentsFirst: boolean, sees: number}>} */
const callings = new WeakMap();

/**
 * @param {Foreign} tool
 * @param {Facts} facts
 * @param {Call} call
 */
async function use(tool, facts, call) {
  if (facts.reason === 'prepare') return tool.prepareArguments(facts.params);
  if (call.aborted) return undefined; // it was given up while it waited for the VM
  if (tool.ownerOnly === true && !facts.scope.owner) throw new Error("only the gateway's owner may use this tool");
  const calling = callings.get(tool) ?? signature.callingOf(tool);
  callings.set(tool, calling);
  // A signal is made only for a function that can see it.
  const signalAt = (/** @type {number} */ place) => (calling.sees >= place ? call.signal : undefined);
  const args = calling.argumentsFirst ? [facts.params, { toolCallId: facts.id, signal: signalAt(2) }] : [facts.id, facts.params, signalAt(3), () => {}];
  return require('./messages').readResult(await tool.execute(...args));
}

/** @param {Scope} scope */
function toolContext(scope) {
  const { agentId, sessionKey, sessionId, chat } = scope;
  const context = {
    agentId, sessionKey, sessionId,
    workspaceDir: scope.workspace,
    messageChannel: chat.channel || undefined,
    agentAccountId: chat.channel ? (chat.accountId ?? 'default') : undefined,
    deliveryContext: chat.channel ? { channel: chat.channel, to: chat.id, accountId: chat.accountId, threadId: chat.threadId } : undefined,
    requesterSenderId: scope.sender.id || undefined,
    senderIsOwner: scope.owner,
    sandboxed: scope.sandboxed,
    fsPolicy: { workspaceOnly: scope.confined },
    getRuntimeConfig: config.whole,
  };
  host.lazy(context, 'agentDir', () => config.agentDir(agentId));
  return config.attach(context, 'config', 'runtimeConfig');
}

/**
 * @param {Function} make
 * @param {Scope} scope
 * @returns {Promise<Foreign[]>}
 */
exports.makeTools = async (make, scope) => [await make(toolContext(scope))].flat().filter(Boolean);

/**
 * The handler lists a run's tools, and with a name uses one of them.
 * @param {Function} make
 */
function serveFactory(make) {
  /** @type {Map<number | undefined, Foreign[]>} */
  const kept = new Map();
  return async (/** @type {Facts} */ facts, /** @type {Call} */ call) => {
    const tools = kept.get(facts.ticket) ?? (await exports.makeTools(make, facts.scope));
    kept.set(facts.ticket, tools);
    if (kept.size > KEPT_RUNS) kept.delete(kept.keys().next().value);
    if (facts.name === undefined) return tools.filter(isSound).map((tool) => ({ ...describe(tool), optional: lateOptional.has(tool) }));
    const tool = tools.findLast((candidate) => candidate.name === facts.name);
    if (!tool) throw new Error(`its factory no longer makes the tool "${facts.name}"`);
    return use(tool, facts, call);
  };
}

/**
 * Makes the tools that were registered after register had returned. Of two with one name, the newer counts.
 * @param {object} context
 */
async function makeLate(context) {
  const tools = new Map();
  for (const { make, optional } of [...late.values()]) {
    for (const tool of [await make(context)].flat().filter(Boolean)) {
      tools.set(tool.name, tool);
      if (optional) lateOptional.add(tool);
    }
  }
  return [...tools.values()];
}

ledger.handlers.set('late tools', serveFactory(makeLate));
