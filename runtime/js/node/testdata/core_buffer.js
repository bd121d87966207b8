const { StringDecoder } = require('string_decoder');
const buffer = require('buffer');

const attempt = (run) => { try { return run(); } catch (error) { return `${error.name} ${error.code}`; } };
const text = 'aé€😀\0z';
for (const encoding of ['utf8', 'UTF-8', 'hex', 'base64', 'base64url', 'latin1', 'binary', 'ascii', 'utf16le', 'ucs2']) {
  const shown = Buffer.from(text).toString(encoding);
  console.log(encoding, JSON.stringify(shown), Buffer.from(shown, encoding).toString('hex'), Buffer.byteLength(shown, encoding));
  const decoder = new StringDecoder(encoding);
  console.log(JSON.stringify([...Buffer.from(text)].map((byte) => decoder.write(Buffer.of(byte))).join('') + decoder.end()));
}
for (const odd of ['QQ', 'QQ=', 'Q Q\n==', 'a-_b', 'QUJD!RA', 'Q', '']) console.log(odd.length, Buffer.from(odd, 'base64'));
console.log(Buffer.from('1a2', 'hex'), Buffer.from('1azz33', 'hex'), Buffer.from('a\ud800b'));
for (const bytes of ['ff', 'e282', 'e28241', 'f09f98', 'eda080', 'c080', 'f4908080', 'efbbbf41']) {
  const data = Buffer.from(bytes, 'hex');
  console.log(bytes, escape(data.toString()), escape(new TextDecoder().decode(data)), buffer.isUtf8(data),
    attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(data)));
}

const whole = Buffer.from('hello world');
const part = whole.slice(6);
part[0] = 87;
console.log(whole.toString(), Buffer.isBuffer(part), Buffer.isBuffer(whole.subarray(1)), Buffer.isBuffer(whole.map((b) => b)), whole.slice(-3, -1));
console.log(whole.toString('utf8', 6), whole.toString(undefined, -1, 2), whole.toString('hex', 5, 2), `${whole}`, JSON.stringify(part));
console.log(whole.indexOf('World'), whole.lastIndexOf('l'), whole.lastIndexOf(Uint8Array.of(108), 4), whole.includes(Buffer.from('lo')), whole.indexOf(32), whole.indexOf('6c6f', 'hex'));
console.log(Buffer.concat([part, Uint8Array.of(1, 2)]), Buffer.concat([part], 2), Buffer.concat([part], 7), Buffer.concat([]));
console.log(Buffer.alloc(5, 'ab'), Buffer.alloc(3, 'AQI', 'base64url'), Buffer.from([257, -1]), Buffer.from(Uint16Array.of(1, 258)), Buffer.from(part.toJSON()));
const memory = new ArrayBuffer(8);
Buffer.from(memory, 2, 4).writeUInt32BE(0xdeadbeef);
console.log(Buffer.from(memory), Buffer.from(memory).readBigUInt64LE(), Buffer.compare(part, whole), part.equals(Buffer.from('World')));
const small = Buffer.alloc(4);
console.log(small.write('a€b€'), small.write('€', 2), small.write('ffee', 1, 1, 'hex'), small.write('é', 'latin1'), small);
console.log(Buffer.alloc(52), { nested: part }, Buffer.from(new String('s')), new Buffer.from('x').length);
console.log([() => Buffer.from(1), () => Buffer.from({}), () => Buffer.from('x', 'nope'), () => small.toString('nope'), () => Buffer.concat(['x']),
  () => small.write('x', 9), () => Buffer.byteLength(1)].map(attempt));

const streaming = new TextDecoder();
console.log([...Buffer.from('\ufeff€😀')].map((byte) => streaming.decode(Uint8Array.of(byte), { stream: true })), streaming.decode());
console.log(new TextDecoder('utf-16le').decode(Buffer.from('\ufeffhé😀', 'utf16le')), new TextDecoder('utf-16be').decode(Uint8Array.of(0, 65, 32, 172)),
  new TextDecoder('latin1').encoding, new TextDecoder('latin1').decode(Uint8Array.of(233)), attempt(() => new TextDecoder('nope')));
console.log(new TextEncoder().encode('é'), new TextEncoder().encodeInto('a😀é', new Uint8Array(6)));
console.log(btoa('\xff\0a'), atob(' /w Bh'), attempt(() => btoa('€')), attempt(() => atob('!')));

const dots = () => Buffer.from('.......');
console.log([dots().fill('abc', 1), dots().fill('é', 1, 4), dots().fill('6162', 'hex'), dots().fill(321, 5), dots().fill(Uint8Array.of(65, 66), 2, 3), dots().fill('a', 5, 2)].map(String));
console.log(dots().fill(''), [() => dots().fill('zz', 'hex'), () => dots().fill('a', 0, 9), () => dots().equals('a'), () => dots().indexOf({})].map(attempt));
const twice = Buffer.from('abcabc');
console.log([['bc', 2], ['bc', -2], ['bc', -99], ['bc', 99], ['', 3], ['', 99], [Uint8Array.of(99), 3], [353, 1], ['x']].map((args) => twice.indexOf(...args)).join());
console.log([[], [5], [0, 4], [1, 1, 3], [9], [0, 3, 2]].map((args) => { const target = dots(); return `${twice.copy(target, ...args)} ${target}`; }).join());
console.log(twice.copy(twice, 1), `${twice}`, twice.copy(new Uint8Array(2)), twice.equals(new Uint8Array(twice)), [twice, dots(), Buffer.alloc(0)].sort(Buffer.compare).map(String));
