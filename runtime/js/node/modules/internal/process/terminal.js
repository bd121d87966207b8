'use strict';
// What a standard stream gains when it is a terminal.

const host = require('internal/host');

/** Bits for each colour, from the variables that terminals and users set. */
function getColorDepth(env = process.env) {
  if (env.FORCE_COLOR !== undefined) return { '': 4, true: 4, 1: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
  if (env.NO_COLOR !== undefined || env.TERM === 'dumb') return 1;
  if (env.COLORTERM === 'truecolor' || env.COLORTERM === '24bit') return 24;
  return env.TERM?.includes('256') ? 8 : 4;
}

/** @type {(stream: any, fd: number) => void} */
function attachOutput(stream, fd) {
  const getWindowSize = () => host.call('process.windowSize', fd);
  const hasColors = (count = 16, env = process.env) =>
    typeof count === 'object' ? getColorDepth(count) >= 4 : count <= 2 ** getColorDepth(env);
  Object.assign(stream, { getWindowSize, getColorDepth, hasColors });
  ['columns', 'rows'].forEach((name, i) => Object.defineProperty(stream, name, { get: () => getWindowSize()[i], configurable: true }));
  for (const name of ['clearLine', 'clearScreenDown', 'cursorTo', 'moveCursor']) {
    stream[name] = (/** @type {unknown[]} */ ...args) => Reflect.get(require('readline'), name)(stream, ...args);
  }
}

/** @param {any} stream */
function attachInput(stream) {
  stream.isRaw = false;
  stream.setRawMode = (/** @type {unknown} */ raw) => {
    host.call('process.rawMode', Boolean(raw));
    stream.isRaw = Boolean(raw);
    return stream;
  };
}

/** @type {<T extends object>(stream: T, fd: number) => T} */
exports.attach = (stream, fd) => {
  if (fd === 0) attachInput(stream);
  else attachOutput(stream, fd);
  return Object.assign(stream, { isTTY: true });
};
