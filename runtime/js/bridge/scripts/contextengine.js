'use strict';
// api.registerContextEngine.

const config = require('./config');
const ledger = require('./ledger');
const messages = require('./messages');

/** @import { Call, Facts, Foreign } from './types' */

/** @param {Facts} facts */
const sessionOf = ({ scope }) => ({ sessionId: scope.sessionId, sessionKey: scope.sessionKey, agentId: scope.agentId, isHeartbeat: scope.trigger === 'heartbeat' });

/** @type {Record<string, (engine: Foreign, facts: Facts, call: Call) => Promise<unknown>>} */
const steps = {
  async assemble(engine, facts) {
    const prompt = messages.textsOf(facts.messages?.findLast((message) => message.role === 'user')).join('\n');
    const result = await engine.assemble({ ...sessionOf(facts), messages: messages.showAll(facts.messages), prompt });
    const addition = result.systemPromptAddition ? [{ role: 'user', content: result.systemPromptAddition }] : [];
    return [...addition, ...result.messages].map(messages.read);
  },

  async afterTurn(engine, facts) {
    const all = messages.showAll(facts.messages);
    const prePromptMessageCount = Math.max(0, all.findLastIndex((message) => message.role === 'user'));
    const added = all.slice(prePromptMessageCount);
    if (engine.afterTurn) await engine.afterTurn({ ...sessionOf(facts), messages: all, prePromptMessageCount });
    else if (engine.ingestBatch) await engine.ingestBatch({ ...sessionOf(facts), messages: added });
    else for (const message of added) await engine.ingest?.({ ...sessionOf(facts), message });
  },

  async compact(engine, facts, call) {
    const result = await engine.compact({ ...sessionOf(facts), force: true, customInstructions: facts.text, abortSignal: call.signal });
    if (result?.ok === false) throw new Error(result.reason ?? 'the context engine could not compact');
    return { compacted: result?.compacted === true, summary: result?.result?.summary };
  },
};

/**
 * @param {string} id
 * @param {Function} factory
 */
exports.registerContextEngine = function registerContextEngine(id, factory) {
  if (!ledger.needFunction(factory, `the context engine "${id}"`, 'factory')) return;
  if (!ledger.setup.holdsContextSlot) return ledger.report(`its context engine "${id}" is not used, since plugins.slots.contextEngine does not name the plugin`);
  const make = async () => factory(config.attach({ workspaceDir: config.agent()?.workspace, agentDir: config.agentDir() }, 'config'));
  /** @type {Promise<Foreign> | undefined} */
  let engine;
  ledger.add({ kind: 'contextEngine', name: '' }, async (facts, call) => {
    engine ??= make().catch((error) => {
      engine = undefined; // the next call tries again
      throw error;
    });
    return steps[facts.reason ?? ''](await engine, facts, call);
  });
};
