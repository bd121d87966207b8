'use strict';
// Finds the file that a require means, by Node's rules for CommonJS.

const fs = require('fs');
const path = require('path');
const { coded } = require('internal/errors');

const conditions = ['node', 'require', 'default'];

/** @param {string} file */
function isFile(file) {
  try {
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** @param {string} folder */
function manifestIn(folder) {
  const file = path.join(folder, 'package.json');
  return isFile(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}

const asFile = (/** @type {string} */ base) => ['', '.js', '.json', '.node'].map((ending) => base + ending).find(isFile);

/** @param {string} base */
function asFileOrFolder(base) {
  const file = asFile(base);
  if (file) return file;
  const main = manifestIn(base)?.main;
  const index = (/** @type {string} */ folder) => asFile(path.join(folder, 'index'));
  return (main && (asFile(path.join(base, main)) ?? index(path.join(base, main)))) || index(base);
}

/**
 * Follows conditions and alternatives to a path.
 * @param {any} target
 * @returns {string | undefined}
 */
function choose(target) {
  if (typeof target !== 'object' || target === null) return target ?? undefined;
  const choices = Array.isArray(target) ? target : Object.keys(target).filter((key) => conditions.includes(key)).map((key) => target[key]);
  return choices.map(choose).find(Boolean);
}

/**
 * Looks a name up in `exports` or `imports`. The pattern with the longest beginning wins.
 * @param {Record<string, unknown>} table
 * @param {string} name
 */
function lookUp(table, name) {
  if (Object.hasOwn(table, name)) return choose(table[name]);
  const [best] = Object.keys(table)
    .map((key) => key.split('*'))
    .filter((parts) => parts.length === 2 && name.startsWith(parts[0]) && name.slice(parts[0].length).endsWith(parts[1]))
    .sort((a, b) => b[0].length - a[0].length || b[1].length - a[1].length);
  return best && choose(table[best.join('*')])?.replaceAll('*', () => name.slice(best[0].length, name.length - best[1].length));
}

/**
 * @param {string} folder a package's
 * @param {string} subpath "." or "./x"
 */
function inPackage(folder, subpath) {
  const exported = manifestIn(folder)?.exports;
  if (!exported) return asFileOrFolder(path.join(folder, subpath));
  const target = lookUp(Object.keys(exported)[0]?.startsWith('.') ? exported : { '.': exported }, subpath);
  if (!target) {
    throw coded(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `Package subpath '${subpath}' is not defined by "exports" in ${path.join(folder, 'package.json')}`);
  }
  return [path.join(folder, target)].find(isFile);
}

/**
 * @param {string} request
 * @param {string} folder
 * @returns {string | undefined}
 */
function find(request, folder) {
  if (/^\.\.?([\\/]|$)/.test(request) || path.isAbsolute(request)) return asFileOrFolder(path.resolve(folder, request));
  const name = request.split('/', request.startsWith('@') ? 2 : 1).join('/');
  for (let at = path.resolve(folder), below; at !== below; below = at, at = path.dirname(at)) {
    const imports = request.startsWith('#') && manifestIn(at)?.imports;
    const target = imports && lookUp(imports, request);
    const file = target ? find(target, at) : inPackage(path.join(at, 'node_modules', name), `.${request.slice(name.length)}`);
    if (file) return file;
  }
  return undefined;
}

/** @type {(request: string, folder: string) => string | undefined} */
module.exports = (request, folder) => {
  const file = find(request, folder);
  return file && fs.realpathSync(file);
};
