package node_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
}

func TestACaptureOnlyReadsThePluginsOwnFolder(t *testing.T) {
	folder := t.TempDir()
	root := filepath.Join(folder, "plugin")
	err := errors.Join(os.Mkdir(root, 0o700), os.WriteFile(filepath.Join(root, "own"), []byte("data"), 0o600), os.WriteFile(filepath.Join(folder, "other"), nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	vm := startPlugin(t, `
		const fs = require('fs');
		exports.run = () => [
			() => fs.readFileSync('own', 'utf8'), () => fs.readdirSync('.'), () => fs.fstatSync(fs.openSync('own')).size, () => fs.globSync('o*'),
			() => fs.existsSync('../other'), () => fs.readFileSync('../other'), () => fs.globSync('../*'),
			() => fs.writeFileSync('own', ''), () => fs.openSync('own', 'r+'), () => fs.readFileSync('own', {flag: 'w+'}),
			() => fs.fchmodSync(fs.openSync('own'), 0), () => fs.rmSync('own'), () => require('child_process').execFileSync('true', {env: {}}),
		].map((work) => { try { return String(work()); } catch (error) { return error.code; } });`, engine.Options{Capture: true, Root: root, Dir: root})
	var got, refused []string
	if err := vm.Call(t.Context(), "plugin", "run", nil, &got); err != nil {
		t.Fatal(err)
	}
	if want := append([]string{"data", "own", "4", "own", "false"}, slices.Repeat([]string{"ERR_ACCESS_DENIED"}, 8)...); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, note := range vm.Notes() {
		refused = append(refused, note.Op)
	}
	if got, want := strings.Join(refused, " "), "fs.access fs.readFile fs.glob fs.writeFile fs.open fs.readFile fs.fchmod fs.unlink child_process.spawnSync"; got != want {
		t.Errorf("noted %s, want %s", got, want)
	}
}

func TestAnInheritedOutputGoesToThePluginsLog(t *testing.T) {
	needShell(t)
	var log strings.Builder
	vm := startPlugin(t, `
		const { spawn, execSync } = require('child_process');
		exports.run = () => {
			execSync('cat; echo first', {stdio: 'inherit'});
			return new Promise((done) => spawn('echo second >&2', {shell: true, stdio: 'inherit'}).on('close', done));
		};`, engine.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	if err := errors.Join(vm.Call(t.Context(), "plugin", "run", nil, nil), vm.Close()); err != nil {
		t.Fatal(err)
	}
	if got := log.String(); !strings.Contains(got, "level=INFO msg=first") || !strings.Contains(got, "level=WARN msg=second") {
		t.Errorf("the log holds %q", got)
	}
}

func TestStandardInputCanBeReadAsAFile(t *testing.T) {
	got := nodetest.Output(t, `
		const fs = require('fs'), first = Buffer.alloc(3);
		console.log(fs.readSync(0, first), String(first), fs.readFileSync(0, 'utf8'), fs.readSync(0, first));`,
		engine.Options{Stdin: strings.NewReader("onetwo")})
	if want := "3 one two 0\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsMissingNamesItself(t *testing.T) {
	got := nodetest.Output(t, `
		const { fork, spawn } = require('child_process'), crypto = require('crypto');
		for (const work of [
			() => fork('a.js'), () => spawn('true', {stdio: [0, 1, 2, 'ipc']}), () => spawn(process.execPath, ['a.js']), () => new crypto.X509Certificate(''),
			() => crypto.createHash('ripemd160'), () => crypto.generateKeyPairSync('ec', {namedCurve: 'secp256k1'}),
		]) try { work(); } catch (error) { console.log(error.message.replace(/ is not available.*/, '')); }`, engine.Options{})
	want := `child_process.fork
child_process's stdio 'ipc'
Running a script with process.execPath
crypto.X509Certificate
Digest method not supported: ripemd160
Invalid EC curve name: secp256k1 is not one of P-256, P-384 and P-521
`
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

// Node.js does not promise this order, so no record holds it, but it nearly always keeps it.
func TestAChildsOutputComesBeforeItsExit(t *testing.T) {
	needShell(t)
	got := nodetest.Output(t, `(async () => {
		let late = 0;
		for (let i = 0; i < 40; i++) {
			let text = '';
			const child = require('child_process').spawn('/bin/sh', ['-c', 'printf a; printf b >&2']);
			for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => (text += chunk));
			await require('events').once(child, 'exit');
			if (text.length < 2) late++;
			await require('events').once(child, 'close');
		}
		console.log(late < 3 ? 'in time' : late + ' late');
	})()`, engine.Options{})
	expectText(t, got, "in time\n")
}

// Node.js would have ended here. A VM goes on, so the stream must too, or its file or child would stay for ever.
func TestAStreamOutlivesAListenerThatThrows(t *testing.T) {
	needShell(t)
	got := nodetest.Output(t, `
		const fs = require('fs');
		process.on('uncaughtException', () => {});
		const drain = (stream) => new Promise((done) => {
			let size = 0;
			stream.on('close', () => done(size)).on('data', (chunk) => { size += chunk.length; throw new Error('a fault'); });
		});
		fs.writeFileSync('file', 'x'.repeat(200000));
		const child = require('child_process').spawn('cat', ['file']);
		child.unref();
		Promise.all([fs.createReadStream('file'), child.stdout].map(drain)).then((sizes) => console.log(...sizes));`, engine.Options{})
	expectText(t, got, "200000 200000\n")
}

// On a busy machine the host's word of a shutdown can be late. One that stays out must not keep the peer's end back.
func TestASocketFinishesBeforeThePeersAnswerEndsIt(t *testing.T) {
	got := nodetest.Output(t, `(async () => {
		const net = require('net'), { once } = require('events');
		const server = net.createServer((peer) => peer.resume()).listen(0, '127.0.0.1');
		await once(server, 'listening');
		for (const stuck of [false, true]) {
			const socket = net.connect(server.address().port, '127.0.0.1').resume(), seen = [];
			const start = socket._operations.start.bind(socket._operations);
			const late = (done) => () => (stuck && !socket.readableEnded ? socket.once('end', done) : setTimeout(done, 50));
			socket._operations.start = (name, args, done, ...rest) => start(name, args, name === 'net.shutdown' ? late(done) : done, ...rest);
			for (const event of ['finish', 'end']) socket.on(event, () => seen.push(event));
			await once(socket.end(), 'close');
			console.log(...seen);
		}
		server.close();
	})()`, engine.Options{})
	expectText(t, got, "finish end\nend finish\n")
}
