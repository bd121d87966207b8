'use strict';

const { invalidType } = require('internal/errors');
const host = require('internal/host');

/** @type {(name: string, value: unknown) => void} */
const checkFunction = (name, value) => {
  if (typeof value !== 'function') throw invalidType(name, 'function', value);
};

const custom = Symbol.for('nodejs.util.promisify.custom');

/** @param {any} original */
function promisify(original) {
  checkFunction('original', original);
  if (original[custom]) return Object.defineProperty(original[custom], custom, { value: original[custom], configurable: true });
  /** @type {(this: unknown, ...args: unknown[]) => Promise<unknown>} */
  const promised = function (...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (/** @type {unknown} */ error, /** @type {unknown} */ value) => (error ? reject(error) : resolve(value)));
    });
  };
  const { prototype: _, ...properties } = Object.getOwnPropertyDescriptors(original);
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return Object.defineProperties(promised, { ...properties, [custom]: { value: promised, configurable: true } });
}
promisify.custom = custom;

/** @param {(...args: unknown[]) => Promise<unknown>} original */
function callbackify(original) {
  checkFunction('original', original);
  const falsy = (/** @type {unknown} */ reason) =>
    Object.assign(new Error('Promise was rejected with falsy value'), { code: 'ERR_FALSY_VALUE_REJECTION', reason });
  return /** @this {unknown} */ function (/** @type {any[]} */ ...args) {
    const callback = args.pop();
    checkFunction('last', callback);
    original.apply(this, args).then(
      (value) => host.nextTick(callback.bind(this), null, value),
      (reason) => host.nextTick(callback.bind(this), reason || falsy(reason)),
    );
  };
}

/** @type {(child: Function, parent: Function) => void} */
function inherits(child, parent) {
  checkFunction('ctor', child);
  checkFunction('superCtor', parent);
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** @type {(original: Function, message: string, code?: string) => Function} */
function deprecate(original, message, code) {
  let warned = false;
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  const deprecated = function (...args) {
    if (!warned) process.emitWarning(message, 'DeprecationWarning', code);
    warned = true;
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  };
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

/** @type {(section: string, ready?: (log: Function) => void) => Function} */
function debuglog(section, ready) {
  const name = section.toUpperCase();
  const matches = (/** @type {string} */ pattern) =>
    new RegExp(`^${pattern.trim().replace(/[|\\{}()[\]^$+?.]/g, '\\$&').replaceAll('*', '.*')}$`, 'i').test(name);
  /** @type {boolean | undefined} */
  let enabled;
  const isEnabled = () => (enabled ??= (process.env.NODE_DEBUG ?? '').split(',').some(matches));
  const log = (/** @type {unknown[]} */ ...args) => {
    const first = ready;
    ready = undefined;
    first?.(log);
    if (isEnabled()) console.error('%s %d: %s', name, process.pid, exports.format(...args));
  };
  return Object.defineProperty(log, 'enabled', { get: isEnabled, enumerable: true });
}

/** @returns {Map<number, [string, string]>} */
const getSystemErrorMap = () => new Map(host.call('process.errnos').map((/** @type {any} */ e) => [e.number, [e.code, e.text]]));
const systemError = (/** @type {0 | 1} */ part) => (/** @type {number} */ errno) =>
  getSystemErrorMap().get(errno)?.[part] ?? `Unknown system error ${errno}`;

Object.assign(exports, {
  promisify, callbackify, inherits, deprecate, debuglog, getSystemErrorMap,
  debug: debuglog,
  getSystemErrorName: systemError(0),
  getSystemErrorMessage: systemError(1),
  isArray: Array.isArray,
  _extend: Object.assign,
  toUSVString: (/** @type {unknown} */ text) => `${text}`.toWellFormed(),
  aborted: async (/** @type {AbortSignal} */ signal) => void (signal.aborted || (await require('events').once(signal, 'abort'))),
});

// Libraries take these from util as they load, mostly never to call them, so the large module behind them waits for a call.
const formatting = () => require('internal/util/inspect');
exports.format = (/** @type {unknown[]} */ ...args) => formatting().format(...args);
exports.formatWithOptions = (/** @type {object} */ options, /** @type {unknown[]} */ ...args) => formatting().formatWithOptions(options, ...args);
exports.stripVTControlCharacters = (/** @type {string} */ text) => formatting().stripVTControlCharacters(text);
exports.inspect = function inspect(/** @type {unknown[]} */ ...args) {
  return formatting().inspect(...args);
};
Object.assign(exports.inspect, { custom: Symbol.for('nodejs.util.inspect.custom') });
for (const name of ['defaultOptions', 'colors', 'styles']) {
  Object.defineProperty(exports.inspect, name, {
    get: () => formatting().inspect[name],
    set: (value) => void (formatting().inspect[name] = value),
  });
}

host.lazy(exports, 'types', () => require('util/types'));
host.lazy(exports, 'isDeepStrictEqual', () => require('internal/util/equal').isDeepStrictEqual);
host.lazy(exports, 'styleText', () => require('internal/util/style'));
host.lazy(exports, 'parseArgs', () => require('thirdparty/parseargs').parseArgs);
host.lazy(exports, 'TextEncoder', () => require('internal/web/text').TextEncoder);
host.lazy(exports, 'TextDecoder', () => require('internal/web/text').TextDecoder);
host.lacking(exports, 'util', [
  'MIMEParams', 'MIMEType', 'diff', 'getCallSites', 'parseEnv', 'transferableAbortController', 'transferableAbortSignal',
  'convertProcessSignalToExitCode', 'setTraceSigInt',
]);
