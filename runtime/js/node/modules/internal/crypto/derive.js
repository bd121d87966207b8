'use strict';
// Deriving keys from secrets.

const host = require('internal/host');
const check = require('internal/io/arguments');
const { digestName } = require('./digests');
const { secret } = require('./keys');

const maxInt = 2 ** 31 - 1;

/**
 * @param {string} name
 * @param {unknown} value
 */
const octets = (name, value) => host.encode(secret(name, value));

/** @type {Record<string, import('internal/io/steps').Procedure>} */
module.exports = {
  *pbkdf2(password, salt, iterations, length, digest) {
    return check.buffer(yield ['crypto.pbkdf2', {
      hash: digestName(check.string('digest', digest)), secret: octets('password', password), salt: octets('salt', salt),
      iterations: check.integer('iterations', iterations, 1, maxInt), length: check.integer('keylen', length, 0, maxInt),
    }]);
  },

  *hkdf(digest, key, salt, info, length) {
    return host.decode(yield ['crypto.hkdf', {
      hash: digestName(digest), secret: octets('ikm', key), salt: octets('salt', salt), info: octets('info', info),
      length: check.integer('length', length, 0, maxInt),
    }]).buffer;
  },

  *scrypt(password, salt, length, options = {}) {
    return check.buffer(yield ['crypto.scrypt', {
      secret: octets('password', password), salt: octets('salt', salt), length: check.integer('keylen', length, 0, maxInt),
      n: check.integer('N', options.N || options.cost || 16384, 1, maxInt),
      r: check.integer('r', options.r || options.blockSize || 8, 1, maxInt),
      p: check.integer('p', options.p || options.parallelization || 1, 1, maxInt),
      maxMemory: check.integer('maxmem', options.maxmem || 32 << 20, 1),
    }]);
  },
};
