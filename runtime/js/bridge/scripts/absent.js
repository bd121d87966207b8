'use strict';
// Stands in for a function that OpenClaw has and this gateway lacks.

const CODE = 'ERR_OPENCLAW_UNSUPPORTED';

/** @param {string} name */
function absent(name) {
  return function () {
    throw Object.assign(new Error(`${name} is not available in this gateway`), { code: CODE });
  };
}

/**
 * Adds such a function for each word of names that target lacks.
 * @template {object} T
 * @param {string} path
 * @param {string} names
 * @param {T} [target]
 */
function lacking(path, names, target = /** @type {T} */ ({})) {
  for (const name of names.trim().split(/\s+/)) /** @type {Record<string, unknown>} */ (target)[name] ??= absent(`${path}.${name}`);
  return target;
}

module.exports = { CODE, absent, lacking };
