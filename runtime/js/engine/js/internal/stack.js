'use strict';
// Stacks in V8's form, and descriptions of thrown values for Go.

const native = require('internal/native');

/** A frame as Error.prepareStackTrace gets it. */
class CallSite {
  #frame;

  /** @param {import('internal/native').Frame} frame */
  constructor(frame) {
    this.#frame = frame;
  }

  getFileName() { return this.#frame.file || null; }
  getScriptNameOrSourceURL() { return this.getFileName(); }
  getLineNumber() { return this.#frame.line || null; }
  getColumnNumber() { return this.#frame.column || null; }
  getFunctionName() { return this.#frame.function || null; }
  isNative() { return !this.#frame.file; }
  // QuickJS records no receiver, so each frame looks like a plain call in strict code.
  getThis() {}
  getFunction() {}
  getEvalOrigin() {}
  getTypeName() { return null; }
  getMethodName() { return null; }
  getPromiseIndex() { return null; }
  isToplevel() { return true; }
  isEval() { return false; }
  isConstructor() { return false; }
  isAsync() { return false; }
  isPromiseAll() { return false; }

  toString() {
    const { function: name, file, line, column } = this.#frame;
    const place = file ? `${file}:${line}:${column}` : '<anonymous>';
    return name ? `${name} (${place})` : place;
  }
}

/**
 * Past the limit, the runtime's frames give way, so that the plugin's own are shown.
 * @param {string} raw
 * @param {object} [error] whose constructors are left out, so that the stack begins at `new`
 */
function callSites(raw, error) {
  const limit = Error.stackTraceLimit;
  let frames = native.frames(raw);
  const classes = [];
  for (let above = error; (above &&= Object.getPrototypeOf(above)); ) classes.push(above.constructor?.name);
  while (frames.length > 1 && frames[0].function && classes.includes(frames[0].function)) frames.shift();
  if (frames.length > limit) frames = frames.filter(({ file }, i) => i === 0 || (file && !file.startsWith('node:')));
  return frames.slice(0, Math.max(limit, 0) || 0).map((frame) => new CallSite(frame));
}

/** @param {CallSite[]} sites */
const lines = (sites) => sites.map((site) => `\n    at ${site}`).join('');

let preparing = false;

/**
 * @param {any} error
 * @param {string} raw
 */
function format(error, raw) {
  const sites = callSites(raw, error);
  if (typeof Error.prepareStackTrace !== 'function' || preparing) return Error.prototype.toString.call(error) + lines(sites);
  preparing = true;
  try {
    return Error.prepareStackTrace(error, /** @type {any} */ (sites));
  } finally {
    preparing = false;
  }
}

/** @param {any} value */
function show(value) {
  if (typeof value !== 'object' || value === null) return String(value);
  return typeof value.message === 'string' ? value.message : JSON.stringify(value);
}

/**
 * The JSON of Go's Exception.
 * @param {any} thrown
 * @param {string} [raw] a raw stack, for a value that has none
 */
function describe(thrown, raw = '') {
  const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : '');
  try {
    const stack = text(thrown?.stack) || lines(callSites(raw));
    return JSON.stringify({ name: text(thrown?.name), message: show(thrown), code: text(thrown?.code), stack });
  } catch {
    return '{"message": "a value that cannot be shown was thrown"}';
  }
}

module.exports = { callSites, format, describe };
