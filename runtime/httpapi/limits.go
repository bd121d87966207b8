package httpapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// bodyTimeout and answerTimeout keep a client that stops sending or reading from holding its connection.
	bodyTimeout   = 2 * time.Minute
	answerTimeout = 2 * time.Minute
	// bodyBudget is how much of their bodies the requests in progress may have read together.
	bodyBudget = 256 << 20
	// freeBodyBytes of each are not counted, so that large requests cannot shut out small ones.
	freeBodyBytes = 256 << 10
)

var errNoRoom = errors.New("too many large requests are in progress")

// RetryLater adds the Retry-After header of a refusal that is not the request's fault.
func RetryLater(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", strconv.Itoa(int((wait+time.Second-1)/time.Second)))
}

// TooMany answers that a limit is reached, and that nothing was done.
func TooMany(w http.ResponseWriter, wait time.Duration, message string) {
	RetryLater(w, wait)
	WriteError(w, http.StatusTooManyRequests, "rate_limited", message)
}

// countedBody charges what it reads to the budget of all requests.
type countedBody struct {
	io.ReadCloser
	used *atomic.Int64
	// A handler may leave a reader behind, so these are atomic too. charged is negative once it has ended.
	read, charged atomic.Int64
}

func (b *countedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if b.read.Add(int64(n)) <= freeBodyBytes {
		return n, err
	}
	own := b.charged.Add(int64(n))
	if own < 0 {
		return n, err
	}
	// A request that is alone may be as large as its route allows.
	if all := b.used.Add(int64(n)); all > bodyBudget && all > own {
		return n, errNoRoom
	}
	return n, err
}

// limitBody bounds the time and the memory that a request's body takes, on any route.
func (router *Router) limitBody(w http.ResponseWriter, r *http.Request) (release func()) {
	if r.ContentLength == 0 {
		return func() {}
	}
	// The server lifts the deadline at the body's end.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout))
	body := &countedBody{ReadCloser: r.Body, used: &router.bodyBytes}
	r.Body = body
	return func() { body.used.Add(-body.charged.Swap(-1 << 62)) }
}

// skipBody lets a refusal go out at once. To keep the connection, the server would first read the rest of the body.
func skipBody(w http.ResponseWriter) { w.Header().Set("Connection", "close") }

func refuseBody(w http.ResponseWriter, err error) {
	skipBody(w)
	tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLarge:
		WriteError(w, http.StatusRequestEntityTooLarge, "invalid_request_error", "The body is larger than "+strconv.FormatInt(tooLarge.Limit, 10)+" bytes.")
	case errors.Is(err, errNoRoom):
		TooMany(w, plugin.BusyPause, "Too many large requests are in progress. Try again later.")
	case errors.Is(err, os.ErrDeadlineExceeded):
		WriteError(w, http.StatusRequestTimeout, "invalid_request_error", "The body did not arrive within "+bodyTimeout.String()+".")
	default:
		BadRequest(w, fmt.Errorf("cannot read the body: %w", err))
	}
}
