'use strict';
// Editing a line on a terminal. Completion and the kill ring are left out.

const cursor = require('./cursor');

/** @typedef {import('./interface').Interface} Interface */

/** @type {(pattern: RegExp, text: string) => number} */
const span = (pattern, text) => pattern.exec(text)?.[0].length ?? 0;
/** @type {(line: Interface) => number} */
const characterBefore = ({ line, cursor: at }) => at - span(/[^]$/u, line.slice(0, at));
/** @type {(line: Interface) => number} */
const characterAfter = ({ line, cursor: at }) => at + span(/^[^]/u, line.slice(at));
/** @type {(line: Interface) => number} */
const wordBefore = ({ line, cursor: at }) => at - span(/(\w+|[^\w\s]+)?\s*$/, line.slice(0, at));
/** @type {(line: Interface) => number} */
const wordAfter = ({ line, cursor: at }) => at + span(/^(\w+|[^\w\s]+)?\s*/, line.slice(at));

class Editor {
  #owner;
  #submit;
  /** How many rows the cursor is below the prompt's first. */
  #row = 0;
  #recalled = -1;
  #afterReturn = false;

  /**
   * @param {Interface} owner holds the line and the cursor
   * @param {(line: string) => void} submit
   */
  constructor(owner, submit) {
    this.#owner = owner;
    this.#submit = submit;
  }

  /**
   * Where the cursor is after the prompt and some of the line.
   * @param {number} length
   */
  position(length) {
    const { columns } = this.#owner;
    const text = require('util').stripVTControlCharacters(this.#owner.getPrompt() + this.#owner.line.slice(0, length));
    const widths = text.split('\n').map((row) => [...row].length);
    const last = widths.pop() ?? 0;
    return { cols: last % columns, rows: widths.reduce((sum, width) => sum + Math.max(Math.ceil(width / columns), 1), Math.floor(last / columns)) };
  }

  redraw() {
    const owner = this.#owner;
    const [at, end] = [this.position(owner.cursor), this.position(owner.line.length)];
    cursor.moveCursor(owner.output, 0, -this.#row);
    cursor.cursorTo(owner.output, 0);
    cursor.clearScreenDown(owner.output);
    owner._writeToOutput(owner.getPrompt() + owner.line);
    // A terminal starts a new row only when something is written to it.
    if (end.cols === 0 && end.rows > 0) owner._writeToOutput(' ');
    cursor.cursorTo(owner.output, at.cols);
    cursor.moveCursor(owner.output, 0, at.rows - end.rows);
    this.#row = at.rows;
  }

  /** @param {number} target */
  #move(target) {
    const [from, to] = [this.position(this.#owner.cursor), this.position(target)];
    this.#owner.cursor = target;
    cursor.moveCursor(this.#owner.output, to.cols - from.cols, to.rows - from.rows);
    this.#row = to.rows;
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #replace(from, to, text = '') {
    const owner = this.#owner;
    const appends = from === owner.line.length;
    owner.line = owner.line.slice(0, from) + text + owner.line.slice(to);
    owner.cursor = from + text.length;
    if (appends && this.position(owner.cursor).rows === this.#row) owner._writeToOutput(text);
    else this.redraw();
  }

  /** @param {number} step */
  #recall(step) {
    const { history, line } = this.#owner;
    this.#recalled = Math.min(Math.max(this.#recalled + step, -1), history.length - 1);
    if (history.length > 0) this.#replace(0, line.length, history[this.#recalled] ?? '');
  }

  /** Leaves the line behind on the screen, and starts an empty one. */
  clear() {
    this.#move(this.#owner.line.length);
    this.#owner._writeToOutput('\r\n');
    Object.assign(this.#owner, { line: '', cursor: 0 });
    [this.#row, this.#recalled] = [0, -1];
  }

  #enter() {
    const { line, history, historySize } = this.#owner;
    if (line.trim() !== '' && historySize > 0) {
      if (history[0] !== line) history.length = Math.min(history.unshift(line), historySize);
      this.#owner.emit('history', history);
    }
    this.clear();
    this.#submit(line);
  }

  /**
   * @param {string | undefined} text
   * @param {import('./keys').Key} key
   */
  press(text, { name, ctrl, meta } = {}) {
    const owner = this.#owner;
    const { cursor: at, line } = owner;
    const afterReturn = this.#afterReturn;
    this.#afterReturn = name === 'return';
    switch (`${ctrl ? 'ctrl-' : meta ? 'alt-' : ''}${name}`) {
      case 'enter': return afterReturn ? undefined : this.#enter();
      case 'return': return this.#enter();
      case 'ctrl-c': return void (owner.emit('SIGINT') || owner.close());
      case 'ctrl-d': return line === '' ? owner.close() : this.#replace(at, characterAfter(owner));
      case 'delete': return this.#replace(at, characterAfter(owner));
      case 'backspace': case 'ctrl-h': return this.#replace(characterBefore(owner), at);
      case 'ctrl-w': case 'alt-backspace': return this.#replace(wordBefore(owner), at);
      case 'ctrl-delete': case 'alt-d': return this.#replace(at, wordAfter(owner));
      case 'ctrl-u': return this.#replace(0, at);
      case 'ctrl-k': return this.#replace(at, line.length);
      case 'left': case 'ctrl-b': return this.#move(characterBefore(owner));
      case 'right': case 'ctrl-f': return this.#move(characterAfter(owner));
      case 'ctrl-left': case 'alt-b': return this.#move(wordBefore(owner));
      case 'ctrl-right': case 'alt-f': return this.#move(wordAfter(owner));
      case 'home': case 'ctrl-a': return this.#move(0);
      case 'end': case 'ctrl-e': return this.#move(line.length);
      case 'up': case 'ctrl-p': return this.#recall(1);
      case 'down': case 'ctrl-n': return this.#recall(-1);
    }
    if (!text || ctrl || meta) return;
    text.split(/\r\n|\n|\r/).forEach((piece, index) => {
      if (index > 0) this.#enter();
      this.#replace(owner.cursor, owner.cursor, piece);
    });
  }
}

module.exports = { Editor };
