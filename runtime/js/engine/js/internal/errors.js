'use strict';
// Errors with the codes and the shape of Node's.

const native = require('internal/native');

/**
 * @param {new (message: string) => Error} Class
 * @param {string} code
 * @param {string} message
 * @returns {Error & {code: string} & Record<string, any>}
 */
function coded(Class, code, message) {
  return Object.assign(new Class(message), { code });
}

/** @param {unknown} value */
function inspect(value) {
  const text = require('internal/loader').find('util')?.exports.inspect(value) ?? String(value);
  return text.length > 128 ? `${text.slice(0, 128)}...` : text;
}

/** @param {any} value */
function received(value) {
  if (value === null || value === undefined) return `${value}`;
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') return value.constructor?.name ? `an instance of ${value.constructor.name}` : inspect(value);
  const shown = typeof value === 'string' && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${inspect(shown)})`;
}

/** @param {string} name */
const role = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * @param {string} name
 * @param {string} expected such as "string", or a whole phrase such as "an instance of Buffer"
 * @param {unknown} actual
 */
function invalidType(name, expected, actual) {
  const wanted = /^(an?|one|of) /.test(expected) ? expected : `of type ${expected}`;
  return coded(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" ${role(name)} must be ${wanted}. Received ${received(actual)}`);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [reason]
 */
function invalidValue(name, value, reason = 'is invalid') {
  return coded(TypeError, 'ERR_INVALID_ARG_VALUE', `The ${role(name)} '${name}' ${reason}. Received ${inspect(value)}`);
}

/**
 * @param {string} name
 * @param {string} range such as ">= 0"
 * @param {unknown} value
 */
function outOfRange(name, range, value) {
  return coded(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. It must be ${range}. Received ${inspect(value)}`);
}

class AbortError extends Error {
  code = 'ABORT_ERR';
  name = 'AbortError';
}

/** @param {AbortSignal | null} [signal] */
function abortError(signal) {
  return new AbortError('The operation was aborted', signal ? { cause: signal.reason } : undefined);
}

/**
 * Makes the error that a Go operation returned.
 * @param {import('internal/native').ErrorDescription & Record<string, any>} description
 * @param {string} [raw] the raw stack of the call
 * @returns {Error}
 */
function fromHost({ name = 'Error', message, props, cause, errno, code, ...rest }, raw) {
  const Class = { TypeError, RangeError, SyntaxError, URIError }[name] ?? Error;
  const error = new Class(message, cause && { cause: fromHost(cause, raw) });
  if (error.name !== name) error.name = name;
  if (raw) native.setStack(error, raw);
  return Object.assign(error, errno && { errno }, code && { code }, rest, props);
}

module.exports = { coded, invalidType, invalidValue, outOfRange, abortError, fromHost };
