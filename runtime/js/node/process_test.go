package node_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node"
	"github.com/openclaw-go/openclaw/runtime/js/node/modules"
	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

// startPlugin makes a VM whose module "plugin" is the source.
func startPlugin(t testing.TB, source string, options engine.Options) *engine.VM {
	t.Helper()
	options.Scripts = map[string]engine.Script{"plugin": {File: "plugin.js", Source: source}}
	vm, err := node.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { vm.Close() })
	return vm
}

func loadPlugin(t *testing.T, source string, options engine.Options) *engine.VM {
	t.Helper()
	vm := startPlugin(t, source, options)
	if err := vm.Call(t.Context(), "plugin", "", nil, nil); err != nil {
		t.Fatal(err)
	}
	return vm
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestEveryBuiltinAndGlobalLoads(t *testing.T) {
	names := modules.Builtins()
	if !slices.Contains(names, "fs/promises") || slices.Contains(names, "internal/blob") {
		t.Errorf("the built-in modules are %v", names)
	}
	expectText(t, nodetest.Output(t, `
		for (const name of require('module').builtinModules) Object.values(require('node:' + name));
		console.log(Object.getOwnPropertyNames(globalThis).filter((name) => globalThis[name] === undefined))`, engine.Options{}),
		"[ 'undefined' ]\n")
}

func TestCancellationReachesJavaScriptAndItsOperations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := make(chan struct{})
		wait := engine.Pure(func(ctx context.Context, _ *engine.Host, _ engine.None) (engine.None, error) {
			<-ctx.Done()
			close(ended)
			return engine.None{}, nil
		})
		vm := loadPlugin(t, `let seen;
			exports.run = (_, { signal }) => require('internal/host').start('wait', null, { signal }).catch((error) => (seen = error));
			exports.seen = () => [seen.name, seen.code, seen.cause.name].join()`, engine.Options{Ops: engine.Ops{"wait": wait}})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := vm.Call(ctx, "plugin", "run", nil, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		<-ended
		var seen string
		if err := vm.Call(t.Context(), "plugin", "seen", nil, &seen); err != nil {
			t.Fatal(err)
		}
		expectText(t, seen, "AbortError,ABORT_ERR,TimeoutError")
	})
}

func TestOutputInAGatewayGoesToTheLog(t *testing.T) {
	var log bytes.Buffer
	withoutTime := func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return attr
	}
	loadPlugin(t, `console.log('a %d', 1); console.debug('hidden'); console.error({ b: 2 });
		process.stdout.write('in '); process.stdout.write('parts\n'); process.stderr.write('problem\n');
		(1).toLocaleString('pl'); (2).toLocaleString('pl'); (3).toLocaleString()`,
		engine.Options{Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{ReplaceAttr: withoutTime}))}).Close()
	expectText(t, log.String(), `level=INFO msg="a 1"
level=ERROR msg="{ b: 2 }"
level=INFO msg="in parts"
level=WARN msg=problem
level=WARN msg="Intl has no data for this in the locale pl, and uses en-US"
`)
}

func TestExitEndsOnlyTheVM(t *testing.T) {
	vm := startPlugin(t, "try { process.exit(3) } finally { for (;;) {} }", engine.Options{})
	expectText(t, fmt.Sprint(vm.Call(t.Context(), "plugin", "", nil, nil)), "JavaScript called process.exit(3) (at plugin.js:1:19)")

	for source, want := range map[string]int{
		"":                                      0,
		"process.exitCode = 4":                  4,
		"Promise.reject(new Error())":           1,
		"setInterval(() => process.exit(5), 1)": 5,
		"process.on('exit', () => { process.exitCode = 6 })":            6,
		"process.on('unhandledRejection', () => {}); Promise.reject(1)": 0,
	} {
		if code, err := loadPlugin(t, source, engine.Options{}).Exit(t.Context()); code != want || err != nil {
			t.Errorf("%s: got %d, %v; want %d", source, code, err, want)
		}
	}
}

func TestACommandHasArgumentsAndInput(t *testing.T) {
	expectText(t, nodetest.Output(t, `(async () => {
		let text = '';
		for await (const chunk of process.stdin) text += chunk;
		console.log(process.argv.slice(2), text, process.env.A);
	})()`, engine.Options{Args: []string{"x", "--y"}, Env: []string{"A=b=c"}, Stdin: strings.NewReader("typed")}), "[ 'x', '--y' ] typed b=c\n")
}

func TestWhatIsLackingThrowsItsName(t *testing.T) {
	for source, want := range map[string]string{
		"new (require('worker_threads').Worker)('x')":                       "worker_threads.Worker",
		"new (require('async_hooks').AsyncLocalStorage)().run(1, () => {})": "AsyncLocalStorage.run",
		"new Intl.Segmenter('en', { granularity: 'word' }).segment('a')":    "Intl.Segmenter with the granularity word",
		"RegExp.$1":                  "RegExp.$1",
		"require('v8').serialize(1)": "v8.serialize",
		"process.umask(0)":           "process.umask(mask)",
	} {
		err := startPlugin(t, source, engine.Options{}).Call(t.Context(), "plugin", "", nil, nil)
		if !strings.HasPrefix(fmt.Sprint(err), "Error: "+want+" is not available in this gateway's JavaScript runtime (plugin.js:1:") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestAPluginCannotSignalTheGateway(t *testing.T) {
	// SIGWINCH would do this process no harm if it got through.
	expectText(t, nodetest.Output(t, "try { process.kill(process.pid, 'SIGWINCH') } catch (error) { console.log(error.message) }", engine.Options{}),
		"kill EPERM: a plugin cannot signal the gateway\n")
}

func TestCaptureNotesEachLookAtTheSurroundings(t *testing.T) {
	const source = `for (const name of require('module').builtinModules) require(name);
require('path').join('a', 'b'); console.log({ loaded: process.version, argv: process.argv }); setTimeout(() => {}, 1);
process.env.TOKEN;
process.cwd();
require('os').hostname();
({ ...process.env });
require('os').homedir();
process.platform; require('os').arch();`
	const always = "process.env TOKEN 3; process.cwd  4; os.hostname  5; process.env  6; process.env HOME 6; os.homedir  7; process.env HOME 7; "
	for crossBuild, want := range map[bool]string{false: always, true: always + "process.platform  8; os.arch  8; "} {
		var got strings.Builder
		for _, note := range loadPlugin(t, source, engine.Options{Capture: true, CrossBuild: crossBuild, Env: []string{"HOME=/h"}}).Notes() {
			fmt.Fprintf(&got, "%s %s %s; ", note.Op, note.Detail, strings.Split(note.Where+":", ":")[1])
		}
		expectText(t, got.String(), want)
	}
}

func TestALastingSignalDoesNotPileUpFollowers(t *testing.T) {
	expectText(t, nodetest.Output(t, `const lasting = new AbortController();
		AbortSignal.any([lasting.signal]).addEventListener('abort', () => console.log('still heard'));
		for (let i = 0; i < 5000; i++) AbortSignal.any([lasting.signal]);
		lasting.abort()`, engine.Options{MemoryLimit: 2 << 20}), "still heard\n")
}
