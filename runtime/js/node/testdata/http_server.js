const http = require('http');
const net = require('net');
const { once } = require('events');
const { Readable } = require('stream');
const { pipeline } = require('stream/promises');
const text = async (source) => { let all = ''; for await (const chunk of source) all += chunk; return all; };
const code = (f) => { try { f(); } catch (e) { return `${e.code}: ${e.message}`; } };

// Prints what a handler answers to raw bytes, and what it notes on the way.
async function show(label, request, handler, setup) {
  const notes = [];
  const server = http.createServer({ keepAliveTimeout: 5000 }, (req, res) => { res.sendDate = false; handler(req, res, (note) => notes.push(note)); });
  setup?.(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = net.connect(server.address().port, '127.0.0.1');
  socket.write(request);
  const answer = await text(socket).catch((e) => e.code);
  await once(server.close(), 'close');
  await new Promise((resolve) => setTimeout(resolve, 1));
  console.log(label, JSON.stringify(answer.length > 999 ? answer.length : answer.replace(/Date: .*\r\n/, '')), JSON.stringify(notes));
}
const head = (line, fields = '') => `${line} HTTP/1.1\r\nHost: h\r\nConnection: close\r\n${fields}\r\n`;

(async () => {
  await show('request', head('GET /a?b', 'X-A: 1\r\nx-a:  2 \r\nCookie: a\r\nCookie: b\r\nAge: 1\r\nAge: 2\r\n'), (req, res, note) => {
    note([req.method, req.url, req.httpVersion, req.headers, req.rawHeaders.length, req.socket.remoteAddress]);
    for (const event of ['finish', 'close']) res.on(event, () => note([event, res.writableFinished]));
    res.end('é');
    note([res.headersSent, res.writableEnded]);
  });
  await show('fields', head('GET /'), (req, res, note) => {
    res.setHeader('A', [1, 2]).setHeader('b', 'x').appendHeader('B', 'y').setHeader('C', 1).removeHeader('c');
    note([res.getHeaders(), res.getHeaderNames(), code(() => res.setHeader('a b', 1)), code(() => res.setHeader('a', 'x\r\ny')), code(() => res.setHeader('a'))]);
    note([code(() => res.writeHead(1)), code(() => res.write(5))]);
    res.writeHead(201, 'Made', { a: 3, Trailer: 'T' }).write('one');
    note(code(() => res.setHeader('late', 1)));
    res.addTrailers({ T: 't' });
    res.on('error', (e) => note(e.code)).end('two').write('more');
  });
  await show('chunked body', `${head('POST /', 'Transfer-Encoding: chunked\r\n')}2;x=y\r\nab\r\n1\r\nc\r\n0\r\nT: v\r\n\r\n`, async (req, res) => res.end(`${await text(req)} ${req.trailers.t} ${req.complete}`));
  await show('pipelined', `POST /1 HTTP/1.1\r\nHost: h\r\nContent-Length: 2\r\n\r\nab${head('GET /2')}`, (req, res) => setTimeout(() => res.end(req.url), req.url === '/1' ? 5 : 0));
  await show('HEAD', head('HEAD /'), (req, res) => res.setHeader('Content-Length', 4).end('body'));
  await show('304', head('GET /'), (req, res) => res.writeHead(304).end('body'));
  await show('1.0', 'GET / HTTP/1.0\r\n\r\n', (req, res) => { res.write('a'); res.end('b'); });
  await show('continue', `${head('PUT /', 'Expect: 100-continue\r\nContent-Length: 1\r\n')}x`, (req, res) => req.pipe(res));
  await show('backpressure', head('GET /'), (req, res, note) => pipeline(Readable.from(Array(8).fill('x'.repeat(100_000))), res).then(() => note('piped')));
  await show('stops reading', `${head('POST /', 'Content-Length: 9\r\n')}x`, async (req, res) => { for await (const _ of req) break; res.writeHead(413).end(); });
  await show('destroy', head('GET /'), (req, res, note) => res.on('close', () => note(res.writableFinished)).destroy());
  await show('cut short', `${head('POST /', 'Content-Length: 9\r\n')}x`, (req, res, note) => { text(req).catch((e) => note([e.code, e.message])); req.socket.destroy(); });
  await show('upgrade', 'GET / HTTP/1.1\r\nHost: h\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\nearly', () => {}, (server) => server.on('upgrade', (req, socket, rest) => socket.end(`${req.headers.upgrade} ${rest}`)));

  for (const request of [
    'NONSENSE / HTTP/1.1\r\n\r\n', 'GET / HTTP/1.1\r\n\r\n', head('GET /', 'A B: c\r\n'), head('GET /', 'A: b\nC: d\r\n'), head('GET /', `A: ${'x'.repeat(17_000)}\r\n`),
    head('POST /', 'Content-Length: 1\r\nContent-Length: 2\r\n'), head('POST /', 'Content-Length: -1\r\n'), head('POST /', 'Content-Length: 1\r\nTransfer-Encoding: chunked\r\n'),
    `${head('POST /', 'Transfer-Encoding: chunked\r\n')}zz\r\n`,
  ]) await show('malformed', request, () => {});
  console.log(http.STATUS_CODES[418], Object.keys(http.STATUS_CODES).length, http.METHODS.includes('M-SEARCH'));
})();
