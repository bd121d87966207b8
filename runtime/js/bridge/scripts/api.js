'use strict';
// The object that register gets.

const host = require('internal/host');
const ledger = require('./ledger');

/** @import { Foreign } from './types' */

/** The members that work, by the script that has them. A script is loaded when one of its members is first called. */
const MEMBERS = {
  './tools': ['registerTool'],
  './hooks': ['on', 'registerTrustedToolPolicy'],
  './events': ['registerHook'],
  './commands': ['registerCommand', 'registerAutoReply'],
  './cli': ['registerCli'],
  './serving': ['registerHttpRoute', 'registerHttpHandler', 'registerGatewayMethod', 'registerService'],
  './memory': ['registerMemoryCapability', 'registerMemoryPromptSection', 'registerMemoryPromptSupplement', 'registerMemoryPromptPreparation'],
  './lifecycle': ['registerRuntimeLifecycle'],
  './contextengine': ['registerContextEngine'],
};

/** What OpenClaw lets a plugin register, and this gateway has no use for. */
const UNHONOURED = `
  AgentEventSubscription AgentHarness AgentToolResultMiddleware AutoEnableProbe BoardWidgetContentKind CliBackend
  CodexAppServerExtensionFactory CompactionProvider ConfigMigration ControlUiDescriptor DecisionProvider DetachedTaskRuntime
  EmbeddingProvider GatewayAccessPolicy GatewayDiscoveryService HostedMediaResolver ImageGenerationProvider InteractiveHandler
  McpServerConnectionResolver MediaUnderstandingProvider MemoryCorpusSupplement MemoryEmbeddingProvider MemoryFlushPlan
  MemoryRuntime MigrationProvider ModelCatalogProvider MusicGenerationProvider NodeCliFeature NodeHostCommand NodeInvokePolicy
  Provider RealtimeTranscriptionProvider RealtimeVoiceProvider Reload SecurityAuditCollector SessionAction
  SessionCatalog SessionExtension SessionSchedulerJob SpeechProvider TextTransforms ToolMetadata TranscriptSourceProvider
  VideoGenerationProvider WebFetchProvider WebSearchProvider WidgetPresenter WorkerProvider`;

const ABSENT = 'emitAgentEvent scheduleSessionTurn sendSessionAttachment unscheduleSessionTurnsByTag';

/** @param {string} list */
const words = (list) => list.trim().split(/\s+/);

/** @param {Foreign} definition what the plugin exports */
exports.create = function create(definition) {
  const { id, name, version, entry } = ledger.setup;
  const described = typeof definition === 'function' ? {} : definition;
  /** @type {Record<string, any>} */
  const api = {
    id,
    name: described.name ?? (name || id),
    version: described.version ?? version,
    description: described.description,
    registrationMode: 'full',
    logger: require('./logger').plain,
    resolvePath: (/** @type {string} */ path) => host.call('bridge.resolvePath', String(path).trim()),
    registerChannel,
    onConversationBindingResolved: unhonoured('onConversationBindingResolved'),
  };
  host.lazy(api, 'source', () => host.call('bridge.file', entry));
  host.lazy(api, 'rootDir', () => host.call('bridge.file', '.'));
  host.lazy(api, 'config', () => require('./config').whole());
  host.lazy(api, 'pluginConfig', () => require('./config').own());
  host.lazy(api, 'runtime', () => require('./runtime/index'));
  for (const [script, members] of Object.entries(MEMBERS)) {
    for (const member of members) api[member] = (/** @type {unknown[]} */ ...args) => void require(script)[member](...args);
  }
  for (const member of words('clearRunContext enqueueNextTurnInjection getRunContext setRunContext')) {
    api[member] = (/** @type {unknown} */ request) => /** @type {Foreign} */ (require('./lifecycle'))[member](request);
  }
  for (const kind of words(UNHONOURED)) api[`register${kind}`] = unhonoured(`register${kind}`);
  require('./absent').lacking('api', ABSENT, api);
  return Object.assign(api, groups(api));
};

/**
 * The newer releases offer some members in groups as well.
 * @param {Record<string, unknown>} api
 */
function groups(api) {
  const pick = (/** @type {string} */ names) => Object.fromEntries(words(names).map((name) => [name, api[name]]));
  return {
    session: {
      state: pick('registerSessionExtension'),
      workflow: pick('enqueueNextTurnInjection registerSessionSchedulerJob sendSessionAttachment scheduleSessionTurn unscheduleSessionTurnsByTag'),
      controls: pick('registerSessionAction registerControlUiDescriptor'),
    },
    agent: { events: pick('registerAgentEventSubscription emitAgentEvent') },
    runContext: pick('setRunContext getRunContext clearRunContext'),
    lifecycle: pick('registerRuntimeLifecycle'),
  };
}

/** @param {string} member */
function unhonoured(member) {
  return (/** @type {Foreign} */ subject) => {
    const id = typeof subject?.id === 'string' ? ` for "${subject.id}"` : '';
    ledger.report(`it calls api.${member}${id}, which this gateway does not support`);
  };
}

/** @param {Foreign} registration */
function registerChannel(registration) {
  const id = (registration?.plugin ?? registration)?.id;
  ledger.report(`it registers the channel "${id}", and a channel must be written in Go`, { fatal: true });
}
