'use strict';
// The functions that wait for a child.

const host = require('internal/host');
const check = require('internal/io/arguments');
const standard = require('internal/process/output');
const take = require('./options');

/**
 * @param {unknown} file
 * @param {unknown[]} rest
 * @returns {Record<string, any>}
 */
function spawnSync(file, ...rest) {
  const { args, options } = take.sort(...rest);
  const { input, encoding, maxBuffer = 1024 * 1024 } = options;
  const wanted = take.command(file, args, options);
  if (wanted.stdio.some(({ stream }) => stream)) host.missing('A stream without a descriptor as the stdio of a synchronous child')();
  if (input) wanted.stdio[0] = { kind: 'pipe' };
  const request = { ...take.request(wanted), maxBuffer, input: input ? host.encode(check.bytes('options.stdio[0]', input, encoding)) : null };
  let ran;
  try {
    ran = host.call('child_process.spawnSync', request);
  } catch (cause) {
    return { error: take.startError(cause, 'spawnSync', wanted), status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null };
  }
  const output = wanted.stdio.map(({ kind, number }, index) => {
    if (kind === 'inherit' && ran.output[index]) standard.write(Number(number), host.decode(ran.output[index]));
    return kind === 'pipe' && index > 0 ? check.encoded(check.buffer(ran.output[index]), encoding) : null;
  });
  const result = { status: ran.code, signal: take.signalName(ran.signal), output, pid: ran.pid, stdout: output[1], stderr: output[2] };
  if (!ran.limit) return result;
  const { number: errno } = host.call('process.errnos').find((/** @type {{code: string}} */ known) => known.code === ran.limit);
  return { error: take.startError({ code: ran.limit, errno }, 'spawnSync', wanted), ...result };
}

/**
 * @param {unknown} file
 * @param {unknown[]} rest
 */
function execFileSync(file, ...rest) {
  const { args, options } = take.sort(...rest);
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length) standard.write(2, result.stderr);
  if (!result.error && result.status === 0) return result.stdout;
  const detail = result.stderr?.length ? `\n${result.stderr}` : '';
  throw Object.assign(result.error ?? new Error(`Command failed: ${[options.argv0 ?? file, ...args].join(' ')}${detail}`), result);
}

module.exports = { spawnSync, execFileSync };
