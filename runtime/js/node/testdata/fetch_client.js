const http = require('http');
const zlib = require('zlib');
const { once } = require('events');
const show = async (label, f) => { try { console.log(label, JSON.stringify(await f())); } catch (e) { console.log(label, e.name, e.message, e.cause?.code ?? e.cause?.message); } };

let held;
async function handle(req, res) {
  const { pathname, searchParams } = new URL(req.url, 'http://x');
  const chunks = [];
  for await (const chunk of req) chunks.push(chunk);
  if (pathname === '/redirect') return res.writeHead(Number(searchParams.get('status')), { location: searchParams.get('to') ?? req.url }).end('moved');
  if (pathname === '/coded') return res.writeHead(200, { 'content-encoding': searchParams.get('as') }).end(zlib[searchParams.get('by')]('packed'));
  if (pathname === '/nothing') return res.writeHead(200, { 'content-encoding': searchParams.get('as') }).end();
  if (pathname === '/head') return res.writeHead(404, 'Gone Away', [['Set-Cookie', 'a'], ['Set-Cookie', 'b'], ['X-Latin', '\xe9']]).end(Buffer.from([0, 255]));
  if (pathname === '/empty') return res.writeHead(204).end();
  if (pathname === '/large') return res.end('x'.repeat(700_000));
  if (pathname === '/drop') return req.socket.destroy();
  if (pathname === '/silent') return;
  if (pathname === '/held') return (held = res).write('first');
  const { host, connection, ...headers } = req.headers;
  res.end(JSON.stringify({ method: req.method, url: req.url, headers: Object.entries(headers).sort().join(' '), body: String(Buffer.concat(chunks)) }));
}

(async () => {
  const servers = [http.createServer(handle).listen(0, '127.0.0.1'), http.createServer(handle).listen(0, '127.0.0.1')];
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [base, other] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  const json = async (path, init) => (await fetch(base + path, init)).json();

  await show('get', () => json('/a%2Fb/[c] d?e=é|#f'));
  await show('stray percent in a redirect', async () => (await json('/redirect?status=302&to=/100%25')).url);
  await show('empty but encoded', () => Promise.all(['gzip', 'deflate', 'br'].map(async (name) => (await fetch(`${base}/nothing?as=${name}`)).text())));
  await show('stray percent', async () => (await json('/100%')).url);
  await show('post', () => json('/', { method: 'POST', body: 'é', headers: { 'X-A': 'b', 'User-Agent': 'mine' } }));
  await show('empty post', () => json('/', { method: 'POST' }));
  await show('request', async () => (await (await fetch(new Request(base, { method: 'PUT', body: new Uint8Array([65]) }))).json()).body);
  await show('upload', () => json('/', { method: 'POST', duplex: 'half', body: (async function* () { yield 'a'; yield Buffer.from('b'); })() }));
  await show('upload stream', async () => (await json('/', { method: 'POST', duplex: 'half', body: new Blob(['abc']).stream() })).body);
  await show('head', async () => {
    const r = await fetch(`${base}/head#x`);
    return [r.status, r.statusText, r.ok, r.type, r.url.slice(base.length), r.headers.getSetCookie(), r.headers.get('x-latin'), [...new Uint8Array(await r.arrayBuffer())]];
  });
  await show('immutable', async () => (await fetch(base)).headers.set('a', 'b'));
  await show('bodyless', async () => [(await fetch(`${base}/empty`)).body, (await fetch(base, { method: 'HEAD' })).body]);
  await show('large', async () => { const r = await fetch(`${base}/large`); return (await Promise.all([r.clone().text(), r.text()])).map((t) => t.length); });
  for (const [as, by] of [['gzip', 'gzipSync'], ['deflate', 'deflateSync'], ['deflate', 'deflateRawSync'], ['br', 'brotliCompressSync']]) {
    await show(by, async () => { const r = await fetch(`${base}/coded?as=${as}&by=${by}`); return [r.headers.get('content-encoding'), await r.text()]; });
  }

  const secret = { method: 'POST', body: 'b', headers: { authorization: 's' } };
  for (const status of [301, 303, 307]) await show(status, () => json(`/redirect?status=${status}&to=/next`, secret));
  await show('other origin', () => json(`/redirect?status=308&to=${other}/next`, secret));
  await show('redirected', async () => { const r = await fetch(`${base}/redirect?status=302&to=/next`); return [r.redirected, r.url.slice(base.length)]; });
  await show('manual', async () => { const r = await fetch(`${base}/redirect?status=302&to=/next`, { redirect: 'manual' }); return [r.status, r.headers.get('location'), await r.text()]; });
  await show('refuse', () => fetch(`${base}/redirect?status=302&to=/next`, { redirect: 'error' }));
  await show('loop', () => fetch(`${base}/redirect?status=302`));

  await show('streamed', async () => {
    const reader = (await fetch(`${base}/held`)).body.pipeThrough(new TextDecoderStream()).getReader();
    const first = await reader.read();
    held.end('second');
    return [first, await reader.read(), await reader.read()];
  });
  await show('cancel', async () => { await (await fetch(`${base}/held`)).body.cancel(); await once(held, 'close'); return held.writableEnded; });
  await show('cut', async () => { const r = await fetch(`${base}/held`); held.socket.end(); return r.text(); });
  await show('abort body', async () => {
    const controller = new AbortController();
    const text = (await fetch(`${base}/held`, { signal: controller.signal })).text();
    setTimeout(() => controller.abort(), 5);
    return text;
  });
  await show('aborted', () => fetch(base, { signal: AbortSignal.abort(new RangeError('mine')) }));
  await show('timeout', () => fetch(`${base}/silent`, { signal: AbortSignal.timeout(20) }));
  await show('drop', () => fetch(`${base}/drop`, { method: 'POST' }));
  await show('scheme', () => fetch('ftp://127.0.0.1/'));

  const unused = http.createServer().listen(0, '127.0.0.1');
  await once(unused, 'listening');
  const { port } = unused.address();
  await once(unused.close(), 'close');
  await show('refused', () => fetch(`http://127.0.0.1:${port}`).catch(({ message, cause }) => [message, cause.message.replace(port, 'PORT'), cause.code, cause.syscall, cause.address, cause.port === port]));
  for (const server of servers) server.close().closeAllConnections();
})();
