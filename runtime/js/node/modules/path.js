'use strict';
// Node's own path code from the library, with the checks of arguments that the library leaves out.

const host = require('internal/host');

/** @type {typeof import('node:path')} */
const path = require('thirdparty/path').default;

/** @type {Record<string, (index: number) => string | undefined>} The name of each argument that must be a string. */
const strings = {
  join: () => 'path',
  resolve: (index) => `paths[${index}]`,
  relative: (index) => ['from', 'to'][index],
};

for (const flavour of /** @type {Array<Record<string, any>>} */ ([path.posix, path.win32])) {
  for (const name of ['join', 'resolve', 'relative', 'normalize', 'isAbsolute', 'dirname', 'basename', 'extname', 'parse']) {
    const unchecked = flavour[name];
    const nameAt = strings[name] ?? ((index) => ['path'][index]);
    flavour[name] = (/** @type {unknown[]} */ ...args) => {
      for (let i = 0; i < args.length; i++) {
        const argument = typeof args[i] !== 'string' && nameAt(i);
        if (argument) throw require('internal/errors').invalidType(argument, 'string', args[i]);
      }
      return unchecked.apply(flavour, args);
    };
  }
  host.lacking(flavour, 'path', ['matchesGlob']);
}

module.exports = path;
