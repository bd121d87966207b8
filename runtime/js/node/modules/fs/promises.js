'use strict';
// Node's fs/promises.

const host = require('internal/host');
const { runLater, promiseForm } = require('internal/io/steps');
const descriptors = require('internal/fs/descriptors');
const paths = require('internal/fs/paths');
const take = require('internal/fs/arguments');

/** @type {Record<string, any>} */
const fs = { constants: require('internal/fs/constants'), readFile: promiseForm(descriptors.readFile) };
module.exports = fs;

for (const [name, procedure] of Object.entries(paths)) fs[name] = promiseForm(procedure);

/** @param {unknown[]} args */
async function open(...args) {
  const { FileHandle } = require('internal/fs/handle');
  return new FileHandle(await runLater(descriptors.open(...args)));
}

/**
 * Writes text, bytes, or an iterable or a stream of them.
 * @param {any} file
 * @param {unknown} data
 * @param {import('internal/fs/arguments').Options} options
 */
async function write(file, data, options) {
  if (typeof data === 'string' || !require('internal/fs/handle').isSequence(data)) return runLater(descriptors.writeFile(file, data, options));
  if (file?.writeFile) return file.writeFile(data, options);
  const handle = await open(file, options.flag || 'w', options.mode);
  try {
    await handle.writeFile(data, options);
  } finally {
    await handle.close();
  }
}

fs.open = open;

/** @type {(file: unknown, data: unknown, options?: unknown) => Promise<void>} */
fs.writeFile = async (file, data, options) => write(file, data, take.options(options));

/** @type {(file: unknown, data: unknown, options?: any) => Promise<void>} */
fs.appendFile = async (file, data, options) => write(file, data, { ...take.options(options), flag: options?.flag || 'a' });

fs.glob = async function* glob(/** @type {unknown[]} */ ...args) {
  yield* await runLater(paths.glob(...args));
};

host.lazy(fs, 'watch', () => require('internal/fs/watch').changes);
host.lacking(fs, 'fs.promises', ['lchmod', 'mkdtempDisposable']);
