package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

const prelude = "const host = require('internal/host');"

// logged keeps the messages of level info and above.
type logged struct {
	slog.Handler
	mu    sync.Mutex
	lines []string
}

func (l *logged) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (l *logged) Handle(_ context.Context, record slog.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, record.Message)
	return nil
}

// start makes a VM whose module "plugin" is the source, with host in scope from its second line on.
func start(t testing.TB, source string, options engine.Options) *engine.VM {
	t.Helper()
	if options.Scripts == nil {
		options.Scripts = map[string]engine.Script{"plugin": {File: "plugin.js", Source: prelude + "\n" + source}}
	}
	vm, err := engine.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := vm.Close(); err != nil {
			t.Error(err)
		}
	})
	return vm
}

func call(t testing.TB, vm *engine.VM, function string, in any) string {
	t.Helper()
	var out string
	if err := vm.Call(t.Context(), "plugin", function, in, &out); err != nil {
		return "error: " + err.Error()
	}
	return out
}

func expect(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestRawJSONNeedNotBeUTF8(t *testing.T) {
	vm := start(t, "exports.run = (text) => text", engine.Options{})
	expect(t, call(t, vm, "run", json.RawMessage("\"a\xffb\"")), "a\ufffdb")
}

func TestCallsInFlightGetTheirOwnAnswers(t *testing.T) {
	const callers = 200
	var arrived sync.WaitGroup
	arrived.Add(callers)
	meet := engine.Pure(func(_ context.Context, _ *engine.Host, text string) (string, error) {
		arrived.Done()
		arrived.Wait()
		return strings.ToUpper(text), nil
	})
	vm := start(t, "exports.run = async (text) => await host.start('meet', text) + '!'", engine.Options{Ops: engine.Ops{"meet": meet}})
	var all sync.WaitGroup
	for i := range callers {
		all.Go(func() { expect(t, call(t, vm, "run", fmt.Sprint("é\x00😀", i)), fmt.Sprint("É\x00😀", i, "!")) })
	}
	all.Wait()
}

func TestWhatIsThrownNamesItsPlace(t *testing.T) {
	for source, want := range map[string]string{
		"exports.run = () => { throw new TypeError('bad') }":                    "TypeError: bad (plugin.js:2:42)",
		"exports.run = async (x) => { await 0;\nreturn x.y }":                   "TypeError: cannot read property 'y' of null (plugin.js:3:9)",
		"exports.run = () => { throw 'text' }":                                  "text",
		"exports.run = () => { throw { status: 4 } }":                           `{"status":4}`,
		"exports.run = () => { throw { get message() { throw 1 } } }":           "a value that cannot be shown was thrown",
		"exports.run = () => 1n":                                                "TypeError: Do not know how to serialize a BigInt",
		"exports.run = function f() { return f() + 1 }":                         "InternalError: stack overflow (plugin.js:2:38)",
		"exports.run = () => JSON.parse('['.repeat(1e5))":                       "SyntaxError: stack overflow (plugin.js:2:31)",
		"exports.run = () => host.start('absent')":                              "Error: The host has no operation absent (plugin.js:2:31)",
		"exports.run = () => host.missing('fs.watch')()":                        "Error: fs.watch is not available in this gateway's JavaScript runtime (plugin.js:2:45)",
		"require('node:http2')":                                                 "Error: No such built-in module: node:http2 (plugin.js:2:8)",
		"\nlet let":                                                             "SyntaxError: 'let' is not a valid lexical identifier (plugin.js:3:5)",
		"exports.other = 1":                                                     "TypeError: plugin has no function run",
		"exports.run = () => { class E extends Error {}; throw new E('mine') }": "Error: mine (plugin.js:2:60)",
	} {
		vm := start(t, source, engine.Options{})
		expect(t, call(t, vm, "run", nil), "error: "+want)
		if vm.Err() != nil {
			t.Errorf("%s killed the VM: %v", source, vm.Err())
		}
	}
}

func TestUncaughtErrorsAreLoggedAndHarmNothing(t *testing.T) {
	log := &logged{}
	vm := start(t, `Promise.reject(new Error('dropped'));
Promise.reject('plain');
const late = Promise.reject(new Error('handled in the same turn'));
Promise.resolve().then(() => late.catch(() => {}));
host.timer(0, () => { throw new RangeError('in a timer') });
host.nextTick(() => { throw new Error('in a tick') });
exports.run = () => 'alive'`, engine.Options{Logger: slog.New(log)})
	expect(t, call(t, vm, "run", nil), "alive")
	if err := vm.Idle(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect(t, strings.Join(log.lines, "\n"), `uncaught exception: Error: in a tick (plugin.js:7:38)
unhandled rejection: Error: dropped (plugin.js:2:25)
unhandled rejection: plain (plugin.js:3:15)
uncaught exception: RangeError: in a timer (plugin.js:6:43)`)
	expect(t, call(t, vm, "run", nil), "alive")
	if code, err := vm.Exit(t.Context()); code != 1 || err != nil {
		t.Errorf("Exit gave %d, %v; want 1", code, err)
	}
}

func TestErrorsOfOperationsLookLikeNodes(t *testing.T) {
	refused := &net.OpError{Op: "dial", Addr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 9}, Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	for want, err := range map[string]error{
		"Error: ENOENT: no such file or directory, open '/x' code=ENOENT syscall=open path=/x":               &fs.PathError{Op: "open", Path: "/x", Err: fs.ErrNotExist},
		"Error: EEXIST: file already exists, link 'a' -> 'b' code=EEXIST syscall=link path=a dest=b":         &os.LinkError{Op: "link", Old: "a", New: "b", Err: syscall.EEXIST},
		"Error: connect ECONNREFUSED 127.0.0.1:9 code=ECONNREFUSED syscall=connect address=127.0.0.1 port=9": refused,
		"Error: getaddrinfo ENOTFOUND x.invalid code=ENOTFOUND syscall=getaddrinfo hostname=x.invalid":       &net.DNSError{Name: "x.invalid", IsNotFound: true},
		"TypeError: failed cause=ECONNREFUSED":                                                               &engine.Error{Name: "TypeError", Message: "failed", Cause: refused},
		"Error: plain":                                                                                       errors.New("plain"),
		"Error: the host failed: broken":                                                                     nil,
	} {
		fail := engine.Pure(func(context.Context, *engine.Host, engine.None) (engine.None, error) {
			if err == nil {
				panic("broken")
			}
			return engine.None{}, err
		})
		vm := start(t, `const show = ({ errno, ...e }, whole) => [whole, ...Object.entries(e).map((pair) => pair.join('=')),
  ...(whole.cause ? ['cause=' + whole.cause.code] : [])].join(' ');
exports.now = () => { try { host.call('fail') } catch (e) { return show(e, e) } };
exports.later = () => host.start('fail').catch((e) => show(e, e))`, engine.Options{Ops: engine.Ops{"fail": fail}})
		expect(t, call(t, vm, "now", nil), want)
		expect(t, call(t, vm, "later", nil), want)
	}
}

func TestModulesLoadOnceAndByRelativeName(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	vm := start(t, "exports.run = () => [require('sdk').name, require('sdk/parts/a').root === require('node:sdk'), globalThis.loads].join()",
		engine.Options{Modules: []engine.Folder{{Prefix: "sdk", FS: fstest.MapFS{
			"index.js":   file("globalThis.loads = (globalThis.loads ?? 0) + 1; exports.name = require('./parts/a.js').name"),
			"parts/a.js": file("exports.name = 'a'; exports.root = require('../index')"),
		}}}})
	expect(t, call(t, vm, "run", nil), "a,true,1")

	_, err := engine.New(engine.Options{Preload: []string{"absent"}})
	expect(t, fmt.Sprint(err), "starting JavaScript: Error: Cannot find module 'absent'")
}

func TestCaptureRefusesAndNotesTheOutside(t *testing.T) {
	var ran []string
	touch := func(_ context.Context, _ *engine.Host, path string) (string, error) {
		ran = append(ran, path)
		return "done", nil
	}
	root := t.TempDir()
	vm := start(t, `const attempt = (op, path) => { try { return host.call(op, path) } catch (e) { return e.code } };
exports.run = async (root) => [attempt('pure', 'p'), attempt('look', 'l'), attempt('write', 'w'), attempt('write', 'w'), attempt('read', 'own.json'),
  attempt('read', '../other'), attempt('read', root + '-beside'), await host.start('write', 'a').catch((e) => e.code)].join(' ')`,
		engine.Options{Capture: true, Root: root, Dir: root, Ops: engine.Ops{
			"pure": engine.Pure(touch), "look": engine.Noted(touch), "write": engine.Outside(touch),
			"read": engine.Reads(touch, filepath.FromSlash),
		}})
	const denied = " ERR_ACCESS_DENIED"
	expect(t, call(t, vm, "run", root), "done done"+denied+denied+" done"+denied+denied+denied)
	expect(t, strings.Join(ran, " "), "p l own.json")
	want := []engine.Note{
		{Op: "look", Where: "plugin.js:2:55"},
		{Op: "write", Where: "plugin.js:2:55", Refused: true},
		{Op: "read", Detail: filepath.FromSlash("../other"), Where: "plugin.js:2:55", Refused: true},
		{Op: "read", Detail: root + "-beside", Where: "plugin.js:2:55", Refused: true},
		{Op: "write", Where: "plugin.js:4:83", Refused: true},
	}
	if !slices.Equal(vm.Notes(), want) {
		t.Errorf("\n got %v\nwant %v", vm.Notes(), want)
	}
}
