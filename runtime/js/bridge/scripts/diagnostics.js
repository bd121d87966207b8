'use strict';
// onDiagnosticEvent. Of OpenClaw's diagnostic events, only model.usage is sent.

const ledger = require('./ledger');

/** @type {Set<Function>} */
const listeners = new Set();
let seq = 0;

/** @param {Function} listener */
exports.listen = function listen(listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
};

/** @param {object} event */
exports.emit = function emit(event) {
  const stamped = { ...event, seq: ++seq, ts: Date.now() };
  for (const listener of listeners) require('internal/host').guard(listener, stamped);
};

/** Listeners usually come when a service starts, which is too late to register a hook for them. */
exports.watch = function watch() {
  ledger.add({ kind: 'hook', name: 'model_call_ended' }, ({ scope, provider, model, usage, durationMs = 0, error }) => {
    if (error) return;
    const { sessionKey, sessionId, agentId, chat } = scope;
    exports.emit({ type: 'model.usage', sessionKey, sessionId, agentId, channel: chat.channel || undefined, provider, model, usage: require('./messages').showUsage(usage), durationMs });
  });
};
