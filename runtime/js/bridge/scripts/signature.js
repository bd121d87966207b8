'use strict';
// Tells apart the ways in which tools describe and take their arguments.

/** @import { Foreign } from './types' */

/** @param {Foreign} value */
const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * A shorthand lists the arguments themselves, where a JSON Schema would have `type` and `properties`.
 * @param {Foreign} parameters
 */
function isShorthand(parameters) {
  if (!isRecord(parameters) || parameters.type === 'object' || Object.keys(parameters).length === 0) return false;
  const wrapsProperties = isRecord(parameters.properties) && typeof parameters.properties.type !== 'string';
  return !wrapsProperties && Object.values(parameters).every((field) => isRecord(field) || /^(string|number|integer|boolean|array|object)$/.test(field));
}

/** @param {Record<string, Foreign>} parameters */
function expandShorthand(parameters) {
  const fields = Object.entries(parameters).map(([name, field]) => [name, typeof field === 'string' ? { type: field } : field]);
  const saysRequired = fields.some(([, field]) => field.required === true);
  const isRequired = (/** @type {Foreign} */ field) =>
    saysRequired ? field.required === true : !field.optional && field.required !== false && field.default === undefined;
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(([name, { optional, required, ...field }]) => [name, Array.isArray(required) ? { ...field, required } : field])),
    required: fields.filter(([, field]) => isRequired(field)).map(([name]) => name),
  };
}

/**
 * Model providers refuse a union at the top, so its branches become one object.
 * @param {Foreign[]} branches
 */
function mergeUnion(branches) {
  /** @type {Record<string, Foreign[]>} */
  const choices = Object.create(null);
  for (const [name, field] of branches.flatMap((branch) => Object.entries(branch.properties ?? {}))) {
    if (!(choices[name] ??= []).some((other) => JSON.stringify(other) === JSON.stringify(field))) choices[name].push(field);
  }
  return {
    type: 'object',
    properties: Object.fromEntries(Object.entries(choices).map(([name, fields]) => [name, fields.length > 1 ? { anyOf: fields } : fields[0]])),
    required: Object.keys(choices).filter((name) => branches.every((branch) => branch.required?.includes(name))),
  };
}

/**
 * Returns a tool's JSON Schema.
 * @param {Foreign} parameters
 */
exports.schemaOf = function schemaOf(parameters) {
  if (typeof parameters?.toJSONSchema === 'function') return schemaOf(parameters.toJSONSchema());
  if (isShorthand(parameters)) return expandShorthand(parameters);
  const union = parameters?.anyOf ?? parameters?.oneOf;
  if (Array.isArray(union) && !parameters.properties) return mergeUnion(union);
  return parameters?.type === 'object' && parameters.properties ? parameters : { type: 'object', properties: {}, ...parameters };
};

/**
 * Returns a function's parameters as they are written, without what lies inside brackets and quotes.
 * Function.length will not do: it stops counting at a default value.
 * @param {Function} fn
 */
function declaredParameters(fn) {
  const source = Function.prototype.toString.call(fn).replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1|\/\*.*?\*\/|\/\/[^\n]*/gs, '');
  const bare = /^(?:async\s+)?([\w$]+)\s*=>/.exec(source);
  if (bare) return [bare[1]];
  let depth = 0;
  let outline = '';
  for (const character of source.slice(source.indexOf('(') + 1)) {
    if (')]}'.includes(character) && depth-- === 0) break;
    if (depth === 0) outline += character;
    if ('([{'.includes(character)) depth++;
  }
  return outline.split(',').map((parameter) => parameter.trim()).filter(Boolean);
}

/**
 * Says whether execute wants the arguments first, and not the call's id, and how many values it can see.
 * @param {Foreign} tool
 */
exports.callingOf = function callingOf({ execute, parameters }) {
  const declared = declaredParameters(execute);
  const open = declared.some((parameter) => parameter.startsWith('...')) || /\barguments\b|\[native code\]/.test(String(execute));
  const sees = open ? Infinity : Math.max(declared.length, execute.length);
  if (declared[0]?.startsWith('{')) return { argumentsFirst: true, sees };
  if (declared.length > 1 || execute.length > 1) return { argumentsFirst: false, sees };
  return { argumentsFirst: isShorthand(parameters) || (sees === 1 && Object.keys(parameters?.properties ?? {}).length > 0), sees };
};
