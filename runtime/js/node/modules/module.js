'use strict';
// createRequire, for built-in modules and for JSON and CommonJS files on disk.

const { coded, invalidType, invalidValue } = require('internal/errors');
const host = require('internal/host');
const loader = require('internal/loader');
const offered = require('internal/module/offered');
const native = require('internal/native');

/** @type {string[]} */
const builtinModules = host.call('module.builtins');
/** @type {Record<string, {id: string, filename: string, path: string, exports: any, loaded: boolean}>} */
const cache = Object.create(null);

const isBuiltin = (/** @type {string} */ name) => builtinModules.includes(name.replace(/^node:/, ''));

/**
 * @param {string} request
 * @param {string} parent
 * @param {string[]} [folders]
 */
function resolve(request, parent, folders) {
  if (typeof request !== 'string') throw invalidType('id', 'string', request);
  if (isBuiltin(request)) return request;
  if (request.startsWith('node:')) throw loader.notFound(request);
  for (const folder of folders ?? [require('path').dirname(parent)]) {
    const file = require('internal/module/resolve')(request, folder);
    if (file) return file;
  }
  throw Object.assign(loader.notFound(request), { requireStack: [parent] });
}

/**
 * @param {string} source
 * @param {string} file
 */
function compile(source, file) {
  try {
    return native.compile(source, file);
  } catch (error) {
    if (!/^\s*(import\s*[\w{*'"]|export\s)/m.test(source)) throw error;
    throw coded(Error, 'ERR_REQUIRE_ESM', `${file} is an ES module, which cannot be loaded at run time: import it, so that it is bundled`);
  }
}

/** @param {(typeof cache)[string]} module */
function evaluate(module) {
  const file = module.filename;
  if (file.endsWith('.node')) throw coded(Error, 'ERR_DLOPEN_FAILED', `${file} is a native addon, which this gateway cannot load`);
  const source = require('fs').readFileSync(file, 'utf8').replace(/^\ufeff/, '');
  if (!file.endsWith('.json')) {
    compile(source, file).call(module.exports, module.exports, createRequire(file), module, file, module.path);
    return;
  }
  try {
    module.exports = JSON.parse(source);
  } catch (error) {
    throw new SyntaxError(`${file}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {string} file */
function loadFile(file) {
  if (cache[file]) return cache[file].exports;
  cache[file] = { id: file, filename: file, path: require('path').dirname(file), exports: {}, loaded: false };
  const module = cache[file];
  try {
    evaluate(module);
  } catch (error) {
    delete cache[file];
    throw error;
  }
  module.loaded = true;
  return module.exports;
}

/** @param {string | URL} location */
function createRequire(location) {
  const isURL = String(location).startsWith('file:');
  if (!isURL && !(typeof location === 'string' && /^([\\/]|[a-z]:)/i.test(location))) {
    throw invalidValue('filename', location, 'must be a file URL object, file URL string, or absolute path string');
  }
  // Most callers only ever ask for built-in modules, so url and path wait until a file is wanted.
  const parent = () => (isURL ? require('url').fileURLToPath(location) : String(location)).replace(/[\\/]$/, '$&index.js');
  const created = (/** @type {string} */ request) => {
    // The VM's own modules, such as those of the plugin SDK, come before those on disk.
    const own = typeof request === 'string' && /^[\w@]/.test(request) && loader.find(request.replace(/^node:/, ''));
    if (own) return own.exports;
    const bundled = offered.get(request);
    return bundled ? bundled() : loadFile(resolve(request, parent()));
  };
  const find = (/** @type {string} */ request, /** @type {{paths?: string[]}=} */ options) => resolve(request, parent(), options?.paths);
  return Object.assign(created, { resolve: find, cache, main: undefined, extensions: {} });
}

const Module = host.missing('module.Module');
Object.assign(Module, {
  Module, builtinModules, isBuiltin, createRequire,
  _cache: cache,
  globalPaths: [],
  syncBuiltinESMExports() {}, // A bundle reads the exports of a built-in module afresh each time.
});
host.lacking(Module, 'module', [
  'SourceMap', 'enableCompileCache', 'findPackageJSON', 'findSourceMap', 'flushCompileCache', 'getCompileCacheDir',
  'getSourceMapsSupport', 'setSourceMapsSupport',
  'register', 'registerHooks', 'runMain', 'stripTypeScriptTypes', '_load', '_nodeModulePaths', '_resolveFilename',
]);

module.exports = Module;
