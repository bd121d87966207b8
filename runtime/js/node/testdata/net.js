const net = require('net');
const { once } = require('events');
const show = async (label, f) => { try { console.log(label, JSON.stringify(await f())); } catch (e) { console.log(label, e.name, e.code, e.message.replace(/:\d+/, ':PORT')); } };
const text = async (socket) => { let all = ''; for await (const chunk of socket) all += chunk; return all; };
const closed = (emitter) => new Promise((resolve) => emitter.once('close', resolve));

async function serve(options, handler, use) {
  const server = net.createServer(options, handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try { return await use(server.address().port, server); } finally { await closed(server.close()); }
}

(async () => {
  await show('isIP', () => ['1.2.3.4', '01.2.3.4', '1.2.3', '::1', '::ffff:1.2.3.4', 'fe80::1%eth0', '[::1]', '', undefined].map(net.isIP));
  await show('BlockList', () => {
    const list = new net.BlockList();
    list.addAddress('1.1.1.1'); list.addRange('10.0.0.1', '10.0.0.9'); list.addSubnet('192.168.1.7', 16); list.addSubnet('fc00::', 7, 'ipv6');
    return [list.rules, ['1.1.1.1', '10.0.0.9', '10.0.0.10', '192.168.255.1', 'x'].map((a) => list.check(a)), ['fd00::1', '::ffff:1.1.1.1', '::1'].map((a) => list.check(a, 'ipv6'))];
  });
  await show('bad address', () => new net.BlockList().addAddress('x'));
  await show('bad port', () => net.connect(70000, '127.0.0.1'));

  await show('events', () => serve({}, (s) => s.pipe(s), async (port) => {
    const socket = net.connect(port, '127.0.0.1').setEncoding('utf8').setNoDelay().setKeepAlive(true, 1000);
    const seen = [socket.readyState, socket.pending];
    for (const event of ['connect', 'ready', 'data', 'finish', 'end', 'close']) socket.on(event, (value) => seen.push([event, value]));
    socket.write('hé');
    await once(socket, 'data');
    seen.push(socket.readyState, socket.remoteAddress, socket.remotePort === port, socket.address().family);
    await closed(socket.end());
    return [seen, socket.bytesRead, socket.bytesWritten, socket.readyState];
  }));
  await show('half open', () => serve({ allowHalfOpen: true }, (s) => s.resume().on('end', () => setTimeout(() => s.end('late'), 2)), (port) => text(net.connect(port, '127.0.0.1').end('x'))));
  await show('write, destroy', () => serve({}, (s) => { s.write('a'); s.write('b'); s.destroy(); }, (port) => text(net.connect(port, '127.0.0.1'))));
  await show('large', () => serve({}, (s) => s.end('x'.repeat(1 << 20)), async (port) => (await text(net.connect(port, '127.0.0.1'))).length));
  await show('reset', () => serve({}, (s) => s.once('data', () => s.resetAndDestroy()), (port) => { const s = net.connect(port, '127.0.0.1'); s.write('x'); return text(s); }));
  await show('timeout', () => serve({}, (s) => s.resume(), async (port) => {
    const socket = net.connect({ port, host: '127.0.0.1', timeout: 30 });
    await once(socket, 'timeout');
    return [socket.destroyed, await closed(socket.destroy())];
  }));
  await show('signal', () => serve({}, (s) => s.resume(), async (port) => {
    const controller = new AbortController();
    return text(net.connect({ port, host: '127.0.0.1', signal: controller.signal }, () => controller.abort()));
  }));
  await show('lookup', () => serve({}, (s) => s.end('found'), (port) =>
    text(net.connect({ port, host: 'name.test', lookup: (name, options, done) => process.nextTick(done, null, [{ address: '127.0.0.1', family: 4 }]) }))));
  await show('in use', () => serve({}, () => {}, (port) => once(net.createServer().listen(port, '127.0.0.1'), 'listening')));
  await show('refused', async () => text(net.connect(await serve({}, () => {}, (port) => port), '127.0.0.1')));
  await show('not running', () => new Promise((_, reject) => net.createServer().close(reject)));

  await show('unix', async () => {
    const server = net.createServer((s) => s.end(`from ${s.remoteAddress}`)).listen('s.sock');
    return [server.address(), await text(net.connect('s.sock')), await closed(server.close()), server.listening];
  });
  await show('unix gone', () => text(net.connect('s.sock')));

  // Neither of these may keep the program alive.
  const server = net.createServer((s) => s.unref()).listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1', () => setTimeout(() => { socket.unref(); console.log('unref'); }, 1));
  }).unref();
})();
