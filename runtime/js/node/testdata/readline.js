const readline = require('node:readline');
const promises = require('node:readline/promises');
const tty = require('node:tty');
const { once } = require('node:events');
const { PassThrough, Readable, Writable } = require('node:stream');

const show = async (label, work) => console.log(label, await work().then(JSON.stringify, (error) => `${error.name} ${error.code ?? error.message}`));
const screen = () => Object.assign(new Writable({ write(chunk, _, done) { this.text += chunk; done(); } }), { text: '' });
const turn = () => new Promise(setImmediate);
async function all(lines) {
  const found = [];
  for await (const line of lines) found.push(line);
  return found;
}

async function main() {
  await show('events', async (seen = []) => {
    const lines = readline.createInterface({ input: Readable.from(['a\r', '\nb\n\nc\r', Buffer.of(0xc3), Buffer.of(0xa9)]), crlfDelay: Infinity });
    await once(lines.on('line', (line) => seen.push(line)), 'close');
    return seen;
  });
  await show('many lines', async () => (await all(readline.createInterface(Readable.from(Array(3).fill('x\n'.repeat(1500)))))).length);
  await show('failure', () => all(readline.createInterface(new Readable({ read() { this.destroy(new Error('broken')); } }))));
  await show('question', async (input = new PassThrough(), output = screen()) => {
    const lines = readline.createInterface({ input, output });
    const answer = new Promise((resolve) => lines.question('Name? ', resolve));
    input.write('Ada\n');
    await answer;
    lines.prompt();
    lines.close();
    return [await answer, output.text, input.isPaused(), input.listenerCount('data')];
  });
  const input = new PassThrough();
  const asker = promises.createInterface({ input, output: screen() });
  await show('promise', () => (setImmediate(() => input.write('yes\n')), asker.question('Sure? ')));
  await show('aborted', (stop = new AbortController()) => (setImmediate(() => stop.abort()), asker.question('Sure? ', { signal: stop.signal })));
  await show('closed', async () => (asker.close(), asker.question('Sure? ')));

  await show('editing', async (input = new PassThrough(), output = screen(), seen = []) => {
    const lines = readline.createInterface({ input, output, terminal: true }).on('line', (line) => seen.push(line)).on('SIGINT', () => seen.push('SIGINT'));
    for (const keys of ['ac', '\x1b[D', 'b', '\r', 'one twoo', '\x7f', '\x01', '>', '\x05', '\r', '\x1b[A', '\x17', '\r', 'gone', '\x15', 'é', '\x03']) {
      input.write(keys);
      await turn();
    }
    seen.push(lines.line, lines.cursor, lines.history);
    lines.close();
    return seen;
  });
  await show('keys', async (input = new PassThrough(), seen = []) => {
    readline.emitKeypressEvents(input);
    input.on('keypress', (text, key) => seen.push([text, key.name, +key.ctrl, +key.meta, +key.shift].join()));
    await once(input.end('aZ1 ?\x03\t\x1b[B\x1b[1;5C\x1b[3~\x1bOH\x1bx\x1b[Z\r'), 'end');
    return seen;
  });
  await show('cursor', async (output = screen()) => {
    readline.cursorTo(output, 2);
    readline.cursorTo(output, 2, 3);
    readline.moveCursor(output, -1, 4);
    readline.clearLine(output, 0);
    readline.clearScreenDown(output);
    await new promises.Readline(output).clearLine(1).rollback().clearLine(-1).commit();
    return output.text;
  });
  await show('tty', async () => [tty.isatty(1), tty.isatty(99), tty.isatty('1'), process.stdout instanceof tty.WriteStream, tty.WriteStream.prototype.getColorDepth({ FORCE_COLOR: '3' })]);
}

main();
