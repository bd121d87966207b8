'use strict';
// The body of a Request or a Response. Web streams load only when someone asks for one.

/**
 * Bytes that arrive over time; read gives null at the end.
 * @typedef {{read(): Promise<Uint8Array | null>, cancel(): void}} Source
 */

const blobs = () => require('internal/blob');

/** @param {any} value */
const tagOf = (value) => value?.[Symbol.toStringTag];

/** @param {AsyncIterable<any>} iterable @returns {Source} */
function iteratorSource(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  return {
    async read() {
      const { done, value } = await iterator.next();
      return done ? null : Buffer.from(value);
    },
    cancel() { iterator.return?.(); },
  };
}

/** @param {Source} source @returns {ReadableStream<Uint8Array>} */
function sourceStream(source) {
  let cancelled = false;
  return new ReadableStream({
    type: 'bytes',
    async pull(controller) {
      let chunk = await source.read();
      while (chunk?.length === 0) chunk = await source.read();
      if (cancelled) return;
      // A byte stream takes the buffer away from whoever else holds it.
      if (chunk) return controller.enqueue(new Uint8Array(chunk));
      controller.close();
      controller.byobRequest?.respond(0);
    },
    cancel() {
      cancelled = true;
      source.cancel();
    },
  });
}

/** @param {ReadableStream} stream @returns {Source} */
function streamSource(stream) {
  const reader = stream.getReader();
  return {
    async read() {
      const { done, value } = await reader.read();
      if (!done && !(value instanceof Uint8Array)) throw new TypeError('Received non-Uint8Array chunk');
      return done ? null : value;
    },
    cancel() { reader.cancel().catch(() => {}); },
  };
}

/** Content is held as text or bytes, a source or a stream: the cheapest form that nobody has outgrown. */
class Content {
  /** @type {string | Uint8Array | undefined} */ whole;
  /** @type {Source | undefined} */ source;
  /** @type {ReadableStream | undefined} */ stream;
  /** @type {string | undefined} */ type;
  /** @type {AbortSignal | undefined} */ signal;
  taken = false;

  /** @param {Partial<Pick<Content, 'whole' | 'source' | 'stream' | 'type' | 'signal'>>} fields */
  constructor(fields) { Object.assign(this, fields); }

  /** @param {any} init a BodyInit */
  static from(init) {
    if (init === null || init === undefined) return null;
    if (typeof init === 'object') {
      const tag = tagOf(init);
      if (tag === 'URLSearchParams') return new Content({ whole: `${init}`, type: 'application/x-www-form-urlencoded;charset=UTF-8' });
      if (tag === 'FormData' && init[Symbol.iterator]) {
        const { bytes, type } = require('internal/fetch/form_data').encodeMultipart(init);
        return new Content({ whole: bytes, type });
      }
      if (init instanceof blobs().Blob) return new Content({ whole: blobs().bytesOf(init), type: init.type });
      if (tag === 'Blob' || tag === 'File') return new Content({ source: iteratorSource(init.stream()), type: init.type });
      if (tag === 'ReadableStream') {
        const content = new Content({ stream: init });
        if (content.unusable) throw new TypeError('Response body object should not be disturbed or locked');
        return content;
      }
      if (init[Symbol.asyncIterator]) return new Content({ source: iteratorSource(init) });
      const bytes = blobs().viewOf(init);
      if (bytes) return new Content({ whole: bytes.slice() });
    }
    return new Content({ whole: `${init}`.toWellFormed(), type: 'text/plain;charset=UTF-8' });
  }

  get used() { return this.taken || Boolean(/** @type {any} */ (this.stream)?._disturbed); }
  get unusable() { return this.used || Boolean(this.stream?.locked); }

  /** @returns {Source} */
  #source() {
    if (this.source) return this.source;
    let rest = this.whole;
    return {
      read: async () => {
        this.signal?.throwIfAborted();
        const chunk = typeof rest === 'string' ? new TextEncoder().encode(rest) : rest ?? null;
        rest = undefined;
        return chunk;
      },
      cancel() {},
    };
  }

  asStream() {
    if (!this.stream) {
      this.stream = sourceStream(this.#source());
      if (this.taken) this.stream.getReader();
    }
    return this.stream;
  }

  /** Marks the content as used, and returns the only way left to read it. */
  take() {
    if (this.unusable) throw new TypeError('Body is unusable: Body has already been read');
    this.taken = true;
    return this.stream ? streamSource(this.stream) : this.#source();
  }

  /** Moves the content to a new owner. */
  transfer() {
    const source = this.take();
    return new Content(this.whole === undefined ? { source } : { whole: this.whole });
  }

  clone() {
    if (this.whole !== undefined) return new Content({ whole: this.whole, signal: this.signal });
    const [mine, theirs] = this.asStream().tee();
    this.stream = mine;
    return new Content({ stream: theirs });
  }

  async bytes() {
    const source = this.take();
    const chunks = [];
    for (let chunk = await source.read(); chunk; chunk = await source.read()) chunks.push(chunk);
    return blobs().concat(chunks);
  }

  async text() {
    if (typeof this.whole !== 'string') return new TextDecoder().decode(await this.bytes());
    this.take();
    this.signal?.throwIfAborted();
    return this.whole.replace(/^\ufeff/, '');
  }
}

const CONTENT = Symbol('content');

/** What Request and Response share. */
class Body {
  /** @type {Content | null} */
  [CONTENT] = null;

  get body() { return this[CONTENT]?.asStream() ?? null; }
  get bodyUsed() { return this[CONTENT]?.used ?? false; }

  async bytes() { return this[CONTENT]?.bytes() ?? new Uint8Array(); }
  async text() { return this[CONTENT]?.text() ?? ''; }
  async arrayBuffer() { return (await this[CONTENT]?.bytes())?.buffer ?? new ArrayBuffer(0); }
  async json() { return JSON.parse(await this[CONTENT]?.text() ?? ''); }
  async blob() { return new (blobs().Blob)([await this.bytes()], { type: typeOf(this).replace(/\s*;\s*/g, ';') }); }
  async formData() { return require('internal/fetch/form_data').decodeForm(await this.bytes(), typeOf(this)); }
}

/** @param {any} message @returns {string} */
const typeOf = (message) => message.headers.get('content-type') ?? '';

module.exports = { Body, Content, CONTENT };
