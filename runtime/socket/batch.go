package socket

import (
	"bufio"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
)

// batchBytes is the most that is collected for one write.
const batchBytes = 32 << 10

// batcher joins frames into fewer writes. The WebSocket library flushes each
// one, and with many clients those system calls are most of a gateway's work.
type batcher struct {
	http.ResponseWriter
	// buffers lends a buffer for the time of a batch, so that an idle connection has none.
	buffers *sync.Pool

	mu   sync.Mutex
	to   net.Conn
	held *bufio.Writer
}

// Hijack puts the batcher between the library and the network.
func (b *batcher) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	connection, buffered, err := http.NewResponseController(b.ResponseWriter).Hijack()
	if err == nil {
		b.to = connection
		buffered.Writer.Reset(wire{b})
	}
	return connection, buffered, err
}

// cut closes the connection with no last words, which the library and TLS would each wait seconds to get rid of.
func (b *batcher) cut() {
	connection := b.to
	if secured, ok := connection.(*tls.Conn); ok {
		connection = secured.NetConn()
	}
	_ = connection.Close() // it has mostly been closed already
}

// hold collects what is written until flush.
func (b *batcher) hold() {
	held, reused := b.buffers.Get().(*bufio.Writer)
	if !reused {
		held = bufio.NewWriterSize(nil, batchBytes)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	held.Reset(b.to)
	b.held = held
}

func (b *batcher) flush() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.held.Flush()
	b.held.Reset(nil)
	b.buffers.Put(b.held)
	b.held = nil
	return err
}

type wire struct{ batcher *batcher }

func (w wire) Write(data []byte) (int, error) {
	b := w.batcher
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.held != nil {
		return b.held.Write(data)
	}
	return b.to.Write(data)
}
