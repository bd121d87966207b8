'use strict';
// The standard streams as stream objects.

const { Readable, Writable } = require('stream');
const host = require('internal/host');
const { terminals } = require('./info');
const { write } = require('./output');

/** @param {number} fd */
function output(fd) {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      write(fd, chunk);
      done();
    },
  });
  return Object.assign(stream, { fd, _isStdio: true });
}

/** Reads only while it flows, so that a paused stdin lets a command end. */
function input() {
  /** @type {Promise<string | null> | undefined} */
  let reading;
  const stream = new Readable({
    read() {
      reading = host.start('process.read', null, { unref: stream.isPaused() && stream.listenerCount('readable') === 0 });
      reading.then(
        (data) => host.guard(() => stream.push(data && Buffer.from(data, 'base64'))),
        (error) => stream.destroy(error),
      );
    },
  });
  const holding = (/** @type {boolean} */ held) => () => {
    if (reading) host.ref(reading, held);
    return stream;
  };
  stream.on('pause', holding(false)).on('close', holding(false)).on('resume', holding(true));
  return Object.assign(stream, { fd: 0, ref: holding(true), unref: holding(false) });
}

/** @param {number} fd */
exports.open = (fd) => {
  const stream = fd === 0 ? input() : output(fd);
  return terminals[fd] ? require('./terminal').attach(stream, fd) : stream;
};
