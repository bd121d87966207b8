'use strict';

const host = require('internal/host');

/** @type {any} */
const assert = require('thirdparty/assert');

for (const variant of [assert, assert.strict]) host.lacking(variant, 'assert', ['Assert', 'CallTracker', 'partialDeepStrictEqual']);

module.exports = assert;
