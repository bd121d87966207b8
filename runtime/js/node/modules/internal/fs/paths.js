'use strict';
// The functions of fs that take a path.

const errors = require('internal/errors');
const check = require('internal/io/arguments');
const take = require('./arguments');
const { S_IFMT, S_IFDIR } = require('./constants');
const { Stats, Dirent } = require('./stats');

/** @template [T=any] @typedef {import('internal/io/steps').Steps<T>} Steps */
/** @typedef {import('./arguments').Options} Options */

/** @type {(file: unknown, options: Options | undefined, noFollow: boolean) => Steps} */
function* look(file, options, noFollow) {
  try {
    return new Stats(yield ['fs.stat', { path: check.path(file), noFollow }], options?.bigint);
  } catch (/** @type {any} */ error) {
    if (options?.throwIfNoEntry === false && (error.code === 'ENOENT' || error.code === 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** @type {(path: string, options: Options) => Steps<Dirent[]>} */
function* entries(path, { recursive, encoding }) {
  const found = [];
  const folders = [path];
  for (const folder of folders) {
    for (const { name, type } of yield ['fs.readdir', { path: folder }]) {
      found.push(new Dirent(take.spelled(name, encoding), type, folder));
      if (recursive && type === S_IFDIR) folders.push(require('path').join(folder, name));
    }
  }
  return found;
}

/** @param {string} path */
function isFolderError(path) {
  const error = errors.coded(Error, 'ERR_FS_EISDIR', `Path is a directory: rm returned EISDIR (is a directory) ${path}`);
  return Object.assign(error, { name: 'SystemError', errno: 21, syscall: 'rm', path });
}

/** @type {Record<string, import('internal/io/steps').Procedure>} */
const paths = {
  *stat(file, options) { return yield* look(file, options, false); },
  *lstat(file, options) { return yield* look(file, options, true); },
  *access(file, mode) { yield ['fs.access', { path: check.path(file), mode: check.integer('mode', mode ?? 0, 0, 7) }]; },
  *chmod(file, mode) { yield ['fs.chmod', { path: check.path(file), mode: take.mode(mode) }]; },
  *chown(file, uid, gid) { yield ['fs.chown', { path: check.path(file), ...take.owner(uid, gid) }]; },
  *lchown(file, uid, gid) { yield ['fs.lchown', { path: check.path(file), ...take.owner(uid, gid) }]; },
  *utimes(file, atime, mtime) { yield ['fs.utimes', { path: check.path(file), ...take.times(atime, mtime) }]; },
  *lutimes(file, atime, mtime) { yield ['fs.lutimes', { path: check.path(file), ...take.times(atime, mtime) }]; },
  *truncate(file, length) { yield ['fs.truncate', { path: check.path(file), length: Math.max(check.integer('len', length ?? 0), 0) }]; },
  *unlink(file) { yield ['fs.unlink', { path: check.path(file) }]; },
  *rename(from, to) { yield ['fs.rename', { path: check.path(from, 'oldPath'), dest: check.path(to, 'newPath') }]; },
  *link(from, to) { yield ['fs.link', { path: check.path(from, 'existingPath'), dest: check.path(to, 'newPath') }]; },
  *symlink(target, file) { yield ['fs.symlink', { path: check.path(target, 'target'), dest: check.path(file) }]; },

  *copyFile(from, to, mode) {
    yield ['fs.copyFile', { path: check.path(from, 'src'), dest: check.path(to, 'dest'), mode: check.integer('mode', mode ?? 0, 0, 7) }];
  },

  *cp(from, to, options) {
    yield* require('./copy').copy(check.path(from, 'src'), check.path(to, 'dest'), { force: true, ...options });
  },

  *readlink(file, options) {
    const { encoding } = take.options(options);
    return take.spelled(yield ['fs.readlink', { path: check.path(file) }], encoding);
  },

  *realpath(file, options) {
    const { encoding } = take.options(options);
    return take.spelled(yield ['fs.realpath', { path: check.path(file) || '.' }], encoding);
  },

  *statfs(file, options) {
    const found = yield ['fs.statfs', { path: check.path(file) }];
    return options?.bigint ? Object.fromEntries(Object.entries(found).map(([name, value]) => [name, BigInt(value)])) : found;
  },

  *mkdir(file, options) {
    const { recursive, mode = 0o777 } = typeof options === 'object' ? (options ?? {}) : { recursive: false, mode: options };
    const first = yield ['fs.mkdir', { path: check.path(file), recursive: Boolean(recursive), mode: take.mode(mode) }];
    return first || undefined;
  },

  *mkdtemp(prefix, options) {
    const { encoding } = take.options(options);
    return take.spelled(yield ['fs.mkdtemp', { path: check.path(prefix, 'prefix') }], encoding);
  },

  *readdir(file, given) {
    const [path, options] = [check.path(file), take.options(given)];
    const found = yield* entries(path, options);
    if (options.withFileTypes) return found;
    if (!options.recursive) return found.map((entry) => entry.name);
    const { join, relative } = require('path');
    return found.map((entry) => relative(path, join(entry.parentPath, String(entry.name))));
  },

  *opendir(file, options) {
    const { Dir } = require('./dir');
    const path = check.path(file);
    try {
      return new Dir(path, yield* entries(path, take.options(options)));
    } catch (/** @type {any} */ error) {
      if (error.syscall !== 'scandir') throw error;
      throw Object.assign(error, { syscall: 'opendir', message: error.message.replace('scandir', 'opendir') });
    }
  },

  *rmdir(file, options) {
    const path = check.path(file);
    const whole = options?.recursive && (yield* look(path, undefined, true)).isDirectory();
    yield [whole ? 'fs.rm' : 'fs.rmdir', { path }];
  },

  *rm(file, options) {
    const path = check.path(file);
    const found = yield* look(path, { throwIfNoEntry: !options?.force }, true);
    if (found?.isDirectory() && !options?.recursive) throw isFolderError(path);
    if (found) yield [found.isDirectory() ? 'fs.rm' : 'fs.unlink', { path }];
  },

  *glob(patterns, { cwd = '.', exclude = [], withFileTypes = false } = {}) {
    const { basename, dirname, resolve } = require('path');
    const path = check.path(cwd, 'options.cwd');
    /** @type {(list: unknown[]) => Steps<Set<string>>} */
    function* matches(list) {
      let all = /** @type {string[]} */ ([]);
      for (const pattern of list) all = all.concat(yield ['fs.glob', { path, pattern: check.string('pattern', pattern) }]);
      return new Set(all);
    }
    /** @type {(name: string) => Steps} */
    function* present(name) {
      if (!withFileTypes) return name;
      const full = resolve(path, name);
      return new Dirent(basename(full), (yield* look(full, undefined, true)).mode & S_IFMT, dirname(full));
    }
    const listed = yield* matches(Array.isArray(exclude) ? exclude : []);
    const found = [];
    for (const name of yield* matches([patterns].flat())) {
      // What lies in an excluded folder is excluded too.
      let excluded = false;
      for (let part = name; !excluded && part !== dirname(part); part = dirname(part)) {
        excluded = typeof exclude === 'function' ? exclude(yield* present(part)) : listed.has(part);
      }
      if (!excluded) found.push(yield* present(name));
    }
    return found;
  },
};

module.exports = paths;
