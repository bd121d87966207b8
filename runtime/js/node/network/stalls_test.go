package network_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/nodetest"
)

// begin sends the start of a request, and returns when the head of the answer has come.
func begin(t *testing.T, server *httptest.Server, request string) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
	fmt.Fprint(conn, request)
	if _, err := bufio.NewReader(conn).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestAHandlerCanGiveUpOnAStalledBody(t *testing.T) {
	t.Parallel()
	server, vm := serveRoutes(t)
	begin(t, server, "POST /impatient HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nhalf")
	if err := vm.Close(); err != nil {
		t.Error(err)
	}
}

func TestAnUpgradedClientThatReadsNothingIsDropped(t *testing.T) {
	t.Parallel()
	server, vm := serveRoutes(t)
	conn := begin(t, server, "GET /flood HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: flood\r\n\r\n")
	_ = conn.(*net.TCPConn).SetReadBuffer(1)
	expectLater(t, vm, "stalled")
	if err := vm.Close(); err != nil {
		t.Error(err)
	}
}

type brokenBody struct{ io.Closer }

func (brokenBody) Read([]byte) (int, error) { panic("a decoder's fault") }

func (b brokenBody) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Request: r, Body: b}, nil
}

func TestAPanicInADownloadFailsOnlyThatBody(t *testing.T) {
	client := &http.Client{Transport: brokenBody{http.NoBody}}
	got := nodetest.Output(t, `fetch('http://name.test').then((answer) => answer.text()).catch(({ message }) => console.log(message))`, engine.Options{HTTP: client})
	if got != "terminated\n" {
		t.Errorf("got %q", got)
	}
}
