'use strict';
// The CommonJS loader for the modules of a VM's options. It is the first code that a VM runs.

/** @type {Map<string, {exports: any}>} */
const loaded = new Map();
/** @type {typeof import('internal/native')} */
let native;

/**
 * @param {string} request
 * @param {string} parent the id of the module that asks
 */
function resolve(request, parent) {
  if (request.startsWith('node:')) return request.slice(5);
  if (!request.startsWith('.')) return request;
  const parts = parent.split('/').slice(0, -1);
  for (const part of request.replace(/\.js$/, '').split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/**
 * Loads a module once. Gives undefined if there is none of that name.
 * @param {string} name
 * @returns {{exports: any} | undefined}
 */
function find(name) {
  const known = loaded.get(name);
  if (known) return known;
  const found = native.load(name);
  if (!found) return undefined;
  const [run, id, file] = found;
  const module = loaded.get(id) ?? evaluate(run, id, file);
  loaded.set(name, module);
  return module;
}

/**
 * @param {import('internal/native').ModuleFunction} run
 * @param {string} id
 * @param {string} [file]
 */
function evaluate(run, id, file) {
  const module = { id, filename: file ?? id, exports: {} };
  const folder = module.filename.slice(0, Math.max(module.filename.lastIndexOf('/'), module.filename.lastIndexOf('\\'), 0));
  loaded.set(id, module);
  try {
    run.call(module.exports, module.exports, file ? scriptRequire(file) : runtimeRequire(id), module, module.filename, folder);
  } catch (error) {
    loaded.delete(id);
    throw error;
  }
  return module;
}

/** @param {string} request */
function notFound(request) {
  const [code, message] = request.startsWith('node:')
    ? ['ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${request}`]
    : ['MODULE_NOT_FOUND', `Cannot find module '${request}'`];
  return Object.assign(new Error(message), { code });
}

/** @param {string} parent */
function runtimeRequire(parent) {
  return (/** @type {string} */ request) => {
    const module = find(resolve(request, parent));
    if (!module) throw notFound(request);
    return module.exports;
  };
}

/**
 * A script can also load files, where the VM has the module `module`.
 * @param {string} file
 */
function scriptRequire(file) {
  const fromDisk = () => find('module')?.exports.createRequire(find('path')?.exports.resolve(file));
  const require = (/** @type {string} */ request) => {
    const module = typeof request === 'string' && !request.startsWith('.') && find(resolve(request, ''));
    if (module) return module.exports;
    const other = fromDisk();
    if (!other) throw notFound(request);
    return other(request);
  };
  require.resolve = (/** @type {string} */ request, /** @type {object} */ options) => fromDisk().resolve(request, options);
  require.cache = {};
  return require;
}

/**
 * Gives the hooks through which Go drives the VM.
 * @param {typeof native} natives
 */
exports.boot = (natives) => {
  native = natives;
  loaded.set('internal/native', { exports: natives });
  loaded.set('internal/loader', { exports });
  return runtimeRequire('')('internal/hooks');
};
exports.find = find;
exports.notFound = notFound;
exports.load = runtimeRequire('');
