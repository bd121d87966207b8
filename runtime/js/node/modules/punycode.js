'use strict';

module.exports = require('thirdparty/punycode');
