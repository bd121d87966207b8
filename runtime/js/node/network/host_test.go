package network_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node"
	"github.com/openclaw-go/openclaw/runtime/js/node/network"
	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

func start(t *testing.T, source string, options engine.Options) *engine.VM {
	t.Helper()
	scripts := map[string]engine.Script{"script": {File: "script.js", Source: source}}
	maps.Copy(scripts, options.Scripts)
	options.Scripts = scripts
	options.Deadline = time.Minute
	vm, err := node.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { vm.Close() })
	return vm
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func await(t *testing.T, what string, done <-chan struct{}) {
	t.Helper()
	select {
	case <-done:
	case <-time.After(time.Minute):
		t.Fatalf("%s did not happen", what)
	}
}

const routes = `
const text = async (req) => { let all = ''; for await (const chunk of req) all += chunk; return all; };
const later = Promise.withResolvers();
const handlers = {
  async '/echo'(req, res) {
    res.writeHead(201, { 'X-Seen': [req.method, req.url, req.headers['x-a'], req.socket.remoteAddress] });
    res.end(await text(req));
  },
  '/acknowledge'(req, res) { res.end('ok'); later.resolve(text(req)); },
  '/events'(req, res) { res.write('first\n'); res.on('close', () => later.resolve('closed')); },
  '/impatient'(req) { req.once('data', () => setTimeout(() => req.destroy(), 20)); },
  '/flood'({ socket }) {
    socket.resume().write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: flood\r\nConnection: Upgrade\r\n\r\n');
    const write = (error) => error || socket.write(Buffer.alloc(1 << 16), write);
    socket.setTimeout(100, () => later.resolve('stalled'));
    write();
  },
  '/break'(req, res) { res.write('half'); res.destroy(); },
  '/upgrade'(req) {
    req.socket.write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: echo\r\nConnection: Upgrade\r\n\r\n');
    req.socket.pipe(req.socket);
  },
};
const closed = Promise.withResolvers();
exports.closed = () => closed.promise;
exports.later = () => later.promise;
exports.handle = (description) => {
  const { req, res } = require('internal/http/exchange').open(description);
  const handler = handlers[req.url.split('?')[0]];
  res.on('close', () => closed.resolve());
  handler?.(req, res);
  return Boolean(handler);
};`

// serveRoutes answers a declined request itself, with the body that JavaScript must have left alone.
func serveRoutes(t *testing.T) (*httptest.Server, *engine.VM) {
	vm := start(t, routes, engine.Options{})
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		exchange := network.NewExchange(w, r)
		var taken bool
		if err := vm.Call(context.WithoutCancel(r.Context()), "script", "handle", exchange.Describe(vm.Host()), &taken); err != nil {
			t.Error(err)
		}
		if !taken {
			exchange.Abandon()
		}
		if !exchange.Serve() {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, "declined %s", body)
		}
	}), vm
}

func expectLater(t *testing.T, vm *engine.VM, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var got string
	if err := vm.Call(ctx, "script", "later", nil, &got); err != nil || got != want {
		t.Errorf("the handler saw %.20q (%v), want %.20q", got, err, want)
	}
}

func TestExchange(t *testing.T) {
	server, vm := serveRoutes(t)
	large := strings.Repeat("x", 300_000)
	for _, test := range []struct {
		name, path string
		body       io.Reader
		want       string
	}{
		{"sized", "/echo?q=%2F", strings.NewReader("hé"), `201 [POST /echo?q=%2F b 127.0.0.1] "" hé <nil>`},
		{"chunked", "/echo", io.MultiReader(strings.NewReader(large)), `201 [POST /echo b 127.0.0.1] "" ` + large + " <nil>"},
		{"empty", "/echo", nil, `201 [POST /echo b 127.0.0.1] ""  <nil>`},
		{"declined", "/other", strings.NewReader("kept"), `200 [] "text/plain; charset=utf-8" declined kept <nil>`},
		{"broken", "/break", nil, `200 [] "" half unexpected EOF`},
		{"read after the answer", "/acknowledge", strings.NewReader(large), `200 [] "" ok <nil>`},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+test.path, test.body)
		request.Header.Set("X-A", "b")
		answer, err := server.Client().Do(request)
		if err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		body, err := io.ReadAll(answer.Body)
		answer.Body.Close()
		if got := fmt.Sprintf("%d %v %q %s %v", answer.StatusCode, answer.Header["X-Seen"], answer.Header.Get("Content-Type"), body, err); got != test.want {
			t.Errorf("%s:\n got %.99s\nwant %.99s", test.name, got, test.want)
		}
	}
	expectLater(t, vm, large)
}

func TestDeclinedExchangeIsClosed(t *testing.T) {
	server, vm := serveRoutes(t)
	answer, err := server.Client().Post(server.URL+"/other", "text/plain", strings.NewReader("unread"))
	if err != nil {
		t.Fatal(err)
	}
	answer.Body.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := vm.Call(ctx, "script", "closed", nil, nil); err != nil {
		t.Error(err)
	}
}

func TestExchangeStreamsUntilTheClientLeaves(t *testing.T) {
	server, vm := serveRoutes(t)
	answer, err := server.Client().Get(server.URL + "/events")
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(answer.Body).ReadString('\n'); line != "first\n" {
		t.Errorf("read %q", line)
	}
	answer.Body.Close()
	expectLater(t, vm, "closed")
}

func TestExchangeUpgradesUntilTheVMEnds(t *testing.T) {
	server, vm := serveRoutes(t)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/upgrade", nil)
	request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"echo"}}
	answer, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	fmt.Fprintln(answer.Body.(io.Writer), "ping")
	reader := bufio.NewReader(answer.Body)
	if line, _ := reader.ReadString('\n'); line != "ping\n" {
		t.Errorf("read %q", line)
	}
	vm.Close()
	if rest, err := io.ReadAll(reader); len(rest) > 0 || err != nil {
		t.Errorf("after the VM's end, read %q, %v", rest, err)
	}
}

func TestFetchUsesTheHostsClientAndNoStreams(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "%q", r.RequestURI) })
	address, _ := url.Parse(proxy.URL)
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(address)}}
	// A script takes the place of the module with its name.
	forbidden := engine.Script{File: "streams.js", Source: `throw new Error('streams were loaded')`}
	vm := start(t, `exports.get = async (url) => (await fetch(url)).json(); exports.stream = () => new Response('x').body;`,
		engine.Options{HTTP: client, Scripts: map[string]engine.Script{"stream/web": forbidden, "stream": forbidden}})
	var got string
	if err := vm.Call(t.Context(), "script", "get", "http://name.test/a?b", &got); err != nil || got != "http://name.test/a?b" {
		t.Errorf("the proxy was asked for %q (%v)", got, err)
	}
	if err := vm.Call(t.Context(), "script", "stream", nil, nil); err == nil || !strings.Contains(err.Error(), "streams were loaded") {
		t.Errorf("asking for a stream gave %v", err)
	}
}

func TestFetchWordsFailuresAsNodeDoes(t *testing.T) {
	at := &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 80}
	for want, cause := range map[string]error{
		"ENOTFOUND getaddrinfo ENOTFOUND name.test": &net.DNSError{Name: "name.test", IsNotFound: true},
		"EAI_AGAIN getaddrinfo EAI_AGAIN name.test": &net.DNSError{Name: "name.test", IsTimeout: true},
		"ETIMEDOUT connect ETIMEDOUT 192.0.2.1:80":  os.ErrDeadlineExceeded,
	} {
		client := &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Net: "tcp", Addr: at, Err: cause}
		}}}
		got := nodetest.Output(t, `fetch('http://name.test/?key=secret').catch(({ cause }) => console.log(cause.code, cause.message))`, engine.Options{HTTP: client})
		if got != want+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnreadBodyGivesItsConnectionBack(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "%100000s", "") }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	// With one connection allowed, a body that held it would block the next request.
	client := &http.Client{Transport: &http.Transport{MaxConnsPerHost: 1}}
	nodetest.Output(t, `(async () => { globalThis.kept = []; for (let i = 0; i < 5; i++) kept.push(await fetch('`+server.URL+`')); })()`, engine.Options{HTTP: client})
	if got := connections.Load(); got != 1 {
		t.Errorf("five requests took %d connections", got)
	}
}

func TestDroppedEndlessBodyIsClosed(t *testing.T) {
	closed := make(chan struct{})
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		close(closed)
	})
	vm := start(t, `const { signal } = new AbortController(); exports.status = async (url) => (await fetch(url, { signal })).status;`, engine.Options{})
	if err := vm.Call(t.Context(), "script", "status", server.URL, nil); err != nil {
		t.Fatal(err)
	}
	await(t, "closing the connection", closed)
}

func TestCaptureRefusesTheNetwork(t *testing.T) {
	server := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request arrived") })
	got := nodetest.Output(t, `
		const { once } = require('events');
		const { href, hostname, port } = new URL('`+server.URL+`');
		Promise.allSettled([
			fetch(href, { method: 'PUT', body: new Blob(['x']).stream(), duplex: 'half' }), once(require('http').get(href), 'response'), once(require('net').createServer().listen(0, hostname), 'listening'),
			once(require('dgram').createSocket('udp4').bind(0, hostname), 'listening'), once(new WebSocket(href), 'error').then(([event]) => { throw event.error; }),
		]).then((all) => console.log(all.map(({ reason }) => (reason.cause ?? reason).code).join()));`, engine.Options{Capture: true})
	if want := strings.Repeat("ERR_ACCESS_DENIED,", 4) + "ERR_ACCESS_DENIED\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
