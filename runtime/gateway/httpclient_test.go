package gateway

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// lossyLink drops what is written once it is cut, as a router that has forgotten the connection does.
type lossyLink struct {
	net.Conn
	cut atomic.Bool
}

func (l *lossyLink) Write(data []byte) (int, error) {
	if l.cut.Load() {
		return len(data), nil
	}
	return l.Conn.Write(data)
}

type pipeListener chan net.Conn

func (p pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipeListener) Close() error   { close(p); return nil }
func (p pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

func TestADeadHTTP2ConnectionIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var protocols http.Protocols
		protocols.SetUnencryptedHTTP2(true)
		listener := make(pipeListener)
		server := &http.Server{Protocols: &protocols, ReadHeaderTimeout: time.Hour, Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/slow" {
				time.Sleep(10 * time.Minute)
			}
		})}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()

		var link atomic.Pointer[lossyLink]
		transport := newTransport()
		transport.Protocols, transport.Proxy, transport.TLSNextProto = &protocols, nil, nil
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			listener <- far
			link.Store(&lossyLink{Conn: near})
			return link.Load(), nil
		}
		defer transport.CloseIdleConnections()
		get := func(path string, limit time.Duration) error {
			response, err := (&http.Client{Transport: transport, Timeout: limit}).Get("http://model.test" + path)
			if err != nil {
				return err
			}
			return response.Body.Close()
		}

		if err := get("/slow", time.Hour); err != nil {
			t.Fatalf("a server that only thinks for long: %v", err)
		}
		link.Load().cut.Store(true)
		if err := get("/", time.Minute); err == nil {
			t.Fatal("a call crossed the dead connection")
		}
		if err := get("/", time.Minute); err != nil {
			t.Errorf("the next call: %v", err)
		}
	})
}
