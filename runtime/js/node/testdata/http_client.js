const http = require('http');
const net = require('net');
const { once } = require('events');
const show = async (label, f) => { try { console.log(label, JSON.stringify(await f())); } catch (e) { console.log(label, e.name, e.code); } };
const text = async (source) => { let all = ''; for await (const chunk of source) all += chunk; return all; };
const response = async (req) => (await once(req, 'response'))[0];
const closed = (emitter) => new Promise((resolve) => emitter.once('close', resolve));

async function listen(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
const canned = (answer) => listen(net.createServer((s) => s.on('error', () => {}).once('data', () => s.end(answer))));

(async () => {
  let connections = 0;
  const server = http.createServer(async (req, res) => {
    if (req.url === '/silent') return;
    if (req.url === '/endless') return res.on('close', () => server.emit('left')).write('x');
    const body = await text(req);
    res.end(`${req.method} ${req.url} ${req.rawHeaders.join(' ').replace(/:\d+/, ':PORT')} [${body}]`);
  }).on('connection', () => connections++);
  const base = await listen(server);
  const { port } = server.address();

  await show('get', async () => {
    const req = http.get(`${base.replace('//', '//u:p@')}/a?b#c`, { headers: { 'X-A': [1, 2] } });
    const seen = [];
    for (const event of ['socket', 'finish', 'response', 'close']) req.on(event, () => seen.push(event));
    const done = closed(req);
    const res = await response(req);
    const body = await text(res);
    await done;
    return [res.statusCode, res.statusMessage, res.headers['keep-alive'], res.complete, body, seen];
  });
  await show('reused', async () => { const req = http.request({ host: '127.0.0.1', port, method: 'post' }).end('é'); return [await text(await response(req)), req.reusedSocket, connections]; });
  await show('chunked', async () => { const req = http.request(new URL(base), { method: 'PUT', agent: false }); req.write('a'); return text(await response(req.end('b'))); });
  await show('socket let go', async () => {
    const res = await response(http.get(base));
    const { socket } = res;
    return new Promise((resolve) => res.resume().on('close', () => resolve(socket.listenerCount('data'))));
  });
  await show('borrowed name', () => require('https').Agent.prototype.getName.call(new http.Agent(), { host: 'h', port: 1 }).slice(0, 4));
  await show('continue', async () => { const req = http.request(base, { method: 'PUT', headers: { Expect: '100-continue' } }); return text(await response(req.on('continue', () => req.end('go')))); });
  await show('own connection', async () => text(await response(http.get({ host: 'name.test', port: 81, createConnection: () => net.connect(port, '127.0.0.1') }))));
  await show('maxSockets', async () => {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
    connections = 0;
    await Promise.all([1, 2, 3, 4, 5].map(async () => text(await response(http.get(base, { agent })))));
    agent.destroy();
    return connections;
  });

  await show('break', async () => {
    const left = once(server, 'left');
    for await (const _ of await response(http.get(`${base}/endless`))) break;
    return left;
  });
  await show('pipeline', async () => {
    const req = http.request(base, { method: 'PUT' });
    const [res] = await Promise.all([response(req), require('stream/promises').pipeline(require('stream').Readable.from(['a', 'b']), req)]);
    return text(res);
  });
  await show('timeout', async () => { const req = http.get(`${base}/silent`, { timeout: 20 }); await once(req, 'timeout'); return response(req.destroy()); });
  await show('signal', () => response(http.get(`${base}/silent`, { signal: AbortSignal.timeout(10) })));
  await show('destroyed early', () => response(http.get(base).destroy(new RangeError('mine'))));
  for (const options of [{ protocol: 'https:' }, { path: '/a b' }, { method: 'a b' }, { headers: { a: 'b\n' } }, { agent: {} }]) await show('bad option', () => http.request(base, options));

  for (const answer of [
    'HTTP/1.0 200 OK\r\n\r\nuntil close', 'HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200\r\nContent-Length: 1\r\nConnection: close\r\n\r\nx',
    'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort', 'nonsense\r\n', '',
  ]) await show('answer', async () => text(await response(http.get(await canned(answer)))));
  await show('upgrade', async () => {
    const req = http.get(await canned('HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\nearly'), { headers: { Connection: 'Upgrade', Upgrade: 'x' } });
    const [res, socket, rest] = await once(req, 'upgrade');
    return [res.statusCode, rest + await text(socket)];
  });
  await show('tunnel', async () => {
    server.on('connect', (req, socket) => { socket.write(`HTTP/1.1 200 ${req.url}\r\n\r\n`); socket.pipe(socket); });
    const [res, socket] = await once(http.request(base, { method: 'CONNECT', path: 'name.test:1' }).end(), 'connect');
    return [res.statusMessage, await text(socket.end('through'))];
  });
  await show('socket file', async () => {
    const local = http.createServer((req, res) => res.end(req.headers.host)).listen('h.sock');
    return text(await response(http.get({ socketPath: 'h.sock', path: '/x' }))).finally(() => local.close());
  });
  server.close().closeAllConnections();
  await show('refused', () => response(http.get(base, { agent: false })));
})();
