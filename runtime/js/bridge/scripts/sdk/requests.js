'use strict';
// Reading the body of a request to a plugin's route.

/** @import { Foreign } from '../types' */

const DEFAULT_WAIT_MS = 30_000;

/** @type {Record<string, [number, string]>} */
const FAILURES = {
  PAYLOAD_TOO_LARGE: [413, 'the request is too large'],
  REQUEST_BODY_TIMEOUT: [408, 'the request took too long to arrive'],
  CONNECTION_CLOSED: [400, 'the connection closed before the request had arrived'],
};

class RequestBodyLimitError extends Error {
  name = 'RequestBodyLimitError';

  /** @param {{code: string, message?: string}} details */
  constructor({ code, message }) {
    super(message ?? FAILURES[code][1]);
    this.code = code;
    this.statusCode = FAILURES[code][0];
  }
}

exports.RequestBodyLimitError = RequestBodyLimitError;
exports.isRequestBodyLimitError = (/** @type {unknown} */ error, /** @type {string} */ code) => error instanceof RequestBodyLimitError && (!code || error.code === code);
exports.requestBodyErrorToText = (/** @type {string} */ code) => FAILURES[code][1];

// A request that fails is paused and not destroyed, so that the handler can still answer it.
exports.readRequestBodyWithLimit = (/** @type {Foreign} */ req, /** @type {Foreign} */ { maxBytes, timeoutMs = DEFAULT_WAIT_MS, encoding }) => new Promise((resolve, reject) => {
  /** @type {Buffer[]} */
  const chunks = [];
  let size = 0;
  const fail = (/** @type {string} */ code) => {
    clearTimeout(timer);
    req.off('data', take).pause();
    reject(new RequestBodyLimitError({ code }));
  };
  const take = (/** @type {Buffer | string} */ chunk) => {
    if ((size += Buffer.byteLength(chunk)) > maxBytes) fail('PAYLOAD_TOO_LARGE');
    else chunks.push(Buffer.from(chunk));
  };
  const timer = setTimeout(fail, timeoutMs, 'REQUEST_BODY_TIMEOUT');
  req.on('data', take).once('error', () => fail('CONNECTION_CLOSED')).once('close', () => fail('CONNECTION_CLOSED')).once('end', () => {
    clearTimeout(timer);
    resolve(Buffer.concat(chunks).toString(encoding));
  });
});

exports.readJsonBodyWithLimit = async (/** @type {Foreign} */ req, /** @type {Foreign} */ options) => {
  try {
    const text = (await exports.readRequestBodyWithLimit(req, options)).trim();
    return { ok: true, value: !text && options.emptyObjectOnEmpty !== false ? {} : JSON.parse(text) };
  } catch (error) {
    return { ok: false, code: error instanceof RequestBodyLimitError ? error.code : 'INVALID_JSON', error: /** @type {Error} */ (error).message };
  }
};
