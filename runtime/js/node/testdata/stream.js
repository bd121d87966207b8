const stream = require('node:stream');
const { pipeline, finished } = require('node:stream/promises');
const consumers = require('node:stream/consumers');
const EventEmitter = require('node:events');
const { inherits, promisify } = require('node:util');

const { Readable, Writable, Duplex, Transform, PassThrough } = stream;
const show = async (label, work) => console.log(label, await work().then(JSON.stringify, (error) => `${error.name} ${error.code} ${error.message}`));
const upper = () => new Transform({ transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()) });
const sink = (into) => new Writable({ write: (chunk, _, done) => (into.push(`${chunk}`), done()) });
const failing = () => new Readable({ read() { this.destroy(new Error('broken')); } });
const web = (...chunks) => new ReadableStream({ pull: (controller) => (chunks.length ? controller.enqueue(Buffer.from(chunks.shift())) : controller.close()) });

async function main() {
  await show('classes', async () => [new PassThrough() instanceof stream, new stream.Stream() instanceof EventEmitter, new Duplex() instanceof Writable, Readable.name]);
  await show('inherits', async () => {
    function Old() { Readable.call(this, { objectMode: true }); }
    inherits(Old, Readable);
    Old.prototype._read = function () { this.push(1); this.push(null); };
    return new Old().toArray();
  });
  await show('pipeline', async (into = []) => (await pipeline(Readable.from(['a', 'b']), upper(), async function* (source) { for await (const x of source) yield `${x}!`; }, sink(into)), into));
  await show('promisified', async (into = []) => (await promisify(stream.pipeline)(Readable.from('whole'), sink(into)), into));
  await show('failure', () => pipeline(failing(), upper(), sink([])));
  await show('abort', () => pipeline(new PassThrough(), sink([]), { signal: AbortSignal.abort() }));
  await show('premature', () => finished(new PassThrough().destroy()));
  await show('operators', () => Readable.from([1, 2, 3, 4]).filter((n) => n % 2).map(async (n) => n * 10).toArray());
  await show('characters across chunks', () => Readable.from([Buffer.of(0xc3), Buffer.of(0xa9)], { objectMode: false }).setEncoding('utf8').toArray());
  await show('consumers', async () => [await consumers.json(Readable.from(['{"a"', Buffer.from(':1}')])), await consumers.buffer(web('a')), (await consumers.blob(web('ab'))).size]);

  await show('fromWeb', () => consumers.text(Readable.fromWeb(web('a', 'b')).pipe(upper())));
  await show('fromWeb failure', () => Readable.fromWeb(new ReadableStream({ pull: (controller) => controller.error(new Error('broken')) })).toArray());
  await show('fromWeb cancels', () => new Promise((cancel) => Readable.fromWeb(new ReadableStream({ cancel: () => cancel('cancelled') })).destroy()));
  await show('toWeb', () => new Response(Readable.toWeb(Readable.from([Buffer.from('a'), Buffer.from('b')]))).text());
  await show('toWeb failure', () => Readable.toWeb(failing()).getReader().read());
  await show('toWeb cancels', async (source = new PassThrough()) => (await Readable.toWeb(source).cancel(), source.destroyed));
  await show('Writable.toWeb', async (into = []) => (await web('a', 'b').pipeTo(Writable.toWeb(sink(into))), into));
  await show('Writable.fromWeb', async (into = []) => {
    await pipeline(Readable.from(['a']), Writable.fromWeb(new WritableStream({ write: (chunk) => into.push(`${chunk}`), close: () => into.push('closed') })));
    return into;
  });
  await show('Duplex.toWeb', () => consumers.text(web('a', 'b').pipeThrough(Duplex.toWeb(upper()))));
  await show('Duplex.fromWeb', () => consumers.text(Readable.from(['a', 'b']).pipe(Duplex.fromWeb(new TransformStream()))));
  await show('a web stream in a pipeline', async (into = []) => (await pipeline(web('a'), upper(), sink(into)), into));
  await show('duplexPair', async ([left, right] = stream.duplexPair()) => (left.end('across'), consumers.text(right)));
}

main();
