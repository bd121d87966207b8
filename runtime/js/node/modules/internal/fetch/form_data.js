'use strict';
// FormData, and the multipart/form-data format.

const { Blob, File, bytesOf } = require('internal/blob');

/** @typedef {[string, string | InstanceType<typeof File>]} Entry */

/**
 * @param {string} method
 * @param {unknown} name
 * @param {unknown} value
 * @param {string} [filename]
 * @returns {Entry}
 */
function entry(method, name, value, filename) {
  if (!(value instanceof Blob)) {
    if (filename !== undefined) throw new TypeError(`Failed to execute '${method}' on 'FormData': parameter 2 is not of type 'Blob'`);
    return [`${name}`, `${value}`.toWellFormed()];
  }
  if (value instanceof File && filename === undefined) return [`${name}`, value];
  return [`${name}`, new File([value], filename ?? 'blob', value)];
}

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  /** @param {unknown} name @param {unknown} value @param {string} [filename] */
  append(name, value, filename) { this.#entries.push(entry('append', name, value, filename)); }

  /** @param {unknown} name @param {unknown} value @param {string} [filename] */
  set(name, value, filename) {
    const added = entry('set', name, value, filename);
    const first = this.#entries.findIndex(([key]) => key === added[0]);
    this.delete(name);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, added);
  }

  /** @param {unknown} name */
  delete(name) { this.#entries = this.#entries.filter(([key]) => key !== `${name}`); }
  /** @param {unknown} name */
  getAll(name) { return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value); }
  /** @param {unknown} name */
  get(name) { return this.getAll(name)[0] ?? null; }
  /** @param {unknown} name */
  has(name) { return this.get(name) !== null; }

  /** @returns {Generator<Entry>} */
  *#each() { for (let i = 0; i < this.#entries.length; i++) yield [...this.#entries[i]]; }
  entries() { return this.#each(); }
  *keys() { for (const [name] of this.#each()) yield name; }
  *values() { for (const [, value] of this.#each()) yield value; }
  [Symbol.iterator]() { return this.#each(); }

  /** @param {Function} callback @param {unknown} [self] */
  forEach(callback, self) {
    for (const [name, value] of this.#each()) callback.call(self, value, name, this);
  }

  get [Symbol.toStringTag]() { return 'FormData'; }
}

/** @param {string} text */
const withCRLF = (text) => text.replace(/\r\n?|\n/g, '\r\n');

/** @param {string} text */
const quoted = (text) => `"${text.replace(/[\n\r"]/g, encodeURIComponent)}"`;

/** @param {Iterable<Entry>} form */
function encodeMultipart(form) {
  const boundary = `----formdata-${crypto.randomUUID()}`;
  const parts = [];
  for (const [name, value] of form) {
    parts.push(`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCRLF(name))}`);
    if (typeof value === 'string') parts.push('\r\n\r\n', withCRLF(value));
    else parts.push(`; filename=${quoted(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}\r\n\r\n`, value);
    parts.push('\r\n');
  }
  parts.push(`--${boundary}--\r\n`);
  return { bytes: bytesOf(new Blob(parts)), type: `multipart/form-data; boundary=${boundary}` };
}

/**
 * @param {Uint8Array} bytes
 * @param {string} type
 */
function decodeForm(bytes, type) {
  const form = new FormData();
  if (/^application\/x-www-form-urlencoded/i.test(type)) {
    for (const [name, value] of new URLSearchParams(new TextDecoder().decode(bytes))) form.append(name, value);
    return form;
  }
  if (!/^multipart\/form-data/i.test(type)) {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  const host = require('internal/host');
  for (const part of host.call('fetch.multipart', { type, data: host.encode(bytes) })) {
    const data = host.decode(part.data);
    form.append(part.name, part.filename === null ? new TextDecoder().decode(data) : new File([data], part.filename, part));
  }
  return form;
}

module.exports = { FormData, encodeMultipart, decodeForm };
