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
  tools: 'createMemoryGetTool createMemorySearchTool registerMemoryCli',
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
  host.call('bridge.enqueue', { sessionKey: options.sessionKey, text: `System: ${text.trim()}`, note: true });
  return true;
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
  system: () => lacking('api.runtime.system', 'formatNativeDependencyHint requestHeartbeat requestHeartbeatNow runHeartbeatOnce', {
    enqueueSystemEvent,
    runCommandWithTimeout: require('./process').runCommandWithTimeout,
  }),
  agent: () => lacking('api.runtime.agent', 'ensureAgentWorkspace resolveAgentTimeoutMs resolveThinkingDefault runEmbeddedAgent runEmbeddedPiAgent', {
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
  events: () => ({ onAgentEvent: neverFired('onAgentEvent'), onSessionTranscriptUpdate: neverFired('onSessionTranscriptUpdate') }),
};

exports.version = VERSION;
for (const [name, make] of Object.entries(groups)) host.lazy(exports, name, make);
for (const [name, members] of Object.entries(ABSENT)) host.lazy(exports, name, () => lacking(`api.runtime.${name}`, members));
