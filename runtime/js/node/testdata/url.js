const url = require('url');
const show = (label, f) => { try { console.log(label, JSON.stringify(f())); } catch (e) { console.log(label, e.name, e.code, e.message); } };
const parts = (u) => [u.href, u.origin, u.protocol, u.username, u.password, u.host, u.hostname, u.port, u.pathname, u.search, u.hash];

for (const [input, base] of [
  ['HTTP://User:P%40ss@ExAmPle.test:80/a/./b/../c d?q=1 2&é#h h'], ['https://bücher.test/ü'], ['http://0x7f.1/'], ['http://[0:0::1]:8080'],
  ['../x', 'http://a.test/b/c/d'], ['?z', 'http://a.test/b?y#w'], ['', 'http://a.test/b?y#w'], ['//other.test', 'https://a.test'], ['mailto:a@b.test'],
  ['file:///C|/x'], ['blob:https://a.test/1'], ['postgres://u:p@db:5432/x?ssl=1'], ['http://a.test/%zz|[]'], [' http://a.\ttest\\x\n'],
  ['nothing'], ['/x', ''], ['http://a b/'], ['http://a.test:99999'], ['http://'], ['http://a.test', 'bad'], ['data:text/plain,a b'], ['http://a.test/?#'],
]) show(input, () => parts(new URL(input, base)));

const u = new URL('http://a.test/p?x=1#h');
const params = u.searchParams;
for (const [part, value] of [
  ['protocol', 'https'], ['username', 'a b'], ['password', '@'], ['host', 'b.test:443'], ['port', 81], ['port', 'x'], ['hostname', 'c.test'],
  ['pathname', 'a b/?'], ['search', '?y=2&y=3'], ['hash', ''], ['href', 'ws://d.test/?k=v'], ['href', 'bad'],
]) show(part, () => { u[part] = value; return [u.href, [...params]]; });
show('linked', () => { params.append('n', 'a b&~'); const first = u.href; params.delete('k'); params.delete('n'); return [first, u]; });
show('statics', () => [URL.canParse('x'), URL.canParse('x', 'http://a.test'), String(u), Object.prototype.toString.call(u), url.URL === URL]);

show('params', () => [...new URLSearchParams('?a=1&&b&c=%zz%C3%A9+%FF&=d&e==')]);
show('record', () => String(new URLSearchParams({ a: [1, 2], b: undefined, 'c d': "*-._!'()\ud800" })));
show('pairs', () => String(new URLSearchParams(new Map([['a', 1]]))));
show('bad pair', () => new URLSearchParams([['a']]));
show('edits', () => {
  const p = new URLSearchParams('z=1&a=2&z=3&b=4&a=1');
  p.set('z', 9); p.delete('a', '2'); p.sort();
  return [String(p), p.size, p.get('q'), p.getAll('a'), p.has('b', '5'), [...p.keys()], [...p.values()]];
});
show('subclass', () => [...new (class extends URLSearchParams { entries() { return this.keys(); } })('a=1').entries()]);
show('missing', () => new URLSearchParams().append('a'));
console.log(new URL('http://a.test/?b=c'));

for (const input of ['file:///a%20b/%C3%A9', 'file://host/a', 'http://a.test/', 'file:///a%2Fb', 5]) {
  if (process.platform !== 'win32') show('toPath', () => url.fileURLToPath(input));
}
show('toURL', () => [url.pathToFileURL('/a b/#?%é\\/', { windows: false }), url.pathToFileURL('C:\\a\\b c', { windows: true })]);
show('windows', () => [url.fileURLToPath('file:///C:/a/b', { windows: true }), url.fileURLToPath('file://nas/a', { windows: true })]);
show('options', () => url.urlToHttpOptions(new URL('https://a%20:b@[::1]:8/p?q#h')));
show('domains', () => [url.domainToASCII('Español.test'), url.domainToUnicode('xn--espaol-zwa.test'), url.domainToASCII('a b')]);

process.noDeprecation = true;
for (const args of [
  ['http://u:p%20@Host.test:8080/p/a?query=s&x=1&x=2#hash', true], ['/a/b?c=d'], ['/a b?c="d"#e'], ['//a.test/b'], ['//a.test/b', false, true], ['a.test:80'],
  ['mailto:me@a.test'], ['http://[::1]:3/x'], ['https://a.test'], ['https://a.test?x'], ['file:///etc/x'], ['javascript:a b'], [''], ['?a', true], ['x', true],
  ['http://bücher.test\\a'], ['ws+unix:///tmp/s:/p'], ['http://a@b@c.test/'], ['*'], [5],
]) show('parse', () => url.parse(...args));
for (const input of [
  { protocol: 'https', hostname: 'a.test', port: 1, pathname: 'p#', query: { a: [1, 2] }, hash: 'h', auth: 'a b:c' },
  { pathname: '/x', search: 'a' }, { protocol: 'mailto:', host: 'a.test', auth: 'me' }, { protocol: 'file', pathname: '/x' }, { hostname: '::1', slashes: true }, 'http://a.test',
]) show('format', () => url.format(input));
show('format URL', () => url.format(new URL('https://a:b@xn--bcher-kva.test/?q#h'), { auth: false, fragment: false, unicode: true }));
for (const base of ['http://u@a.test/b/c/d?q#f', '/one/two/three', 'a/b']) {
  show('resolve', () => ['g', './', '../../../g', '/g', '//g.test', '?y', '#s', '', '..', 'https://x.test', 'g/./h/../i?j'].map((to) => url.resolve(base, to)));
}
