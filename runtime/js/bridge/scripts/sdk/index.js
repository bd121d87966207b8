'use strict';
// openclaw/plugin-sdk. Its root and all its subpaths serve the same helpers.
// The Go side lists their names from the lines of this folder that start with `exports.`.

const { absent } = require('../absent');

const helpers = { ...require('./entry'), ...require('./params'), ...require('./values'), ...require('./gateway'), ...require('./text'), ...require('./requests') };

/** Loaders ask for these to learn what kind of thing a module is. */
const PROBED = ['then', 'default', '__esModule', 'toJSON'];

/** @param {string} path */
function open(path) {
  // The bundler copies a module's own members and keeps its prototype, so that is where absent names are answered.
  const fallback = new Proxy({}, {
    get: (target, name) => (typeof name === 'symbol' || name in target || PROBED.includes(name) ? Reflect.get(target, name) : absent(`${name} of ${path}`)),
  });
  return Object.create(fallback, Object.getOwnPropertyDescriptors(helpers));
}

module.exports = { open };
