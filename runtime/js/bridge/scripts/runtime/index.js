'use strict';
// api.runtime. A function that OpenClaw has and this gateway lacks throws its own name.

const host = require('internal/host');
const { lacking } = require('../absent');
const config = require('../config');
const ledger = require('../ledger');
const logger = require('../logger');

/** @import { Foreign } from '../types' */

/** The release of OpenClaw whose API this is. */
const VERSION = '2026.9.6';

/** The groups of which nothing works. */
const ABSENT = {
  gateway: 'request',
  hooks: 'dispatchHookAgentTurn',
  imageGeneration: 'generate listProviders',
  media: 'detectMime getImageMetadata isVoiceCompatibleAudio loadWebMedia mediaKindFromMime resizeToJpeg',
  mediaUnderstanding: 'describeImageFile describeImageFileWithModel describeVideoFile extractStructuredWithModel runFile transcribeAudioFile',
  modelAuth: 'getApiKeyForModel getRuntimeAuthForModel isProviderApiKeyConfigured resolveApiKeyForProvider',
  modelConfig: 'resolveAllowedModelRef resolveDefaultModelForAgent resolveModelRuntimePolicy',
  musicGeneration: 'generate listProviders',
  nodes: 'invoke list openDuplex',
  stt: 'transcribeAudioFile',
  tts: 'listVoices prepareTtsRequest textToSpeech textToSpeechStream textToSpeechTelephony',
  videoGeneration: 'generate listProviders',
  webSearch: 'listProviders search',
};

/**
 * @param {string} text
 * @param {Foreign} options
 */
function enqueueSystemEvent(text, options) {
  if (!options?.sessionKey) throw new TypeError('enqueueSystemEvent needs a sessionKey');
  if (!text.trim()) return false;
  host.call('bridge.enqueue', { agentId: options.agentId, sessionKey: options.sessionKey, text: `System: ${text.trim()}`, note: true });
  return true;
}

/** @type {Set<string>} The heartbeats that are about to be asked for. */
const waking = new Set();

/** @param {Foreign} [request] */
function requestHeartbeat({ agentId, sessionKey, reason = 'a plugin has news', heartbeat, coalesceMs = 250 } = {}) {
  const key = JSON.stringify([agentId, sessionKey, heartbeat?.target]);
  if (waking.has(key)) return;
  waking.add(key);
  setTimeout(() => {
    waking.delete(key);
    host.start('bridge.enqueue', { agentId, sessionKey, text: String(reason), heartbeat: true, heartbeatTarget: heartbeat?.target })
      .catch((error) => logger.plain.error('cannot queue the heartbeat that it asked for:', error));
  }, coalesceMs);
}

/** Null is also OpenClaw's answer when it has no index of memory files, so plugins go on without the tool. */
function noMemoryTool() {
  ledger.report('it asks api.runtime.tools for the tools of memory-core, which this gateway does not lend to another plugin');
  return null;
}

/** @param {string} name */
const neverFired = (name) => () => {
  ledger.report(`it listens through api.runtime.events.${name}, which this gateway never fires`);
  return () => {};
};

/** @type {Record<string, () => object>} */
const groups = {
  config: () => ({
    current: config.whole,
    loadConfig: config.whole,
    ...Object.fromEntries(['writeConfigFile', 'mutateConfigFile', 'replaceConfigFile'].map((name) => [name, config.refuseWrite(`api.runtime.config.${name}`)])),
  }),
  system: () => lacking('api.runtime.system', 'formatNativeDependencyHint runHeartbeatOnce', {
    enqueueSystemEvent,
    requestHeartbeat,
    requestHeartbeatNow: requestHeartbeat,
    runCommandWithTimeout: require('./process').runCommandWithTimeout,
  }),
  agent: () => lacking('api.runtime.agent', 'ensureAgentWorkspace', {
    ...require('./embedded'),
    resolveAgentDir: (/** @type {unknown} */ _, /** @type {string} */ id) => config.agentDir(id),
    resolveAgentWorkspaceDir: (/** @type {unknown} */ _, /** @type {string} */ id) => config.agent(id).workspace,
    resolveAgentIdentity: (/** @type {unknown} */ _, /** @type {string} */ id) => config.whole().agents.entries[config.agent(id).id].identity,
    session: lacking('api.runtime.agent.session', 'createSessionEntry getSessionEntry listSessionEntries loadSessionStore patchSessionEntry resolveStorePath upsertSessionEntry'),
  }),
  llm: () => lacking('api.runtime.llm', 'acquireLocalService', { complete: require('./agents').complete }),
  subagent: () => lacking('api.runtime.subagent', 'deleteSession', require('./agents').subagent),
  channel: () => require('./channels'),
  state: () => lacking('api.runtime.state', 'openBlobStore openChannelIngressDrain openChannelIngressQueue', {
    resolveStateDir: () => ledger.setup.stateDir,
    ...require('./store'),
  }),
  logging: () => ({
    shouldLogVerbose: () => host.call('bridge.verbose', {}),
    getChildLogger: (/** @type {Foreign} */ bindings) => logger.create(bindings?.subsystem ?? bindings?.module),
  }),
  tools: () => lacking('api.runtime.tools', 'registerMemoryCli', { createMemoryGetTool: noMemoryTool, createMemorySearchTool: noMemoryTool }),
  events: () => ({ onAgentEvent: neverFired('onAgentEvent'), onSessionTranscriptUpdate: neverFired('onSessionTranscriptUpdate') }),
};

exports.version = VERSION;
for (const [name, make] of Object.entries(groups)) host.lazy(exports, name, make);
for (const [name, members] of Object.entries(ABSENT)) host.lazy(exports, name, () => lacking(`api.runtime.${name}`, members));
