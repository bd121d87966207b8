'use strict';

const { latin1 } = require('internal/util/encodings').encodings;

/** @param {unknown} data */
exports.btoa = function btoa(data) {
  const text = `${data}`;
  if (/[^\0-\xff]/.test(text)) throw new DOMException('Invalid character', 'InvalidCharacterError');
  return latin1.encode(text).toBase64();
};

/** @param {unknown} data */
exports.atob = function atob(data) {
  const text = `${data}`;
  try {
    return latin1.decode(Uint8Array.fromBase64(text));
  } catch {
    const message = /[^\w+/=\s]|_/.test(text) ? 'Invalid character' : 'The string to be decoded is not correctly encoded.';
    throw new DOMException(message, 'InvalidCharacterError');
  }
};
