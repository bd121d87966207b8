const show = async (label, f) => { try { console.log(label, JSON.stringify(await f())); } catch (e) { console.log(label, e.name, e.message); } };
const stream = (...chunks) => new ReadableStream({ start(c) { for (const chunk of chunks) c.enqueue(chunk); c.close(); } });
const all = async (source) => { const found = []; for await (const chunk of source) found.push(chunk); return found; };

(async () => {
  await show('headers', () => {
    const h = new Headers([['B', ' 1 '], ['a', 2], ['b', '3'], ['Set-Cookie', 'x'], ['set-cookie', 'y']]);
    h.set('C', 'z'); h.delete('A');
    return [[...h], h.get('b'), h.get('none'), h.has('c'), h.getSetCookie(), [...new Headers(h).keys()]];
  });
  for (const init of [{ 'a b': 1 }, { a: 'x\ny' }, { a: '€' }, [['a']]]) await show('bad headers', () => new Headers(init));

  await show('request', async () => {
    const r = new Request('http://a.test/x#y', { method: 'post', body: 'hé', headers: { a: 'b' } });
    const copy = r.clone();
    const moved = new Request(r, { redirect: 'manual' });
    return [r.url, r.method, [...r.headers], r.bodyUsed, r.signal.aborted, r.mode, await copy.text(), await moved.text(), moved.redirect];
  });
  await show('relative', () => new Request('/x'));
  await show('credentials', () => new Request('http://a:b@a.test/'));
  await show('get body', () => new Request('http://a.test', { body: 'x' }));
  await show('method', () => new Request('http://a.test', { method: 'a b' }));
  await show('duplex', () => new Request('http://a.test', { method: 'PUT', body: stream() }));

  for (const body of [null, 'é', 5, Buffer.from('abc').subarray(1), new Uint8Array([65]).buffer, new URLSearchParams({ a: 'b c' }), new Blob(['b'], { type: 'X/Y' }), stream(Buffer.from('s'), Buffer.from('t'))]) {
    await show('body', async () => { const r = new Response(body); return [r.headers.get('content-type'), await r.text(), r.bodyUsed]; });
  }
  await show('twice', async () => { const r = new Response('x'); await r.text(); return r.text(); });
  await show('locked', async () => { const r = new Response('x'); r.body.getReader(); return r.text(); });
  await show('disturbed', async () => { const r = new Response('x'); const before = [r.body.locked, r.bodyUsed]; await all(r.body); return [before, r.bodyUsed]; });
  await show('tee', async () => { const r = new Response(stream(Buffer.from('t'))); const c = r.clone(); return [await r.text(), [...new Uint8Array(await c.arrayBuffer())]]; });
  await show('not bytes', () => new Response(stream('text')).text());
  await show('status', () => new Response('', { status: 99 }));
  await show('204', () => new Response('x', { status: 204 }));
  await show('json', async () => { const r = Response.json({ a: 1 }, { status: 201 }); return [r.status, r.ok, r.type, [...r.headers], await r.json()]; });
  await show('statics', () => [Response.error().type, Response.redirect('http://a.test', 301).headers.get('location')]);

  await show('blob', async () => {
    const b = new Blob(['aé', new Uint8Array([33]), new Blob(['z'])], { type: 'Text/Plain' });
    const f = new File([b], 'n.txt', { lastModified: 5 });
    return [b.size, b.type, await b.slice(-2).text(), (await all(b.stream())).map((c) => [...c]).flat(), f.name, f.lastModified, f instanceof Blob, String(f), require('buffer').Blob === Blob];
  });
  await show('form', async () => {
    const form = new FormData();
    form.append('a', 1); form.append('f', new Blob([new Uint8Array([0, 255])], { type: 'x/y' }), 'é.bin'); form.append('a', 'x\ny'); form.set('g', new Blob(['g']));
    const back = await new Response(form).formData();
    return Promise.all([...back].map(async ([name, v]) => [name, typeof v === 'string' ? v : [v.name, v.type, [...new Uint8Array(await v.arrayBuffer())]]]));
  });
  await show('urlencoded', async () => [...await new Response(new URLSearchParams('a=1&a=2')).formData()]);
  await show('bad form', () => new Response('x', { headers: { 'content-type': 'multipart/form-data; boundary=b' } }).formData());
  await show('data', async () => { const r = await fetch('data:text/x;base64,aGk='); return [r.status, r.headers.get('content-type'), await r.text()]; });

  await show('decoder', () => all(stream(new Uint8Array([97, 0xc3]), new Uint8Array([0xa9])).pipeThrough(new TextDecoderStream())));
  await show('encoder', async () => (await all(stream('a\ud83d', '\ude00').pipeThrough(new TextEncoderStream()))).map((c) => [...c]));
  for (const format of ['gzip', 'deflate', 'deflate-raw']) {
    await show(format, () => new Response(new Blob(['ab'.repeat(9)]).stream().pipeThrough(new CompressionStream(format)).pipeThrough(new DecompressionStream(format))).text());
  }
  await show('corrupt', () => all(stream(Buffer.from('not gzip at all')).pipeThrough(new DecompressionStream('gzip'))).then(() => 'read', () => 'failed'));
})();
