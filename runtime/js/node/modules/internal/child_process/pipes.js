'use strict';
// Streams on our ends of a child's pipes.

const { Readable, Writable } = require('stream');
const host = require('internal/host');
const check = require('internal/io/arguments');

/** @typedef {(error?: Error | null) => void} Done */

/** @param {number} handle */
function pipe(handle) {
  /** @type {Promise<any> | undefined} */
  let pending;
  let referenced = true;
  return {
    /** @type {(name: string, args: object, done: Function) => void} */
    start(name, args, done) {
      pending = host.start(name, { handle, ...args }, { unref: !referenced });
      check.settle(pending, (/** @type {unknown[]} */ ...outcome) => {
        pending = undefined;
        done(...outcome);
      });
    },
    /** Resolves when no read follows the last: the output has ended, or waits for its consumer. */
    async rested() {
      do {
        await pending?.catch(() => {});
        await new Promise((resolve) => setImmediate(resolve));
      } while (pending);
    },
    /** @type {(error: Error | null, done: Done) => void} */
    destroy(error, done) {
      host.call('fs.close', { handle });
      done(error);
    },
    /** A socket's ref and unref, which Node's pipes have. */
    holding: {
      ref() {
        referenced = true;
        if (pending) host.ref(pending, true);
        return this;
      },
      unref() {
        referenced = false;
        if (pending) host.ref(pending, false);
        return this;
      },
    },
  };
}

/**
 * @param {number | null} handle none for a child that did not start
 * @returns {{stream: import('stream').Readable, rested?: () => Promise<void>}}
 */
function reader(handle) {
  if (handle === null) return { stream: new Readable({ read() { this.push(null); } }) };
  const { start, destroy, holding, rested } = pipe(handle);
  const stream = new Readable({
    destroy,
    read: (length) => start('fs.read', { length }, (/** @type {Error | null} */ error, /** @type {string} */ data) => {
      if (error) stream.destroy(error);
      else if (!stream.destroyed) check.push(stream, data ? check.buffer(data) : null);
    }),
  });
  // Reading ahead lets a child write and end while nobody listens.
  stream.read(0);
  return { stream: Object.assign(stream, holding), rested };
}

/** @param {number | null} handle none for a child that did not start */
function writer(handle) {
  if (handle === null) return new Writable({ write: (_chunk, _encoding, done) => done() });
  const { start, destroy, holding } = pipe(handle);
  /** @type {Writable} */
  const stream = new Writable({
    destroy,
    writev: (chunks, done) => start('fs.write', { data: host.encode(Buffer.concat(chunks.map(({ chunk }) => chunk))) }, (/** @type {any} */ error) => {
      done(error && !stream.destroyed ? Object.assign(error, { message: `write ${error.code}` }) : null);
    }),
  });
  return Object.assign(stream, holding);
}

module.exports = { reader, writer };
