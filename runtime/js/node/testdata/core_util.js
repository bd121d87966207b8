// node >= 22
const util = require('util');
const assert = require('assert');
const path = require('path');
const querystring = require('querystring');

const attempt = (run) => { try { return run(); } catch (error) { return `${error.name} ${error.code}`; } };
class Point { x = 1; get y() { return 2; } }
const loop = { name: 'loop' };
loop.self = loop;
console.log(loop, new Point(), [1, , 'a', -0, 5n, Symbol('s'), null], new Map([[{}, new Set([1])]]), /x/g, new Date(0), Object.create(null));
console.log({ a: { b: { c: { d: 1 } } } }, function named() {}, Point, async () => {}, new Uint8Array(2), new ArrayBuffer(1), new WeakSet());
console.log(Promise.resolve({ a: 1 }), new Promise(() => {}), { [util.inspect.custom]: () => 'custom' }, Array.from({ length: 30 }, (_, i) => i));
console.log(util.inspect(Object.assign(new TypeError('bad'), { code: 'X' })).replace(/\n +at .*?( {)?$/gm, '$1'));
console.log(util.format('%s %d %i %f %j %o %% %c!', 'a', '2', 2.5, '1.5', { a: 1 }, 1, 'css', 'more'), '100%', util.inspect('x', { colors: true }));
console.log(util.stripVTControlCharacters('\x1b[1;31mred\x1b[0m'), JSON.stringify(util.styleText(['bold', 'red'], 'x', { validateStream: false })), util.styleText('red', 'plain'));
console.group('group');
console.table([{ a: 1, b: '漢' }, { a: [1], c: true }, 3]);
console.count(); console.count();
console.groupEnd();
const samples = { date: new Date(), proxy: new Proxy({}, {}), error: new Error(), fake: Object.create(Error.prototype), buffer: Buffer.alloc(1),
  generator: (function* () {})(), async: async () => {}, boxed: Object(1n), promise: Promise.resolve(), keys: new Map().keys(), number: 1 };
for (const [name, sample] of Object.entries(samples)) console.log(name, Object.keys(util.types).filter((test) => util.types[test](sample)).sort().join());
console.log([[{ a: [1] }, { a: [1] }], [1, '1'], [new Set([1]), new Set([2])], [NaN, NaN], [new Point(), { x: 1 }]].map(([a, b]) => util.isDeepStrictEqual(a, b)));
console.log(util.parseArgs({ args: ['-v', '--name=x', 'file'], allowPositionals: true, options: { v: { type: 'boolean', short: 'v' }, name: { type: 'string' } } }));
console.log(util.getSystemErrorName(-2), util.debuglog('none').enabled, attempt(() => util.promisify(1)));

console.log([() => assert(0), () => assert.equal(1, '1'), () => assert.strict.equal(1, '1'), () => assert.deepStrictEqual([1], [2]),
  () => assert.throws(() => JSON.parse('{'), SyntaxError), () => assert.match('a', /b/), () => require('assert/strict').deepEqual({ a: 1 }, { a: 1 })].map(attempt));
console.log(attempt(() => { try { assert.strictEqual(1, 2); } catch (error) { return JSON.stringify([error.message, error.actual, error instanceof assert.AssertionError]); } }));

console.log(path.join('/a', '../b', './c/'), path.relative('/a/b', '/a/c'), path.parse('/a/b.tar.gz'), path.resolve('x') === `${process.cwd()}/x`);
console.log(path.win32.resolve('C:\\a', '..\\b'), path.win32.parse('\\\\host\\share\\f.txt').root, require('path/posix').sep, attempt(() => path.join(undefined)));
console.log(querystring.parse('a=1&a=2&b=x+y%20z&c&d=%zz&e=%C3%A9=1&'), querystring.stringify({ a: [1, 'é'], b: null, 'c d': true }), querystring.parse('a:1;b:2', ';', ':'));

const original = { list: [new Date(5), /a/i, new Map([[1, new Set([2])]]), Buffer.from('a'), new Point()], loop };
const copy = structuredClone(original);
console.log(copy.list, copy.loop.self === copy.loop, copy.loop !== loop, attempt(() => structuredClone({ f() {} })), attempt(() => structuredClone(new WeakMap())));
const error = structuredClone(new RangeError('far', { cause: 1 }));
console.log(error instanceof RangeError, error.message, error.cause);

performance.mark('a', { startTime: 1 });
console.log(performance.measure('m', { start: 'a', end: 4 }).duration, performance.getEntries().length, Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 5000);

(async () => {
  console.log(await util.promisify((a, done) => done(null, a + 1))(1), await Array.fromAsync([Promise.resolve(1), 2], (n) => n * 2), typeof Symbol.asyncDispose);
  util.callbackify(async () => { throw null; })((failure) => console.log(failure.code));
})();
