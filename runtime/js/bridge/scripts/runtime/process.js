'use strict';
// api.runtime.system.runCommandWithTimeout.

/** @import { Foreign } from '../types' */

/** What a command has started may hold its pipes open, so after its end they are read until they rest, and for a few rounds at most. */
const DRAIN_MS = 250;
const DRAIN_ROUNDS = 4;
const MAX_OUTPUT_BYTES = 16 << 20;
const LONGEST_MS = 2 ** 31 - 1;
/** The exit code of timeout(1), which OpenClaw reports too. */
const TIMED_OUT = 124;

/** The end of what a stream gives. */
class Tail {
  /** @type {Buffer[]} */
  #chunks = [];
  #held = 0;
  #limit;
  received = 0;

  /** @param {number} limit */
  constructor(limit) {
    this.#limit = limit;
  }

  /** @param {Buffer} chunk */
  add(chunk) {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    this.received += chunk.length;
    while (this.#held - this.#chunks[0].length >= this.#limit) this.#held -= this.#chunks.splice(0, 1)[0].length;
  }

  /** @returns {[string, number | undefined]} the text, and how many bytes were dropped before it */
  read() {
    let bytes = Buffer.concat(this.#chunks).subarray(-this.#limit);
    while (bytes.length < this.received && bytes[0] >> 6 === 2) bytes = bytes.subarray(1); // the rest of a character that was cut
    return [bytes.toString(), this.received - bytes.length || undefined];
  }
}

/**
 * @param {string[]} argv
 * @param {Foreign} limits a time in milliseconds, or options
 */
exports.runCommandWithTimeout = function runCommandWithTimeout([program, ...args], limits) {
  const { timeoutMs, noOutputTimeoutMs, maxOutputBytes, cwd, env, baseEnv = process.env, input, signal } = typeof limits === 'number' ? { timeoutMs: limits } : (limits ?? {});
  return new Promise((resolve, reject) => {
    const child = require('child_process').spawn(program, args, { cwd, env: { ...baseEnv, ...env } });
    /** @type {string | undefined} */
    let stoppedBy;
    const stop = (/** @type {string} */ cause) => {
      stoppedBy ??= cause;
      child.kill('SIGKILL');
    };
    const abort = () => stop('signal');
    const stopAfter = (/** @type {number} */ ms, /** @type {string} */ cause) => (ms > 0 ? setTimeout(stop, Math.min(ms, LONGEST_MS), cause) : undefined);
    const deadline = stopAfter(timeoutMs, 'timeout');
    let silence = stopAfter(noOutputTimeoutMs, 'no-output-timeout');
    const release = () => {
      clearTimeout(deadline);
      clearTimeout(silence);
      silence = undefined;
      signal?.removeEventListener('abort', abort);
    };
    const tails = [child.stdout, child.stderr].map((stream) => {
      const tail = new Tail(maxOutputBytes >= 1 ? Math.floor(maxOutputBytes) : MAX_OUTPUT_BYTES);
      stream.on('data', (chunk) => (tail.add(chunk), silence?.refresh()));
      return tail;
    });
    child.on('error', (error) => (release(), reject(error)));
    child.on('exit', () => (release(), drain(child, () => tails[0].received + tails[1].received)));
    child.on('close', (code, endedBy) => {
      const [[stdout, stdoutTruncatedBytes], [stderr, stderrTruncatedBytes]] = tails.map((tail) => tail.read());
      resolve({
        pid: child.pid, stdout, stderr, stdoutTruncatedBytes, stderrTruncatedBytes, code: stoppedBy?.endsWith('timeout') ? code || TIMED_OUT : code,
        signal: endedBy, killed: child.killed, termination: stoppedBy ?? (endedBy ? 'signal' : 'exit'), noOutputTimedOut: stoppedBy === 'no-output-timeout',
      });
    });
    child.stdin.on('error', () => {}).end(input); // a command need not read its input
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort);
  });
};

/**
 * @param {import('child_process').ChildProcessWithoutNullStreams} child one that has ended
 * @param {() => number} received
 * @param {number} [rounds]
 */
function drain(child, received, rounds = DRAIN_ROUNDS) {
  const before = received();
  const decide = () => {
    if (received() > before && rounds > 1) drain(child, received, rounds - 1);
    else [child.stdout, child.stderr].forEach((stream) => stream.destroy());
  };
  // The immediate lets in the output that came while the VM was busy.
  setTimeout(setImmediate, DRAIN_MS, decide).unref();
}
