package network

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// exchangeWire is JavaScript's end of an Exchange. Writes are the response.
// Reads give the request's body, then wait for the exchange to end or be upgraded.
type exchangeWire struct {
	*io.PipeWriter
	request  *http.Request
	pending  []byte
	bodyRead chan struct{}
	// begun says that JavaScript has asked for the body, which it cannot do once the exchange is settled.
	begun   bool
	beginMu sync.Mutex

	once     sync.Once
	settled  chan struct{}
	upgraded io.Reader

	life context.Context
	end  context.CancelFunc
}

func newExchangeWire(response *io.PipeWriter, r *http.Request) *exchangeWire {
	w := &exchangeWire{PipeWriter: response, request: r, bodyRead: make(chan struct{}), settled: make(chan struct{})}
	w.life, w.end = context.WithCancel(context.Background())
	if r.ContentLength == 0 {
		close(w.bodyRead)
	}
	return w
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// Close ends the response, and any read that waits.
func (w *exchangeWire) Close() error {
	w.settle(nil)
	w.end()
	return w.PipeWriter.Close()
}

// awaitExchange returns when an exchange is over, which a socket that is not being read would never learn.
func awaitExchange(_ context.Context, host *engine.Host, in ref) (engine.None, error) {
	s, err := engine.Handle[*socket](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	if wire, ok := s.raw.(*exchangeWire); ok {
		<-wire.life.Done()
	}
	return engine.None{}, nil
}

// settle ends the wait of Read: with the client's own bytes after an upgrade, or with the end.
func (w *exchangeWire) settle(upgraded io.Reader) {
	w.once.Do(func() {
		w.upgraded = upgraded
		close(w.settled)
	})
}

func (w *exchangeWire) Read(into []byte) (int, error) {
	for len(w.pending) == 0 && !isClosed(w.bodyRead) {
		if !w.readBody(into) {
			return 0, io.EOF
		}
	}
	if len(w.pending) > 0 {
		n := copy(into, w.pending)
		w.pending = w.pending[n:]
		return n, nil
	}
	<-w.settled
	if w.upgraded == nil {
		return 0, io.EOF
	}
	n, err := w.upgraded.Read(into)
	if err != nil && w.life.Err() != nil {
		return n, io.EOF // It was this side that hung up.
	}
	return n, err
}

// readBody frames the next part of the body, and reports whether the body is sound so far.
func (w *exchangeWire) readBody(scratch []byte) bool {
	if !w.begin() {
		return false
	}
	n, err := w.request.Body.Read(scratch)
	chunked := w.request.ContentLength < 0
	if chunked && n > 0 {
		w.pending = fmt.Appendf(w.pending, "%x\r\n%s\r\n", n, scratch[:n])
	} else {
		w.pending = append(w.pending, scratch[:n]...)
	}
	if !errors.Is(err, io.EOF) {
		return err == nil
	}
	if chunked {
		w.pending = append(w.pending, "0\r\n\r\n"...)
	}
	close(w.bodyRead)
	return true
}

// begin reports whether the body may still be read.
func (w *exchangeWire) begin() bool {
	w.beginMu.Lock()
	defer w.beginMu.Unlock()
	allowed := !isClosed(w.settled)
	w.begun = w.begun || allowed
	return allowed
}

// halfRead reports whether JavaScript began to read the body and did not reach its end.
func (w *exchangeWire) halfRead() bool {
	w.beginMu.Lock()
	defer w.beginMu.Unlock()
	return w.begun && !isClosed(w.bodyRead)
}
