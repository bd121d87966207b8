'use strict';
// requireApproval, in the result of before_tool_call.

const ledger = require('./ledger');

/** @import { Facts, Foreign } from './types' */

/** A request is never resolved when a later hook blocks the call, so the oldest callbacks are dropped. */
const KEPT_CALLBACKS = 1000;

/** @type {Map<number | undefined, Function>} */
const callbacks = new Map();
/** Starts at the clock, so that a ticket from a VM that has died finds no callback in this one. */
let lastTicket = Date.now() * 1000;

/**
 * @param {Foreign} request
 * @param {Facts} facts
 */
exports.describe = function describe(request, facts) {
  const wantsAnswer = typeof request.onResolution === 'function';
  if (wantsAnswer) callbacks.set(++lastTicket, request.onResolution.bind(request));
  if (callbacks.size > KEPT_CALLBACKS) callbacks.delete(callbacks.keys().next().value);
  return {
    title: String(request.title ?? facts.name),
    description: String(request.description ?? ''),
    timeoutMs: Number.isFinite(request.timeoutMs) ? request.timeoutMs : undefined,
    decisions: Array.isArray(request.allowedDecisions) ? request.allowedDecisions.map(String) : undefined,
    ticket: wantsAnswer ? lastTicket : undefined,
  };
};

ledger.handlers.set('resolution', async ({ ticket, reason }) => {
  const callback = callbacks.get(ticket);
  callbacks.delete(ticket);
  await callback?.(reason);
});
