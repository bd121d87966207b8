package network

import (
	"context"
	"io"
	"net"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// linger is how long a closed socket may take to send what was written to it.
const linger = time.Second

// socket is a connection whose writes return at once, as Node's do:
// write followed by destroy still delivers.
type socket struct {
	raw io.ReadWriteCloser
	// wire is raw, or TLS over it. It changes only while nothing is read or written.
	wire   io.ReadWriter
	buffer []byte

	mu      sync.Mutex
	queue   []byte
	unsent  int
	sending chan struct{} // Closed when the queue has emptied; nil when it is empty.
	err     error
}

func newSocket(raw io.ReadWriteCloser) *socket { return &socket{raw: raw, wire: raw} }

// write queues data and returns how many bytes wait, or the error of an earlier write.
func (s *socket) write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return 0, s.err
	}
	s.queue = append(s.queue, data...)
	s.unsent += len(data)
	if s.sending == nil {
		s.sending = make(chan struct{})
		go s.send()
	}
	return s.unsent, nil
}

func (s *socket) send() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) > 0 && s.err == nil {
		data := s.queue
		s.queue = nil
		s.mu.Unlock()
		_, err := s.wire.Write(data)
		s.mu.Lock()
		s.unsent -= len(data)
		if err != nil {
			s.err = systemError("write", err, endpoint{})
		}
	}
	close(s.sending)
	s.sending = nil
}

// flush waits until all that was written has been sent, or sending has failed.
func (s *socket) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if sending := s.sending; sending != nil {
		s.mu.Unlock()
		<-sending
		s.mu.Lock()
	}
	return s.err
}

func (s *socket) closeAfterFlush() {
	defer time.AfterFunc(linger, func() { s.raw.Close() }).Stop()
	_ = s.flush()
	s.raw.Close()
}

// Close does not wait, since it may run on the event loop.
func (s *socket) Close() error {
	go s.closeAfterFlush()
	return nil
}

func readSocket(_ context.Context, host *engine.Host, in ref) (chunk, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err != nil {
		return chunk{}, err
	}
	// An idle connection keeps a small buffer; a busy one earns a larger.
	if s.buffer == nil {
		s.buffer = make([]byte, chunkSize/16)
	}
	n, err := io.ReadAtLeast(s.wire, s.buffer, 1)
	data := s.buffer[:n]
	if n == len(s.buffer) && n < chunkSize {
		s.buffer = make([]byte, chunkSize)
	}
	if err != nil && !isEOF(err) {
		return chunk{}, systemError("read", err, endpoint{})
	}
	return chunk{Data: data, End: n == 0}, nil
}

func writeSocket(_ context.Context, host *engine.Host, in chunkFor) (int, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err != nil {
		return 0, err
	}
	return s.write(in.Data)
}

func flushSocket(_ context.Context, host *engine.Host, in ref) (engine.None, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	return engine.None{}, s.flush()
}

// shutdownSocket ends the sending half. As in Node, a peer that has already gone is no error here.
func shutdownSocket(_ context.Context, host *engine.Host, in ref) (engine.None, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	_ = s.flush()
	if half, ok := s.wire.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	} else {
		s.raw.Close()
	}
	return engine.None{}, nil
}

// destroySocket is Close that waits, so that the program does not end with bytes unsent.
func destroySocket(_ context.Context, host *engine.Host, in ref) (engine.None, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err == nil {
		s.closeAfterFlush()
		host.Forget(in.Handle)
	}
	return engine.None{}, err
}

type socketOptions struct {
	ref
	NoDelay   *bool `json:"noDelay"`
	KeepAlive *bool `json:"keepAlive"`
	DelayMs   int   `json:"delay"`
	Reset     bool  `json:"reset"`
}

// configureSocket ignores failures, as Node does: they only say that the peer has gone.
func configureSocket(_ context.Context, host *engine.Host, in socketOptions) (engine.None, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	tcp, ok := s.raw.(*net.TCPConn)
	switch {
	case !ok:
	case in.NoDelay != nil:
		_ = tcp.SetNoDelay(*in.NoDelay)
	case in.KeepAlive != nil:
		_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: *in.KeepAlive, Idle: time.Duration(in.DelayMs) * time.Millisecond})
	case in.Reset:
		_ = tcp.SetLinger(0)
	}
	return engine.None{}, nil
}
