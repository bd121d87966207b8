'use strict';
// api.on: typed hooks.

const ledger = require('./ledger');
const shapes = require('./hookshapes');

/** @import { Foreign } from './types' */

/** OpenClaw fires these, and this gateway does not. */
const UNFIRED = `before_agent_finalize before_agent_run before_install before_message_write channel_pairing_requested
  cron_changed cron_reconciled inbound_claim model_call_started reply_dispatch reply_payload_sending resolve_exec_env skill_changed
  skill_proposal_changed skill_proposal_evaluate subagent_delivery_target subagent_progress subagent_spawning`;

/** A policy is asked before every ordinary hook. */
const POLICY_PRIORITY = 1_000_000;

/** @param {unknown} value */
const whole = (value) => (Number.isFinite(value) ? Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, Math.round(Number(value)))) : undefined);

/**
 * A guard with a mistaken matcher is asked about every call, and not about none.
 * @param {string} hook
 * @param {unknown} given
 */
function matcherOf(hook, given) {
  const names = [given].flat();
  if (names.every((name) => typeof name === 'string')) return names.join('|');
  ledger.report(`the matcher of its hook "${hook}" is not a list of names, so the hook sees every tool`);
  return undefined;
}

/**
 * @param {string} name
 * @param {Function} handler
 * @param {Foreign} [options]
 */
exports.on = function on(name, handler, options) {
  if (!Object.hasOwn(shapes, name)) {
    const why = UNFIRED.split(/\s+/).includes(name) ? 'this gateway never fires' : 'is not a typed hook of OpenClaw';
    return ledger.report(`it listens to "${name}", which ${why}`);
  }
  if (!ledger.needFunction(handler, `the hook "${name}"`, 'handler')) return;
  const { as = name, trigger, event, context, read } = shapes[name];
  const matcher = name.endsWith('_tool_call') && options?.matcher ? matcherOf(name, options.matcher) : undefined;
  const registration = { kind: 'hook', name: as, priority: whole(options?.priority), timeoutMs: whole(options?.timeoutMs), matcher };
  ledger.add(registration, async (facts) => {
    if (trigger && facts.scope.trigger !== trigger) return undefined;
    const shown = context(facts);
    if (options?.eligibleTriggers && !options.eligibleTriggers.includes(/** @type {Foreign} */ (shown).trigger)) return undefined;
    const result = await handler(event(facts), shown);
    return typeof result === 'object' && result !== null ? read?.(result, facts) : undefined;
  });
};

/** @param {Foreign} policy */
exports.registerTrustedToolPolicy = function registerTrustedToolPolicy(policy) {
  if (!ledger.needFunction(policy?.evaluate, `the tool policy "${policy?.id}"`, 'evaluate')) return;
  const evaluate = async (/** @type {unknown[]} */ ...args) => {
    const decision = await policy.evaluate(...args);
    return decision?.allow === false ? { block: true, blockReason: decision.reason } : decision;
  };
  exports.on('before_tool_call', evaluate, { priority: POLICY_PRIORITY, matcher: policy.matcher });
};
