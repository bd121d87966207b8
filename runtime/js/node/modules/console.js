'use strict';

const host = require('internal/host');
const { command } = require('internal/process/info');

/** @typedef {'debug' | 'info' | 'warn' | 'error'} Level */

/**
 * Plain text, which is most of what is logged, does not need util.
 * @param {unknown[]} args
 */
function format(args) {
  const isPlain = (/** @type {unknown} */ arg) =>
    typeof arg === 'string' || typeof arg === 'boolean' || (typeof arg === 'number' && !Object.is(arg, -0));
  const plain = args.every(isPlain) && (args.length < 2 || !String(args[0]).includes('%'));
  return plain ? args.join(' ') : require('util').format(...args);
}

/** @param {number} milliseconds */
const duration = (milliseconds) => (milliseconds < 1000 ? `${milliseconds.toFixed(3)}ms` : `${(milliseconds / 1000).toFixed(3)}s`);

/**
 * The methods of a console, which need no `this`.
 * @param {(level: Level, text: string) => void} emit
 */
function methods(emit) {
  let indent = '';
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, number>} */
  const timers = new Map();
  const at = (/** @type {Level} */ level) => (/** @type {unknown[]} */ ...args) => {
    emit(level, indent ? format(args).replace(/^/gm, indent) : format(args));
  };
  const [log, warn, error] = [at('info'), at('warn'), at('error')];
  const group = (/** @type {unknown[]} */ ...label) => {
    if (label.length > 0) log(...label);
    indent += '  ';
  };
  const timeLog = (label = 'default', /** @type {unknown[]} */ ...args) => {
    const began = timers.get(label);
    if (began === undefined) process.emitWarning(`No such label '${label}'`);
    else log('%s: %s', label, duration(performance.now() - began), ...args);
  };
  return {
    log, warn, error, group, timeLog,
    info: log,
    dirxml: log,
    debug: at('debug'),
    groupCollapsed: group,
    groupEnd: () => void (indent = indent.slice(2)),
    dir: (/** @type {unknown} */ value, options = {}) => log(require('util').inspect(value, { customInspect: false, ...options })),
    trace: (/** @type {unknown[]} */ ...args) => error(Object.assign(new Error(format(args)), { name: 'Trace' }).stack),
    assert(/** @type {unknown} */ holds, /** @type {unknown[]} */ ...args) {
      if (!holds) warn(args.length > 0 ? `Assertion failed: ${format(args)}` : 'Assertion failed');
    },
    count(label = 'default') {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log(`${label}: ${counts.get(label)}`);
    },
    countReset: (label = 'default') => void counts.delete(label),
    time: (label = 'default') => void timers.set(label, performance.now()),
    timeEnd(label = 'default') {
      timeLog(label);
      timers.delete(label);
    },
    table: (/** @type {unknown} */ data, /** @type {string[]=} */ columns) =>
      log(typeof data === 'object' && data !== null ? require('internal/util/table')(data, columns) : data),
    // In Node these act only on a terminal or under an inspector.
    clear() {},
    profile() {},
    profileEnd() {},
    timeStamp() {},
  };
}

const isProblem = (/** @type {Level} */ level) => level === 'warn' || level === 'error';

class Console {
  /**
   * @param {any} options a stream, or an object with stdout and stderr
   * @param {NodeJS.WritableStream} [errors]
   */
  constructor(options, errors) {
    const { stdout, stderr = stdout } = typeof options?.write === 'function' ? { stdout: options, stderr: errors } : options;
    Object.assign(this, methods((level, text) => (isProblem(level) ? stderr : stdout).write(`${text}\n`)));
  }
}

/** @type {(level: Level, text: string) => void} */
const print = (level, text) => require('internal/process/output').write(isProblem(level) ? 2 : 1, `${text}\n`);

module.exports = Object.assign(Object.create(Console.prototype), methods(command ? print : host.log), { Console });
