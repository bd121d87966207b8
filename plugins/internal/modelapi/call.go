// Package modelapi holds what the model providers share: the HTTP call with its
// stall detection and size limits, stream formats, the kinds of failure, and the
// translation of a transcript that another provider wrote.
package modelapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Call is one request to a model server.
type Call struct {
	Client *http.Client
	Model  plugin.Model
	// Path follows the path of the model's BaseURL.
	Path string
	// Version, such as /v1, goes before Path unless BaseURL ends in a version.
	Version string
	Query   string
	// KeyHeader carries the key. When it is empty, the key is a bearer token.
	KeyHeader string
	// Headers give way to the model's own.
	Headers map[string]string
	// Body must make the same each time. It is asked again for a redirect or a
	// stale connection, so that no copy of a conversation is kept while the model works.
	Body func() Object
}

// Decoder reads the events of one answer.
type Decoder interface {
	// Event takes one JSON value, which is valid only during the call.
	Event(data []byte) error
	// Finished reports whether the answer is whole, so that only its usage may still follow.
	Finished() bool
}

// Stream makes the call and feeds the answer to decoder, whether it comes as
// server-sent events, as lines of JSON or as one document. The error is a
// [*plugin.ModelError], or the context's.
func (c Call) Stream(ctx context.Context, decoder Decoder) error {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	body := newWatchdog(c.Model.IdleTimeout, cancel)
	defer body.timer.Stop()
	var connected atomic.Bool
	watched = httptrace.WithClientTrace(watched, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})

	request, err := c.request(watched)
	if err != nil {
		return err
	}
	client := *c.Client
	client.CheckRedirect = stayOnServer
	response, err := client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body.source = response.Body
		err = c.receive(response, body, decoder)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return c.explain(err, connected.Load(), errors.Is(context.Cause(watched), errStalled))
}

// Fetch makes a call whose answer is one JSON document.
func Fetch[T any](ctx context.Context, call Call) (T, error) {
	var answer document[T]
	err := call.Stream(ctx, &answer)
	return answer.value, err
}

type document[T any] struct {
	value T
	read  bool
}

func (d *document[T]) Finished() bool { return d.read }

func (d *document[T]) Event(data []byte) error {
	var envelope struct{ Error Fault }
	if err := json.Unmarshal(data, &envelope); err == nil && envelope.Error {
		return Refusal(data)
	}
	d.read = true
	return json.Unmarshal(data, &d.value)
}

func (c Call) request(ctx context.Context) (*http.Request, error) {
	address, err := c.address()
	if err != nil {
		return nil, err
	}
	body, err := encode(c.Body())
	if err != nil {
		return nil, Failf(c.Model, plugin.FailureRequest, "cannot be sent this request: %v", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return nil, badAddress(c.Model)
	}
	request.ContentLength = int64(len(body.unsent))
	request.GetBody = func() (io.ReadCloser, error) { return encode(c.Body()) }
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "openclaw-go")
	switch key := strings.TrimSpace(c.Model.APIKey); {
	case key == "":
	case c.KeyHeader == "" || c.Model.BearerAuth:
		request.Header.Set("Authorization", "Bearer "+key)
	default:
		request.Header.Set(c.KeyHeader, key)
	}
	for _, headers := range []map[string]string{c.Headers, c.Model.Headers} {
		for name, value := range headers {
			request.Header.Set(name, value)
		}
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	return request, nil
}

// address keeps the query of the base URL, and accepts a base URL that already ends in the path.
func (c Call) address() (string, error) {
	address, err := url.Parse(strings.TrimSpace(c.Model.BaseURL))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", badAddress(c.Model)
	}
	base := strings.TrimSuffix(strings.TrimRight(address.EscapedPath(), "/"), c.Path)
	if last := base[strings.LastIndex(base, "/")+1:]; len(last) < 2 || last[0] != 'v' || last[1] < '0' || last[1] > '9' {
		base += c.Version
	}
	address.RawPath = base + c.Path
	if address.Path, err = url.PathUnescape(address.RawPath); err != nil {
		return "", badAddress(c.Model)
	}
	address.RawQuery = strings.Trim(address.RawQuery+"&"+c.Query, "&")
	return address.String(), nil
}

func badAddress(model plugin.Model) error {
	return Failf(model, plugin.FailureRequest, "has no usable address: set models.providers.%s.baseUrl to an http:// or https:// URL", model.Provider)
}

// stayOnServer follows only redirects that repeat the request on the same server, so that no key leaves it.
func stayOnServer(next *http.Request, earlier []*http.Request) error {
	origin := earlier[0].URL
	if len(earlier) > 3 || next.Method != http.MethodPost || next.URL.Host != origin.Host || next.URL.Scheme != origin.Scheme && next.URL.Scheme != "https" {
		return http.ErrUseLastResponse
	}
	return nil
}

// overrun ends a reply that has gone far past what was asked for. It is not retried: it costs much, and would most likely come again.
func (c Call) overrun(decoder Decoder) error {
	// Thinking and signatures do not count towards every server's limit on tokens.
	const allowance, bytesPerToken = 2 << 20, 16
	limit := allowance + bytesPerToken*c.Model.MaxTokens
	if reply, ok := decoder.(interface{ written() int }); ok && reply.written() > limit {
		return Failf(c.Model, plugin.FailureRequest, "does not end its reply: it was cut off at %d KiB, far past its limit of %d tokens", limit>>10, c.Model.MaxTokens)
	}
	return nil
}

func (c Call) receive(response *http.Response, body *watchdog, decoder Decoder) error {
	if response.StatusCode/100 != 2 {
		text, _ := io.ReadAll(io.LimitReader(body, maxErrorBytes))
		return &refusal{status: response.StatusCode, header: response.Header, body: text}
	}
	var events int
	var decodeErr error
	err := readEvents(body, func(data []byte) error {
		events++
		if decodeErr = cmp.Or(decoder.Event(data), c.overrun(decoder)); decodeErr == nil && decoder.Finished() {
			body.shorten(usageWait)
		}
		return decodeErr
	})
	switch {
	case errors.Is(err, errDone) && events > 0:
		// Only a body that was read to its end leaves its connection for the next call.
		body.shorten(drainWait)
		_, _ = io.Copy(io.Discard, body)
		return nil
	case decodeErr == nil && decoder.Finished():
		return nil
	case err == nil, errors.Is(err, errDone):
		return errCutShort
	}
	return err
}

const (
	maxErrorBytes = 64 << 10
	// maxAnswerBytes has room for the longest replies, which cost some 300 bytes of stream for each token.
	maxAnswerBytes = 128 << 20
	usageWait      = 5 * time.Second
	drainWait      = 100 * time.Millisecond
)

// watchdog reads a body, and cancels the call when the server is silent for too long or sends too much.
type watchdog struct {
	source io.Reader
	timer  *time.Timer
	limit  time.Duration
	total  int
}

func newWatchdog(limit time.Duration, cancel context.CancelCauseFunc) *watchdog {
	if limit <= 0 {
		limit = 24 * time.Hour
	}
	return &watchdog{limit: limit, timer: time.AfterFunc(limit, func() { cancel(errStalled) })}
}

func (w *watchdog) shorten(limit time.Duration) { w.limit = min(w.limit, limit) }

// Read runs the timer only while it waits, since a slow listener is not the server's fault.
func (w *watchdog) Read(buffer []byte) (int, error) {
	if w.total > maxAnswerBytes {
		return 0, errTooLarge
	}
	w.timer.Reset(w.limit)
	n, err := w.source.Read(buffer)
	w.timer.Stop()
	w.total += n
	return n, err
}
