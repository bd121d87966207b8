'use strict';
// What the Interfaces of readline and readline/promises share.

const EventEmitter = require('events');
const { StringDecoder } = require('string_decoder');
const errors = require('internal/errors');
const check = require('internal/io/arguments');

/** How many lines may wait for an iterating reader before the input is paused. */
const maxWaiting = 1024;

class Interface extends EventEmitter {
  line = '';
  cursor = 0;
  paused = false;
  closed = false;
  #prompt;
  #decoder = new StringDecoder('utf8');
  #unfinished = '';
  #afterReturn = false;
  /** @type {{answer: (line: string) => void, prompt: string} | undefined} */
  #question;
  /** @type {import('./editor').Editor | undefined} */
  #editor;
  /** @type {Record<string, (...args: any[]) => void>} */
  #listeners;

  /** @param {any[]} args options, or an input, an output, a completer and whether they are a terminal */
  constructor(...args) {
    super();
    const options = args[0]?.input ? args[0] : { input: args[0], output: args[1], terminal: args[3] };
    this.input = options.input;
    this.output = options.output;
    this.terminal = Boolean(options.terminal ?? this.output?.isTTY);
    this.history = /** @type {string[]} */ (options.history ?? []);
    this.historySize = options.historySize ?? 30;
    this.crlfDelay = Math.max(options.crlfDelay ?? 0, 100);
    this.#prompt = options.prompt ?? '> ';
    this.#listeners = { error: (error) => this.emit('error', error), end: () => this.#end() };
    if (this.terminal) {
      const { Editor } = require('./editor');
      this.#editor = new Editor(this, (line) => this.#deliver(line));
      this.#listeners.keypress = (text, key) => this._ttyWrite(text, key);
      require('./keys').emitKeypressEvents(this.input);
      this.input.setRawMode?.(true);
    } else {
      this.#listeners.data = (chunk) => this.#receive(chunk);
    }
    for (const [name, listener] of Object.entries(this.#listeners)) this.input.on(name, listener);
    if (options.signal) this.once('close', check.onAbort(options.signal, () => this.close()));
    this.input.resume();
  }

  /** @returns {number} */
  get columns() { return this.output?.columns || Infinity; }

  /** @param {Buffer | string} chunk */
  #receive(chunk) {
    const text = typeof chunk === 'string' ? chunk : this.#decoder.write(chunk);
    if (text === '') return;
    const rest = this.#afterReturn && text[0] === '\n' ? text.slice(1) : text;
    this.#afterReturn = text.endsWith('\r');
    const lines = rest.split(rest.includes('\r') ? /\r\n|\n|\r/ : '\n');
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? '';
    for (const line of lines) this.#deliver(line);
  }

  /** @param {string} line */
  #deliver(line) {
    const answer = this.#dropQuestion();
    if (answer) answer(line);
    else this.emit('line', line);
  }

  #dropQuestion() {
    const question = this.#question;
    this.#question = undefined;
    if (question) this.#prompt = question.prompt;
    return question?.answer;
  }

  #end() {
    const last = this.#unfinished + this.line;
    if (last) this.emit('line', last);
    this.close();
  }

  /**
   * @param {string} query
   * @param {AbortSignal | undefined} signal
   * @param {(line: string) => void} answer
   * @param {() => void} [aborted]
   */
  _ask(query, signal, answer, aborted) {
    if (this.closed) throw errors.coded(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
    if (signal?.aborted) return aborted?.();
    if (!this.#question) {
      const forget = check.onAbort(signal, () => {
        this.#dropQuestion();
        this.#editor?.clear();
        aborted?.();
      });
      this.#question = { prompt: this.#prompt, answer: (line) => (forget(), answer(line)) };
      this.#prompt = query;
    }
    this.prompt();
  }

  /**
   * Password prompts replace this to hide what is typed.
   * @param {string} text
   */
  _writeToOutput(text) { this.output?.write(text); }

  /**
   * @param {string | undefined} text
   * @param {import('./keys').Key} [key]
   */
  _ttyWrite(text, key) { this.#editor?.press(text, key ?? {}); }

  /** @param {string} prompt */
  setPrompt(prompt) { this.#prompt = prompt; }

  getPrompt() { return this.#prompt; }

  getCursorPos() { return this.#editor?.position(this.cursor) ?? { cols: this.#prompt.length, rows: 0 }; }

  prompt(preserveCursor = false) {
    this.resume();
    if (!preserveCursor) this.cursor = 0;
    if (this.#editor) this.#editor.redraw();
    else this._writeToOutput(this.#prompt);
  }

  clearLine() { this.#editor?.clear(); }

  /**
   * @param {string} text
   * @param {import('./keys').Key} [key]
   */
  write(text, key) {
    this.resume();
    if (this.terminal) this._ttyWrite(text, key);
    else this.#receive(text ?? '');
  }

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume() {
    if (!this.paused || this.closed) return this;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    for (const [name, listener] of Object.entries(this.#listeners)) this.input.removeListener(name, listener);
    this.emit('close');
  }

  [Symbol.dispose]() { this.close(); }

  /** @type {AsyncGenerator<string> | undefined} */
  #lines;

  [Symbol.asyncIterator]() {
    if (this.#lines) return this.#lines;
    const self = this;
    const state = { waiting: /** @type {string[]} */ ([]), errors: /** @type {Error[]} */ ([]), wake() {} };
    const listeners = Object.entries({
      line(/** @type {string} */ line) {
        if (state.waiting.push(line) > maxWaiting) self.pause();
        state.wake();
      },
      error: (/** @type {Error} */ error) => (state.errors.push(error), state.wake()),
      close: () => state.wake(),
    });
    for (const [name, listener] of listeners) this.on(name, listener);
    async function* lines() {
      try {
        for (;;) {
          while (state.waiting.length > 0) for (const line of state.waiting.splice(0)) yield line;
          if (state.errors.length > 0) throw state.errors[0];
          if (self.closed) return;
          await new Promise((resolve) => {
            state.wake = () => resolve(undefined);
            self.resume();
          });
        }
      } finally {
        self.#lines = undefined;
        for (const [name, listener] of listeners) self.off(name, listener);
      }
    }
    return (this.#lines = lines());
  }
}

module.exports = { Interface };
