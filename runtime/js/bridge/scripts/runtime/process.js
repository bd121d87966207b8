'use strict';
// api.runtime.system.runCommandWithTimeout.

/** @import { Foreign } from '../types' */

/** How long the output of a killed command is waited for. Its own children may hold the pipes open. */
const DRAIN_MS = 250;

/**
 * @param {string[]} argv
 * @param {Foreign} limits a time in milliseconds, or options
 */
exports.runCommandWithTimeout = function runCommandWithTimeout([program, ...args], limits) {
  const { timeoutMs, noOutputTimeoutMs, cwd, env, baseEnv = process.env, input, signal } = typeof limits === 'number' ? { timeoutMs: limits } : (limits ?? {});
  return new Promise((resolve, reject) => {
    const child = require('child_process').spawn(program, args, { cwd, env: { ...baseEnv, ...env } });
    /** @type {{stdout: Buffer[], stderr: Buffer[]}} */
    const output = { stdout: [], stderr: [] };
    /** @type {string | undefined} */
    let stoppedBy;
    const stop = (/** @type {string} */ cause) => {
      stoppedBy ??= cause;
      child.kill('SIGKILL');
      setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), DRAIN_MS).unref();
    };
    const abort = () => stop('signal');
    const deadline = timeoutMs > 0 ? setTimeout(stop, timeoutMs, 'timeout') : undefined;
    const silence = noOutputTimeoutMs > 0 ? setTimeout(stop, noOutputTimeoutMs, 'no-output-timeout') : undefined;
    const release = () => {
      clearTimeout(deadline);
      clearTimeout(silence);
      signal?.removeEventListener('abort', abort);
    };
    for (const name of /** @type {const} */ (['stdout', 'stderr'])) {
      child[name].on('data', (chunk) => (output[name].push(chunk), silence?.refresh()));
    }
    child.on('error', (error) => (release(), reject(error)));
    child.on('close', (code, endedBy) => {
      release();
      resolve({
        pid: child.pid, stdout: Buffer.concat(output.stdout).toString(), stderr: Buffer.concat(output.stderr).toString(),
        code, signal: endedBy, killed: child.killed, termination: stoppedBy ?? (endedBy ? 'signal' : 'exit'), noOutputTimedOut: stoppedBy === 'no-output-timeout',
      });
    });
    child.stdin.on('error', () => {}).end(input); // a command need not read its input
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort);
  });
};
