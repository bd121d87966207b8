'use strict';
// Channels between the libraries of one plugin. The runtime's own modules publish nothing.

const host = require('internal/host');

/** @typedef {(message: any, name: string | symbol) => void} Subscriber */

class Channel {
  /** @type {Subscriber[]} */
  #subscribers = [];

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  /** @param {Subscriber} subscriber */
  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Subscriber} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) host.guard(subscriber, message, this.name);
  }

  /** @type {(message: unknown, callback: Function, self?: unknown, ...args: unknown[]) => any} */
  runStores(message, callback, self, ...args) {
    this.publish(message);
    return callback.apply(self, args);
  }
}
host.lacking(Channel.prototype, 'diagnostics_channel.Channel', ['bindStore', 'unbindStore']);

/** @type {Map<string | symbol, Channel>} */
const channels = new Map();

/** @param {string | symbol} name */
function channel(name) {
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

/** @param {string | Record<string, Channel>} source */
function tracingChannel(source) {
  const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  const of = Object.fromEntries(stages.map((stage) => [stage, typeof source === 'string' ? channel(`tracing:${source}:${stage}`) : source[stage]]));

  /** @type {(context: any, run: () => any) => any} */
  const traced = (context, run) => {
    of.start.publish(context);
    try {
      return run();
    } catch (error) {
      of.error.publish(Object.assign(context, { error }));
      throw error;
    } finally {
      of.end.publish(context);
    }
  };
  /** @type {(context: any, outcome: {error: unknown} | {result: unknown}, then: () => any) => any} */
  const settled = (context, outcome, then) => {
    Object.assign(context, outcome);
    if ('error' in outcome) of.error.publish(context);
    try {
      return of.asyncStart.runStores(context, then);
    } finally {
      of.asyncEnd.publish(context);
    }
  };

  return {
    ...of,
    get hasSubscribers() {
      return stages.some((stage) => of[stage].hasSubscribers);
    },
    /** @type {(handlers: Record<string, Subscriber>) => void} */
    subscribe: (handlers) => stages.forEach((stage) => handlers[stage] && of[stage].subscribe(handlers[stage])),
    /** @type {(handlers: Record<string, Subscriber>) => boolean} */
    unsubscribe: (handlers) => stages.map((stage) => !handlers[stage] || of[stage].unsubscribe(handlers[stage])).every(Boolean),
    /** @type {(run: Function, context?: any, self?: unknown, ...args: unknown[]) => unknown} */
    traceSync: (run, context = {}, self, ...args) => traced(context, () => (context.result = run.apply(self, args))),
    /** @type {(run: Function, context?: any, self?: unknown, ...args: unknown[]) => Promise<unknown>} */
    tracePromise: (run, context = {}, self, ...args) =>
      traced(context, () => Promise.resolve(run.apply(self, args))).then(
        (/** @type {unknown} */ result) => settled(context, { result }, () => result),
        (/** @type {unknown} */ error) => settled(context, { error }, () => Promise.reject(error)),
      ),
    /** @type {(run: Function, position?: number, context?: any, self?: unknown, ...args: any[]) => unknown} */
    traceCallback(run, position = -1, context = {}, self, ...args) {
      const callback = args.at(position);
      const wrapped = (/** @type {unknown[]} */ ...results) =>
        settled(context, results[0] ? { error: results[0] } : { result: results[1] }, () => callback(...results));
      return traced(context, () => run.apply(self, args.with(position, wrapped)));
    },
  };
}

module.exports = {
  Channel, channel, tracingChannel,
  hasSubscribers: (/** @type {string} */ name) => channel(name).hasSubscribers,
  subscribe: (/** @type {string} */ name, /** @type {Subscriber} */ subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (/** @type {string} */ name, /** @type {Subscriber} */ subscriber) => channel(name).unsubscribe(subscriber),
};
