// What a bundle holds in the place of a module that a gateway lacks.

/**
 * @param {string} message
 * @param {string} code
 * @returns {never}
 */
function fail(message, code) {
  throw Object.assign(new Error(message), { code });
}

/**
 * Makes the exports of a built-in module, each a function that throws its own name.
 * They are inherited, because an import copies only the properties that it can list.
 * @param {string} module
 */
function absent(module) {
  /** @type {ProxyHandler<object>} */
  const members = {
    get(plain, name) {
      if (typeof name === 'symbol' || name in plain || name === 'then' || name === '__esModule') {
        return Reflect.get(plain, name);
      }
      return function () {
        fail(`${name} of ${module} is not available in a built gateway`, 'ERR_UNKNOWN_BUILTIN_MODULE');
      };
    },
  };
  return Object.create(new Proxy({}, members));
}
