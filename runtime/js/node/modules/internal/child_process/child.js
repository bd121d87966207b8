'use strict';
// ChildProcess, and the functions that start one.

const EventEmitter = require('events');
const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const take = require('./options');

/** How long 'exit' waits for an output that does not end, since a grandchild holds it. */
const OUTPUT_GRACE = 100;

class ChildProcess extends EventEmitter {
  /** @type {number | undefined} */
  pid;
  /** @type {number | null} */
  exitCode = null;
  /** @type {string | null} */
  signalCode = null;
  killed = false;
  connected = false;
  /** @type {any[]} */
  stdio = [];
  /** @type {number | undefined} Set while the child runs. */
  #handle;
  /** @type {Promise<unknown> | undefined} */
  #waiting;
  /** @type {import('stream').Writable | undefined} */
  #input;
  /** @type {Array<ReturnType<typeof import('./pipes').reader>>} */
  #outputs = [];
  /** How many of the exit and the outputs' ends are still to come before 'close'. */
  #unfinished = 1;

  /** @param {import('./options').Command} wanted */
  constructor(wanted) {
    super();
    this.spawnfile = wanted.file;
    this.spawnargs = wanted.args;
    const pipes = this.#start(wanted);
    this.stdio = wanted.stdio.map((descriptor, index) => this.#connect(descriptor, index, pipes[index]));
    this.stdin = this.stdio[0];
    this.stdout = this.stdio[1];
    this.stderr = this.stdio[2];
  }

  /**
   * @param {import('./options').Command} wanted
   * @returns {Array<number | null>}
   */
  #start(wanted) {
    try {
      const { handle, pid, pipes } = host.call('child_process.spawn', take.request(wanted));
      [this.#handle, this.pid] = [handle, pid];
      this.#waiting = host.start('child_process.wait', { handle });
      check.settle(this.#waiting.finally(() => this.#deliverOutput()), (/** @type {Error | null} */ error, /** @type {any} */ ending) => this.#ended(error, ending));
      host.nextTick(() => this.emit('spawn'));
      return pipes;
    } catch (/** @type {any} */ cause) {
      host.nextTick(() => this.#ended(take.startError(cause, 'spawn', wanted), { code: cause.errno ?? -1, signal: 0 }));
      return [];
    }
  }

  /**
   * Returns the stream that the caller gets for a descriptor. One that stands in for an inherited output, or for a
   * stream of the caller's, is forwarded instead.
   * @param {import('./options').Descriptor} descriptor
   * @param {number} index
   * @param {number | null} handle
   */
  #connect({ kind, number, stream }, index, handle = null) {
    if (kind !== 'pipe' && handle === null) return null;
    const { reader, writer } = require('./pipes');
    if (index === 0) {
      const input = this.#input = writer(handle);
      // The child may stop reading whenever it likes.
      stream?.pipe(input.on('error', () => {}));
      return stream ? null : input;
    }
    const source = reader(handle);
    const output = source.stream.once('close', () => this.#finishOne());
    this.#unfinished++;
    this.#outputs.push(source);
    if (kind === 'inherit') output.on('data', (chunk) => require('internal/process/output').write(Number(number), chunk));
    else if (stream) output.pipe(stream, { end: false });
    else return output;
    return null;
  }

  /** Node reads its pipes before it learns of an exit, so callers count on having the output by then. */
  #deliverOutput() {
    if (this.#outputs.length === 0) return;
    return new Promise((resolve) => {
      // The immediate lets reads that ended while the loop was busy go first.
      const timer = setTimeout(() => setImmediate(resolve), OUTPUT_GRACE);
      Promise.all(this.#outputs.map(({ rested }) => rested?.())).then(() => resolve(clearTimeout(timer)));
    });
  }

  /**
   * @param {Error | null} error
   * @param {{code: number | null, signal: number}} [ending]
   */
  #ended(error, { code, signal } = { code: -1, signal: 0 }) {
    this.#handle = undefined;
    [this.exitCode, this.signalCode] = [code, take.signalName(signal)];
    this.#input?.destroy();
    host.nextTick(() => {
      // Output that nobody reads would hold 'close' back for ever.
      for (const { stream } of this.#outputs) if (stream.readable) stream.resume();
    });
    // Later, so that a caller who awaits 'exit' is in time to await 'close'.
    setImmediate(() => this.#finishOne());
    if (error) this.emit('error', error);
    else this.emit('exit', this.exitCode, this.signalCode);
  }

  #finishOne() {
    if (--this.#unfinished === 0) this.emit('close', this.exitCode, this.signalCode);
  }

  /** @param {string | number} [signal] */
  kill(signal) {
    const number = take.signalNumber(signal);
    const delivered = this.#handle !== undefined && host.call('child_process.kill', { handle: this.#handle, signal: number });
    this.killed ||= delivered;
    return delivered;
  }

  ref() { if (this.#waiting) host.ref(this.#waiting, true); }

  unref() { if (this.#waiting) host.ref(this.#waiting, false); }

  [Symbol.dispose]() { if (!this.killed) this.kill(); }
}

/**
 * @param {unknown} file
 * @param {unknown[]} rest
 */
function spawn(file, ...rest) {
  const { args, options } = take.sort(...rest);
  const wanted = take.command(file, args, options);
  const child = new ChildProcess(wanted);
  if (child.pid === undefined) return child;
  if (wanted.timeout > 0) {
    const timer = setTimeout(() => child.kill(wanted.killSignal), wanted.timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  if (options.signal) {
    child.once('exit', check.onAbort(options.signal, () => child.kill(wanted.killSignal) && child.emit('error', errors.abortError(options.signal))));
  }
  return child;
}

/**
 * Gathers an output, up to a limit.
 * @param {import('stream').Readable} stream
 * @param {number} limit
 * @param {string | null} encoding
 * @param {() => void} overflow
 */
function gather(stream, limit, encoding, overflow) {
  /** @type {any[]} */
  const chunks = [];
  let room = limit;
  // The caller's own listeners get text too.
  if (encoding && Buffer.isEncoding(encoding)) stream.setEncoding(encoding);
  stream.on('data', (chunk) => {
    chunks.push(chunk.slice(0, Math.max(room, 0)));
    if ((room -= Buffer.byteLength(chunk, stream.readableEncoding ?? undefined)) < 0) overflow();
  });
  return () => (stream.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
}

/**
 * @param {unknown} file
 * @param {unknown[]} rest
 */
function execFile(file, ...rest) {
  const { args, options, done } = take.sort(...rest);
  const { encoding = 'utf8', maxBuffer = 1024 * 1024 } = options;
  const timeout = check.integer('timeout', options.timeout ?? 0, 0);
  const child = spawn(file, args, { ...options, stdio: 'pipe', timeout: 0, detached: false });
  /** @type {any} */
  let failure;
  let finished = false;

  const dropOutput = () => [child.stdout, child.stderr].forEach((stream) => stream.destroy());
  const stop = () => {
    dropOutput();
    child.kill(options.killSignal);
  };
  const timer = timeout > 0 ? setTimeout(stop, timeout) : undefined;
  const outputs = /** @type {const} */ (['stdout', 'stderr']).map((name) => gather(child[name], maxBuffer, encoding, () => {
    failure ??= errors.coded(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
    stop();
  }));

  /** @type {(code?: number | null, signal?: string | null) => void} */
  const finish = (code, signal) => {
    if (finished) return;
    finished = true;
    clearTimeout(timer);
    const [stdout, stderr] = outputs.map((output) => output());
    const cmd = [file, ...args].join(' ');
    if (code !== 0) failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), { code, killed: child.killed, signal });
    done?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
  };
  return child.on('close', finish).on('error', (error) => {
    failure = error;
    dropOutput();
    finish();
  });
}

module.exports = { ChildProcess, spawn, execFile };
