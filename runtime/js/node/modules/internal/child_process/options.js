'use strict';
// The arguments of child_process's functions, checked and put as the host takes them.

const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');

/** @typedef {Record<string, any>} Options */
/** @typedef {{kind: 'pipe' | 'ignore' | 'inherit' | 'file', number?: number, stream?: any}} Descriptor */

/** @type {Record<string, number>} */
const signals = host.call('process.signals');

/** @param {unknown} signal */
function signalNumber(signal = 'SIGTERM') {
  if (typeof signal === 'number') return signal;
  const name = String(signal).toUpperCase();
  if (!Object.hasOwn(signals, name)) throw errors.coded(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  return signals[name];
}

/** @param {number} number */
const signalName = (number) => Object.keys(signals).find((name) => signals[name] === number) ?? null;

/**
 * @param {string} name
 * @param {string} text
 */
function withoutNull(name, text) {
  if (text.includes('\0')) throw errors.invalidValue(name, text, 'must be a string without null bytes');
  return text;
}

/**
 * @param {any} wanted
 * @param {number} index
 * @returns {Descriptor}
 */
function descriptor(wanted, index) {
  const kind = wanted ?? (index < 3 ? 'pipe' : 'ignore');
  if (kind === 'ignore') return { kind };
  const number = kind === 'inherit' ? index : typeof kind === 'number' ? kind : kind.fd;
  if (typeof number === 'number') return { kind: number < 3 ? 'inherit' : 'file', number };
  if (kind === 'ipc') host.missing("child_process's stdio 'ipc'")();
  if (index >= 3) host.missing('A pipe to a child beyond its stderr')();
  if (kind === 'pipe' || kind === 'overlapped') return { kind: 'pipe' };
  if (typeof kind.on === 'function') return { kind: 'pipe', stream: kind };
  throw errors.invalidValue('stdio', wanted);
}

/** @param {unknown} stdio */
function descriptors(stdio) {
  const list = typeof stdio === 'string' ? [stdio, stdio, stdio] : stdio;
  if (!Array.isArray(list)) throw errors.invalidValue('stdio', stdio);
  return Array.from({ length: Math.max(list.length, 3) }, (_, index) => descriptor(list[index], index));
}

/** @param {Record<string, unknown>} variables */
function environment(variables) {
  const list = [];
  // Inherited names count too: Object.create(process.env) is a common way to extend it.
  for (const name in variables) {
    if (variables[name] === undefined) continue;
    // The value may be a secret, so the message leaves it out.
    const entry = `${name}=${variables[name]}`;
    if (entry.includes('\0')) throw errors.coded(TypeError, 'ERR_INVALID_ARG_VALUE', `The property 'options.env['${name}']' must be a string without null bytes`);
    list.push(entry);
  }
  return list;
}

/**
 * @param {string} line
 * @param {string | true} shell
 */
function throughShell(line, shell) {
  const windows = process.platform === 'win32';
  const file = shell !== true ? shell : windows ? process.env.comspec || 'cmd.exe' : '/bin/sh';
  if (windows && /^(.*\\)?cmd(\.exe)?$/i.test(file)) return { file, args: ['/d', '/s', '/c', `"${line}"`], verbatim: true };
  return { file, args: ['-c', line], verbatim: false };
}

/**
 * process.execPath is the gateway. With process.argv[1] it stands for the CLI, as under Node.js; it can run no other script.
 * @param {string} file
 * @param {string[]} args
 */
function forGateway(file, args) {
  if (args.length === 0 || file !== process.execPath) return args;
  if (args[0] !== process.argv[1]) host.missing('Running a script with process.execPath')();
  return args.slice(1);
}

/**
 * Sorts out (file, args?, options?, callback?).
 * @param {any[]} rest what follows the file
 * @returns {{args: unknown[], options: Options, done?: Function}}
 */
function sort(...rest) {
  const done = rest.find((value) => typeof value === 'function');
  const given = rest.map((value) => (value === done ? undefined : value));
  const [args, options] = given[0] && typeof given[0] === 'object' && !Array.isArray(given[0]) ? [[], given[0]] : given;
  if (!Array.isArray(args ?? [])) throw errors.invalidType('args', 'object', args);
  if (typeof (options ?? {}) !== 'object') throw errors.invalidType('options', 'object', options);
  return { args: args ?? [], options: options ?? {}, done };
}

/**
 * @param {unknown} program
 * @param {unknown[]} given
 * @param {Options} options
 */
function command(program, given, options) {
  const name = withoutNull('file', check.string('file', program));
  if (name === '') throw errors.invalidValue('file', name, 'cannot be empty');
  const words = given.map((word, index) => withoutNull(`args[${index}]`, String(word)));
  const { file, args, verbatim } = options.shell
    ? throughShell([name, ...words].join(' '), options.shell)
    : { file: name, args: forGateway(name, words), verbatim: Boolean(options.windowsVerbatimArguments) };
  return {
    file, verbatim,
    args: [options.argv0 ?? file, ...args],
    cwd: check.path(options.cwd ?? '', 'options.cwd'),
    env: environment(options.env ?? process.env),
    stdio: descriptors(options.stdio ?? 'pipe'),
    detached: Boolean(options.detached),
    uid: options.uid,
    gid: options.gid,
    timeout: check.integer('timeout', options.timeout ?? 0, 0),
    killSignal: signalNumber(options.killSignal ?? undefined),
  };
}

/** @typedef {ReturnType<typeof command>} Command */

/**
 * What crosses to the host, which is all but the streams.
 * @param {Command} wanted
 */
const request = (wanted) => ({ ...wanted, stdio: wanted.stdio.map(({ kind, number }) => ({ kind, number })) });

/**
 * Words a failure to start as Node does. A refusal by the host keeps its own words.
 * @param {any} cause
 * @param {string} call
 * @param {Command} wanted
 */
function startError(cause, call, { file, args }) {
  if (!cause.errno) return cause;
  const syscall = `${call} ${file}`;
  return Object.assign(new Error(`${syscall} ${cause.code}`), { errno: cause.errno, code: cause.code, syscall, path: file, spawnargs: args.slice(1) });
}

module.exports = { signalNumber, signalName, sort, command, request, startError };
