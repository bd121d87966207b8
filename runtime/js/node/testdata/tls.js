const tls = require('tls');
const net = require('net');
const https = require('https');
const { once } = require('events');
const show = async (label, f) => { try { console.log(label, JSON.stringify(await f())); } catch (e) { console.log(label, e.cause?.code ?? e.code, (e.cause ?? e).message.split(';')[0]); } };
const text = async (socket) => { let all = ''; for await (const chunk of socket) all += chunk; return all; };
const { CERT: cert, KEY: key, EXPIRED: expired } = process.env;
const host = '127.0.0.1';
process.removeAllListeners('warning');

async function listen(server) {
  await once(server.listen(0, host).unref(), 'listening');
  return server.address().port;
}

(async () => {
  const greet = (s) => s.on('error', () => {}).end(`${s.servername} ${s.alpnProtocol} ${s.authorized}`);
  const port = await listen(tls.createServer({ cert, key, ALPNProtocols: ['b'] }, greet));
  await show('trusted', async () => {
    const socket = tls.connect(port, host, { ca: [Buffer.from(cert)], servername: 'a.wild.test', ALPNProtocols: ['a', 'b'] });
    await once(socket, 'secureConnect');
    const { subject, subjectaltname, valid_to, serialNumber } = socket.getPeerCertificate();
    return [socket.authorized, socket.encrypted, socket.getProtocol(), socket.alpnProtocol, subject, subjectaltname, valid_to, serialNumber, await text(socket)];
  });
  await show('by address', () => text(tls.connect({ port, host, ca: cert, maxVersion: 'TLSv1.2' })));
  await show('untrusted', () => text(tls.connect({ port, host })));
  await show('accepted anyway', async () => {
    const socket = tls.connect({ port, host, rejectUnauthorized: false });
    return [await text(socket), socket.authorized, socket.authorizationError];
  });
  for (const servername of ['other.test', 'a.b.wild.test', 'wild.test']) await show('wrong name', () => text(tls.connect({ port, host, ca: cert, servername })));
  await show('own check', () => text(tls.connect({ port, host, ca: cert, checkServerIdentity: (name) => new Error(`not ${name}`) })));
  await show('expired', async () => text(tls.connect({ port: await listen(tls.createServer({ cert: expired, key })), host, ca: expired })));
  await show('hung up', async () => once(tls.connect({ port: await listen(net.createServer((s) => s.resume().end())), host }), 'secureConnect'));

  const mutual = await listen(tls.createServer({ cert, key, ca: cert, requestCert: true }, greet));
  await show('client certificate', () => text(tls.connect({ port: mutual, host, ca: cert, cert, key })));
  await show('no client certificate', () => text(tls.connect({ port: mutual, host, ca: cert })).catch(() => ''));

  await show('starttls', async () => {
    const plain = net.connect(await listen(net.createServer((s) => s.once('data', () => {
      s.write('go');
      const secure = new tls.TLSSocket(s, { isServer: true, cert, key });
      secure.pipe(secure);
    }))), host);
    plain.write('start');
    await once(plain, 'data');
    return text(tls.connect({ socket: plain, ca: cert, servername: 'name.test' }).end('secret'));
  });

  await show('never started', () => typeof new tls.TLSSocket(new (require('stream').PassThrough)())._handle._parentWrap.constructor);

  const web = https.createServer({ cert, key }, (req, res) => res.end(`${req.url} ${req.socket.encrypted}`));
  const url = `https://${host}:${await listen(web)}/x`;
  const get = async (options) => text((await once(https.get(url, options), 'response'))[0]);
  await show('https', () => get({ ca: cert }));
  await show('https agent', () => get({ agent: new https.Agent({ rejectUnauthorized: false }) }));
  await show('https untrusted', () => get({}));
  await show('fetch untrusted', () => fetch(url));
  process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';
  await show('fetch told to accept', async () => (await fetch(url)).text());
  web.closeAllConnections();
})();
