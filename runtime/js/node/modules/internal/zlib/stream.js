'use strict';
// The streams of zlib.

const { Transform, finished } = require('stream');
const host = require('internal/host');
const check = require('internal/io/arguments');
const { runNow } = require('internal/io/steps');
const { settings, ending, finishOf, convert } = require('./codec');

/** @typedef {(error?: Error | null) => void} Done */

/** Written to mark the place of a flush among the writes. */
const flushMark = Buffer.alloc(0);

// A stream whose source has failed is seldom destroyed, and the host's side of it is large.
const abandoned = new FinalizationRegistry((handle) => host.call('zlib.close', { handle }));

class Zlib extends Transform {
  bytesWritten = 0;
  /** Private in Node, as _processChunk is, but the tar package depends on both. */
  _handle = { close: () => this.#release() };
  #settings;
  #flushEach;
  /** @type {number | undefined} Opened at the first write, so that a stream that is never used holds nothing. */
  #handle;
  #ended = false;
  /** @type {(() => void) | undefined} Goes on with an output that waits for its reader. */
  #resume;

  /**
   * @param {import('./codec').Kind} kind
   * @param {import('./codec').Options} options
   */
  constructor(kind, options) {
    super({ highWaterMark: options.highWaterMark, signal: options.signal });
    this.#settings = settings(kind, options);
    this.#flushEach = Boolean(options.flush);
  }

  /**
   * @param {object} piece
   * @param {Done} done
   */
  #feed(piece, done) {
    if (this.#ended || this.destroyed) return done();
    check.settle(host.start('zlib.feed', { ...piece, handle: this.#open() }), (/** @type {Error | null} */ error, /** @type {any} */ output) => {
      if (error || this.destroyed) return done(error);
      this.#ended = output.ended;
      const next = output.more ? () => this.#feed({}, done) : done;
      if (output.more) this.#resume = next;
      const wanted = !output.data || this.push(check.buffer(output.data));
      if (!output.more) next();
      else if (wanted) this.#goOn();
    });
  }

  #goOn() {
    const resume = this.#resume;
    this.#resume = undefined;
    resume?.();
  }

  /** @param {number} size */
  _read(size) {
    this.#goOn();
    super._read(size);
  }

  /**
   * @param {Buffer} chunk
   * @param {string} _encoding
   * @param {Done} done
   */
  _transform(chunk, _encoding, done) {
    this.bytesWritten += chunk.length;
    this.#feed({ data: host.encode(chunk), flush: this.#flushEach || chunk === flushMark }, done);
  }

  /** @param {Done} done */
  _flush(done) { this.#feed(ending(this.#settings), done); }

  /**
   * @param {Error | null} error
   * @param {Done} done
   */
  _destroy(error, done) {
    this.#release();
    done(error);
  }

  /**
   * @param {Buffer} chunk
   * @param {number} flush
   */
  _processChunk(chunk, flush) {
    return runNow(convert(this.#open(), { data: host.encode(chunk), flush: flush > 0, last: flush === finishOf(this.#settings) }));
  }

  #open() {
    if (this.#handle === undefined) abandoned.register(this, (this.#handle = host.call('zlib.open', this.#settings)), this);
    return this.#handle;
  }

  #release() {
    abandoned.unregister(this);
    if (this.#handle !== undefined) host.call('zlib.close', { handle: this.#handle });
    this.#handle = undefined;
  }

  /**
   * @param {any} [kind]
   * @param {() => void} [done]
   */
  flush(kind, done = typeof kind === 'function' ? kind : undefined) {
    if (!this.writableEnded) this.write(flushMark, done);
    else if (done && this.writableFinished) host.nextTick(done);
    else if (done) this.once('end', done);
  }

  reset() {
    this.#release();
    this.#ended = false;
  }

  /** @param {Done} [done] */
  close(done) {
    if (done) finished(this, done);
    this.destroy();
  }
}

host.lacking(Zlib.prototype, 'zlib.Zlib', ['params']);

/**
 * Makes a class such as Gzip, which like Node's also works without `new`.
 * @param {string} name
 * @param {import('./codec').Kind} kind
 */
function classOf(name, kind) {
  const Class = class extends Zlib {
    /** @param {import('./codec').Options} [options] */
    constructor(options) { super(kind, options ?? {}); }
  };
  return new Proxy(Object.defineProperty(Class, 'name', { value: name }), { apply: (_class, _self, [options]) => new Class(options) });
}

module.exports = { classOf };
