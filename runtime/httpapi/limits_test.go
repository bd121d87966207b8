package httpapi

import (
	"bufio"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/schema"
)

// pipes is a listener for a fake clock.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if connection, open := <-p; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// serve returns a function that sends some bytes on a new connection.
func serve(t *testing.T) (router *Router, send func(text string) net.Conn) {
	router = &Router{Guard: &Guard{Limit: schema.GatewayAuthRateLimit{MaxAttempts: 9}}, Routes: []plugin.Route{
		{Path: "/guarded", Auth: plugin.AuthGateway},
		{Path: "/plugin", Auth: plugin.AuthPlugin, Handler: func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }},
		{Path: "/slow", Auth: plugin.AuthPlugin, Handler: func(w http.ResponseWriter, r *http.Request) {
			if _, ok := ReadBody(w, r, 1<<20); ok {
				time.Sleep(time.Hour)
				WriteJSON(w, http.StatusOK, r.Context().Err())
			}
		}},
	}}
	server, listener := NewServer(router, slog.New(slog.DiscardHandler)), make(pipes)
	go server.Serve(listener) //nolint:errcheck // it ends with the test
	t.Cleanup(func() {
		time.Sleep(2 * time.Hour)
		server.Close()
	})
	return router, func(text string) net.Conn {
		client, accepted := net.Pipe()
		listener <- accepted
		t.Cleanup(func() { client.Close() })
		go io.WriteString(client, text) //nolint:errcheck // the server may refuse to read it
		return client
	}
}

func answerOn(connection net.Conn) string {
	began := time.Now()
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if err != nil {
		return fmt.Sprint("closed after ", time.Since(began))
	}
	defer response.Body.Close()
	took := time.Since(began)
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " after ", took, " ", response.Header.Get("Retry-After"), string(body))
}

func post(path string, length int, body string) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", path, length, body)
}

func TestNoClientHoldsItsConnection(t *testing.T) {
	for name, test := range map[string]struct{ request, want string }{
		"nothing":                    {"", "closed after 15s"},
		"half a header":              {"POST /slow HTTP/1.1\r\nHost: localhost\r\n", "closed after 15s"},
		"a huge header":              {"GET / HTTP/1.1\r\nX: " + strings.Repeat("x", 80<<10), "431 after 0s"},
		"half a body":                {post("/slow", 10, "half"), "408 after 2m0s"},
		"half a body for a plugin":   {post("/plugin", 10, "half"), "200 after 2m0s"},
		"half a body with no token":  {post("/guarded", 10, "half"), "401 after 0s"},
		"a large body, not yet sent": {post("/slow", 1<<20+1, ""), `413 after 0s {"error":{"message":"The body is larger than 1048576 bytes."`},
		"a large body of no length": {
			"POST /slow HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n200000\r\n" + strings.Repeat("x", 1<<20+1), "413 after 0s",
		},
		"a whole body and a long run": {post("/slow", 2, "{}"), "200 after 1h0m0s null"},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, send := serve(t)
			if got := answerOn(send(test.request)); !strings.HasPrefix(got, test.want) {
				t.Errorf("%s: got %s, want %s", name, got, test.want)
			}
		})
	}
}

func TestAnAnswerThatIsNotReadIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, send := serve(t)
		connection := send("GET /nothing HTTP/1.1\r\nHost: localhost\r\n\r\n")
		time.Sleep(answerTimeout + time.Second)
		if got := answerOn(connection); got != "closed after 0s" {
			t.Errorf("got %s", got)
		}
	})
}

func TestLargeBodiesShareABudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		router, send := serve(t)
		const size, others = 1 << 20, bodyBudget - 1<<20
		router.bodyBytes.Store(others)
		large := post("/slow", size, strings.Repeat("x", size))
		first := send(large)
		synctest.Wait()
		for _, step := range []struct {
			connection func() net.Conn
			want       string
		}{
			{func() net.Conn { return send(large) }, "429 after 0s 5"},
			{func() net.Conn { return send(post("/plugin", freeBodyBytes, strings.Repeat("x", freeBodyBytes))) }, "200"},
			{func() net.Conn { return first }, "200"},
			{func() net.Conn { return send(large) }, "200"},
		} {
			if got := answerOn(step.connection()); !strings.HasPrefix(got, step.want) {
				t.Errorf("got %s, want %s", got, step.want)
			}
		}
		if synctest.Wait(); router.bodyBytes.Load() != others {
			t.Errorf("%d bytes were not given back", router.bodyBytes.Load()-others)
		}
	})
}

func TestFailuresElsewhereLiftNoLockout(t *testing.T) {
	guard := &Guard{Limit: schema.GatewayAuthRateLimit{MaxAttempts: 2, WindowMs: 60_000, LockoutMs: 600_000}}
	guesser := &Caller{Address: netip.MustParseAddr("192.0.2.1")}
	guard.Strike(guesser)
	guard.Strike(guesser)
	for address, i := netip.MustParseAddr("10.0.0.0"), 0; i < 2*maxTracked; address, i = address.Next(), i+1 {
		guard.Strike(&Caller{Address: address})
	}
	if guard.Lockout(guesser) <= 0 || len(guard.failures) > maxTracked {
		t.Errorf("the lockout is %s, and %d addresses are remembered", guard.Lockout(guesser), len(guard.failures))
	}
}
