// Every question goes to the name server below; lookup is given addresses only.
const dns = require('dns');
const dgram = require('dgram');
const { once } = require('events');
const { promisify } = require('util');
// Newer versions of Node add a "type" to some records.
const show = async (label, f) => { try { console.log(label, JSON.stringify(await f(), (k, v) => (k === 'type' ? undefined : v))); } catch (e) { console.log(label, e.code, e.syscall, e.hostname, e.message); } };

const short = (n) => [n >> 8, n & 255];
const strings = (...all) => all.flatMap((s) => [s.length, ...Buffer.from(s)]);
const name = (text) => [...strings(...text.split('.')), 0];
const RECORDS = {
  1: [[192, 0, 2, 1], [192, 0, 2, 2]], 28: [[0x20, 1, 0x0d, 0xb8, ...Array(11).fill(0), 1]], 2: [name('ns.test')], 5: [name('real.test')], 12: [name('back.test')],
  15: [[...short(10), ...name('mail.test')]], 16: [strings('a', 'b'), strings('c')], 33: [[...short(1), ...short(2), ...short(443), ...name('srv.test')]],
  6: [[...name('ns.test'), ...name('me.test'), ...[1, 2, 3, 4, 5].flatMap((n) => [0, 0, 0, n])]],
};

function answer(query, overUDP) {
  const end = query.indexOf(0, 12) + 5;
  const label = query.toString('latin1', 13, 13 + query[12]).toLowerCase();
  if (label === 'silent') return;
  const type = query.readUInt16BE(end - 4);
  const code = { absent: 3, broken: 2 }[label] ?? 0;
  const cut = overUDP && label === 'long';
  const records = code || cut || label === 'bare' ? [] : RECORDS[type];
  const answers = records.flatMap((data) => [0xc0, 12, ...short(type), 0, 1, 0, 0, 0, 60, ...short(data.length), ...data]);
  return Buffer.from([query[0], query[1], cut ? 0x83 : 0x81, 0x80 | code, 0, 1, 0, records.length, 0, 0, 0, 0, ...query.subarray(12, end), ...answers]);
}

const server = dgram.createSocket('udp4', (query, from) => {
  const reply = answer(query, true);
  if (reply) server.send(reply, from.port, from.address);
});
const stream = require('net').createServer((socket) => socket.unref().on('data', (query) => {
  const reply = answer(query.subarray(2), false);
  socket.write(Buffer.from([...short(reply.length), ...reply]));
}));

(async () => {
  await once(stream.listen(0, '127.0.0.1').unref(), 'listening');
  await once(server.bind(stream.address().port, '127.0.0.1'), 'listening');
  const servers = [`127.0.0.1:${server.address().port}`];
  const resolver = new dns.promises.Resolver({ tries: 1 });
  resolver.setServers(servers);
  for (const type of ['A', 'AAAA', 'NS', 'CNAME', 'MX', 'TXT', 'SRV', 'SOA']) await show(type, () => resolver.resolve('name.test', type));
  await show('ttl', () => resolver.resolve4('name.test', { ttl: true }));
  await show('reverse', () => resolver.reverse('192.0.2.1'));
  for (const label of ['absent', 'bare', 'broken', 'long']) await show(label, () => resolver.resolveTxt(`${label}.test`));
  await show('cancel', () => { const asked = resolver.resolve4('silent.test'); resolver.cancel(); return asked; });

  dns.setServers(servers);
  await show('shared', async () => [dns.getServers()[0] === servers[0], await promisify(dns.resolveMx)('name.test')]);
  await show('callback', () => new Promise((resolve) => { const own = new dns.Resolver(); own.setServers(servers); own.resolve6('name.test', (...args) => resolve(args)); }));
  await show('servers', () => { const idle = new dns.Resolver(); idle.setServers(['127.0.0.1', '[::1]:53', '[::1]:54']); return idle.getServers(); });
  await show('bad server', () => resolver.setServers(['x']));
  await show('lookup', async () => [
    await new Promise((resolve) => dns.lookup('127.0.0.1', (...args) => resolve(args))), await promisify(dns.lookup)('::1'),
    await require('dns/promises').lookup('127.0.0.1', { all: true }), dns.NOTFOUND,
  ]);
  server.close();
})();
