'use strict';

/** @type {typeof import('node:path')} */
const path = require('thirdparty/path').default;

module.exports = path;
