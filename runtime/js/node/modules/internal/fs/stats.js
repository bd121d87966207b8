'use strict';
// Stats and Dirent.

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFBLK, S_IFCHR, S_IFIFO, S_IFSOCK } = require('./constants');

const typeOf = Symbol('type');

class Typed {
  /** @returns {number} the S_IFMT bits */
  [typeOf]() { return 0; }
  isFile() { return this[typeOf]() === S_IFREG; }
  isDirectory() { return this[typeOf]() === S_IFDIR; }
  isSymbolicLink() { return this[typeOf]() === S_IFLNK; }
  isBlockDevice() { return this[typeOf]() === S_IFBLK; }
  isCharacterDevice() { return this[typeOf]() === S_IFCHR; }
  isFIFO() { return this[typeOf]() === S_IFIFO; }
  isSocket() { return this[typeOf]() === S_IFSOCK; }
}

class Stats extends Typed {
  /**
   * @param {Record<string, any>} [status] what the host found; all zeros without it
   * @param {boolean} [bigint]
   */
  constructor(status = {}, bigint = false) {
    super();
    const fields = /** @type {Record<string, any>} */ (this);
    for (const name of ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks']) {
      fields[name] = (bigint ? BigInt : Number)(status[name] ?? 0);
    }
    for (const name of ['atime', 'mtime', 'ctime', 'birthtime']) {
      const [seconds, nanoseconds] = status[name] ?? [0, 0];
      if (bigint) fields[`${name}Ns`] = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
      fields[`${name}Ms`] = bigint ? fields[`${name}Ns`] / 1_000_000n : seconds * 1e3 + nanoseconds / 1e6;
      fields[name] = new Date(Math.round(Number(fields[`${name}Ms`])));
    }
  }

  [typeOf]() { return Number(Reflect.get(this, 'mode')) & S_IFMT; }
}

class Dirent extends Typed {
  #type;

  /**
   * @param {string} name
   * @param {number} type
   * @param {string} parentPath
   */
  constructor(name, type, parentPath) {
    super();
    this.name = name;
    this.parentPath = parentPath;
    this.#type = type;
  }

  /** Node 20's name for parentPath. */
  get path() { return this.parentPath; }

  [typeOf]() { return this.#type; }
}

module.exports = { Stats, Dirent };
