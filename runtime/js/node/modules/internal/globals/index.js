'use strict';
// Node's globals. This runs in every VM, so it only names them.

const host = require('internal/host');

/** @type {Record<string, () => unknown>} */
const globals = {
  process: () => require('process'),
  console: () => require('console'),
  Buffer: () => require('buffer').Buffer,
  performance: () => require('perf_hooks').performance,
  structuredClone: () => require('internal/web/clone').structuredClone,
  navigator: () => require('internal/web/navigator'),
  DOMException: () => require('internal/web/dom_exception'),
  Intl: () => require('internal/intl/index'),
  ...require('./io'),
  ...require('./network'),
};

const exported = {
  timers: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'setImmediate', 'clearImmediate'],
  'internal/web/base64': ['atob', 'btoa'],
  'internal/web/text': ['TextEncoder', 'TextDecoder'],
  'internal/web/abort': ['AbortController', 'AbortSignal'],
  'internal/web/events': ['Event', 'EventTarget', 'CustomEvent', 'MessageEvent'],
  'internal/web/messages': ['MessageChannel', 'MessagePort'],
};
for (const [module, names] of Object.entries(exported)) {
  for (const name of names) globals[name] = () => require(module)[name];
}
for (const name in globals) host.lazy(globalThis, name, globals[name], false);

const resolved = Promise.resolve();
globalThis.global = globalThis;
globalThis.queueMicrotask = function queueMicrotask(/** @type {() => void} */ callback) {
  if (typeof callback !== 'function') throw require('internal/errors').invalidType('callback', 'function', callback);
  resolved.then(() => host.guard(callback));
};

require('./language');
