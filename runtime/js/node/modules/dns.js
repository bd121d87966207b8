'use strict';
// node:dns: the functions of dns/promises, with callbacks.

const host = require('internal/host');
const { QUESTIONS } = require('internal/dns/resolver');
const { invalidType } = require('internal/errors');

/** @type {any} */
const promises = require('dns/promises');

/**
 * @param {(...args: any[]) => Promise<any>} ask
 * @param {(result: any) => unknown[]} [spread] the callback's arguments after the error
 */
function withCallback(ask, spread = (result) => [result]) {
  /** @this {unknown} @param {...any} args */
  function wrapped(...args) {
    const callback = args.pop();
    if (typeof callback !== 'function') throw invalidType('callback', 'function', callback);
    ask.apply(this, args).then((result) => host.guard(callback, null, ...spread(result)), (error) => host.guard(callback, error));
  }
  return Object.assign(wrapped, { [Symbol.for('nodejs.util.promisify.custom')]: ask });
}

class Resolver extends promises.Resolver {}

/** @type {Record<string, any>} */
const dns = {
  ...promises, promises, Resolver, V4MAPPED: 8, ALL: 16, ADDRCONFIG: 32,
  lookup: withCallback(promises.lookup, (found) => (Array.isArray(found) ? [found] : [found.address, found.family])),
};
for (const method of QUESTIONS) {
  dns[method] = withCallback(promises[method]);
  Object.assign(Resolver.prototype, { [method]: withCallback(promises.Resolver.prototype[method]) });
}

module.exports = dns;
