package network

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// readAhead is how much of a body is read before anyone asks. A body that fits
// gives its connection back whether or not it is ever read.
const readAhead = 256 << 10

// download reads a response body ahead of JavaScript.
type download struct {
	cancel   context.CancelCauseFunc
	arrived  chan struct{} // There is more to take.
	taken    chan struct{} // There is room again.
	finished chan struct{}

	mu     sync.Mutex
	buffer []byte
	err    error
}

func startDownload(host *engine.Host, answer *http.Response, cancel context.CancelCauseFunc) *download {
	d := &download{cancel: cancel, arrived: make(chan struct{}, 1), taken: make(chan struct{}, 1), finished: make(chan struct{})}
	host.Go(func(context.Context) {
		err := errors.New("the body could not be decoded") // It stays if a decoder panics.
		defer func() {
			answer.Body.Close()
			cancel(nil)
			d.mu.Lock()
			defer d.mu.Unlock()
			d.err = err
			close(d.finished)
		}()
		err = d.fill(answer)
	})
	return d
}

// fill returns io.EOF after a whole body. It gives up when either side stalls.
func (d *download) fill(answer *http.Response) error {
	stalled := time.AfterFunc(patience, func() {
		d.cancel(&engine.Error{Name: "BodyTimeoutError", Code: "UND_ERR_BODY_TIMEOUT", Message: "Body Timeout Error"})
	})
	defer stalled.Stop()
	body, err := decoded(answer.Body, answer.Header.Get("Content-Encoding"))
	part := make([]byte, chunkSize/4)
	for err == nil {
		var n int
		n, err = body.Read(part)
		stalled.Reset(patience)
		d.mu.Lock()
		d.buffer = append(d.buffer, part[:n]...)
		full := len(d.buffer) >= readAhead
		d.mu.Unlock()
		notify(d.arrived)
		if full && err == nil {
			select {
			case <-d.taken:
			case <-answer.Request.Context().Done():
				return context.Cause(answer.Request.Context())
			}
		}
	}
	return err
}

func notify(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// wholeWithin returns the body if all of it arrives in time.
func (d *download) wholeWithin(wait time.Duration) ([]byte, bool) {
	select {
	case <-d.finished:
		return d.buffer, errors.Is(d.err, io.EOF)
	case <-time.After(wait):
		return nil, false
	}
}

// Close drops the connection unless the body has ended.
func (d *download) Close() error {
	d.cancel(nil)
	return nil
}

func readDownload(_ context.Context, host *engine.Host, in ref) (chunk, error) {
	d, err := engine.Handle[*download](host, in.Handle)
	for err == nil {
		d.mu.Lock()
		data := d.buffer
		d.buffer, err = nil, d.err
		d.mu.Unlock()
		if len(data) > 0 {
			notify(d.taken)
			return chunk{Data: data}, nil
		}
		select {
		case <-d.arrived:
		case <-d.finished:
		}
	}
	if errors.Is(err, io.EOF) {
		return chunk{End: true}, nil
	}
	return chunk{}, transferError(err)
}

// maxEncodings bounds the decoders that one answer can make us stack.
const maxEncodings = 5

// decoded undoes a Content-Encoding. As in Node, an unknown one leaves the body as it is.
func decoded(body io.Reader, encoding string) (io.Reader, error) {
	names := strings.FieldsFunc(strings.ToLower(encoding), func(r rune) bool { return r == ',' || r == ' ' })
	if len(names) > maxEncodings {
		return nil, errors.New("too many content-encodings in response")
	}
	if slices.ContainsFunc(names, func(name string) bool { return decoderFor(name) == nil }) {
		return body, nil
	}
	for _, name := range slices.Backward(names) {
		buffered := bufio.NewReader(body)
		// An empty body is no fault, whatever its encoding.
		_, err := buffered.Peek(1)
		if err == nil {
			body, err = decoderFor(name)(buffered)
		}
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

func decoderFor(name string) func(*bufio.Reader) (io.Reader, error) {
	switch name {
	case "gzip", "x-gzip":
		return func(body *bufio.Reader) (io.Reader, error) { return gzip.NewReader(body) }
	case "deflate":
		return inflate
	case "br":
		return func(body *bufio.Reader) (io.Reader, error) { return brotli.NewReader(body), nil }
	}
	return nil
}

// inflate accepts "deflate" with or without the zlib header, since servers send both.
func inflate(body *bufio.Reader) (io.Reader, error) {
	const deflateMethod = 8
	if first, _ := body.Peek(1); len(first) == 1 && first[0]&0x0f == deflateMethod {
		return zlib.NewReader(body)
	}
	return flate.NewReader(body), nil
}
