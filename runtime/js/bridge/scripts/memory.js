'use strict';
// What memory plugins add to the system prompt.

const ledger = require('./ledger');

/** @import { Foreign } from './types' */

/** @param {Function} build */
function addSection(build) {
  if (!ledger.needFunction(build, 'its memory section', 'builder')) return;
  ledger.add({ kind: 'hook', name: 'before_agent_start' }, async ({ scope }) => {
    const lines = await build({ availableTools: new Set(scope.tools), agentId: scope.agentId, agentSessionKey: scope.sessionKey, sandboxed: scope.sandboxed });
    return { appendSystemContext: [lines ?? []].flat().join('\n').trim() };
  });
}

exports.registerMemoryPromptSection = addSection;
exports.registerMemoryPromptSupplement = addSection;
exports.registerMemoryPromptPreparation = addSection;

/** @param {Foreign} capability */
exports.registerMemoryCapability = function registerMemoryCapability(capability) {
  if (capability?.promptBuilder) addSection(capability.promptBuilder.bind(capability));
  const unused = ['flushPlanResolver', 'runtime', 'publicArtifacts'].filter((part) => capability?.[part]);
  if (unused.length > 0) ledger.report(`its memory capability has ${unused.join(' and ')}, which this gateway does not use`);
};
