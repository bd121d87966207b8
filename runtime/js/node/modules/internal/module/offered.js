'use strict';
// The packages that a bundle holds for a require of a computed name.

/** @type {Map<string, () => unknown>} */
module.exports = new Map();
