const top = (stack) => stack.split('\n').slice(0, 2).join('|').replace(/\(?[^ (]*(core_stack\.js:\d+):\d+\)?/, '$1');
function fails() { return new RangeError('far'); }
function reads(nothing) { return nothing.x; }
console.log(top(fails().stack));
try { reads(); } catch (error) { console.log(top(error.stack).replace(/:.*\|/, '|')); }

function hidden(target) { Error.captureStackTrace(target, hidden); return target; }
function caller() { return hidden({ name: 'Thing', message: 'made' }); }
console.log(top(caller().stack), Object.keys(caller()), Object.keys(fails()), JSON.stringify(fails()));

const error = fails();
error.stack = 'replaced';
console.log(error.stack, top(Object.freeze(fails()).stack));

Error.prepareStackTrace = (_, sites) => sites;
const [site] = caller().stack;
Error.prepareStackTrace = undefined;
console.log(site.getFunctionName(), site.getFileName() === __filename, site.getLineNumber(), site.isNative());
Error.stackTraceLimit = 0;
console.log(fails().stack);
Error.stackTraceLimit = 10;

const deep = () => deep() + 1;
try { deep(); } catch (overflow) { console.log(overflow instanceof RangeError); }
const depth = (n) => (n === 0 ? 0 : depth(n - 1) + 1);
console.log(depth(5000));
console.log(Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1), Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1));
