const fs = require('fs');
const path = require('path');
const { createRequire, builtinModules, isBuiltin } = require('module');

const files = {
  'data.json': '\ufeff{"version": 3}',
  'broken.json': '{',
  'lib/index.js': '#!/usr/bin/env node\nexports.name = require("path").basename(__dirname); exports.other = require("./other").back;',
  'lib/other.js': 'exports.back = require(".").name; // no line break',
  'package.json': '{"imports": {"#data": "./data.json"}}',
  'node_modules/old/package.json': '{"main": "main"}',
  'node_modules/old/main.js': 'module.exports = "old"',
  'node_modules/@new/pkg/package.json': '{"exports": {".": {"import": "./no.mjs", "require": "./yes.cjs"}, "./parts/*": "./src/*.js"}}',
  'node_modules/@new/pkg/yes.cjs': 'module.exports = "new and " + require("old")',
  'node_modules/@new/pkg/src/a.js': 'module.exports = "part"',
};
for (const [file, text] of Object.entries(files)) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}
const attempt = (run) => { try { return run(); } catch (error) { return `${error.name} ${error.code}`; } };
const load = createRequire(require('url').pathToFileURL(path.resolve('main.js')));
for (const request of ['./data.json', './data', '#data', './broken.json', './lib', '@new/pkg', '@new/pkg/parts/a', '@new/pkg/src/a.js', 'old/package.json', 'absent', './absent', 'node:absent']) {
  console.log(request, attempt(() => load(request)));
}
console.log(load('node:fs') === fs, load('./lib') === load('./lib/index.js'), path.relative('.', load.resolve('old')), load.resolve('fs'));
console.log(require(path.resolve('data.json')) === load('./data'), attempt(() => createRequire('relative.js')));
console.log(builtinModules.includes('fs/promises'), isBuiltin('node:os'), isBuiltin('internal/host'), isBuiltin('old'));
