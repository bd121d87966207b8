'use strict';
// Node's tty. The only terminals are those of a command's standard streams.

const host = require('internal/host');
const { terminals } = require('internal/process/info');

/** @param {unknown} fd */
const isatty = (fd) => typeof fd === 'number' && terminals[fd] === true;

/**
 * A class whose only instances are the standard streams that are terminals.
 * @param {string} name
 * @param {number[]} descriptors
 */
function classOf(name, descriptors) {
  const Class = function (/** @type {number} */ fd) {
    if (!descriptors.includes(fd)) host.missing(`tty.${name} on a descriptor other than ${descriptors.join(' or ')}`)();
    return Reflect.get(process, ['stdin', 'stdout', 'stderr'][fd]);
  };
  const isInstance = (/** @type {any} */ stream) => stream?.isTTY === true && descriptors.includes(stream.fd);
  return Object.defineProperties(Class, { name: { value: name }, [Symbol.hasInstance]: { value: isInstance } });
}

const ReadStream = classOf('ReadStream', [0]);
const WriteStream = classOf('WriteStream', [1, 2]);

// Libraries ask the prototype what colours the environment allows.
for (const name of ['getColorDepth', 'hasColors']) {
  host.lazy(WriteStream.prototype, name, () => Reflect.get(require('internal/process/terminal').attach({}, 1), name));
}

module.exports = { isatty, ReadStream, WriteStream };
