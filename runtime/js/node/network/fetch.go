package network

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// patience is how long Node's fetch waits for the head of an answer, and for each part of its body.
const patience = 5 * time.Minute

// briefWait is how long a head is held back so that a short body can cross with it.
const briefWait = 2 * time.Millisecond

type request struct {
	Origin   string      `json:"origin"`
	Target   string      `json:"target"`
	Method   string      `json:"method"`
	Headers  [][2]string `json:"headers"`
	Insecure bool        `json:"insecure"`
	// The body is one of these.
	Text   string `json:"text"`
	Data   []byte `json:"data"`
	Upload int    `json:"upload"`
}

type response struct {
	Status     int                 `json:"status"`
	StatusText string              `json:"statusText"`
	Headers    map[string][]string `json:"headers"`
	// The body is one of these.
	Text   string `json:"text,omitempty"`
	Data   []byte `json:"data,omitempty"`
	Handle int    `json:"handle,omitempty"`
}

// sendRequest makes one request and follows no redirect.
func sendRequest(ctx context.Context, host *engine.Host, in request) (response, error) {
	// The body outlives this operation, so only the wait for the head is tied to ctx.
	life, cancel := context.WithCancelCause(host.Context())
	defer context.AfterFunc(ctx, func() { cancel(ctx.Err()) })()
	defer time.AfterFunc(patience, func() {
		cancel(&engine.Error{Name: "HeadersTimeoutError", Code: "UND_ERR_HEADERS_TIMEOUT", Message: "Headers Timeout Error"})
	}).Stop()

	answer, err := roundTrip(life, host, in) //nolint:bodyclose // The download closes it.
	if err != nil {
		cancel(nil)
		return response{}, transferError(err)
	}
	_, reason, _ := strings.Cut(answer.Status, " ")
	out := response{Status: answer.StatusCode, StatusText: reason, Headers: receivedHeaders(answer)}
	body := startDownload(host, answer, cancel)
	switch data, whole := body.wholeWithin(briefWait); {
	case !whole:
		out.Handle = host.Add(body)
	case utf8.Valid(data):
		out.Text = string(data)
	default:
		out.Data = data
	}
	return out, nil
}

func roundTrip(ctx context.Context, host *engine.Host, in request) (*http.Response, error) {
	var body io.Reader = bytes.NewReader(append(in.Data, in.Text...))
	if in.Upload != 0 {
		source, err := engine.Handle[*upload](host, in.Upload)
		if err != nil {
			return nil, err
		}
		body = source.reader
		// The transport does not give up while it waits for the body's next part.
		context.AfterFunc(ctx, func() { source.Close() })
	}
	outgoing, err := http.NewRequestWithContext(ctx, in.Method, in.Origin, body)
	if err != nil {
		return nil, err
	}
	setTarget(outgoing.URL, in.Target)
	for _, field := range in.Headers {
		outgoing.Header.Set(field[0], toLatin1(field[1]))
	}
	if in.Upload != 0 {
		outgoing.ContentLength, _ = strconv.ParseInt(outgoing.Header.Get("Content-Length"), 10, 64)
	}
	if outgoing.Header.Get("Accept-Encoding") == "" && outgoing.Header.Get("Range") == "" {
		outgoing.Header.Set("Accept-Encoding", "gzip, deflate")
		if outgoing.URL.Scheme == "https" {
			outgoing.Header.Set("Accept-Encoding", "br, gzip, deflate")
		}
	}
	// Not Do, which refuses a Location that fetch accepts, and repeats the URL and its secrets in errors.
	return clientOf(host, in.Insecure).Transport.RoundTrip(outgoing)
}

// setTarget keeps the path's own escapes. A character that WHATWG leaves alone
// and net/url does not (such as | or a stray %) would make net/url drop them all.
func setTarget(u *url.URL, target string) {
	var path string
	path, u.RawQuery, _ = strings.Cut(target, "?")
	u.RawPath = strings.NewReplacer("|", "%7C", "^", "%5E").Replace(path)
	var err error
	if u.Path, err = url.PathUnescape(u.RawPath); err != nil {
		u.Opaque = path
	}
}

// clientOf returns the host's client, made to stop at redirects.
func clientOf(host *engine.Host, insecure bool) *http.Client {
	var client http.Client
	if supplied := host.HTTP; supplied != nil {
		client = *supplied
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if client.Transport == nil {
		client.Transport = http.DefaultTransport
	}
	if shared, ok := client.Transport.(*http.Transport); ok && insecure {
		// An unverified connection must never reach the pool that others use.
		private := shared.Clone()
		private.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
		private.DisableKeepAlives = true
		client.Transport = private
	}
	return &client
}

func receivedHeaders(answer *http.Response) map[string][]string {
	fields := make(map[string][]string, len(answer.Header))
	for name, values := range answer.Header {
		name = strings.ToLower(name)
		for _, value := range values {
			fields[name] = append(fields[name], fromLatin1(value))
		}
	}
	if len(answer.TransferEncoding) > 0 {
		fields["transfer-encoding"] = answer.TransferEncoding
	}
	return fields
}

func transferError(err error) *engine.Error {
	if isEOF(err) {
		return &engine.Error{Name: "SocketError", Code: "UND_ERR_SOCKET", Message: "other side closed"}
	}
	return connectionError(err)
}

// toLatin1 and fromLatin1 convert header values, which JavaScript holds as one character a byte.
func toLatin1(text string) string {
	raw := make([]byte, 0, len(text))
	for _, character := range text {
		raw = append(raw, byte(character))
	}
	return string(raw)
}

func fromLatin1(raw string) string {
	text := make([]rune, len(raw))
	for i := range len(raw) {
		text[i] = rune(raw[i])
	}
	return string(text)
}

// upload carries a streamed request body from JavaScript to the client.
type upload struct {
	reader *io.PipeReader
	writer *io.PipeWriter
}

// Close breaks the request unless the body has already ended.
func (u *upload) Close() error {
	return u.writer.CloseWithError(errors.New("the request's body failed"))
}

func openUpload(_ context.Context, host *engine.Host, _ engine.None) (int, error) {
	reader, writer := io.Pipe()
	return host.Add(&upload{reader: reader, writer: writer}), nil
}

func writeUpload(_ context.Context, host *engine.Host, in chunkFor) (engine.None, error) {
	body, err := engine.Handle[*upload](host, in.Handle)
	if err != nil {
		return engine.None{}, err
	}
	if in.End {
		return engine.None{}, body.writer.Close()
	}
	_, err = body.writer.Write(in.Data)
	return engine.None{}, err
}
