'use strict';
// fs.ReadStream and fs.WriteStream. They are plain functions because libraries such as graceful-fs apply them to
// objects of their own.

const { Readable, Writable, finished } = require('stream');
const host = require('internal/host');
const errors = require('internal/errors');
const { warnIgnored } = require('internal/ignored');
const check = require('internal/io/arguments');
const { runLater } = require('internal/io/steps');
const descriptors = require('./descriptors');
const take = require('./arguments');

/** @typedef {(error?: Error | null) => void} Done */
/** @typedef {any} FileStream A Readable or a Writable, with the fields that `attach` sets. */

const state = Symbol('file');

/**
 * @param {FileStream} stream
 * @param {unknown} path
 * @param {import('./arguments').Options} options
 * @param {string} flags
 */
function attach(stream, path, options, flags) {
  warnIgnored('a file stream', options, { fs: require('fs') });
  const handle = typeof options.fd === 'object' ? options.fd : undefined;
  stream.fd = handle?.fd ?? options.fd ?? null;
  if (stream.fd === null) {
    const text = check.path(path);
    stream.path = path instanceof Uint8Array ? path : text;
    stream.flags = options.flags ?? flags;
    stream.mode = options.mode ?? 0o666;
  }
  stream.start = stream.pos = options.start === undefined ? undefined : check.integer('start', options.start, 0);
  stream[state] = { handle, flush: options.flush, busy: undefined };
  handle?.once('close', () => stream.destroy());
}

/** What both kinds of stream do alike. */
const shared = {
  /** @this {FileStream} @param {Done} done */
  _construct(done) {
    if (this.fd !== null) return done();
    check.settle(runLater(descriptors.open(this.path, this.flags, this.mode)), (/** @type {Error} */ error, /** @type {number} */ fd) => {
      if (error) return done(error);
      this.fd = fd;
      done();
      this.emit('open', fd);
      this.emit('ready');
    });
  },

  /** @this {FileStream} @param {Error | null} error @param {Done} done */
  _destroy(error, done) {
    const { handle, flush, busy } = this[state];
    const close = async () => {
      await Promise.allSettled([busy]);
      const { fd } = this;
      if (fd === null) return;
      this.fd = null;
      try {
        if (flush) await runLater(descriptors.fsync(fd));
      } finally {
        await (handle ? handle.close() : runLater(descriptors.close(fd)));
      }
    };
    check.settle(close(), (/** @type {Error | null} */ failure) => done(error ?? failure));
  },

  /** @this {FileStream} */
  get pending() { return this.fd === null; },
};

/**
 * @this {FileStream}
 * @param {unknown} path
 * @param {unknown} [given]
 * @returns {FileStream}
 */
function ReadStream(path, given) {
  if (!(this instanceof Readable)) return Reflect.construct(ReadStream, [path, given]);
  const [stream, options] = [/** @type {FileStream} */ (this), take.options(given)];
  attach(stream, path, options, 'r');
  stream.end = options.end === undefined || options.end === Infinity ? Infinity : check.integer('end', options.end, 0);
  if (stream.start > stream.end) throw errors.outOfRange('start', `<= "end" (here: ${stream.end})`, stream.start);
  stream.bytesRead = 0;
  Reflect.apply(Readable, stream, [{ ...options, highWaterMark: options.highWaterMark ?? 64 * 1024, autoDestroy: options.autoClose ?? true }]);
}

const reading = {
  /** @this {FileStream} @param {number} wanted */
  _read(wanted) {
    const length = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
    if (length <= 0) return void this.push(null);
    this[state].busy = runLater(descriptors.read(this.fd, Buffer.allocUnsafe(length), { position: this.pos }));
    check.settle(this[state].busy, (/** @type {Error} */ error, /** @type {any} */ result) => {
      if (error) return void this.destroy(error);
      const data = result.buffer.subarray(0, result.bytesRead);
      this.bytesRead += data.length;
      if (this.pos !== undefined) this.pos += data.length;
      check.push(this, data.length > 0 ? data : null);
    });
  },

  /** @this {FileStream} @param {Done} [done] */
  close(done) {
    if (done) finished(this, done);
    this.destroy();
  },
};

/**
 * @this {FileStream}
 * @param {unknown} path
 * @param {unknown} [given]
 * @returns {FileStream}
 */
function WriteStream(path, given) {
  if (!(this instanceof Writable)) return Reflect.construct(WriteStream, [path, given]);
  const [stream, options] = [/** @type {FileStream} */ (this), take.options(given)];
  attach(stream, path, options, 'w');
  stream.bytesWritten = 0;
  Reflect.apply(Writable, stream, [{ ...options, decodeStrings: true, defaultEncoding: options.encoding, autoDestroy: options.autoClose ?? true }]);
}

const writing = {
  /** @this {FileStream} @param {Array<{chunk: Buffer}>} chunks @param {Done} done */
  _writev(chunks, done) {
    this[state].busy = runLater(descriptors.writev(this.fd, chunks.map(({ chunk }) => chunk), this.pos));
    check.settle(this[state].busy, (/** @type {Error} */ error, /** @type {{bytesWritten: number}} */ result) => {
      if (error) return done(error);
      this.bytesWritten += result.bytesWritten;
      if (this.pos !== undefined) this.pos += result.bytesWritten;
      done();
    });
  },

  /** @this {FileStream} @param {Done} [done] */
  close(done) {
    if (done && this.closed) return host.nextTick(done);
    if (done) this.once('close', done);
    this.once('finish', () => this.destroy()).end();
  },

  destroySoon: Writable.prototype.end,
};

for (const [Class, Base, methods] of /** @type {const} */ ([[ReadStream, Readable, reading], [WriteStream, Writable, writing]])) {
  Object.setPrototypeOf(Class, Base);
  Object.setPrototypeOf(Class.prototype, Base.prototype);
  Object.defineProperties(Class.prototype, { ...Object.getOwnPropertyDescriptors(shared), ...Object.getOwnPropertyDescriptors(methods) });
}

module.exports = { ReadStream, WriteStream };
