'use strict';

const { platform, arch } = require('internal/process/info');

module.exports = {
  userAgent: `Node.js/${parseInt(process.versions.node, 10)}`,
  language: 'en-US',
  languages: ['en-US'],
  platform: platform === 'darwin' ? 'MacIntel' : platform === 'win32' ? 'Win32' : `Linux ${arch === 'x64' ? 'x86_64' : arch}`,
  get hardwareConcurrency() {
    return require('os').availableParallelism();
  },
};
