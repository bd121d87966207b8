'use strict';
// Node's stream/consumers.

const check = require('internal/io/arguments');

/** @typedef {AsyncIterable<unknown>} Source */

/** @param {Source} source */
async function buffer(source) {
  const chunks = [];
  for await (const chunk of source) chunks.push(check.bytes('chunk', check.isBinary(chunk) ? chunk : String(chunk)));
  return Buffer.concat(chunks);
}

/** @param {Source} source */
const bytes = async (source) => new Uint8Array(await buffer(source));
/** @param {Source} source */
const arrayBuffer = async (source) => (await bytes(source)).buffer;
/** @param {Source} source */
const blob = async (source) => new Blob([await bytes(source)]);
/** @param {Source} source */
const text = async (source) => new TextDecoder().decode(await buffer(source));
/** @param {Source} source */
const json = async (source) => JSON.parse(await text(source));

module.exports = { arrayBuffer, blob, buffer, bytes, json, text };
