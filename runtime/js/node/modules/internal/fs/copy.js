'use strict';
// fs.cp.

const { dirname, join, resolve, sep } = require('path');
const errors = require('internal/errors');
const fs = require('./paths');

/** @typedef {(from: string, to: string, options: import('./arguments').Options, ...stats: any[]) => import('internal/io/steps').Steps<void>} Copy */

/**
 * @param {string} code
 * @param {string} message
 * @param {string} path
 */
const refusal = (code, message, path) => Object.assign(errors.coded(Error, code, message), { name: 'SystemError', syscall: 'cp', path });

/** @type {Copy} */
function* copy(from, to, options) {
  if (options.filter && !(yield { value: options.filter(from, to) })) return;
  const look = options.dereference ? fs.stat : fs.lstat;
  const source = yield* look(from);
  const target = yield* look(to, { throwIfNoEntry: false });
  if (target && source.ino && source.ino === target.ino && source.dev === target.dev) {
    throw refusal('ERR_FS_CP_EINVAL', `src and dest cannot be the same ${to}`, to);
  }
  if (source.isDirectory()) return yield* copyFolder(from, to, options, source, target);
  if (target?.isDirectory()) throw refusal('ERR_FS_CP_NON_DIR_TO_DIR', `Cannot overwrite directory ${to} with non-directory ${from}`, to);
  if (!target) yield* fs.mkdir(dirname(to), { recursive: true });
  yield* (source.isSymbolicLink() ? copyLink : copyFile)(from, to, options, source, target);
}

/** @type {Copy} */
function* copyFolder(from, to, options, source, target) {
  if (target && !target.isDirectory()) throw refusal('ERR_FS_CP_DIR_TO_NON_DIR', `Cannot overwrite non-directory ${to} with directory ${from}`, to);
  if (resolve(to).startsWith(resolve(from) + sep)) throw refusal('ERR_FS_CP_EINVAL', `Cannot copy ${from} to a subdirectory of self ${to}`, to);
  if (!options.recursive) throw refusal('ERR_FS_EISDIR', `Recursive option not enabled, cannot copy a directory: ${from}`, from);
  yield* fs.mkdir(to, { recursive: true });
  for (const name of yield* fs.readdir(from)) yield* copy(join(from, name), join(to, name), options);
  if (!target) yield* fs.chmod(to, source.mode);
}

/** @type {Copy} */
function* copyFile(from, to, options, source, target) {
  if (source.isFIFO()) throw refusal('ERR_FS_CP_FIFO_PIPE', `Cannot copy a FIFO pipe: ${to}`, to);
  if (source.isSocket()) throw refusal('ERR_FS_CP_SOCKET', `Cannot copy a socket file: ${to}`, to);
  if (target && !options.force) {
    if (options.errorOnExist) throw refusal('ERR_FS_CP_EEXIST', `${to} already exists`, to);
    return;
  }
  if (target) yield* fs.unlink(to);
  yield* fs.copyFile(from, to, options.mode);
  if (options.preserveTimestamps) yield* fs.utimes(to, source.atime, source.mtime);
}

/** @type {Copy} */
function* copyLink(from, to, options, _source, target) {
  const link = yield* fs.readlink(from);
  if (target?.isSymbolicLink()) yield* fs.unlink(to);
  yield* fs.symlink(options.verbatimSymlinks ? link : resolve(dirname(from), link), to);
}

module.exports = { copy };
