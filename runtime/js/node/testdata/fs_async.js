const fs = require('node:fs');
const fsp = require('node:fs/promises');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { promisify } = require('node:util');

const show = async (label, work) => console.log(label, await work().then(JSON.stringify, (error) => `${error.name} ${error.code}`));
const called = (work) => () => new Promise((resolve) => work((error, ...results) => resolve([error?.message ?? error, ...results.filter((r) => r !== undefined)])));

async function callbacks() {
  await show('writeFile', called((done) => fs.writeFile('a', 'one\ntwo\nthree', done)));
  await show('readFile', called((done) => fs.readFile('a', 'utf8', done)));
  await show('failure', called((done) => fs.stat('none', done)));
  await show('exists', async () => [await called((done) => fs.exists('a', done))(), await promisify(fs.exists)('none')]);
  const fd = await promisify(fs.open)('a', 'r+');
  await show('read', called((done) => fs.read(fd, Buffer.alloc(3), 0, 3, 4, done)));
  await show('write', called((done) => fs.write(fd, 'O', done)));
  await show('promisified read', () => promisify(fs.read)(fd, Buffer.alloc(2), 0, 2, null));
  await show('close', called((done) => fs.close(fd, done)));
}

async function promises() {
  await show('same object', async () => fs.promises === fsp && fsp.constants.R_OK);
  await show('bad argument rejects', () => fsp.readFile());
  await show('aborted', () => fsp.readFile('a', { signal: AbortSignal.abort() }));
  await show('from a stream', async () => (await fsp.writeFile('b', Readable.from(['x', Buffer.from('y')])), await fsp.appendFile('b', ['z']), fsp.readFile('b', 'utf8')));
  await fsp.mkdir('d/e', { recursive: true });
  await Promise.all(['d/1', 'd/2', 'd/e/3'].map((file) => fsp.writeFile(file, file)));
  await show('cp', async () => (await fsp.cp('d', 'f', { recursive: true, filter: async (from) => from !== 'd/2' }), (await fsp.readdir('f', { recursive: true })).sort()));
  await show('opendir', async () => {
    const [dir, names] = [await fsp.opendir('d'), []];
    for await (const entry of dir) names.push(`${entry.name} ${entry.isFile()}`);
    return [names.sort(), await dir.close().catch((error) => error.code)];
  });
  const handle = await fsp.open('h', 'w+', 0o600);
  await show('handle', async () => [await handle.write('abc'), await handle.writeFile('def'), await handle.sync(), (await handle.stat()).size]);
  await show('handle read', async () => [await handle.read(Buffer.alloc(2), 0, 2, 1), (await handle.read({ position: 0 })).bytesRead]);
  await show('close waits', async () => (await Promise.all([handle.write('g'), handle.close(), handle.close()]), [handle.fd, fs.readFileSync('h', 'utf8')]));
  await show('closed', () => handle.stat());
  await show('readLines', async () => {
    const lines = [];
    for await (const line of (await fsp.open('a')).readLines()) lines.push(line);
    return lines;
  });
}

async function streams() {
  const events = (stream) => {
    const seen = [];
    for (const name of ['open', 'ready', 'finish', 'end', 'error']) stream.on(name, (error) => seen.push(error?.code ?? name));
    return new Promise((resolve) => stream.on('close', () => resolve(seen)));
  };
  await show('write', async () => {
    const stream = fs.createWriteStream('big');
    for (let i = 0; i < 3; i++) stream.write('é'.repeat(40000));
    return [stream.pending, await events(stream.end('!')), stream.bytesWritten, stream.path];
  });
  await show('copy', async () => (await pipeline(fs.createReadStream('big'), fs.createWriteStream('big', { flags: 'r+', start: 0 })), fs.statSync('big').size));
  await show('text across chunks', async () => (await fs.createReadStream('big', { encoding: 'utf8', highWaterMark: 50001 }).toArray()).join('') === `${'é'.repeat(120000)}!`);
  await show('range', () => fs.createReadStream('a', { start: 4, end: 8, encoding: 'utf8', highWaterMark: 2 }).toArray());
  await show('read', () => events(fs.createReadStream('a').resume()));
  await show('read nothing', () => events(fs.createReadStream('none')));
  await show('write nowhere', () => events(fs.createWriteStream('none/a').end('x')));
  await show('close', async () => {
    const stream = fs.createWriteStream('b', { flags: 'a' });
    stream.write('!');
    await promisify(stream.close).call(stream);
    return fs.readFileSync('b', 'utf8');
  });
  await show('applied to an object of another class', async () => {
    function Graceful() { fs.ReadStream.apply(this, arguments); }
    Graceful.prototype = Object.create(fs.ReadStream.prototype);
    return new Graceful('b', 'utf8').toArray();
  });
}

async function watching() {
  for (const [label, target, options, change] of [
    ['watch a folder', 'd', {}, () => fs.mkdirSync('d/new')],
    ['watch a file', 'b', {}, () => fs.appendFileSync('b', '.')],
  ]) {
    const watcher = fs.watch(target, options);
    change();
    await show(label, () => once(watcher, 'change'));
    watcher.close();
    await once(watcher, 'close');
  }
  await show('watch nothing', async () => fs.watch('none'));
  const writer = setInterval(() => fs.appendFileSync('d/e/3', '.'), 10);
  await show('watch a tree', async () => {
    for await (const { filename } of fsp.watch('d', { recursive: true })) if (filename === 'e/3') return filename;
  });
  await show('watchFile', () => new Promise((resolve) => fs.watchFile('d/e/3', { interval: 5 }, (now, before) => resolve(now.mtimeMs >= before.mtimeMs && now.isFile()))));
  fs.unwatchFile('d/e/3');
  clearInterval(writer);
  fs.watch('d', { persistent: false });
}

callbacks().then(promises).then(streams).then(watching);
