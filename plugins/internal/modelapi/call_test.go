package modelapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const key = "sk-secret-123"

// recorder is finished by the event {"end":1}.
type recorder struct {
	events []string
	pause  time.Duration
}

func (r *recorder) Finished() bool { return strings.Contains(fmt.Sprint(r.events), "end") }

func (r *recorder) Event(data []byte) error {
	time.Sleep(r.pause)
	r.events = append(r.events, string(data))
	return nil
}

func serve(t *testing.T, handler http.HandlerFunc) (Call, *httptest.Server) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Call{Client: server.Client(), Body: Fixed(nil), Path: "/chat", Model: plugin.Model{Provider: "p", ID: "m", BaseURL: server.URL, APIKey: key}}, server
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// scripted answers without a socket, so that a test can run on a fake clock.
func scripted(status int, header http.Header, write func(context.Context, io.Writer)) Call {
	client := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		httptrace.ContextClientTrace(r.Context()).GotConn(httptrace.GotConnInfo{})
		reader, writer := io.Pipe()
		go func() {
			write(r.Context(), writer)
			writer.CloseWithError(r.Context().Err())
		}()
		return &http.Response{StatusCode: status, Header: header, Body: reader}, nil
	})}
	return Call{Client: client, Body: Fixed(nil), Model: plugin.Model{Provider: "p", ID: "m", BaseURL: "https://u:hunter22@models.test/v1?token=abcdefgh", APIKey: key, IdleTimeout: time.Minute}}
}

func answering(status int, header http.Header, body string) Call {
	return scripted(status, header, func(_ context.Context, w io.Writer) { _, _ = io.WriteString(w, body) })
}

func failureOf(t *testing.T, call Call) *plugin.ModelError {
	t.Helper()
	err := call.Stream(t.Context(), &recorder{})
	failure, ok := errors.AsType[*plugin.ModelError](err)
	if !ok {
		t.Fatalf("got %v, want a model error", err)
	}
	return failure
}

func TestStreamFormats(t *testing.T) {
	for name, body := range map[string]string{
		"events":          "event: x\ndata: {\"a\":1}\n\ndata:{\"b\":2}\n\n",
		"CRLF and a BOM":  "\uFEFF: hello\r\n\r\ndata: {\"a\":1}\r\n\r\ndata: ping\r\n\r\ndata: {\"b\":2}\r\n\r\ndata: [DONE]\r\n\r\n",
		"no blank lines":  "data: {\"a\":1}\ndata: {\"b\":2}\ndata: [DONE]",
		"split data":      "data: {\"a\":\ndata: 1}\n\ndata: {\"b\":2}",
		"lines of JSON":   "{\"a\":1}\n{\"b\":2}\n",
		"a list, delayed": "\n\n [{\"a\":1},\n{\"b\":2}]",
	} {
		var got recorder
		err := readEvents(iotest.OneByteReader(strings.NewReader(body)), got.Event)
		if fmt.Sprint(got.events) != `[{"a":1} {"b":2}]` || err != nil && !errors.Is(err, errDone) {
			t.Errorf("%s: got %v, %v", name, got.events, err)
		}
	}
}

func TestKindsOfFailure(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		want   plugin.Failure
	}{
		{401, ``, plugin.FailureAuth},
		{403, `<html>no</html>`, plugin.FailureAuth},
		{400, `[{"error":{"code":400,"message":"Bad.","details":[{"reason":"API_KEY_INVALID"}]}}]`, plugin.FailureAuth},
		{402, `{}`, plugin.FailureBilling},
		{429, `{"error":{"message":"No.","code":"insufficient_quota"}}`, plugin.FailureBilling},
		{400, `{"error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}`, plugin.FailureBilling},
		{429, `{"error":{"message":"Quota exceeded: input token count. Check your billing details.","status":"RESOURCE_EXHAUSTED"}}`, plugin.FailureRateLimit},
		{413, `{"error":{"message":"Too large for tokens per minute","code":"rate_limit_exceeded"}}`, plugin.FailureRateLimit},
		{413, ``, plugin.FailureOverflow},
		{400, `{"error":{"message":"No.","code":"context_length_exceeded"}}`, plugin.FailureOverflow},
		{400, `{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}`, plugin.FailureOverflow},
		{500, `{"error":{"message":"No.","type":"exceed_context_size_error"}}`, plugin.FailureOverflow},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"maximum context length\"}}"}}}`, plugin.FailureOverflow},
		{404, `404 page not found`, plugin.FailureNotFound},
		{400, `{"error":{"message":"x/y is not a valid model ID"}}`, plugin.FailureNotFound},
		{422, `{"detail":[{"msg":"Extra inputs are not permitted"}]}`, plugin.FailureRequest},
		{408, ``, plugin.FailureServer},
		{529, `{"error":{"type":"overloaded_error"}}`, plugin.FailureServer},
		{200, `error: {"code":400,"message":"No."}`, plugin.FailureRequest},
	} {
		if got := failureOf(t, answering(test.status, nil, test.body)); got.Kind != test.want {
			t.Errorf("%d %s: got %s, want %s", test.status, test.body, got.Kind, test.want)
		}
	}
}

func TestMessages(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{401, `{"error":{"message":"Bad key ` + key + `,\n hunter22, abcdefgh or gateway-key."}}`, "did not accept the API key (HTTP 401): Bad key ***, ***, *** or ***."},
		{400, strings.Repeat("é", 395) + key + "and more", "refused the request (HTTP 400): " + strings.Repeat("é", 395) + "***an…"},
		{502, `<html>Bad gateway</html>`, "failed (HTTP 502)"},
		{200, `<!doctype html>`, "answered with a web page; check models.providers.p.baseUrl"},
		{200, ``, "broke off its answer: the stream ended early"},
		{200, "data: [DONE]\n\n", "broke off its answer: the stream ended early"},
		{200, `{"a":`, "broke off its answer: unexpected EOF"},
		{200, `{a}`, "sent an answer that cannot be read: invalid character 'a' looking for beginning of object key string"},
		{200, "data: " + strings.Repeat("x", maxEventBytes), "sent an answer that cannot be read: it is too large"},
	} {
		call := answering(test.status, nil, test.body)
		call.Model.Headers = map[string]string{"X-Auth": "Bearer gateway-key"}
		if got, want := failureOf(t, call).Message, "p (models.test) "+test.want; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestEndlessAnswerIsRefused(t *testing.T) {
	padding := []byte(":" + strings.Repeat("x", 1<<20) + "\n")
	call := scripted(200, nil, func(_ context.Context, w io.Writer) {
		for err := error(nil); err == nil; {
			_, err = w.Write(padding)
		}
	})
	if got := failureOf(t, call).Message; !strings.HasSuffix(got, "it is too large") {
		t.Errorf("got %s", got)
	}
}

func TestRetryAfter(t *testing.T) {
	const body = `{"error":{"details":[{"retryDelay":"7s"}]}}`
	for want, header := range map[time.Duration]http.Header{
		1500 * time.Millisecond: {"Retry-After": {"1.5"}},
		20 * time.Millisecond:   {"Retry-After": {"1"}, "Retry-After-Ms": {"20"}},
		9 * time.Second:         {"Retry-After": {"Tue, 01 Jan 2019 00:00:09 GMT"}, "Date": {"Tue, 01 Jan 2019 00:00:00 GMT"}},
		0:                       {"Retry-After": {"Tue, 01 Jan 2019 00:00:09 GMT"}},
		24 * time.Hour:          {"Retry-After": {"1e300"}},
		7 * time.Second:         {"Retry-After": {"NaN"}},
	} {
		if got := failureOf(t, answering(429, header, body)); got.RetryAfter != want || got.Status != http.StatusTooManyRequests {
			t.Errorf("%v: got %+v, want %s", header, got, want)
		}
	}
}

func TestSilence(t *testing.T) {
	for name, test := range map[string]struct {
		stream      []string
		pause, took time.Duration
		want        string
	}{
		"a stall":              {[]string{"data: {}\n\n"}, 0, 100 * time.Second, "p (models.test) sent nothing for 1m0s; models.providers.p.timeoutSeconds sets how long to wait"},
		"keep-alives":          {[]string{":\n", ":\n", "data: {\"end\":1}\n\n"}, 0, 120*time.Second + usageWait, "<nil>"},
		"open after the end":   {[]string{"data: {}\n\ndata: [DONE]\n\n"}, 0, 40*time.Second + drainWait, "<nil>"},
		"a very slow listener": {[]string{"data: {}\n\n", "data: [DONE]\n\n"}, time.Hour, time.Hour + 40*time.Second + drainWait, "<nil>"},
	} {
		synctest.Test(t, func(t *testing.T) {
			call := scripted(200, nil, func(ctx context.Context, w io.Writer) {
				for _, piece := range test.stream {
					time.Sleep(40 * time.Second)
					_, _ = io.WriteString(w, piece)
				}
				<-ctx.Done()
			})
			began := time.Now()
			if err := call.Stream(t.Context(), &recorder{pause: test.pause}); fmt.Sprint(err) != test.want || time.Since(began) != test.took {
				t.Errorf("%s: got %v after %s", name, err, time.Since(began))
			}
		})
	}
}

func TestNoHeadersIsAStall(t *testing.T) {
	call, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	call.Model.IdleTimeout = 300 * time.Millisecond
	if got := failureOf(t, call); got.Kind != plugin.FailureServer || !strings.Contains(got.Message, "sent nothing for 300ms") {
		t.Errorf("got %+v", got)
	}
}

func TestCancellationIsNoModelError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	call := scripted(200, nil, func(context.Context, io.Writer) { cancel() })
	if err := call.Stream(ctx, &recorder{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestUnreachable(t *testing.T) {
	call, server := serve(t, nil)
	server.Close()
	call.Model.BaseURL += "/private-path"
	if got := failureOf(t, call); got.Kind != plugin.FailureUnreachable || !strings.Contains(got.Message, "cannot be reached: dial tcp") || strings.Contains(got.Message, "private") {
		t.Errorf("got %+v", got)
	}
}

func TestAddresses(t *testing.T) {
	for base, want := range map[string]string{
		"http://h":               "http://h/v1/chat",
		" https://h/x/v2beta/ ":  "https://h/x/v2beta/chat",
		"http://h/vendor":        "http://h/vendor/v1/chat",
		"http://h/v1/chat":       "http://h/v1/chat",
		"http://h/a%2Fb?ver=1&x": "http://h/a%2Fb/v1/chat?ver=1&x",
		"localhost:8080":         "p has no usable address: set models.providers.p.baseUrl to an http:// or https:// URL",
	} {
		got, err := Call{Model: plugin.Model{Provider: "p", BaseURL: base}, Version: "/v1", Path: "/chat"}.address()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", base, got, want)
		}
	}
}

func TestRedirectsStayOnTheServer(t *testing.T) {
	_, other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other server got the request") })
	call, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/near":
			http.Redirect(w, r, "/chat", http.StatusPermanentRedirect)
		case "/far":
			http.Redirect(w, r, other.URL+"/chat?key=1", http.StatusTemporaryRedirect)
		default:
			_, _ = io.WriteString(w, `{"end":1}`)
		}
	})
	call.Path = "/near"
	if err := call.Stream(t.Context(), &recorder{}); err != nil {
		t.Error(err)
	}
	call.Path = "/far"
	if got := failureOf(t, call).Message; !strings.Contains(got, "redirects to "+other.URL+"/chat, which is not followed") {
		t.Errorf("got %s", got)
	}
}

func TestProxyAndHeaders(t *testing.T) {
	call, proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"Seen":"%s %s %s"}`, r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("X-Version"))
	})
	call.Client.Transport.(*http.Transport).Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }
	call.Model.BaseURL, call.Model.APIKey = "http://models.test", "key\n"
	call.Headers, call.Model.Headers = map[string]string{"X-Version": "ours"}, map[string]string{"x-version": "theirs"}
	if got, err := Fetch[struct{ Seen string }](t.Context(), call); got.Seen != "http://models.test/chat Bearer key theirs" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestConnectionIsReused(t *testing.T) {
	var calls, dials atomic.Int32
	call, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 2 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = io.WriteString(w, "data: {}\n\ndata: [DONE]\n\n"+strings.Repeat("\n", 20000))
	})
	call.Client.Transport.(*http.Transport).DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
		dials.Add(1)
		return net.Dial(network, address)
	}
	for range 3 {
		_ = call.Stream(t.Context(), &recorder{})
	}
	if calls.Load() != 3 || dials.Load() != 1 {
		t.Errorf("%d calls took %d connections", calls.Load(), dials.Load())
	}
}

func TestFetchFindsAnErrorBehindStatus200(t *testing.T) {
	_, err := Fetch[struct{}](t.Context(), answering(200, nil, `{"error":"Unexpected endpoint"}`))
	if fmt.Sprint(err) != "p (models.test) failed: Unexpected endpoint" {
		t.Errorf("got %v", err)
	}
}
