'use strict';
// The process as a plugin sees it. Its environment, directory and exit are its own, and never the gateway's.

const EventEmitter = require('events');
const host = require('internal/host');
const native = require('internal/native');
const info = require('internal/process/info');

/** The release of Node.js whose behaviour this runtime follows. */
const nodeVersion = '24.0.0';

const identity = () => host.call('process.identity');

/** @param {[number, number]} [since] */
function hrtime(since = [0, 0]) {
  const [seconds, nanoseconds] = host.call('process.clock');
  const borrow = nanoseconds < since[1] ? 1 : 0;
  return [seconds - since[0] - borrow, nanoseconds - since[1] + borrow * 1e9];
}
hrtime.bigint = () => hrtime().reduce((total, part) => total * 1_000_000_000n + BigInt(part), 0n);

function memoryUsage() {
  const [used] = native.memory();
  return { rss: memoryUsage.rss(), heapTotal: used, heapUsed: used, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => host.call('process.usage').rss;

function cpuUsage(since = { user: 0, system: 0 }) {
  const { user, system } = host.call('process.usage');
  return { user: user - since.user, system: system - since.system };
}

/**
 * @param {number} pid
 * @param {string | number} [signal]
 */
function kill(pid, signal = 'SIGTERM') {
  const errors = require('internal/errors');
  if (pid != (pid | 0)) throw errors.invalidType('pid', 'number', pid);
  const number = typeof signal === 'number' ? signal : host.call('process.signals')[signal];
  if (number === undefined) throw errors.coded(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  host.call('process.kill', { pid: Number(pid), signal: number });
  return true;
}

/**
 * @param {string | Error} warning
 * @param {string | {type?: string, code?: string, detail?: string}} [type]
 * @param {string} [code]
 */
function emitWarning(warning, type, code) {
  const options = typeof type === 'object' ? type : { type: typeof type === 'string' ? type : undefined, code };
  const error = typeof warning === 'string' ? new Error(warning) : warning;
  if (error !== warning) {
    error.name = options.type ?? 'Warning';
    Object.assign(error, options.code && { code: options.code }, options.detail && { detail: options.detail });
  }
  if (error.name === 'DeprecationWarning' && process.noDeprecation) return;
  host.nextTick(() => {
    host.log('warn', `${error.name}: ${error.message}`);
    process.emit('warning', error);
  });
}

const exitCode = () => Number(process.exitCode ?? (host.program.failed ? 1 : 0));

/**
 * Ends this plugin's VM. The gateway goes on.
 * @param {number} [code]
 */
function exit(code) {
  if (code !== undefined) process.exitCode = code;
  if (!process._exiting) {
    process._exiting = true;
    host.guard(() => process.emit('exit', exitCode()));
  }
  native.exit(exitCode());
}

/** @type {any} */
const process = Object.assign(new EventEmitter(), {
  title: 'openclaw',
  version: `v${nodeVersion}`,
  versions: { node: nodeVersion },
  release: { name: 'node' },
  features: {},
  config: { variables: {} },
  platform: info.platform,
  arch: info.arch,
  execArgv: [],
  exitCode: undefined,
  nextTick: host.nextTick,
  hrtime, memoryUsage, cpuUsage, kill, emitWarning, exit,
  abort: () => native.exit(134),
  uptime: () => performance.now() / 1000,
  cwd() {
    host.note('process.cwd', '');
    return host.call('process.cwd');
  },
  chdir(/** @type {string} */ directory) {
    host.call('process.chdir', directory);
  },
  umask: (/** @type {number=} */ mask) => (mask === undefined ? host.call('process.umask') : host.missing('process.umask(mask)')()),
  getBuiltinModule: (/** @type {string} */ name) => (require('module').isBuiltin(name) ? require(name) : undefined),
});
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });

if (info.platform !== 'win32') {
  for (const id of ['uid', 'gid', 'euid', 'egid']) process[`get${id}`] = () => identity()[id];
}
for (const name of info.crossBuild ? /** @type {const} */ (['platform', 'arch']) : []) {
  Object.defineProperty(process, name, {
    get: function get() {
      const [reader] = native.frames(native.rawStack(get));
      if (!reader?.file.startsWith('node:')) host.note(`process.${name}`, '');
      return info[name];
    },
  });
}
host.lazy(process, 'env', () => require('internal/process/env'));
host.lazy(process, 'pid', () => identity().pid);
host.lazy(process, 'ppid', () => identity().ppid);
host.lazy(process, 'execPath', () => identity().executable);
host.lazy(process, 'argv0', () => process.argv[0]);
// Modules compare argv[1] with their own file to learn whether they are the main program, which a plugin never is.
host.lazy(process, 'argv', () => [info.capture ? 'openclaw' : process.execPath, 'openclaw', ...info.args]);
['stdin', 'stdout', 'stderr'].forEach((name, fd) => host.lazy(process, name, () => require('internal/process/stdio').open(fd)));
host.lacking(process, 'process', [
  'binding', 'dlopen', 'execve', 'getActiveResourcesInfo', 'getgroups', 'initgroups', 'loadEnvFile', 'resourceUsage',
  'setegid', 'seteuid', 'setgid', 'setgroups', 'setuid', 'setSourceMapsEnabled', 'setUncaughtExceptionCaptureCallback',
  'availableMemory', 'constrainedMemory', 'hasUncaughtExceptionCaptureCallback', 'openStdin', 'reallyExit', 'ref',
  'threadCpuUsage', 'unref',
]);

Object.assign(host.program, {
  uncaught(/** @type {unknown} */ error, /** @type {string} */ origin) {
    process.emit('uncaughtExceptionMonitor', error, origin);
    return process.emit('uncaughtException', error, origin);
  },
  rejected: (/** @type {unknown} */ reason, /** @type {unknown} */ promise) => process.emit('unhandledRejection', reason, promise),
  beforeExit: () => process.emit('beforeExit', exitCode()),
  exit,
});

module.exports = process;
