'use strict';
// The globals of Web Crypto.

module.exports = {
  crypto: () => require('internal/crypto/web').webcrypto,
  Crypto: () => require('internal/crypto/web').Crypto,
  CryptoKey: () => require('internal/crypto/web_keys').CryptoKey,
  SubtleCrypto: () => require('internal/crypto/subtle').SubtleCrypto,
};
