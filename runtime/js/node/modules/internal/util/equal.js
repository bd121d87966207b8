'use strict';

const assert = require('assert');

/** Given as the message, this is thrown as it is, and no difference is worked out. */
const unequal = new Error('unequal');

/** @type {(a: unknown, b: unknown) => boolean} */
exports.isDeepStrictEqual = (a, b) => {
  try {
    assert.deepStrictEqual(a, b, unequal);
    return true;
  } catch (error) {
    if (error !== unequal) throw error;
    return false;
  }
};
