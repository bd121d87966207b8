package network

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// Exchange hands one request of a Go server to a JavaScript (req, res) handler.
// JavaScript sees it as a connection that speaks HTTP/1.1, so the handler gets
// the very objects that http.createServer would give it.
//
// The request's body is read only when the handler reads it, so one that
// declines leaves it for the next.
type Exchange struct {
	w      http.ResponseWriter
	answer *io.PipeReader
	wire   *exchangeWire
}

// Description is what require('internal/http/exchange').open takes.
type Description struct {
	connection
	Head      string `json:"head"`
	Encrypted bool   `json:"encrypted"`
}

// NewExchange prepares r for JavaScript. Call Describe, then Serve.
func NewExchange(w http.ResponseWriter, r *http.Request) *Exchange {
	reader, writer := io.Pipe()
	return &Exchange{w: w, answer: reader, wire: newExchangeWire(writer, r)}
}

// Describe adds the exchange to a VM's handles.
func (x *Exchange) Describe(host *engine.Host) Description {
	r := x.wire.request
	described := Description{Head: fromLatin1(requestHead(r)), Encrypted: r.TLS != nil}
	described.Handle, described.Remote = host.Add(newSocket(x.wire)), endpointOf(r.RemoteAddr)
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
		described.Local = endpointOf(local.String())
	}
	return described
}

func requestHead(r *http.Request) string {
	header := r.Header.Clone()
	header.Del("Expect") // Go answers it when the body is first read.
	header.Del("Transfer-Encoding")
	if r.ContentLength < 0 {
		header.Del("Content-Length")
		header.Set("Transfer-Encoding", "chunked")
	} else if r.ContentLength > 0 {
		header.Set("Content-Length", strconv.FormatInt(r.ContentLength, 10))
	}
	var head strings.Builder
	fmt.Fprintf(&head, "%s %s HTTP/1.1\r\nHost: %s\r\n", r.Method, r.URL.RequestURI(), r.Host)
	_ = header.Write(&head)
	return head.String() + "\r\n"
}

// Abandon makes Serve return. It may be called from any goroutine, at any time.
func (x *Exchange) Abandon() {
	x.answer.Close()
	x.wire.Close()
}

// Serve relays the handler's response, and returns when that has ended, the
// client has gone, the VM has died or Abandon was called. It reports whether
// anything was written; if not, the caller answers. Call it on the goroutine of
// the Go handler.
func (x *Exchange) Serve() bool {
	defer x.Abandon()
	defer context.AfterFunc(x.wire.request.Context(), x.Abandon)()
	reader := bufio.NewReader(x.answer)
	for {
		answer, err := http.ReadResponse(reader, x.wire.request) // Abandon ends its body; closing would drain it.
		switch {
		case err != nil:
			x.dropBody()
			return false
		case answer.StatusCode == http.StatusSwitchingProtocols:
			return x.upgrade(answer, reader)
		case answer.StatusCode >= http.StatusOK:
			x.relay(answer)
			return true
		}
	}
}

// dropBody ends a read that waits for a stalled client, which would hold back the caller's answer and the VM's end.
func (x *Exchange) dropBody() {
	x.Abandon()
	if x.wire.halfRead() {
		_ = http.NewResponseController(x.w).SetReadDeadline(time.Now())
	}
}

func (x *Exchange) relay(answer *http.Response) {
	control := http.NewResponseController(x.w)
	_ = control.EnableFullDuplex()
	header := x.w.Header()
	answer.Header.Del("Connection")
	answer.Header.Del("Keep-Alive")
	header["Content-Type"] = nil // Node does not guess one.
	maps.Copy(header, answer.Header)
	x.w.WriteHeader(answer.StatusCode)
	if answer.ContentLength < 0 {
		_ = control.Flush()
	}
	if _, err := io.Copy(flushingWriter{x.w, control}, answer.Body); err != nil {
		// The client must not take a broken response for a whole one.
		_ = control.SetWriteDeadline(time.Now().Add(-time.Second))
	}
	for name, values := range answer.Trailer {
		header[http.TrailerPrefix+name] = values
	}
	x.finishBody(control)
}

// lateBody is how long a handler that has answered may go on reading the request.
const lateBody = 5 * time.Second

// finishBody lets a handler acknowledge first and read afterwards. In full
// duplex, the server also wants the body closed before its handler returns.
func (x *Exchange) finishBody(control *http.ResponseController) {
	r := x.wire.request
	select {
	case <-x.wire.bodyRead:
		return
	case <-x.wire.settled:
	case <-r.Context().Done():
	case <-time.After(lateBody):
	}
	_ = control.SetReadDeadline(time.Now().Add(linger))
	r.Body.Close()
}

type flushingWriter struct {
	io.Writer
	control *http.ResponseController
}

func (w flushingWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	_ = w.control.Flush()
	return n, err
}

// lastWords is how long a client has to take what was written before its upgraded connection was closed.
const lastWords = 30 * time.Second

// upgrade joins the handler's socket to the client's, as a WebSocket server needs.
func (x *Exchange) upgrade(answer *http.Response, rest io.Reader) bool {
	conn, buffered, err := http.NewResponseController(x.w).Hijack()
	if err != nil {
		return false
	}
	defer conn.Close()
	defer context.AfterFunc(x.wire.life, func() {
		_ = conn.SetReadDeadline(time.Now())
		_ = conn.SetWriteDeadline(time.Now().Add(lastWords))
	})()
	fmt.Fprintf(buffered, "HTTP/1.1 %s\r\n", answer.Status)
	_ = answer.Header.Write(buffered)
	fmt.Fprint(buffered, "\r\n")
	if buffered.Flush() == nil {
		x.wire.settle(buffered)
		_, _ = io.Copy(conn, rest)
	}
	return true
}
