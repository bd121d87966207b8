const EventEmitter = require('events');
const { once, on, errorMonitor, getEventListeners } = EventEmitter;
const diagnostics = require('diagnostics_channel');
const { AsyncResource } = require('async_hooks');

async function emitters() {
  function Old() { EventEmitter.call(this); }
  require('util').inherits(Old, EventEmitter);
  const emitter = new Old();
  emitter.on('a', (x) => console.log('second', x)).prependOnceListener('a', (x) => console.log('first', x));
  console.log(emitter.emit('a', 1), emitter.emit('a', 2), emitter.emit('b'), emitter.eventNames(), emitter instanceof EventEmitter.EventEmitter);
  emitter.on(errorMonitor, (error) => console.log('monitor', error));
  try { emitter.emit('error', 'text'); } catch (error) { console.log(error.code, error.message); }

  setImmediate(() => emitter.emit('ready', 1, 2));
  console.log(await once(emitter, 'ready'), emitter.listenerCount('error'));
  await once(emitter, 'never', { signal: AbortSignal.abort() }).catch((error) => console.log(error.name, error.code));
  setImmediate(() => [1, 2, 3].forEach((n) => emitter.emit('n', n)));
  for await (const [n] of on(emitter, 'n')) if (n === 2) break; else console.log(n);
  console.log(emitter.listenerCount('n'));

  const capturing = new EventEmitter({ captureRejections: true }).on('x', async () => { throw new Error('captured'); });
  capturing.emit('x');
  console.log((await once(capturing, 'error'))[0].message);
}

async function targets() {
  const target = new EventTarget();
  const removal = new AbortController();
  target.addEventListener('x', (event) => console.log('once', event.target === target, event.detail), { once: true });
  target.addEventListener('x', { handleEvent: (event) => event.preventDefault() }, { signal: removal.signal });
  console.log(getEventListeners(target, 'x').length, target.dispatchEvent(new CustomEvent('x', { cancelable: true, detail: 7 })));
  removal.abort();
  console.log(target.dispatchEvent(new Event('x', { cancelable: true })));
  const { reason } = removal.signal;
  console.log(reason.name, reason.code, reason.message, reason instanceof DOMException, reason instanceof Error, `${removal.signal}`);

  const source = new AbortController();
  const either = AbortSignal.any([AbortSignal.any([source.signal]), new AbortController().signal]);
  source.signal.onabort = () => console.log('onabort', source.signal.aborted);
  source.abort('why');
  try { either.throwIfAborted(); } catch (thrown) { console.log(thrown); }
  const keep = setTimeout(() => {}, 60000);
  const timeout = AbortSignal.timeout(1);
  await once(timeout, 'abort');
  clearTimeout(keep);
  console.log(timeout.reason.name, timeout.reason.message);

  const { port1, port2 } = new MessageChannel();
  port2.postMessage({ at: new Date(0) });
  console.log(await new Promise((done) => (port1.onmessage = (event) => done(event.data))));
  port1.close();
}

async function channels() {
  diagnostics.subscribe('c', (message, name) => console.log(name, message));
  diagnostics.channel('c').publish(1);
  const tracing = diagnostics.tracingChannel('t');
  const seen = [];
  tracing.subscribe(Object.fromEntries(['start', 'end', 'asyncStart', 'asyncEnd', 'error'].map((stage) => [stage, () => seen.push(stage)])));
  console.log(tracing.traceSync(() => 1), await tracing.tracePromise(async () => { throw 2; }).catch((n) => n), seen.join());
  console.log(new AsyncResource('x').runInAsyncScope(function (a) { return this.n + a; }, { n: 1 }, 2), require('worker_threads').isMainThread);
}

emitters().then(targets).then(channels);
