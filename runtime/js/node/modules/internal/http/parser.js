'use strict';
// Reads HTTP/1 messages from bytes. It is strict about framing, where two readings would let a request be smuggled.

const { coded } = require('internal/errors');
const { METHODS, MAX_HEADER_SIZE, TOKEN, INVALID_IN_HEADER } = require('internal/http/constants');

/**
 * @typedef {object} Head
 * @property {string} version
 * @property {string[]} fields names and values in turn
 * @property {boolean} keepAlive
 * @property {boolean} upgrade
 * @property {string} [method]
 * @property {string} [url]
 * @property {number} [status]
 * @property {string} [reason]
 *
 * @typedef {object} Receiver
 * @property {(head: Head) => 'body' | 'no body' | 'stop'} head "stop" leaves what follows unread
 * @property {(chunk: Buffer) => void} body
 * @property {(trailers: string[]) => void} end
 * @property {(error: Error) => void} fail
 */

const LINE_FEED = 10;

/** @param {string[]} fields @param {string} name */
const valuesOf = (fields, name) => fields.filter((_, i) => i % 2 === 1 && fields[i - 1].toLowerCase() === name);

class Parser {
  /** @type {'start' | 'fields' | 'sized' | 'until close' | 'chunk size' | 'chunk' | 'chunk end' | 'trailers' | 'stopped'} */
  #state = 'start';
  #line = '';
  #size = 0;
  #remaining = 0;
  /** @type {Partial<Head>} */ #start = {};
  /** @type {string[]} */ #fields = [];
  #kind;
  #receiver;
  #limit;

  /**
   * @param {'request' | 'response'} kind
   * @param {Receiver} receiver
   * @param {number} [limit] of a head, in bytes
   */
  constructor(kind, receiver, limit = MAX_HEADER_SIZE) {
    this.#kind = kind;
    this.#receiver = receiver;
    this.#limit = limit;
  }

  /** Whether no message is partly read. */
  get idle() { return this.#state === 'stopped' || (this.#state === 'start' && this.#line === ''); }

  stop() { this.#state = 'stopped'; }

  /**
   * @param {Buffer} data
   * @returns {Buffer} what was left unread
   */
  feed(data) {
    let at = 0;
    while (at < data.length && this.#state !== 'stopped') {
      const inBody = this.#state === 'sized' || this.#state === 'chunk' || this.#state === 'until close';
      at = inBody ? this.#takeBody(data, at) : this.#takeLine(data, at);
    }
    return data.subarray(at);
  }

  /** Tells the parser that no more will come. */
  finish() { if (this.#state === 'until close') this.#end(); }

  /** @param {string} code @param {string} reason */
  #fail(code, reason) {
    this.stop();
    this.#receiver.fail(Object.assign(coded(Error, `HPE_${code}`, `Parse Error: ${reason}`), { reason }));
  }

  /** @param {Buffer} data @param {number} at */
  #takeBody(data, at) {
    const end = Math.min(data.length, at + this.#remaining);
    this.#remaining -= end - at;
    this.#receiver.body(data.subarray(at, end));
    if (this.#remaining === 0 && this.#state === 'sized') this.#end();
    else if (this.#remaining === 0 && this.#state === 'chunk') this.#state = 'chunk end';
    return end;
  }

  /** @param {Buffer} data @param {number} at */
  #takeLine(data, at) {
    const end = Uint8Array.prototype.indexOf.call(data, LINE_FEED, at) + 1 || data.length;
    this.#size += end - at;
    if (this.#size > this.#limit) {
      this.#fail('HEADER_OVERFLOW', 'Header overflow');
      return end;
    }
    const line = this.#line + data.toString('latin1', at, end);
    this.#line = line.endsWith('\n') ? '' : line;
    if (line.endsWith('\r\n')) this.#onLine(line.slice(0, -2));
    else if (line.endsWith('\n')) this.#fail('CR_EXPECTED', 'Missing expected CR');
    return end;
  }

  /** @param {string} line */
  #onLine(line) {
    switch (this.#state) {
      case 'start':
        if (line === '') return;
        this.#state = 'fields';
        return this.#kind === 'request' ? this.#onRequestLine(line) : this.#onStatusLine(line);
      case 'chunk size':
        return this.#onChunkSize(line);
      case 'chunk end':
        this.#state = 'chunk size';
        return line === '' ? undefined : this.#fail('STRICT', 'Expected LF after chunk data');
      default:
        if (line !== '') return this.#onField(line);
        return this.#state === 'trailers' ? this.#end() : this.#onHead();
    }
  }

  /** @param {string} line */
  #onRequestLine(line) {
    const [, url, version] = /^\S+ +([!-~\x80-\xff]+) +HTTP\/(1\.[01])$/.exec(line) ?? [];
    const method = line.split(' ', 1)[0];
    if (!METHODS.includes(method)) this.#fail('INVALID_METHOD', 'Invalid method encountered');
    else if (!version) this.#fail('INVALID_CONSTANT', 'Expected HTTP/');
    this.#start = { method, url, version };
  }

  /** @param {string} line */
  #onStatusLine(line) {
    const [, version, status, reason = ''] = /^HTTP\/(1\.[01]) (\d{3})(?: (.*))?$/.exec(line) ?? [];
    if (!version) this.#fail('INVALID_CONSTANT', 'Expected HTTP/');
    this.#start = { version, status: Number(status), reason };
  }

  /** @param {string} line */
  #onField(line) {
    const colon = line.indexOf(':');
    const name = line.slice(0, Math.max(colon, 0));
    if (!TOKEN.test(name)) return this.#fail('INVALID_HEADER_TOKEN', 'Invalid header token');
    if (INVALID_IN_HEADER.test(line)) return this.#fail('INVALID_HEADER_TOKEN', 'Invalid header value char');
    this.#fields.push(name, /[^\t ](?:.*[^\t ])?/s.exec(line.slice(colon + 1))?.[0] ?? '');
  }

  #onHead() {
    const fields = this.#fields;
    const lengths = valuesOf(fields, 'content-length');
    const encodings = valuesOf(fields, 'transfer-encoding').join();
    const chunked = /(?:^|,)[\t ]*chunked$/i.test(encodings);
    if (lengths.length > 1) return this.#fail('UNEXPECTED_CONTENT_LENGTH', 'Duplicate Content-Length');
    if (lengths.length > 0 && !/^\d{1,15}$/.test(lengths[0])) return this.#fail('INVALID_CONTENT_LENGTH', 'Invalid character in Content-Length');
    if (encodings && (lengths.length > 0 || (!chunked && this.#kind === 'request'))) {
      return this.#fail('INVALID_TRANSFER_ENCODING', 'Request has invalid `Transfer-Encoding`');
    }
    this.#remaining = Number(lengths[0] ?? (this.#kind === 'request' ? 0 : Infinity));
    const connection = valuesOf(fields, 'connection').join();
    const keepAlive = this.#start.version === '1.1' ? !/\bclose\b/i.test(connection) : /\bkeep-alive\b/i.test(connection);
    const upgrade = /\bupgrade\b/i.test(connection) && valuesOf(fields, 'upgrade').length > 0;
    this.#fields = [];
    this.#size = 0;
    this.#state = chunked ? 'chunk size' : this.#remaining === Infinity ? 'until close' : 'sized';
    const next = this.#receiver.head(/** @type {Head} */ ({ ...this.#start, fields, keepAlive, upgrade }));
    if (next === 'stop' || this.idle) this.stop();
    else if (next === 'no body' || (!chunked && this.#remaining === 0)) this.#end();
  }

  /** @param {string} line */
  #onChunkSize(line) {
    const [, hex] = /^([0-9a-f]{1,13})(?:;[\t -~]*)?$/i.exec(line) ?? [];
    if (!hex) return this.#fail('INVALID_CHUNK_SIZE', 'Invalid character in chunk size');
    this.#remaining = parseInt(hex, 16);
    this.#size = 0;
    this.#state = this.#remaining > 0 ? 'chunk' : 'trailers';
  }

  #end() {
    const trailers = this.#fields;
    this.#fields = [];
    this.#size = 0;
    this.#state = 'start';
    this.#receiver.end(trailers);
  }
}

module.exports = { Parser };
