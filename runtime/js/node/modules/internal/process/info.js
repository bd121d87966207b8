'use strict';
// What is fixed for the life of the VM, and says nothing of the machine that it runs on.

/** @type {{platform: NodeJS.Platform, arch: string, args: string[], capture: boolean, crossBuild: boolean, command: boolean, terminals: boolean[]}} */
const info = require('internal/host').call('process.info');

module.exports = info;
