const os = require('os');
const attempt = (run) => { try { return run(); } catch (error) { return `${error.name} ${error.code}`; } };

process.env.NUMBER = 5;
console.log(process.env.GREETING, process.env.NUMBER === '5', 'NUMBER' in process.env, { ...process.env }.NUMBER, delete process.env.NUMBER, process.env.NUMBER);
console.log(`${process}`, process === require('node:process'), global === globalThis, process.getBuiltinModule('os') === os, process.getBuiltinModule('nope'));
console.log(process.platform === os.platform(), process.arch === os.arch(), process.argv.length, Number.isInteger(process.pid), process.kill(process.pid, 0));
console.log(attempt(() => process.kill(process.pid, 'SIGNOPE')), attempt(() => process.chdir('missing')), process.stdout.isTTY, process.stdout.fd);
const began = process.hrtime();
console.log(process.hrtime(began)[1] >= 0, process.hrtime.bigint() > 0n, process.memoryUsage().heapUsed > 0, process.memoryUsage.rss() > 0, process.cpuUsage().user >= 0);
const here = process.cwd();
process.chdir('..');
console.log(process.cwd() === require('path').dirname(here));

Object.assign(process.env, { HOME: '/home/someone', TMPDIR: '/var/tmp/' });
console.log(os.homedir(), os.tmpdir(), JSON.stringify(os.EOL), os.endianness(), os.constants.signals.SIGTERM, os.constants.errno.ENOENT, require('constants').O_RDONLY);
console.log(os.hostname() !== '', os.release() !== '', os.totalmem() >= os.freemem(), os.freemem() > 0, os.uptime() > 0, os.loadavg().length, os.availableParallelism() > 0);
console.log(Object.keys(os.cpus()[0].times), Object.keys(os.userInfo()), Object.values(os.networkInterfaces()).flat().find((a) => a.address === '127.0.0.1'));
process.stdout.write('written ');
process.stdout.write(Buffer.from('bytes\n'));

process.on('uncaughtException', (error, origin) => console.log('caught', error.message, origin));
process.once('unhandledRejection', (reason, promise) => console.log('rejected', reason, promise === first));
process.once('beforeExit', () => setImmediate(() => console.log('one more turn')));
process.on('exit', (code) => console.log('exit', code));
const first = Promise.reject('nobody');
const late = Promise.reject(new Error('handled in time'));
process.nextTick(() => late.catch(() => {}));
setImmediate(() => { throw new Error('in an immediate'); });
setImmediate(async () => { throw new Error('in an async function'); });
