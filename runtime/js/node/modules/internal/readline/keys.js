'use strict';
// Turns what a terminal sends into 'keypress' events.

const { StringDecoder } = require('string_decoder');

/** @typedef {{sequence?: string, name?: string, ctrl?: boolean, meta?: boolean, shift?: boolean, code?: string}} Key */

/** @type {Record<string, string>} By the last letter of an escape sequence, or by its number if that is a tilde. */
const escaped = {
  A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear', F: 'end', H: 'home', P: 'f1', Q: 'f2', R: 'f3', S: 'f4', Z: 'tab',
  1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end',
  11: 'f1', 12: 'f2', 13: 'f3', 14: 'f4', 15: 'f5', 17: 'f6', 18: 'f7', 19: 'f8', 20: 'f9', 21: 'f10', 23: 'f11', 24: 'f12',
  200: 'paste-start', 201: 'paste-end',
};

/** @type {Record<string, string>} */
const plain = { '\r': 'return', '\n': 'enter', '\t': 'tab', '\b': 'backspace', '\x7f': 'backspace', '\x1b': 'escape', ' ': 'space' };

/** An escape sequence, or else one character that Alt may have put an escape before. */
const keystroke = /\x1b([[O])(\d*)(?:;(\d+))?([~A-Za-z])|(\x1b?)([^])/gu;

/**
 * @param {RegExpMatchArray} match
 * @returns {[string | undefined, Key]}
 */
function decode([sequence, opening, number, modifiers, letter, alt, character]) {
  /** @type {Key} */
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  if (opening) {
    const held = Number(modifiers ?? 1) - 1;
    const id = letter === '~' ? number : letter;
    Object.assign(key, { name: escaped[id] ?? 'undefined', ctrl: (held & 4) > 0, meta: (held & 10) > 0, shift: (held & 1) > 0 || id === 'Z' });
    return [undefined, { ...key, code: opening + (letter === '~' ? `${number}~` : letter) }];
  }
  key.meta = alt !== '' || character === '\x1b';
  if (Object.hasOwn(plain, character)) key.name = plain[character];
  else if (character <= '\x1a') Object.assign(key, { name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true });
  else if (/^[0-9a-z]$/i.test(character)) Object.assign(key, { name: character.toLowerCase(), shift: /[A-Z]/.test(character) });
  return [key.meta ? undefined : character, key];
}

/** @type {WeakSet<object>} */
const decoding = new WeakSet();

/** @param {NodeJS.ReadableStream} stream */
function emitKeypressEvents(stream) {
  if (decoding.has(stream)) return;
  decoding.add(stream);
  const decoder = new StringDecoder('utf8');
  // Listening for data makes the stream flow, so that waits until someone wants keys.
  const awaitListener = (/** @type {string} */ name) => {
    if (name === 'keypress') stream.removeListener('newListener', awaitListener).on('data', receive);
  };
  const receive = (/** @type {Buffer | string} */ chunk) => {
    if (stream.listenerCount('keypress') === 0) return void stream.removeListener('data', receive).on('newListener', awaitListener);
    for (const match of (typeof chunk === 'string' ? chunk : decoder.write(chunk)).matchAll(keystroke)) stream.emit('keypress', ...decode(match));
  };
  if (stream.listenerCount('keypress') > 0) stream.on('data', receive);
  else stream.on('newListener', awaitListener);
}

module.exports = { emitKeypressEvents };
