'use strict';
// Small helpers for texts, numbers, errors and secrets.

/** @import { Foreign } from '../types' */

/** @param {unknown} value */
const trimmed = (value) => (typeof value === 'string' && value.trim()) || undefined;

/** @param {unknown} value */
const isRecord = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

exports.isRecord = isRecord;
exports.asOptionalRecord = (/** @type {unknown} */ value) => (isRecord(value) ? value : undefined);
exports.asNullableRecord = (/** @type {unknown} */ value) => (isRecord(value) ? value : null);
exports.asRecord = (/** @type {unknown} */ value) => (typeof value === 'object' && value !== null ? value : {});
exports.asObject = exports.asOptionalRecord;
exports.asBoolean = (/** @type {unknown} */ value) => (typeof value === 'boolean' ? value : undefined);
exports.asFiniteNumber = (/** @type {unknown} */ value) => (Number.isFinite(value) ? value : undefined);
exports.readStringValue = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : undefined);
exports.hasNonEmptyString = (/** @type {unknown} */ value) => trimmed(value) !== undefined;
exports.trimToUndefined = trimmed;
exports.normalizeOptionalString = trimmed;
exports.normalizeNullableString = (/** @type {unknown} */ value) => trimmed(value) ?? null;
exports.normalizeOptionalLowercaseString = (/** @type {unknown} */ value) => trimmed(value)?.toLowerCase();
exports.normalizeLowercaseStringOrEmpty = (/** @type {unknown} */ value) => trimmed(value)?.toLowerCase() ?? '';
exports.normalizeStringEntries = (/** @type {unknown[]} */ list) => (list ?? []).map((item) => String(item).trim()).filter(Boolean);
exports.uniqueStrings = (/** @type {Iterable<string>} */ values) => [...new Set(values)];
exports.truncateUtf16Safe = (/** @type {string} */ text, /** @type {number} */ length) => text.slice(0, Math.max(0, length)).replace(/[\uD800-\uDBFF]$/, '');
exports.escapeRegExp = (/** @type {string} */ text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
exports.clamp = (/** @type {number} */ value, /** @type {number} */ low, /** @type {number} */ high) => Math.max(low, Math.min(high, value));
exports.sleep = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

exports.requireInRange = (/** @type {number} */ value, /** @type {number} */ low, /** @type {number} */ high, /** @type {string} */ label) => {
  if (!(value >= low && value <= high)) throw new RangeError(`${label} must lie between ${low} and ${high}`);
};

exports.safeParseJson = (/** @type {string} */ text) => {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
};

exports.formatErrorMessage = (/** @type {unknown} */ error) => {
  if (error instanceof Error) return error.message || error.name;
  return typeof error === 'object' ? require('../messages').stringify(error) : String(error);
};
exports.extractErrorCode = (/** @type {Foreign} */ error) => error?.code?.toString();

// The gateway resolves references before a plugin sees its config, so a secret is a text by then.
exports.isSecretRef = (/** @type {Foreign} */ value) => isRecord(value) && ['env', 'file', 'exec'].includes(value.source) && typeof value.id === 'string';
exports.hasConfiguredSecretInput = (/** @type {unknown} */ value) => trimmed(value) !== undefined || exports.isSecretRef(value);
exports.normalizeSecretInputString = trimmed;
exports.normalizeSecretInput = (/** @type {unknown} */ value) => trimmed(value)?.replace(/[\r\n]/g, '') ?? '';
exports.normalizeResolvedSecretInputString = (/** @type {Foreign} */ { value, path }) => {
  if (exports.isSecretRef(value)) throw new Error(`${path} is a reference to a secret that was not resolved`);
  return trimmed(value);
};

exports.generateSecureUuid = () => require('crypto').randomUUID();
exports.generateSecureToken = (bytes = 16) => require('crypto').randomBytes(bytes).toString('base64url');

class KeyedAsyncQueue {
  /** @type {Map<string, Promise<unknown>>} */
  #last = new Map();

  /**
   * Runs task when the earlier ones with its key have ended.
   * @param {string} key
   * @param {() => unknown} task
   */
  enqueue(key, task) {
    const outcome = (this.#last.get(key) ?? Promise.resolve()).then(() => task());
    /** @type {Promise<unknown>} */
    const ended = outcome.catch(() => {}).then(() => this.#last.get(key) === ended && this.#last.delete(key));
    this.#last.set(key, ended);
    return outcome;
  }
}

exports.KeyedAsyncQueue = KeyedAsyncQueue;
