'use strict';
// Node's fs: the synchronous and the callback form of each function.

const host = require('internal/host');
const check = require('internal/io/arguments');
const { runNow, runLater, syncForm, callbackForm, promiseForm } = require('internal/io/steps');
const constants = require('internal/fs/constants');
const descriptors = require('internal/fs/descriptors');
const paths = require('internal/fs/paths');
const { Stats, Dirent } = require('internal/fs/stats');

const { F_OK, R_OK, W_OK, X_OK } = constants;

/** @type {Record<string, any>} */
const fs = { constants, F_OK, R_OK, W_OK, X_OK, Stats, Dirent };
module.exports = fs;

for (const [name, procedure] of Object.entries({ ...paths, ...descriptors })) {
  fs[name] = callbackForm(procedure);
  fs[`${name}Sync`] = syncForm(procedure);
}

// These give a count and a buffer: as two arguments, as only the count, or promisified as one object.
for (const name of ['read', 'readv', 'write', 'writev']) {
  fs[name] = Object.defineProperty(callbackForm(descriptors[name], Object.values), check.promisified, { value: promiseForm(descriptors[name]) });
  fs[`${name}Sync`] = (/** @type {unknown[]} */ ...args) => Object.values(runNow(descriptors[name](...args)))[0];
}

fs.realpath.native = callbackForm(paths.realpath);
fs.realpathSync.native = syncForm(paths.realpath);

fs.close = (/** @type {number} */ fd, done = (/** @type {Error | null} */ error) => error && host.uncaught(error)) => {
  callbackForm(descriptors.close)(fd, done);
};

/**
 * @param {unknown} file
 * @returns {import('internal/io/steps').Steps<boolean>}
 */
function* exists(file) {
  try {
    yield* paths.access(file);
    return true;
  } catch {
    return false;
  }
}

fs.existsSync = syncForm(exists);
fs.exists = (/** @type {unknown} */ file, /** @type {Function} */ done) => {
  check.callback(done, 'cb');
  runLater(exists(file)).then((found) => host.guard(done, found));
};
Object.defineProperty(fs.exists, check.promisified, { value: promiseForm(exists) });

fs.openAsBlob = async (/** @type {unknown} */ file, /** @type {{type?: string}} */ options) => new Blob([await runLater(descriptors.readFile(file))], options);
fs.createReadStream = (/** @type {unknown[]} */ ...args) => new fs.ReadStream(...args);
fs.createWriteStream = (/** @type {unknown[]} */ ...args) => new fs.WriteStream(...args);

host.lazy(fs, 'promises', () => require('fs/promises'));
host.lazy(fs, 'Dir', () => require('internal/fs/dir').Dir);
for (const name of /** @type {const} */ (['ReadStream', 'WriteStream'])) host.lazy(fs, name, () => require('internal/fs/streams')[name]);
for (const name of /** @type {const} */ (['watch', 'watchFile', 'unwatchFile'])) host.lazy(fs, name, () => require('internal/fs/watch')[name]);
host.lacking(fs, 'fs', ['mkdtempDisposableSync', 'Utf8Stream']);
