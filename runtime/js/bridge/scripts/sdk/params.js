'use strict';
// A tool's schema, arguments and result.

/** @import { Foreign } from '../types' */

class ToolInputError extends Error {
  name = 'ToolInputError';
  status = 400;
}

exports.ToolInputError = ToolInputError;
exports.textResult = (/** @type {string} */ text, /** @type {unknown} */ details) => ({ content: [{ type: 'text', text }], details });
exports.jsonResult = (/** @type {unknown} */ value) => exports.textResult(JSON.stringify(value, null, 2), value);

/**
 * Makes a reader of one argument, which models may also spell in snake case.
 * @param {(given: Foreign, options: Foreign) => unknown} convert gives undefined for a value that will not do
 */
const reader = (convert) => (/** @type {Foreign} */ params, /** @type {string} */ key, /** @type {Foreign} */ options = {}) => {
  const value = convert(params[key] ?? params[key.replace(/(?<=[a-z0-9])[A-Z]/g, '_$&').toLowerCase()], { ...options, key });
  if (value === undefined && options.required) throw new ToolInputError(`${options.label ?? key} required`);
  return value;
};

/**
 * @param {unknown} given
 * @param {Foreign} options
 */
function toText(given, { trim = true, allowEmpty = false }) {
  if (typeof given !== 'string') return undefined;
  const text = trim ? given.trim() : given;
  return text || allowEmpty ? text : undefined;
}

/**
 * @param {unknown} given
 * @param {Foreign} options
 */
function toNumber(given, { integer, strict, positiveInteger, nonNegativeInteger }) {
  const number = typeof given === 'string' && given.trim() ? (strict ? Number(given) : parseFloat(given)) : given;
  if (typeof number !== 'number' || !Number.isFinite(number)) return undefined;
  if (positiveInteger || nonNegativeInteger) return Number.isSafeInteger(number) && number >= (positiveInteger ? 1 : 0) ? number : undefined;
  return integer ? Math.trunc(number) : number;
}

/**
 * Reads a number that may be left out, and may not be wrong.
 * @param {unknown} given
 * @param {Foreign} options
 * @param {string} kind
 */
function bounded(given, { min = -Infinity, max = Infinity, message, ...options }, kind) {
  if (given === undefined || given === null) return undefined;
  const number = toNumber(given, { ...options, strict: true });
  if (number !== undefined && number >= min && number <= max) return number;
  throw new ToolInputError(message ?? `${options.key} must be ${kind}${min > -Infinity ? `, at least ${min}` : ''}${max < Infinity ? `, at most ${max}` : ''}`);
}

exports.readStringParam = reader(toText);
exports.readNumberParam = reader(toNumber);
exports.readFiniteNumberParam = reader((given, options) => bounded(given, options, 'a number'));
exports.readPositiveIntegerParam = reader((given, options) => bounded(given, { ...options, positiveInteger: true }, 'a whole number above 0'));
exports.readNonNegativeIntegerParam = reader((given, options) => bounded(given, { ...options, nonNegativeInteger: true }, 'a whole number of 0 or more'));
exports.readStringOrNumberParam = reader((given) => (Number.isFinite(given) ? String(given) : toText(given, {})));
exports.readBooleanParam = reader((given) => (typeof given === 'boolean' ? given : { true: true, false: false }[String(given).trim().toLowerCase()]));
exports.readStringArrayParam = reader((given) => {
  const texts = [given].flat().map((item) => toText(item, {})).filter(Boolean);
  return texts.length > 0 ? texts : undefined;
});

/**
 * Adds the marks by which both generations of TypeBox know a schema.
 * @param {object} schema
 * @param {boolean} optional
 */
function marked(schema, optional) {
  Object.defineProperty(Object.assign(schema, { [Symbol.for('TypeBox.Kind')]: 'Unsafe' }), '~unsafe', { value: null });
  if (optional) Object.defineProperty(Object.assign(schema, { [Symbol.for('TypeBox.Optional')]: 'Optional' }), '~optional', { value: true });
  return schema;
}

exports.stringEnum = (/** @type {object} */ values, /** @type {object} */ options) => marked({ type: 'string', enum: Object.values(values), ...options }, false);
exports.optionalStringEnum = (/** @type {object} */ values, /** @type {object} */ options) => marked({ type: 'string', enum: Object.values(values), ...options }, true);

exports.createActionGate = (/** @type {Foreign} */ actions) => (/** @type {string} */ name, byDefault = true) => (actions?.[name] ?? byDefault) !== false;
