'use strict';
// Node's child_process.

const host = require('internal/host');
const check = require('internal/io/arguments');
const { ChildProcess, spawn, execFile } = require('internal/child_process/child');
const { spawnSync, execFileSync } = require('internal/child_process/sync');

/** @param {any} options */
const inShell = (options) => ({ ...options, shell: typeof options?.shell === 'string' ? options.shell : true });

/**
 * @param {unknown} command
 * @param {unknown} [options]
 * @param {unknown} [done]
 */
function exec(command, options, done) {
  return execFile(check.string('command', command), inShell(options), typeof options === 'function' ? options : done);
}

/**
 * @param {unknown} command
 * @param {unknown} [options]
 */
function execSync(command, options) {
  return execFileSync(check.string('command', command), inShell(options));
}

for (const run of [exec, execFile]) {
  const value = (/** @type {unknown[]} */ ...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {(error: Error | null, stdout: unknown, stderr: unknown) => void} */
    const done = (error, stdout, stderr) => (error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }));
    return Object.assign(promise, { child: Reflect.apply(run, undefined, [...args, done]) });
  };
  Object.defineProperty(run, check.promisified, { value });
}

module.exports = { ChildProcess, spawn, spawnSync, exec, execSync, execFile, execFileSync };
host.lacking(module.exports, 'child_process', ['fork']);
