'use strict';
// Node's stream: readable-stream, which is Node's own code, and what that leaves out.

const Stream = require('thirdparty/readable-stream');

const { Readable, Writable, Duplex } = Stream;
const web = () => require('internal/stream/adapters');

Stream.setDefaultHighWaterMark(false, 64 * 1024);

Readable.fromWeb = (/** @type {ReadableStream} */ source, /** @type {object} */ options) => new Readable({ ...options, ...web().reading(source) });
Readable.toWeb = (/** @type {any} */ source, /** @type {any} */ options) => web().toReadableStream(source, options?.strategy);
Writable.fromWeb = (/** @type {WritableStream} */ sink, /** @type {object} */ options) => new Writable({ ...options, ...web().writing(sink) });
Writable.toWeb = (/** @type {any} */ sink) => web().toWritableStream(sink);
Duplex.toWeb = (/** @type {any} */ both) => ({ readable: Readable.toWeb(both), writable: Writable.toWeb(both) });
Duplex.fromWeb = (/** @type {TransformStream} */ pair, /** @type {object} */ options) => new Duplex({ allowHalfOpen: false, ...options, ...web().both(pair) });

/** @param {object} [options] */
Stream.duplexPair = (options) => {
  /** @type {Array<(() => void) | undefined>} The write that waits for each side to be read. */
  const waiting = [];
  /** @type {import('stream').Duplex[]} */
  const sides = [0, 1].map((side) => new Duplex({
    ...options,
    read: () => {
      const done = waiting[side];
      waiting[side] = undefined;
      done?.();
    },
    write: (/** @type {any} */ chunk, /** @type {string} */ _encoding, /** @type {() => void} */ done) => {
      if (chunk.length === 0) return done();
      waiting[1 - side] = done;
      sides[1 - side].push(chunk);
    },
    final: (/** @type {() => void} */ done) => {
      sides[1 - side].once('end', done).push(null);
    },
  }));
  return sides;
};

module.exports = Stream;
