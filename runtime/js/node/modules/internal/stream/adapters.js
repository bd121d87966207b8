'use strict';
// Between Node's streams and the web's.

const { finished } = require('stream');
const errors = require('internal/errors');
const { settle } = require('internal/io/arguments');

/** @typedef {(error?: Error | null) => void} Done */

/**
 * The methods of a Node stream that reads a web stream.
 * @param {ReadableStream} source
 */
function reading(source) {
  if (typeof source?.getReader !== 'function') throw errors.invalidType('readableStream', 'an instance of ReadableStream', source);
  const reader = source.getReader();
  return {
    /** @this {import('stream').Readable} */
    read() {
      settle(reader.read(), (/** @type {Error} */ error, /** @type {IteratorResult<unknown>} */ next) => {
        if (next) this.push(next.done ? null : next.value);
        else this.destroy(error);
      });
    },
    /** @type {(error: Error | null, done: Done) => void} */
    destroy: (error, done) => settle(reader.cancel(error), () => done(error)),
  };
}

/**
 * The methods of a Node stream that writes to a web stream.
 * @param {WritableStream} sink
 */
function writing(sink) {
  if (typeof sink?.getWriter !== 'function') throw errors.invalidType('writableStream', 'an instance of WritableStream', sink);
  const writer = sink.getWriter();
  return {
    /** @type {(chunk: unknown, encoding: string, done: Done) => void} */
    write: (chunk, _encoding, done) => settle(writer.write(chunk), done),
    /** @type {(done: Done) => void} */
    final: (done) => settle(writer.close(), done),
    /** @type {(error: Error | null, done: Done) => void} */
    destroy: (error, done) => settle(error ? writer.abort(error) : writer.close(), () => done(error)),
  };
}

/** @param {{readable: ReadableStream, writable: WritableStream}} pair */
function both({ readable, writable }) {
  const [reader, writer] = [reading(readable), writing(writable)];
  /** @type {(error: Error | null, done: Done) => void} */
  const destroy = (error, done) => reader.destroy(error, () => writer.destroy(error, done));
  return { ...reader, ...writer, destroy };
}

/** @param {NodeJS.ErrnoException} error */
const forWeb = (error) => (error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? Object.assign(errors.abortError(), { cause: error }) : error);

/**
 * @param {import('stream').Readable} source
 * @param {import('stream/web').QueuingStrategy} [strategy]
 */
function toReadableStream(source, strategy) {
  if (typeof source?.pipe !== 'function') throw errors.invalidType('streamReadable', 'an stream.Readable', source);
  const { readableObjectMode: objects, readableHighWaterMark: highWaterMark } = source;
  let cancelled = false;
  return new ReadableStream({
    start(controller) {
      source.pause().on('data', (chunk) => {
        if (cancelled) return;
        controller.enqueue(!objects && chunk instanceof Uint8Array ? new Uint8Array(chunk) : chunk);
        if (Number(controller.desiredSize) <= 0) source.pause();
      });
      finished(source, { writable: false }, (error) => {
        if (error) controller.error(forWeb(error));
        else if (!cancelled) controller.close();
      });
    },
    pull: () => void source.resume(),
    cancel(reason) {
      cancelled = true;
      source.destroy(reason ?? errors.abortError());
    },
  }, strategy ?? { highWaterMark, size: (chunk) => (objects ? 1 : chunk.length) });
}

/** @param {import('stream').Writable} sink */
function toWritableStream(sink) {
  if (typeof sink?.write !== 'function') throw errors.invalidType('streamWritable', 'an stream.Writable', sink);
  const ended = new Promise((resolve, reject) => finished(sink, { readable: false }, (error) => (error ? reject(forWeb(error)) : resolve(undefined))));
  return new WritableStream({
    start: (controller) => void ended.catch((error) => controller.error(error)),
    write: (chunk) => new Promise((resolve, reject) => {
      // Waiting for each write would stall a duplex whose other side is read only afterwards.
      if (sink.write(chunk, (error) => (error ? reject(error) : resolve()))) resolve();
    }),
    close() {
      sink.end();
      return ended;
    },
    abort: (reason) => void sink.destroy(reason ?? errors.abortError()),
  });
}

module.exports = { reading, writing, both, toReadableStream, toWritableStream };
