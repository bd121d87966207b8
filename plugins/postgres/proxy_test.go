package postgres

import (
	"bytes"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// proxy stands between a store and the test's server, and breaks connections on demand.
type proxy struct {
	listener net.Listener
	server   string
	// fault, unless nil, strikes the next request that holds its mark.
	fault atomic.Pointer[fault]
	// shutOut, unless nil, breaks every connection with a request that holds it. refused counts them.
	shutOut atomic.Pointer[string]
	refused atomic.Int64

	mu   sync.Mutex
	down bool
	open []net.Conn
}

type fault struct {
	mark string
	// arrives lets the request reach the server, so that only its answer is lost.
	arrives bool
	// thenDown begins an outage.
	thenDown bool
}

func newProxy(t *testing.T, c *cluster) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	p := &proxy{listener: listener, server: c.Address()}
	t.Cleanup(func() {
		listener.Close()
		p.setDown(true)
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(client)
		}
	}()
	return p
}

func (p *proxy) url(direct string) string {
	return strings.Replace(direct, p.server, p.listener.Addr().String(), 1)
}

// setDown cuts all connections, and while down is true also each new one.
func (p *proxy) setDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down = down; down {
		for _, conn := range p.open {
			conn.Close()
		}
		p.open = nil
	}
}

func (p *proxy) admit(client net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open = append(p.open, client)
	return !p.down
}

func (p *proxy) serve(client net.Conn) {
	defer client.Close()
	if !p.admit(client) {
		return
	}
	server, err := net.Dial("tcp", p.server)
	if err != nil {
		return
	}
	var struck atomic.Pointer[fault]
	go relay(client, server, func(request []byte) bool {
		if mark := p.shutOut.Load(); mark != nil && bytes.Contains(request, []byte(*mark)) {
			p.refused.Add(1)
			return false
		}
		f := p.fault.Load()
		if f == nil || !bytes.Contains(request, []byte(f.mark)) || !p.fault.CompareAndSwap(f, nil) {
			return true
		}
		struck.Store(f)
		return f.arrives
	})
	relay(server, client, func([]byte) bool {
		f := struck.Load()
		if f != nil && f.thenDown {
			p.setDown(true)
		}
		return f == nil
	})
}

func relay(from, to net.Conn, passes func([]byte) bool) {
	defer to.Close()
	defer from.Close()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if err != nil || !passes(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
