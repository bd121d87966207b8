'use strict';
// Standard output and error. A command writes to the real streams; in a gateway each line goes to the plugin's log.

const host = require('internal/host');
const { command } = require('./info');

/** The most that is kept of a line that does not end. */
const maxLine = 1 << 16;

/** @type {Record<number, string>} */
const unfinished = { 1: '', 2: '' };

/**
 * @param {number} fd
 * @param {string | Uint8Array} chunk
 */
function write(fd, chunk) {
  if (command) {
    host.call('process.write', typeof chunk === 'string' ? { fd, text: chunk } : { fd, data: host.encode(chunk) });
    return;
  }
  const lines = (unfinished[fd] + (typeof chunk === 'string' ? chunk : host.utf8Decode(chunk))).split('\n');
  unfinished[fd] = lines[lines.length - 1].length < maxLine ? (lines.pop() ?? '') : '';
  for (const line of lines) if (line) host.log(fd === 2 ? 'warn' : 'info', line);
}

module.exports = { write };
