'use strict';
// What a plugin keeps for a run or a session, and its cleaning up.

const host = require('internal/host');
const ledger = require('./ledger');

/** @import { Foreign } from './types' */

/** No hook is registered for the end of a run, so the oldest ones are forgotten instead. */
const KEPT_RUNS = 1000;

/** @type {Map<string, Map<string, unknown>>} */
const runs = new Map();

/** @param {Foreign} lifecycle */
exports.registerRuntimeLifecycle = function registerRuntimeLifecycle(lifecycle) {
  if (!ledger.needFunction(lifecycle?.cleanup ?? lifecycle?.dispose, `the lifecycle "${lifecycle?.id}"`, 'cleanup')) return;
  ledger.add({ kind: 'hook', name: 'before_reset' }, async ({ scope }) => void (await lifecycle.cleanup?.({ reason: 'reset', sessionKey: scope.sessionKey })));
  ledger.add({ kind: 'hook', name: 'gateway_stop' }, async () => {
    await lifecycle.cleanup?.({ reason: 'restart' });
    await lifecycle.dispose?.();
  });
};

/** @param {Foreign} patch */
exports.setRunContext = function setRunContext({ runId, namespace, value, unset }) {
  if (!runId || !namespace || (!unset && value === undefined)) return false;
  const values = runs.get(runId) ?? new Map();
  if (unset) values.delete(namespace);
  else values.set(namespace, structuredClone(value));
  runs.set(runId, values);
  if (runs.size > KEPT_RUNS) runs.delete(/** @type {string} */ (runs.keys().next().value));
  return true;
};

exports.getRunContext = (/** @type {Foreign} */ { runId, namespace }) => structuredClone(runs.get(runId)?.get(namespace));

exports.clearRunContext = (/** @type {Foreign} */ { runId, namespace }) => void (namespace ? runs.get(runId)?.delete(namespace) : runs.delete(runId));

/** @param {Foreign} injection */
exports.enqueueNextTurnInjection = async function enqueueNextTurnInjection({ sessionKey, agentId, text, idempotencyKey, ttlMs }) {
  if (!sessionKey || !text?.trim()) return { enqueued: false, id: '', sessionKey };
  if (ttlMs !== undefined) ledger.report('it gives enqueueNextTurnInjection ttlMs, which this gateway does not use');
  const key = idempotencyKey && `injection:${sessionKey}:${idempotencyKey}`;
  return { enqueued: true, id: await host.start('bridge.enqueue', { agentId, sessionKey, text, key, note: true }), sessionKey };
};
