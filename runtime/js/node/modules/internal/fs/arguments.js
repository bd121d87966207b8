'use strict';
// The arguments of fs's functions, checked and put as the host takes them.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_SYNC } = require('./constants');

/** @typedef {Record<string, any>} Options */

/**
 * Options that may also be given as only an encoding.
 * @param {any} value
 * @returns {Options}
 */
function options(value) {
  const given = typeof value === 'string' ? { encoding: value } : (value ?? {});
  if (typeof given !== 'object') throw errors.invalidType('options', 'one of type string or object', value);
  const { encoding } = given;
  if (encoding && !check.isUTF8(encoding) && encoding !== 'buffer' && !Buffer.isEncoding(encoding)) {
    throw errors.invalidValue('encoding', encoding, 'is invalid encoding');
  }
  return given;
}

/** @param {unknown} value */
function flags(value) {
  if (typeof value === 'number') return check.integer('flags', value);
  if (typeof value !== 'string' || !/^(s?rs?\+?|(x?[wa]|[wa]x|as|sa)\+?)$/.test(value)) throw errors.invalidValue('flags', value);
  let bits = value.includes('+') ? O_RDWR : value.includes('r') ? O_RDONLY : O_WRONLY;
  if (value.includes('w')) bits |= O_CREAT | O_TRUNC;
  if (value.includes('a')) bits |= O_CREAT | O_APPEND;
  if (value.includes('x')) bits |= O_EXCL;
  return value.includes('s') ? bits | O_SYNC : bits;
}

/** @param {unknown} value */
function mode(value) {
  if (typeof value !== 'string') return check.integer('mode', value, 0, 2 ** 32 - 1);
  if (!/^[0-7]+$/.test(value)) throw errors.invalidValue('mode', value, 'must be a 32-bit unsigned integer or an octal string');
  return parseInt(value, 8);
}

/** @param {unknown} value */
const descriptor = (value) => check.integer('fd', value, 0, 2 ** 31 - 1);

/** @param {unknown} value */
function seconds(value) {
  if (value instanceof Date) return value.getTime() / 1000;
  const number = typeof value === 'string' ? Number(value) : value;
  if (typeof number !== 'number' || !Number.isFinite(number)) throw errors.invalidType('time', 'an instance of Date or an Time in seconds', value);
  return number < 0 ? Date.now() / 1000 : number;
}

/**
 * @param {unknown} atime
 * @param {unknown} mtime
 */
const times = (atime, mtime) => ({ atime: seconds(atime), mtime: seconds(mtime) });

/**
 * @param {unknown} uid
 * @param {unknown} gid
 */
const owner = (uid, gid) => ({ uid: check.integer('uid', uid, -1, 2 ** 32 - 1), gid: check.integer('gid', gid, -1, 2 ** 32 - 1) });

/**
 * What is to be written, as text where the host can take that.
 * @param {unknown} data
 * @param {string | null} [encoding]
 * @returns {{text?: string, data?: string}}
 */
function content(data, encoding, name = 'data') {
  if (typeof data === 'string' && check.isUTF8(encoding ?? 'utf8')) return { text: data };
  return { data: host.encode(check.bytes(name, data, encoding)) };
}

/**
 * A file's name in the encoding that was asked for.
 * @param {string} name
 * @param {string | null} [encoding]
 */
const spelled = (name, encoding) => (!encoding || check.isUTF8(encoding) ? name : check.encoded(Buffer.from(name), encoding));

module.exports = { options, flags, mode, descriptor, times, owner, content, spelled };
