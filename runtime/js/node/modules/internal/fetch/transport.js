'use strict';
// One HTTP request and its answer, through the host's client.

const host = require('internal/host');
const { Content } = require('internal/fetch/body');
const { startOpening } = require('internal/net/opening');

/** @typedef {import('internal/fetch/body').Source} Source */
/** @typedef {{url: URL, method: string, headers: Iterable<[string, string]>, body?: string | Uint8Array | Source, signal?: AbortSignal}} Hop */

/** @param {number} handle */
const release = (handle) => host.call('net.close', { handle });

// A response that nobody holds any more gives its connection back.
const abandoned = new FinalizationRegistry((/** @type {() => void} */ cancel) => cancel());

/** @type {Set<number>} Bodies that nobody has begun to read since the last collection. */
const unread = new Set();
const COLLECTION_DELAY = 1000;
let collecting = false;

/**
 * An idle VM never collects garbage by itself, so a body that stays unread makes it.
 * @param {number} handle
 */
function watch(handle) {
  unread.add(handle);
  if (collecting) return;
  collecting = true;
  setTimeout(() => {
    collecting = false;
    if (unread.size > 0) require('internal/native').collect();
    unread.clear();
  }, COLLECTION_DELAY).unref();
}

/**
 * Gives the function that ends a download, which the signal calls too. It holds neither the source nor the signal,
 * whose other listeners may, since then the source would never be collected.
 * @param {number} handle
 * @param {AbortSignal | undefined} signal
 */
function canceller(handle, signal) {
  const weak = signal && new WeakRef(signal);
  const cancel = () => {
    weak?.deref()?.removeEventListener('abort', cancel);
    unread.delete(handle);
    release(handle);
  };
  signal?.addEventListener('abort', cancel);
  return cancel;
}

/**
 * @param {number} handle
 * @param {AbortSignal | undefined} signal
 * @returns {Source}
 */
function download(handle, signal) {
  const cancel = canceller(handle, signal);
  const source = {
    cancel,
    async read() {
      unread.delete(handle);
      try {
        signal?.throwIfAborted();
        const { data, end } = await host.start('fetch.read', { handle });
        if (!end) return host.decode(data);
        cancel();
        return null;
      } catch (cause) {
        cancel();
        throw signal?.aborted ? signal.reason : new TypeError('terminated', { cause });
      }
    },
  };
  abandoned.register(source, cancel);
  watch(handle);
  return source;
}

/**
 * Feeds a streamed body to the request. It rejects only with an error of the source.
 * @param {Source} source
 * @param {number} handle
 */
async function upload(source, handle) {
  try {
    for (let chunk = await source.read(); chunk; chunk = await source.read()) {
      const sent = await host.start('fetch.write', { handle, data: host.encode(chunk) }).then(() => true, () => false);
      if (!sent) return source.cancel();
    }
    await host.start('fetch.write', { handle, end: true }).catch(() => {});
  } finally {
    release(handle);
  }
}

/**
 * @param {Hop} hop
 * @returns {Promise<{status: number, statusText: string, headers: Record<string, string[]>, content: InstanceType<typeof Content>}>}
 */
async function send({ url, method, headers, body, signal }) {
  /** @type {Record<string, unknown>} */
  const request = { origin: url.origin, target: url.pathname + url.search, method, headers: [...headers] };
  if (url.protocol === 'https:') request.insecure = process.env.NODE_TLS_REJECT_UNAUTHORIZED === '0';
  /** @type {unknown} */
  let sourceError;
  if (typeof body === 'string') request.text = body;
  else if (body instanceof Uint8Array) request.data = host.encode(body);
  else if (body) {
    const handle = request.upload = host.call('fetch.upload', {});
    upload(body, handle).catch((error) => { sourceError = error; });
  }
  const answer = await startOpening('fetch.send', request, { signal }).catch((/** @type {unknown} */ error) => {
    if (request.upload) {
      release(Number(request.upload));
      /** @type {Source} */ (body).cancel();
    }
    throw sourceError ?? error;
  });
  if (signal?.aborted) {
    if (answer.handle) release(answer.handle);
    throw signal.reason;
  }
  const content = answer.handle
    ? new Content({ source: download(answer.handle, signal) })
    : new Content({ whole: answer.text ?? host.decode(answer.data ?? null), signal });
  return { status: answer.status, statusText: answer.statusText, headers: answer.headers, content };
}

module.exports = { send };
