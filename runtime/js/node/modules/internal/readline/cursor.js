'use strict';
// The escape sequences that move a terminal's cursor and clear its screen.

const host = require('internal/host');

/** @typedef {{write(text: string, done?: () => void): boolean} | null | undefined} Output */

/**
 * @param {Output} stream
 * @param {string} text
 * @param {any} [done]
 */
function send(stream, text, done) {
  if (stream && text) return stream.write(text, done);
  if (typeof done === 'function') host.nextTick(done, null);
  return true;
}

/** @type {(count: number, back: string, forth: string) => string} */
const shift = (count, back, forth) => (count ? `\x1b[${Math.abs(count)}${count < 0 ? back : forth}` : '');

/** @type {(stream: Output, x: number, y?: unknown, done?: unknown) => boolean} */
function cursorTo(stream, x, y, done = typeof y === 'function' ? y : undefined) {
  if (typeof x !== 'number') return send(stream, '', done);
  return send(stream, typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`, done);
}

/** @type {(stream: Output, dx: number, dy: number, done?: unknown) => boolean} */
const moveCursor = (stream, dx, dy, done) => send(stream, shift(dx, 'D', 'C') + shift(dy, 'A', 'B'), done);

/** @type {(stream: Output, side: number, done?: unknown) => boolean} */
const clearLine = (stream, side, done) => send(stream, `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`, done);

/** @type {(stream: Output, done?: unknown) => boolean} */
const clearScreenDown = (stream, done) => send(stream, '\x1b[0J', done);

module.exports = { cursorTo, moveCursor, clearLine, clearScreenDown };
