'use strict';
// The base of hashes, ciphers and signers. Few are used as streams, and the stream library takes longer to load than
// most plugins do, so it is loaded and an object becomes a Transform only when one of a stream's members is used.

const EventEmitter = require('events');

const members = [
  'on', 'once', 'addListener', 'prependListener', 'pipe', 'unpipe', 'read', 'write', 'end', 'push', 'pause', 'resume', 'cork', 'uncork',
  'destroy', 'setEncoding', 'setDefaultEncoding', 'readable', 'writable', 'toArray', '_readableState', '_writableState', Symbol.asyncIterator,
];

/** @param {LazyStream} object */
function becomeStream(object) {
  const { Transform } = require('stream');
  if (Object.getPrototypeOf(LazyStream.prototype) !== Transform.prototype) {
    Object.setPrototypeOf(LazyStream.prototype, Transform.prototype);
    // From here on, reading a state is enough to wake an object.
    for (const name of members) if (!String(name).endsWith('State')) Reflect.deleteProperty(LazyStream.prototype, name);
  }
  Reflect.apply(Transform, object, []);
}

class LazyStream {}

Object.setPrototypeOf(LazyStream.prototype, EventEmitter.prototype);

for (const name of members) {
  Object.defineProperty(LazyStream.prototype, name, {
    configurable: true,
    get() {
      becomeStream(this);
      return this[name];
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

module.exports = { LazyStream };
