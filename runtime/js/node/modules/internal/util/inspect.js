'use strict';

module.exports = require('thirdparty/node-inspect-extracted');
