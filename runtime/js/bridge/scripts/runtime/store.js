'use strict';
// The keyed stores of api.runtime.state, in the plugin's part of the gateway's store.

const host = require('internal/host');

/** @import { Foreign } from '../types' */

/** @typedef {{v: number, value: unknown, createdAt: number, expiresAt?: number}} Entry */

const VERSION = 1;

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

  /** @param {string} key */
  function makeRoomFor(key) {
    const present = keys();
    if (present.length < maxEntries || present.includes(key)) return;
    const live = store.entries();
    if (live.length >= maxEntries && overflowPolicy === 'reject-new') throw new Error(`the store "${namespace}" is full`);
    for (const oldest of live.slice(0, Math.max(0, live.length - maxEntries + 1))) remove(oldest.key);
  }

  const store = {
    /**
     * @param {string} key
     * @param {unknown} value
     * @param {{ttlMs?: number}} [options]
     */
    register(key, value, { ttlMs = defaultTtlMs } = {}) {
      makeRoomFor(key);
      const createdAt = Date.now();
      host.call('bridge.set', { key: prefix + key, value: { v: VERSION, value, createdAt, expiresAt: ttlMs ? createdAt + ttlMs : undefined } });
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
