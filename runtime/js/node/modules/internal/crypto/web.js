'use strict';
// The global `crypto`.

const random = require('./random');

class Crypto {
  get [Symbol.toStringTag]() { return 'Crypto'; }
  get subtle() { return require('./subtle').subtle; }
  /** @param {unknown} target */
  getRandomValues(target) { return random.getRandomValues(target); }
  randomUUID() { return random.randomUUID(); }
}

module.exports = { Crypto, webcrypto: new Crypto() };
