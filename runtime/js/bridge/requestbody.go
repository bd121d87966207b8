package bridge

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// ignoredAfter is how long a handler that has returned gets to answer or to start reading.
	ignoredAfter = time.Second
	// maxReadAhead is as much as net/http itself reads of a body that nobody wants.
	maxReadAhead = 256 << 10
)

// requestBody is a body that can be read ahead of its handler. Until a body has been read, net/http does not notice
// that the client has gone, so a handler that neither reads nor answers would hold the connection for good.
type requestBody struct {
	io.ReadCloser

	mu    sync.Mutex
	begun bool
	ahead bytes.Buffer
}

func (b *requestBody) Read(into []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.begun = true
	if b.ahead.Len() > 0 {
		return b.ahead.Read(into)
	}
	return b.ReadCloser.Read(into)
}

// readIfIgnored does nothing once ctx, which ends with the request, is over.
func (b *requestBody) readIfIgnored(ctx context.Context) {
	select {
	case <-time.After(ignoredAfter):
	case <-ctx.Done():
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.begun {
		return
	}
	// The handler's own read meets a failure again. net/http panics at a read of a connection that has been taken over.
	_ = plugin.Protect(func() error {
		_, err := b.ahead.ReadFrom(io.LimitReader(b.ReadCloser, maxReadAhead))
		return err
	})
}
