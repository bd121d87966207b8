'use strict';
// The keyed stores of api.runtime.state, in the plugin's part of the gateway's store.

const host = require('internal/host');

/** @import { Foreign } from '../types' */

/** @typedef {{v: number, value: unknown, createdAt: number, expiresAt?: number}} Entry */

const VERSION = 1;

/** @type {Map<string, Map<string, Omit<Entry, 'v' | 'value'>>>} The times of each full store's entries, so that a write need not read them all. */
const knownTimes = new Map();

/** @param {Foreign} options */
function openSyncKeyedStore({ namespace, maxEntries = Infinity, overflowPolicy, defaultTtlMs }) {
  const prefix = `keyed/${encodeURIComponent(namespace)}/`;
  const keys = () => /** @type {string[]} */ (host.call('bridge.keys', prefix) ?? []).map((key) => key.slice(prefix.length));
  const remove = (/** @type {string} */ key) => void host.call('bridge.delete', prefix + key);

  /** @param {string} key */
  function read(key) {
    /** @type {Entry | null} */
    const entry = host.call('bridge.get', prefix + key);
    if (entry && entry.v > VERSION) throw new Error(`the stored value "${key}" was written by a newer gateway`);
    if (entry?.expiresAt === undefined || entry.expiresAt > Date.now()) return entry ?? undefined;
    return remove(key);
  }

  /**
   * Returns the times of the entries that have not expired, if there are more keys than count.
   * @param {number} count
   */
  function timesBeyond(count) {
    const present = count < Infinity ? keys() : [];
    /** @type {Map<string, Omit<Entry, 'v' | 'value'>>} */
    const times = new Map();
    if (present.length <= count) return times;
    const known = knownTimes.get(prefix);
    for (const key of present) {
      const seen = known?.get(key);
      const entry = seen && (seen.expiresAt ?? Infinity) > Date.now() ? seen : read(key);
      if (entry) times.set(key, entry === seen ? seen : { createdAt: entry.createdAt, expiresAt: entry.expiresAt });
    }
    knownTimes.set(prefix, times);
    return times;
  }

  /** @param {string} newest */
  function shedOldest(newest) {
    const times = timesBeyond(maxEntries);
    for (const [key, { createdAt }] of [...times].sort(([, a], [, b]) => a.createdAt - b.createdAt)) {
      if (times.size <= maxEntries) return;
      if (key === newest) continue;
      if ((read(key)?.createdAt ?? createdAt) !== createdAt) { // another replica has written it again
        knownTimes.delete(prefix);
        return shedOldest(newest);
      }
      remove(key);
      times.delete(key);
    }
  }

  const store = {
    /**
     * @param {string} key
     * @param {unknown} value
     * @param {{ttlMs?: number}} [options]
     */
    register(key, value, { ttlMs = defaultTtlMs } = {}) {
      const rejects = overflowPolicy === 'reject-new';
      if (rejects && !read(key) && timesBeyond(maxEntries - 1).size >= maxEntries) throw new Error(`the store "${namespace}" is full`);
      const createdAt = Date.now();
      host.call('bridge.set', { key: prefix + key, value: { v: VERSION, value, createdAt, expiresAt: ttlMs ? createdAt + ttlMs : undefined } });
      knownTimes.get(prefix)?.delete(String(key));
      if (!rejects) shedOldest(String(key));
    },
    registerIfAbsent: (/** @type {string} */ key, /** @type {unknown} */ value, /** @type {Foreign} */ options) => !read(key) && (store.register(key, value, options), true),
    lookup: (/** @type {string} */ key) => read(key)?.value,
    consume(/** @type {string} */ key) {
      const value = store.lookup(key);
      remove(key);
      return value;
    },
    delete: (/** @type {string} */ key) => Boolean(read(key)) && (remove(key), true),
    entries: () => keys()
      .flatMap((key) => [read(key) ?? []].flat().map(({ value, createdAt, expiresAt }) => ({ key, value, createdAt, expiresAt })))
      .sort((a, b) => a.createdAt - b.createdAt),
    clear: () => keys().forEach(remove),
  };
  return store;
}

/** @param {Foreign} options */
function openKeyedStore(options) {
  const asynchronous = (/** @type {Function} */ call) => async (/** @type {unknown[]} */ ...args) => call(...args);
  return Object.fromEntries(Object.entries(openSyncKeyedStore(options)).map(([name, call]) => [name, asynchronous(call)]));
}

module.exports = { openKeyedStore, openSyncKeyedStore };
