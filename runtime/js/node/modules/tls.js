'use strict';
// node:tls

const host = require('internal/host');
const { coded } = require('internal/errors');
const { warnIgnored } = require('internal/ignored');
const { checkServerIdentity } = require('internal/net/identity');
const { Server: NetServer } = require('internal/net/server');
const { Socket } = require('internal/net/socket');
const { callable, placeArguments } = require('internal/net/support');

/** @import { Listener, Options } from 'internal/net/support' */

const HANDSHAKE_TIMEOUT = 120_000;

/** @param {any} value one PEM text or several, as strings or bytes @returns {string | undefined} */
function pem(value) {
  if (value === undefined || value === null) return undefined;
  return [value].flat().map((item) => Buffer.from(item.pem ?? item).toString()).join('\n');
}

/**
 * Reads the older way to choose a version, such as TLSv1_2_method.
 * @param {Options} options
 */
function versions({ secureProtocol, minVersion, maxVersion }) {
  if (!secureProtocol) return { minVersion, maxVersion };
  const found = /^(?:(TLSv1(?:_[12])?)|TLS|SSLv23)(?:_client|_server)?_method$/.exec(secureProtocol);
  if (!found) throw coded(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', `Unknown method: ${secureProtocol}`);
  if (minVersion || maxVersion) {
    throw coded(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', `TLS protocol version "${minVersion ?? maxVersion}" conflicts with secureProtocol "${secureProtocol}"`);
  }
  const only = found[1]?.replace('_', '.');
  return { minVersion: only, maxVersion: only };
}

class SecureContext {
  /** @param {Options} [options] */
  constructor(options = {}) {
    for (const name of ['pfx', 'crl', 'SNICallback', 'ALPNCallback', 'pskCallback']) {
      if (options[name]) throw new Error(`The "${name}" option of tls is not available`);
    }
    warnIgnored('tls', options, { ciphers: '', ecdhCurve: 'auto', sigalgs: '', secureOptions: 0, dhparam: 'auto' });
    const { ca, cert, key } = options;
    this.credentials = { ca: pem(ca || undefined), cert: pem(cert), key: pem(key), ...versions(options) };
    if (this.credentials.key?.includes('ENCRYPTED')) throw new Error('An encrypted "key" option of tls is not available');
    host.call('tls.check', this.credentials);
  }
}

class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  /** @type {string | null} */ authorizationError = null;
  /** @type {string | false | null} */ alpnProtocol = null;
  /** @type {string | false | null} */ servername = null;
  /** @type {Options | undefined} */ #session;
  /** @type {any} The stream that carries the records, when the host does not hold the connection. */ #carrier;
  #options;
  #context;

  /** @param {any} [carrier] @param {Options} [options] */
  constructor(carrier, options = {}) {
    super(options);
    this.#options = options;
    this.#context = options.secureContext ?? new SecureContext(options);
    this.#carrier = carrier;
    // http2-wrapper, and so got, reads this when it loads.
    this._handle = { _parentWrap: carrier };
    if (options.isServer) this._start();
  }

  /** @param {Buffer} chunk @param {BufferEncoding} encoding @param {Listener} callback */
  _write(chunk, encoding, callback) {
    this._start();
    super._write(chunk, encoding, callback);
  }

  /** Begins the handshake over a carrier. A client that tls.connect did not make waits for its first write. */
  _start() {
    const carrier = this.#carrier;
    if (!carrier || this._connection) return this;
    const [near, far] = host.call('net.pair', {});
    const records = new Socket().unref();
    records._adopt(far);
    records.on('error', () => {}).on('close', () => (carrier.destroySoon ? carrier.destroySoon() : carrier.destroy()));
    carrier.on('error', (/** @type {Error} */ error) => this.destroy(error)).on('close', () => records.end());
    carrier.pipe(records).pipe(carrier);
    this.once('close', () => { if (carrier.connecting) carrier.destroy(); });
    this._adopt({ ...near, get local() { return carrier._connection?.local ?? {}; }, get remote() { return carrier._connection?.remote ?? {}; } });
    return this;
  }

  _negotiate() {
    const { isServer, servername, requestCert, rejectUnauthorized, ALPNProtocols } = this.#options;
    this._operations.start('tls.handshake', {
      ...this.#context.credentials, handle: this._connection?.handle, servername: servername || '',
      isServer: Boolean(isServer), requestCert: Boolean(requestCert), rejectUnauthorized: Boolean(rejectUnauthorized),
      protocols: Array.isArray(ALPNProtocols) ? ALPNProtocols.map(String) : undefined,
    }, (session) => this.#secured(session), (error) => this.destroy(error));
  }

  /** @param {Options} session */
  #secured(session) {
    if (this.destroyed) return;
    const { isServer, requestCert, rejectUnauthorized, servername, host: hostname, checkServerIdentity: check } = this.#options;
    this.#session = session;
    this.alpnProtocol = session.protocol || false;
    this.servername = session.servername || false;
    const name = servername || hostname || 'localhost';
    const mismatch = isServer || session.distrust ? undefined : (check ?? checkServerIdentity)(name, this.getPeerCertificate());
    this.authorizationError = session.distrust ?? mismatch?.code ?? mismatch?.message ?? null;
    this.authorized = !session.distrust && !mismatch && (!isServer || Boolean(requestCert));
    if (mismatch && rejectUnauthorized) return void this.destroy(mismatch);
    // A listener may destroy the socket on seeing the certificate, and then nothing may have been sent.
    this.emit('secure');
    if (!isServer) this.emit('secureConnect');
    if (!this.destroyed) this._open();
  }

  /** @param {boolean} [detailed] whether to link the issuers */
  getPeerCertificate(detailed) {
    /** @type {Options[]} */
    const chain = (this.#session?.certificates ?? []).map((/** @type {Options} */ cert) => ({ ...cert, raw: Buffer.from(cert.raw, 'base64') }));
    if (detailed) chain.forEach((cert, i) => { cert.issuerCertificate = chain[i + 1] ?? cert; });
    return chain[0] ?? {};
  }

  getProtocol() { return this.#session?.version ?? null; }
  getCipher() { return this.#session && { name: this.#session.cipher, standardName: this.#session.cipher, version: this.#session.version }; }
  isSessionReused() { return false; }

  ref() {
    this.#carrier?.ref?.();
    return super.ref();
  }

  unref() {
    this.#carrier?.unref?.();
    return super.unref();
  }
}

host.lacking(TLSSocket.prototype, 'tls.TLSSocket', [
  'exportKeyingMaterial', 'getCertificate', 'getEphemeralKeyInfo', 'getFinished', 'getPeerFinished', 'getPeerX509Certificate',
  'getSession', 'getSharedSigalgs', 'getTLSTicket', 'getX509Certificate', 'renegotiate', 'setMaxSendFragment',
]);

class Server extends NetServer {
  /** @type {Options} */ #options;

  /** @param {Options | Listener} [options] @param {Listener} [listener] */
  constructor(options, listener) {
    const given = typeof options === 'object' ? options : {};
    super(given);
    this.#options = { isServer: true, rejectUnauthorized: given.rejectUnauthorized !== false };
    this.setSecureContext(given);
    if (typeof options === 'function') listener = /** @type {Listener} */ (options);
    if (listener) this.on('secureConnection', listener);
  }

  /** @param {Options} options */
  setSecureContext(options) { this.#options.secureContext = new SecureContext(options); }

  /** @param {Options} options */
  _createSocket(options) {
    const socket = new TLSSocket(undefined, { ...options, ...this.#options });
    /** @param {Error} error */
    const failed = (error) => this.emit('tlsClientError', error, socket);
    const timedOut = () => socket.destroy(coded(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
    socket.on('error', failed).setTimeout(options.handshakeTimeout ?? HANDSHAKE_TIMEOUT, timedOut).once('secure', () => {
      socket.off('error', failed).setTimeout(0, timedOut);
      this.emit('secureConnection', socket);
    });
    return socket;
  }
}

/** @param {...any} args */
function connect(...args) {
  const [place, callback] = placeArguments(args);
  /** @type {Options} */
  const options = { ...place, ...args.slice(1).find((arg) => typeof arg === 'object') };
  options.rejectUnauthorized = (options.rejectUnauthorized ?? process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') !== false;
  options.host ??= options.socket?._host;
  const socket = new TLSSocket(options.socket, options);
  if (callback) socket.once('secureConnect', callback);
  if (options.timeout) socket.setTimeout(options.timeout);
  return options.socket ? socket._start() : socket.connect(options);
}

module.exports = {
  TLSSocket, SecureContext, connect, checkServerIdentity,
  Server: callable(Server),
  /** @param {...any} args */
  createServer: (...args) => new Server(...args),
  /** @param {Options} [options] */
  createSecureContext: (options) => new SecureContext(options),
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
};
host.lacking(module.exports, 'tls', ['convertALPNProtocols', 'getCiphers', 'getCACertificates', 'setDefaultCACertificates']);
Object.defineProperty(module.exports, 'rootCertificates', { get: host.missing('tls.rootCertificates') });
