//go:build unix

package node_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func eventually(t *testing.T, failure func() string) {
	t.Helper()
	for end := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		if text := failure(); text == "" {
			return
		} else if time.Now().After(end) {
			t.Fatal(text)
		}
	}
}

func openHandles(host *engine.Host) (kinds []string) {
	next := host.Add(io.NopCloser(nil))
	host.Forget(next)
	for id := range next {
		if handle, err := engine.Handle[io.Closer](host, id); err == nil {
			kinds = append(kinds, fmt.Sprintf("%T", handle))
		}
	}
	return kinds
}

const leakPrelude = `
	const fs = require('fs'), zlib = require('zlib'), { spawn } = require('child_process'), { once, getEventListeners } = require('events');
	const { signal } = new AbortController();
	// What has been started ends in the host meanwhile, unseen by the loop.
	const stall = () => require('internal/host').call('process.sleep', 30);
	exports.collect = () => (require('internal/native').collect(), getEventListeners(signal, 'abort').length);`

func TestWhatAPluginLetsGoOfIsFreed(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/socket" {
			echoWebSocket(w, r)
			return
		}
		_ = http.NewResponseController(w).Flush()
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	t.Cleanup(server.Close)
	for name, body := range map[string]string{
		"a fetch aborted as its answer comes": `
			const stop = new AbortController(), answer = fetch(url, { signal: stop.signal });
			stall(); stop.abort(); await answer.catch(() => {});`,
		"a fetch aborted while its body stalls": `
			await fetch(url, { method: 'PUT', body: new ReadableStream(), duplex: 'half', signal: AbortSignal.timeout(20) }).catch(() => {});`,
		"an unread answer, with a lasting signal": `await fetch(url, { signal });`,
		"a socket destroyed as it connects": `
			const socket = require('net').connect(new URL(url).port, '127.0.0.1');
			stall(); await once(socket.destroy(), 'close');`,
		"a WebSocket closed as it opens": `
			const socket = new WebSocket(url + '/socket');
			stall(); socket.close(); await new Promise((done) => (socket.onclose = done));`,
		"a listener that has run, with a lasting signal": `
			const target = new EventTarget();
			target.addEventListener('a', () => {}, { signal, once: true }); target.dispatchEvent(new Event('a'));`,
		"unfinished zlib streams": `
			await new Promise((done) => zlib.createGunzip().write(zlib.gzipSync('text').subarray(0, 12), done));
			await new Promise((done) => zlib.createGzip().write('text', done));`,
		"an unclosed FileHandle":         `await (await fs.promises.open('file', 'w')).write('text');`,
		"a file stream that cannot sync": `await once(fs.createWriteStream('/dev/null', { flush: true }).end('text'), 'close').catch(() => {});`,
		"the input of a child that has ended": `
			globalThis.input = new (require('stream').PassThrough)();
			await once(spawn('true', { stdio: [input, 'ignore', 'ignore'] }), 'close');`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			vm := startPlugin(t, leakPrelude+`exports.run = async (url) => {`+body+`};`, engine.Options{Dir: t.TempDir()})
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			if err := vm.Call(ctx, "plugin", "run", server.URL, nil); err != nil {
				t.Fatal(err)
			}
			eventually(t, func() string {
				var listeners int
				err := vm.Call(ctx, "plugin", "collect", nil, &listeners)
				if open := openHandles(vm.Host()); err != nil || listeners > 0 || len(open) > 0 {
					return fmt.Sprintf("%d listeners and the handles %v are left (%v)", listeners, open, err)
				}
				return ""
			})
		})
	}
}

func TestANamedPipeDoesNotHoldUpTheEnd(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]string{
		"open to read":  `fs.createReadStream('pipe')`,
		"open to write": `fs.promises.open('pipe', 'w')`,
		"read":          `fs.readFileSync('pipe')`,
		"copy":          `fs.promises.copyFile('pipe', 'copy')`,
		"write":         `fs.promises.writeFile('pipe', 'x'.repeat(1 << 17), { flag: 'r+' })`,
		"removed":       `(fs.promises.readFile('pipe'), stall(), fs.unlinkSync('pipe'))`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			if err := unix.Mkfifo(filepath.Join(folder, "pipe"), 0o600); err != nil {
				t.Fatal(err)
			}
			vm := loadPlugin(t, leakPrelude+`setImmediate(() => `+work+`);`, engine.Options{Dir: folder})
			time.Sleep(80 * time.Millisecond)
			if err := vm.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestWhatASynchronousChildStartedEndsWithTheVM(t *testing.T) {
	t.Parallel()
	for range 10 {
		output, childOutput, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		vm := startPlugin(t, `exports.run = (fd) => void setImmediate(() => {
			require('child_process').execSync('(echo; sleep 5; echo still here); true', { stdio: ['ignore', fd, 'ignore'] });
		});`, engine.Options{Env: os.Environ()})
		if err := vm.Call(t.Context(), "plugin", "run", vm.Host().Add(childOutput), nil); err != nil {
			t.Fatal(err)
		}
		_, _ = output.Read(make([]byte, 1))
		vm.Close()
		rest, _ := io.ReadAll(output)
		output.Close()
		if strings.Contains(string(rest), "still here") {
			t.Fatal("the grandchild outlived the VM")
		}
	}
}

func TestReadingTheMaskFromManyVMsLeavesIt(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells the mask without a change")
	}
	defer unix.Umask(unix.Umask(0o022))
	var readers sync.WaitGroup
	for range 2 {
		vm := loadPlugin(t, `exports.run = () => [...new Set(Array.from({ length: 2000 }, () => process.umask()))].join();`, engine.Options{})
		readers.Go(func() {
			var got string
			if err := vm.Call(t.Context(), "plugin", "run", nil, &got); err != nil || got != "18" {
				t.Errorf("read %s (%v), want 18", got, err)
			}
		})
	}
	readers.Wait()
}
