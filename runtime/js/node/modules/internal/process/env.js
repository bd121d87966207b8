'use strict';
// process.env: a copy for this VM, which holds only strings, and tells a capture what is read.

const host = require('internal/host');
const { capture, platform } = require('./info');

/** @type {Record<string | symbol, string | undefined>} */
const variables = host.call('process.env');

/**
 * Windows ignores the case of a name.
 * @param {string | symbol} name
 */
function spelled(name) {
  if (platform !== 'win32' || typeof name !== 'string') return name;
  return Object.keys(variables).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}

/** @param {string | symbol} name */
function read(name) {
  if (capture && typeof name === 'string' && !(name in Object.prototype)) host.note('process.env', name);
  return spelled(name);
}

module.exports = new Proxy(variables, {
  get: (target, name) => target[read(name)],
  has: (target, name) => read(name) in target,
  getOwnPropertyDescriptor: (target, name) => Reflect.getOwnPropertyDescriptor(target, read(name)),
  set: (target, name, value) => Reflect.set(target, spelled(name), `${value}`),
  deleteProperty: (target, name) => delete target[spelled(name)],
  ownKeys(target) {
    host.note('process.env', '');
    return Reflect.ownKeys(target);
  },
});
