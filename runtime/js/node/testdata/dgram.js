const dgram = require('dgram');
const { once } = require('events');
const show = async (label, f) => { try { console.log(label, JSON.stringify(await f())); } catch (e) { console.log(label, e.code, e.message.replace(/:\d+/, ':PORT')); } };
const bound = async (options, port = 0) => { const s = dgram.createSocket(options).unref(); await once(s.bind(port, '127.0.0.1'), 'listening'); return s.ref(); };

(async () => {
  const server = (await bound('udp4')).on('message', (message, from) => server.send([`${from.size} ${from.family} `, message], from.port, from.address));
  const { port } = server.address();
  const client = await bound({ type: 'udp4' });
  const reply = async () => String((await once(client, 'message'))[0]);
  await show('send', () => Promise.all([reply(), new Promise((resolve) => client.send('hé', port, '127.0.0.1', (...args) => resolve(args)))]));
  await show('part', () => { client.send(Buffer.from('abcd'), 1, 2, port); return reply(); });
  await show('too long', () => new Promise((_, reject) => client.send(Buffer.alloc(70_000), port, '127.0.0.1', reject)));
  await show('options', () => [client.setTTL(9), client.setMulticastTTL(1), client.setBroadcast(true), client.setMulticastLoopback(true)]);
  await show('connected', async () => { await new Promise((resolve) => client.connect(port, resolve)); client.send(''); return [await reply(), client.remoteAddress().port === port]; });
  await show('in use', () => bound('udp4', port));
  await show('shared', async () => {
    const first = await bound({ type: 'udp4', reuseAddr: true });
    (await bound({ type: 'udp4', reuseAddr: true }, first.address().port)).close();
    return once(first.close(), 'close');
  });
  await show('type', () => dgram.createSocket('tcp'));
  server.close();
  await show('closed', () => client.close().send('x'));
})();
