// node >= 22
const { once } = require('events');
const show = async (label, f) => { try { console.log(label, JSON.stringify(await f())); } catch (e) { console.log(label, e.name); } };
const url = process.env.ECHO;
const next = async (socket, type) => (await once(socket, type))[0];
const ending = async (socket) => {
  let errors = 0;
  socket.onerror = () => errors++;
  const { code, reason, wasClean } = await new Promise((resolve) => { socket.onclose = resolve; });
  return [code, reason, wasClean, errors, socket.readyState === WebSocket.CLOSED];
};
const open = async (...args) => { const socket = new WebSocket(...args); await next(socket, 'open'); return socket; };

(async () => {
  const socket = await open(url, { protocols: ['other', 'echo'], headers: { 'X-Name': 'me' } });
  const echo = async (data) => { socket.send(data); return (await next(socket, 'message')).data; };
  await show('open', async () => [socket.readyState, socket.protocol, socket.url.slice(0, 3), await echo('name')]);
  await show('text', async () => [await echo('hé'), await echo(''), (await echo('x'.repeat(100_000))).length]);
  await show('blob', async () => (await echo(new Blob(['b']))).text());
  socket.binaryType = 'arraybuffer';
  await show('bytes', async () => [...new Uint8Array(await echo(new Uint8Array([1, 2, 3]).subarray(1)))]);
  await show('bad code', () => socket.close(1001));
  await show('close', () => { socket.close(4000, 'bye'); return ending(socket); });
  await show('plain close', async () => { const s = await open(url); s.close(); return ending(s); });
  await show('closed by server', async () => { const s = await open(url); s.send('close'); return ending(s); });
  await show('dropped', async () => { const s = await open(url); s.send('drop'); return (await ending(s)).slice(0, 3); });
  await show('refused', () => ending(new WebSocket(`${url}/refuse`)));
  await show('too early', () => { const s = new WebSocket(`${url}/refuse`); s.send('x'); });
  await show('scheme', () => new WebSocket('ftp://127.0.0.1'));
})();
