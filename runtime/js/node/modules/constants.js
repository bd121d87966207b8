'use strict';

const { errno, signals, priority } = require('os').constants;

module.exports = Object.freeze({ ...errno, ...signals, ...priority, ...require('fs').constants, ...require('crypto').constants });
