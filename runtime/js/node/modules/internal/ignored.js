'use strict';
// Options that Node.js acts on and this runtime does not. Each is said once.

/** @type {Set<string>} */
const said = new Set();

/**
 * Warns of each option that is set to something other than the value that this runtime behaves by.
 * @param {string} owner
 * @param {Record<string, any> | undefined} options
 * @param {Record<string, unknown>} assumed
 */
function warnIgnored(owner, options, assumed) {
  for (const [name, value] of Object.entries(assumed)) {
    const given = options?.[name] ?? value;
    const message = `The "${name}" option of ${owner} has no effect in this gateway`;
    if (given === value || said.has(message)) continue;
    said.add(message);
    process.emitWarning(message);
  }
}

module.exports = { warnIgnored };
