'use strict';
// AES and ChaCha20-Poly1305.

const { StringDecoder } = require('string_decoder');
const host = require('internal/host');
const errors = require('internal/errors');
const check = require('internal/io/arguments');
const { Message } = require('./digests');
const { secret } = require('./keys');
const { LazyStream } = require('./lazy_stream');

const blockSize = 16;

const names = [128, 192, 256].flatMap((bits) => ['cbc', 'ctr', 'ecb', 'gcm'].map((mode) => `aes-${bits}-${mode}`)).concat('chacha20-poly1305');

/** @param {unknown} spelling */
function getCipherInfo(spelling) {
  const name = check.string('cipher', spelling).toLowerCase().replace(/^aes(\d+)$/, 'aes-$1-cbc').replace(/^id-aes(\d+)/, 'aes-$1');
  if (!names.includes(name)) return undefined;
  const [, bits, mode = 'stream'] = name.split('-');
  const ivLength = { cbc: 16, ctr: 16, ecb: 0 }[mode] ?? 12;
  return { mode, name, blockSize: mode === 'cbc' || mode === 'ecb' ? blockSize : 1, ivLength, keyLength: mode === 'stream' ? 32 : Number(bits) / 8 };
}

/** @param {string} operation */
const badState = (operation) => errors.coded(Error, 'ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);
const badLength = () => errors.coded(Error, 'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH', 'error:1C80006B:Provider routines::wrong final block length');

/** @param {Buffer} block */
function unpadded(block) {
  const count = block[blockSize - 1];
  if (count >= 1 && count <= blockSize && block.subarray(-count).every((byte) => byte === count)) return block.subarray(0, -count);
  throw errors.coded(Error, 'ERR_OSSL_BAD_DECRYPT', 'error:1C800064:Provider routines::bad decrypt');
}

class Cipher extends LazyStream {
  #request;
  #blockSize;
  #padded = true;
  #finished = false;
  /** What is not yet a whole block, or may be the padded last one. */
  #held = Buffer.alloc(0);
  /** @type {{plain: Message, aad: Message, length?: number, tag?: Buffer} | undefined} Only an authenticated cipher has this. */
  #proof;
  /** @type {StringDecoder | undefined} */
  #decoder;

  /**
   * @param {boolean} decrypt
   * @param {any[]} args
   */
  constructor(decrypt, [name, givenKey, givenIV, options]) {
    super();
    const info = getCipherInfo(name);
    if (!info) throw errors.coded(Error, 'ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
    const [key, iv] = [secret('key', givenKey, options?.encoding), check.bytes('iv', givenIV === null ? '' : givenIV)];
    if (info.mode === 'gcm' ? iv.length === 0 : iv.length !== info.ivLength) throw errors.coded(TypeError, 'ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector');
    if (key.length !== info.keyLength) throw errors.coded(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
    this.#request = { mode: info.mode === 'stream' ? 'chacha' : info.mode, decrypt, key: host.encode(key), iv: host.encode(iv), offset: 0 };
    this.#blockSize = info.blockSize;
    if (info.mode !== 'gcm' && info.mode !== 'stream') return;
    this.#proof = { plain: new Message(), aad: new Message(), length: options?.authTagLength ?? (info.mode === 'gcm' ? undefined : 16) };
    this.#checkTagLength(this.#proof.length ?? 16);
  }

  /** @param {number} length */
  #checkTagLength(length) {
    if ([4, 8, 12, 13, 14, 15, 16].includes(length) && length === (this.#proof?.length ?? length)) return;
    throw errors.coded(TypeError, 'ERR_CRYPTO_INVALID_AUTH_TAG', `Invalid authentication tag length: ${length}`);
  }

  /** @param {Buffer} input */
  #apply(input) {
    if (input.length === 0) return input;
    const request = this.#request;
    const output = check.buffer(host.call('crypto.transform', { ...request, data: host.encode(input) }));
    request.offset += input.length;
    if (request.mode === 'cbc') request.iv = host.encode((request.decrypt ? input : output).subarray(-blockSize));
    this.#proof?.plain.add(request.decrypt ? output : input);
    return output;
  }

  /**
   * @param {Buffer} output
   * @param {any} encoding
   */
  #present(output, encoding) {
    if (!encoding || encoding === 'buffer') return output;
    this.#decoder ??= new StringDecoder(encoding);
    return this.#finished ? this.#decoder.end(output) : this.#decoder.write(output);
  }

  /** @type {(data: unknown, inputEncoding?: string, outputEncoding?: string) => any} */
  update(data, inputEncoding, outputEncoding) {
    if (this.#finished) throw new Error('Trying to add data in unsupported state');
    const input = Buffer.concat([this.#held, check.bytes('data', data, inputEncoding)]);
    const keepsLast = this.#request.decrypt && this.#padded && this.#blockSize > 1;
    const ready = Math.max(input.length - (input.length % this.#blockSize || (keepsLast ? blockSize : 0)), 0);
    this.#held = input.subarray(ready);
    return this.#present(this.#apply(input.subarray(0, ready)), outputEncoding);
  }

  /** @param {string} [encoding] */
  final(encoding) {
    if (this.#finished) throw errors.coded(Error, 'ERR_CRYPTO_INVALID_STATE', 'Invalid state');
    this.#finished = true;
    this.#authenticate();
    return this.#present(this.#lastBlock(), encoding);
  }

  #lastBlock() {
    const held = this.#held;
    if (this.#blockSize === 1 || !this.#padded) {
      if (held.length % this.#blockSize !== 0) throw badLength();
      return this.#apply(held);
    }
    const lacking = blockSize - held.length;
    if (!this.#request.decrypt) return this.#apply(Buffer.concat([held, Buffer.alloc(lacking, lacking)]));
    if (lacking !== 0) throw badLength();
    return unpadded(this.#apply(held));
  }

  #authenticate() {
    const proof = this.#proof;
    if (!proof) return;
    const tag = check.buffer(host.call('crypto.tag', { ...this.#request, data: proof.plain.take(), aad: proof.aad.take() }));
    if (!this.#request.decrypt) proof.tag = tag.subarray(0, proof.length);
    else if (!proof.tag || !host.call('crypto.equal', { a: host.encode(proof.tag), b: host.encode(tag.subarray(0, proof.tag.length)) })) {
      throw new Error('Unsupported state or unable to authenticate data');
    }
  }

  /** @param {unknown} [padded] */
  setAutoPadding(padded) {
    if (this.#finished) throw badState('setAutoPadding');
    this.#padded = Boolean(padded);
    return this;
  }

  /** @type {(data: unknown, options?: {encoding?: string}) => this} */
  setAAD(data, options) {
    if (!this.#proof || this.#finished || this.#request.offset > 0) throw badState('setAAD');
    this.#proof.aad.add(data, options?.encoding);
    return this;
  }

  getAuthTag() {
    if (!this.#proof?.tag || this.#request.decrypt) throw badState('getAuthTag');
    return Buffer.from(this.#proof.tag);
  }

  /** @type {(tag: unknown, encoding?: string) => this} */
  setAuthTag(tag, encoding) {
    if (!this.#proof || this.#proof.tag || this.#finished || !this.#request.decrypt) throw badState('setAuthTag');
    const bytes = Buffer.from(check.bytes('buffer', tag, encoding));
    this.#checkTagLength(bytes.length);
    this.#proof.tag = bytes;
    return this;
  }

  /** @type {(chunk: Buffer, encoding: string, done: (error: null, output: Buffer) => void) => void} */
  _transform(chunk, _encoding, done) { done(null, this.update(chunk)); }

  /** @param {(error: unknown, output?: Buffer | string) => void} done */
  _flush(done) {
    let output;
    try {
      output = this.final();
    } catch (error) {
      return done(error);
    }
    done(null, output);
  }
}

class Cipheriv extends Cipher {
  /** @param {unknown[]} args */
  constructor(...args) { super(false, args); }
}

class Decipheriv extends Cipher {
  /** @param {unknown[]} args */
  constructor(...args) { super(true, args); }
}

module.exports = { Cipheriv, Decipheriv, getCipherInfo, getCiphers: () => [...names] };
