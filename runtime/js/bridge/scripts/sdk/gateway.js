'use strict';
// Helpers that know the gateway: its config, folders, session keys and log.

const config = require('../config');
const ledger = require('../ledger');
const logger = require('../logger');

/** @import { Foreign } from '../types' */

exports.loadConfig = () => config.whole();
exports.getRuntimeConfig = () => config.whole();
exports.getRuntimeConfigSnapshot = () => config.whole();
exports.resolvePluginConfigObject = (/** @type {Foreign} */ whole, /** @type {string} */ id) => whole?.plugins?.entries?.[id]?.config;
exports.resolveLivePluginConfigObject = (/** @type {Function | undefined} */ load, /** @type {string} */ id, /** @type {unknown} */ atStart) =>
  (load ? exports.resolvePluginConfigObject(load(), id) : atStart);
exports.writeConfigFile = config.refuseWrite('writeConfigFile');
exports.mutateConfigFile = config.refuseWrite('mutateConfigFile');
exports.replaceConfigFile = config.refuseWrite('replaceConfigFile');
exports.updateConfig = config.refuseWrite('updateConfig');
exports.resolveGatewayPort = (/** @type {Foreign} */ whole) => Number(process.env.OPENCLAW_GATEWAY_PORT) || (whole?.gateway?.port ?? 18789);

exports.resolveStateDir = () => ledger.setup.stateDir;
exports.resolveUserPath = (/** @type {string} */ path) => (path.trim().startsWith('~') ? require('internal/host').call('bridge.resolvePath', path.trim()) : require('path').resolve(path.trim()));
exports.resolveDefaultAgentId = () => config.agent().id;
exports.resolveAgentDir = (/** @type {unknown} */ _, /** @type {string} */ id) => config.agentDir(id);
exports.resolveAgentWorkspaceDir = (/** @type {unknown} */ _, /** @type {string} */ id) => config.agent(id).workspace;
exports.resolvePreferredOpenClawTmpDir = () => {
  const dir = require('path').join(ledger.setup.stateDir, 'tmp');
  require('fs').mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
};

/** @param {string | undefined} id */
const slug = (id) => (id ?? '').trim().toLowerCase().replace(/[^a-z0-9_-]+/g, '-').replace(/^-+|-+$/g, '').slice(0, 64);

exports.DEFAULT_ACCOUNT_ID = 'default';
exports.DEFAULT_MAIN_KEY = 'main';
exports.normalizeAccountId = (/** @type {string} */ id) => slug(id) || 'default';
exports.normalizeAgentId = (/** @type {string | undefined} */ id) => slug(id) || 'main';
exports.buildAgentMainSessionKey = (/** @type {Foreign} */ { agentId, mainKey }) => `agent:${exports.normalizeAgentId(agentId)}:${mainKey?.trim().toLowerCase() || 'main'}`;
exports.parseAgentSessionKey = (/** @type {string} */ key) => {
  const found = /^agent:([^:]+):(.+)$/i.exec(key?.trim() ?? '');
  return found && { agentId: found[1].toLowerCase(), rest: found[2] };
};
exports.resolveAgentIdFromSessionKey = (/** @type {string} */ key) => exports.normalizeAgentId(exports.parseAgentSessionKey(key)?.agentId);
exports.isSubagentSessionKey = (/** @type {string} */ key) => /^(agent:[^:]+:)?subagent:/i.test(key ?? '');
exports.isCronSessionKey = (/** @type {string} */ key) => /^agent:[^:]+:cron:/i.test(key ?? '');

exports.createSubsystemLogger = logger.create;
exports.getChildLogger = (/** @type {Foreign} */ bindings) => logger.create(bindings?.subsystem ?? bindings?.module);
exports.logDebug = logger.plain.debug;
exports.logInfo = logger.plain.info;
exports.logWarn = logger.plain.warn;
exports.logError = logger.plain.error;
exports.onDiagnosticEvent = (/** @type {Function} */ listener) => require('../diagnostics').listen(listener);
exports.emitDiagnosticEvent = (/** @type {object} */ event) => require('../diagnostics').emit(event);

exports.runCommandWithTimeout = (/** @type {string[]} */ argv, /** @type {unknown} */ limits) => require('../runtime/process').runCommandWithTimeout(argv, limits);
exports.runPluginCommandWithTimeout = async (/** @type {Foreign} */ { argv, ...options }) => {
  try {
    const { code, stdout, stderr } = await exports.runCommandWithTimeout(argv, options);
    return { code: code ?? 1, stdout, stderr };
  } catch (error) {
    return { code: 1, stdout: '', stderr: /** @type {Error} */ (error).message };
  }
};

exports.readJsonFileWithFallback = async (/** @type {string} */ path, /** @type {unknown} */ fallback) => {
  const fs = require('fs');
  const exists = fs.existsSync(path);
  return { value: (exists ? require('./values').safeParseJson(fs.readFileSync(path, 'utf8')) : null) ?? fallback, exists };
};
exports.writeJsonFileAtomically = async (/** @type {string} */ path, /** @type {unknown} */ value) => {
  const fs = require('fs');
  const draft = `${path}.${require('crypto').randomUUID()}.tmp`;
  fs.mkdirSync(require('path').dirname(path), { recursive: true, mode: 0o700 });
  fs.writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  fs.renameSync(draft, path);
};
