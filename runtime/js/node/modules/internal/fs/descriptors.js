'use strict';
// The functions of fs that take a file descriptor, and those that read or write a whole file.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const take = require('./arguments');
const { S_IFCHR, S_IFIFO } = require('./constants');
const { Stats } = require('./stats');

/** @template [T=any] @typedef {import('internal/io/steps').Steps<T>} Steps */

/** Descriptors below this are the VM's standard streams, which are not files of the host. */
const firstFile = 3;

/** @param {unknown} fd */
const on = (fd) => ({ handle: take.descriptor(fd) });

/** @param {unknown} value */
function positionOf(value) {
  const position = typeof value === 'bigint' ? Number(value) : value;
  return typeof position === 'number' && position >= 0 ? check.integer('position', position) : null;
}

/**
 * The part of a buffer that a read or a write names, either in three arguments or in one object.
 * @param {unknown} buffer
 * @param {any[]} range
 */
function part(buffer, ...range) {
  if (!ArrayBuffer.isView(buffer)) throw errors.invalidType('buffer', 'an instance of Buffer, TypedArray, or DataView', buffer);
  const [first, length, position] = range[0] && typeof range[0] === 'object' ? [range[0].offset, range[0].length, range[0].position] : range;
  const offset = check.integer('offset', first ?? 0, 0);
  const room = buffer.byteLength - offset;
  if (room < 0) throw errors.outOfRange('offset', `<= ${buffer.byteLength}`, offset);
  if (length > room) throw errors.outOfRange('length', `<= ${room}`, length);
  return { bytes: host.view(buffer).subarray(offset, offset + check.integer('length', length ?? room, 0)), position: positionOf(position) };
}

/** @type {(fd: unknown, content: {text?: string, data?: string}, position: number | null) => Steps<number>} */
function* put(fd, content, position) {
  if (fd !== 1 && fd !== 2) return yield ['fs.write', { ...on(fd), ...content, position }];
  const data = content.text ?? check.buffer(content.data);
  require('internal/process/output').write(fd, data);
  return Buffer.byteLength(data);
}

/** @type {Uint8Array} What the host has read of standard input beyond what was asked for. */
let unread = new Uint8Array();

/** @type {(length: number) => Steps<Uint8Array>} */
function* readInput(length) {
  const data = unread.length > 0 ? unread : host.decode(yield ['process.read', {}]);
  unread = data.subarray(length);
  return data.subarray(0, length);
}

/** @type {() => Steps<Buffer>} */
function* readAllInput() {
  const chunks = [];
  do chunks.push(yield* readInput(Infinity));
  while (chunks[chunks.length - 1].length > 0);
  return Buffer.concat(chunks);
}

/**
 * The descriptor behind a number or a FileHandle.
 * @param {any} file
 * @returns {number | undefined}
 */
const descriptorOf = (file) => (typeof file === 'number' ? file : file?.fd);

/** @type {Record<string, import('internal/io/steps').Procedure>} */
const descriptors = {
  *open(file, flags, mode) {
    return yield ['fs.open', { path: check.path(file), flags: take.flags(flags ?? 'r'), mode: take.mode(mode ?? 0o666) }];
  },

  *close(fd) { if (take.descriptor(fd) >= firstFile) yield ['fs.close', on(fd)]; },
  *fchmod(fd, mode) { yield ['fs.fchmod', { ...on(fd), mode: take.mode(mode) }]; },
  *fchown(fd, uid, gid) { yield ['fs.fchown', { ...on(fd), ...take.owner(uid, gid) }]; },
  *fsync(fd) { if (take.descriptor(fd) >= firstFile) yield ['fs.fsync', on(fd)]; },
  *fdatasync(fd) { yield* descriptors.fsync(fd); },
  *ftruncate(fd, length) { yield ['fs.ftruncate', { ...on(fd), length: Math.max(check.integer('len', length ?? 0), 0) }]; },
  *futimes(fd, atime, mtime) { yield ['fs.futimes', { ...on(fd), ...take.times(atime, mtime) }]; },

  *fstat(fd, options) {
    if (take.descriptor(fd) >= firstFile) return new Stats(yield ['fs.fstat', on(fd)], options?.bigint);
    return new Stats({ mode: require('tty').isatty(fd) ? S_IFCHR : S_IFIFO }, options?.bigint);
  },

  *read(fd, buffer, ...range) {
    if (buffer === undefined || (typeof buffer === 'object' && !ArrayBuffer.isView(buffer))) {
      return yield* descriptors.read(fd, buffer?.buffer ?? Buffer.alloc(16384), buffer);
    }
    const { bytes, position } = part(buffer, ...range);
    if (bytes.length === 0) return { bytesRead: 0, buffer };
    const data = fd === 0 ? yield* readInput(bytes.length) : host.decode(yield ['fs.read', { ...on(fd), length: bytes.length, position }]);
    bytes.set(data);
    return { bytesRead: data.length, buffer };
  },

  *readv(fd, buffers, position) {
    let bytesRead = 0;
    for (const buffer of buffers) {
      const read = yield* descriptors.read(fd, buffer, { position: positionOf(position) === null ? null : position + bytesRead });
      bytesRead += read.bytesRead;
      if (read.bytesRead < buffer.byteLength) break;
    }
    return { bytesRead, buffers };
  },

  *write(fd, buffer, ...rest) {
    if (typeof buffer === 'string') return { bytesWritten: yield* put(fd, take.content(buffer, rest[1]), positionOf(rest[0])), buffer };
    const { bytes, position } = part(buffer, ...rest);
    return { bytesWritten: yield* put(fd, take.content(bytes), position), buffer };
  },

  *writev(fd, buffers, position) {
    const all = Buffer.concat(buffers.map((/** @type {unknown} */ buffer) => part(buffer).bytes));
    return { bytesWritten: yield* put(fd, take.content(all), positionOf(position)), buffers };
  },

  *readFile(file, options) {
    const { encoding, flag, signal } = take.options(options);
    const [handle, asText] = [descriptorOf(file), check.isUTF8(encoding)];
    if (handle === 0) return check.encoded(yield* readAllInput(), encoding);
    const { text, data } = yield handle === undefined
      ? ['fs.readFile', { path: check.path(file), flags: take.flags(flag ?? 'r'), mode: 0o666, asText }, signal]
      : ['fs.readRest', { handle, asText }, signal];
    return asText && !data ? (text ?? '') : check.encoded(check.buffer(data), encoding);
  },

  *writeFile(file, data, options) {
    const { encoding, flag, mode, flush, signal } = take.options(options);
    const [fd, content] = [descriptorOf(file), take.content(data, encoding)];
    if (fd === undefined) {
      yield ['fs.writeFile', { path: check.path(file), flags: take.flags(flag || 'w'), mode: take.mode(mode ?? 0o666), flush, ...content }, signal];
      return;
    }
    yield* put(fd, content, null);
    if (flush) yield* descriptors.fsync(fd);
  },

  *appendFile(file, data, given) {
    const options = take.options(given);
    yield* descriptors.writeFile(file, data, { ...options, flag: options.flag || 'a' });
  },
};

module.exports = descriptors;
