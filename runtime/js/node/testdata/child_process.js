const { spawn, exec, execFile, spawnSync, execSync, execFileSync, ChildProcess } = require('node:child_process');
const fs = require('node:fs');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');

const pick = (object, ...names) => names.map((name) => (Buffer.isBuffer(object[name]) ? `<${object[name]}>` : object[name]));
const describe = (error) => pick(error, 'name', 'message', 'code', 'errno', 'syscall', 'path', 'spawnargs', 'cmd', 'killed', 'signal', 'status', 'stdout', 'stderr');
async function show(label, work) {
  const result = await (async () => work())().catch((error) => (error instanceof TypeError ? error.code : describe(error).map((field) => field ?? '')));
  console.log(label, JSON.stringify(result)?.replaceAll(process.cwd(), '.'));
}
const events = (child) => new Promise((resolve) => {
  const seen = [];
  for (const name of ['spawn', 'error', 'exit', 'close']) child.on(name, (...args) => seen.push([name, ...args.map((arg) => arg?.message ?? arg)].join()));
  child.on('close', () => resolve(seen));
});
const [run, runFile] = [promisify(exec), promisify(execFile)];

async function main() {
  fs.mkdirSync('bin');
  fs.writeFileSync('bin/tool', '#!/bin/sh\necho tool "$@"', { mode: 0o755 });
  fs.writeFileSync('bin/bare', 'echo bare "$@"', { mode: 0o755 });
  fs.writeFileSync('bin/plain', '');

  await show('execSync', () => [`${execSync('echo $GREETING')}`, execSync('pwd', { cwd: 'bin', encoding: 'utf8' })]);
  await show('process.env', () => ((process.env.ADDED = 'later'), execSync('echo $ADDED', { encoding: 'utf8' })));
  await show('own env', () => execSync('echo "$A|$B|$GREETING"', { env: { A: 1, B: undefined }, encoding: 'utf8' }));
  await show('words stay words', () => execFileSync('printf', ['%s|', 'a b', '$HOME', '', 7], { encoding: 'utf8' }));
  await show('input', () => execFileSync('wc', ['-c'], { input: 'é'.repeat(100000), encoding: 'utf8' }));
  await show("the child's PATH", () => `${execFileSync('tool', ['x'], { env: { PATH: 'none:bin' } })}`);
  await show("the child's folder", () => `${execFileSync('./bare', ['x'], { cwd: 'bin' })}`);
  await show('failure', () => execSync('echo out; echo err >&2; exit 3', { stdio: 'pipe' }));
  await show('absent', () => execFileSync('no-such-program', ['x']));
  await show('not executable', () => spawnSync('bin/plain').error.code);
  await show('no folder', () => spawnSync('true', { cwd: 'none' }).error.message);
  await show('spawnSync', () => pick(spawnSync('echo a; kill $$', { shell: true, encoding: 'utf8' }), 'status', 'signal', 'output'));
  await show('sync timeout', () => execFileSync('sleep', ['9'], { timeout: 20, killSignal: 'SIGKILL' }));
  await show('sync overflow', () => spawnSync('yes', { maxBuffer: 10 }).error.code);
  await show('inherit', () => execSync('echo inherited', { stdio: 'inherit' }));
  await show('null byte', () => spawn('echo', ['a\0']));
  await show('no file', () => spawn());

  await show('events', () => events(spawn('sh', ['-c', 'echo unread; exit 2'])));
  await show('absent', () => events(spawn('no-such-program')));
  await show('pipes', async () => {
    const child = spawn('cat');
    child.stdin.write('x'.repeat(200000));
    child.stdin.end('!');
    return [child instanceof ChildProcess, child.pid > 0, child.spawnargs, (await text(child.stdout)).length];
  });
  await show('kill', async () => {
    const child = spawn('sleep', ['9'], { stdio: 'ignore' });
    return [child.stdout, child.kill(), await events(child), child.killed, child.signalCode, child.kill()];
  });
  await show('bad signal', () => spawn('true').kill('SIGNONE'));
  await show('timeout', () => events(spawn('sleep', ['9'], { timeout: 10, killSignal: 9 })));
  await show('abort', () => events(spawn('sleep', ['9'], { signal: AbortSignal.timeout(10) })));
  await show('exit while a grandchild holds the output', async () => {
    const child = spawn('sh', ['-c', 'sleep 9 &'], { detached: true });
    const ending = await once(child, 'exit');
    process.kill(-child.pid);
    return [ending, await once(child, 'close')];
  });
  await show('into a file', async () => {
    const fd = fs.openSync('log', 'a');
    const child = spawn('sh', ['-c', 'echo 1; echo 2 >&2; echo 3 >&3'], { stdio: ['ignore', fd, fd, fd], detached: true });
    fs.closeSync(fd);
    await once(child, 'exit');
    return fs.readFileSync('log', 'utf8');
  });
  await show('inherit', () => once(spawn('echo', ['inherited'], { stdio: 'inherit' }), 'close'));

  await show('callback', () => new Promise((resolve) => execFile('echo', ['é'], (...results) => resolve(results))));
  await show('promisified', async () => [run('true').child.pid > 0, await run('echo a; echo b >&2'), pick(await runFile('echo', { encoding: 'buffer' }), 'stdout')]);
  await show('failure', () => run('echo a; echo b >&2; exit 4'));
  await show('absent', () => runFile('no-such-program', ['x']));
  await show('timeout', () => runFile('sleep', ['9'], { timeout: 10 }));
  await show('aborted', () => runFile('sleep', ['9'], { signal: AbortSignal.abort() }).catch((error) => pick(error, 'name', 'code')));
  await show('overflow', () => runFile('echo', ['0123456789'], { maxBuffer: 4 }));

  // The script ends without waiting for this one, which ends once its input is closed.
  const reader = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
  reader.stdin.unref();
  reader.unref();
}

main();
