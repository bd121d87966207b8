package gatewaytest

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// mortalStore can be made to refuse writes.
type mortalStore struct {
	plugin.Store
	dead, losesAnswer atomic.Bool
	replicaFaults
}

var errDead = errors.New("the test has cut the store off")

func (s *mortalStore) wrap(open func(context.Context) (plugin.Store, error)) func(context.Context) (plugin.Store, error) {
	return func(ctx context.Context) (_ plugin.Store, err error) {
		s.Store, err = open(ctx)
		if shared, ok := s.Store.(plugin.SharedStore); ok {
			return &mortalReplica{SharedStore: shared, mortal: s}, err
		}
		return s, err
	}
}

func (s *mortalStore) Commit(ctx context.Context, change plugin.Change) error {
	if s.dead.Load() {
		return errDead
	}
	err := s.Store.Commit(ctx, change)
	if err == nil && s.losesAnswer.Swap(false) {
		return errDead
	}
	return err
}

func (s *mortalStore) Enqueue(ctx context.Context, event plugin.Event) (plugin.Event, bool, error) {
	if s.dead.Load() {
		return event, false, errDead
	}
	return s.Store.Enqueue(ctx, event)
}

// pipeListener accepts connections in memory.
type pipeListener struct {
	arrivals chan net.Conn
	closed   chan struct{}
	close    func()
}

func newPipeListener() *pipeListener {
	closed := make(chan struct{})
	return &pipeListener{arrivals: make(chan net.Conn), closed: closed, close: sync.OnceFunc(func() { close(closed) })}
}

func (l *pipeListener) dial(ctx context.Context, caller string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.arrivals <- callerConn{far, &net.TCPAddr{IP: net.ParseIP(caller), Port: 50000}}:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.arrivals:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.close()
	return nil
}

// Addr has the port 1, on which nothing of the machine's listens.
func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }

type callerConn struct {
	net.Conn
	caller net.Addr
}

func (c callerConn) RemoteAddr() net.Addr { return c.caller }
