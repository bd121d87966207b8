package slack

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/plugins/internal/pipehttp"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestOnlyStoredMessagesAreAcknowledged(t *testing.T) {
	withGateway(t, "", func(t *testing.T, r *rig) {
		r.FailWrites(true)
		r.write("D1", "U1", "one")
		r.write("D1", "U1", "two")
		want(t, "while the store fails", r.replies(5*time.Second), "")
		want(t, "unacknowledged", r.unacknowledged(), 2)
		r.FailWrites(false)
		want(t, "afterwards", r.replies(10*time.Second), "D1 one, D1 two")

		r.FailWrites(true)
		r.write("D1", "U1", "three")
		synctest.Wait()
		r.Crash()
		r.write("D1", "U1", "four")
		r.Start()
		want(t, "after a crash", r.replies(10*time.Second), "D1 three, D1 four")
		want(t, "unacknowledged", r.unacknowledged(), 0)
	})
}

func TestReconnects(t *testing.T) {
	withGateway(t, "", func(t *testing.T, r *rig) {
		for i, c := range []struct {
			name  string
			fault func()
			wait  time.Duration
		}{
			{"a refresh", func() { send(r.socket, `{"type":"disconnect","reason":"refresh_requested"}`) }, 0},
			{"a warning", func() { send(r.socket, `{"type":"disconnect","reason":"warning"}`) }, 0},
			{"a cut line", func() { _ = r.socket.CloseNow() }, 5 * time.Second},
			{"no pong", func() { r.stalled = true }, time.Minute},
			{"socket mode is off", func() { send(r.socket, `{"type":"disconnect","reason":"link_disabled"}`) }, 5 * time.Second},
		} {
			r.news(15 * time.Second)
			r.with(c.fault)
			r.news(c.wait)
			r.with(func() { want(t, c.name, len(r.calls["apps.connections.open"]), i+2) })
			r.write("D1", "U1", "ping")
			want(t, c.name, r.replies(time.Second), "D1 ping")
		}
		wantIn(t, r.Log(), "socket mode is turned off")
	})
}

func TestTheGatewayStartsWithoutSlack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, "")
		r.failNext("auth.test", func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }, refuse("invalid_auth"))
		r.failNext("apps.connections.open", refuse("not_allowed_token_type"), succeed(`"url":"wss://notslack.com/",`))
		began := time.Now()
		r.Start()
		want(t, "the gateway's answer", r.Ask("hi"), "re: hi")
		want(t, "the wait", time.Since(began) < time.Second, true)
		r.write("D1", "U1", "one")
		want(t, "once it is back", r.replies(2*time.Minute), "D1 one")
		wantIn(t, r.Log(), "checking botToken: slack refuses the token", "appToken: slack answers not_allowed_token_type", "outside wss://*.slack.com")
	})
}

func TestFailedLookUps(t *testing.T) {
	withGateway(t, `groupPolicy: "open", channels: {"#secret": {enabled: false}}`, func(t *testing.T, r *rig) {
		r.failNext("users.info", pipehttp.Answer(http.StatusTooManyRequests, "", "Retry-After", "20"), refuse("missing_scope"))
		r.write("D1", "U1", "one")
		want(t, "within the rate limit", r.replies(19*time.Second), "")
		want(t, "without the sender's name", r.replies(2*time.Second), "D1 one")

		r.failNext("conversations.info", refuse("missing_scope"))
		r.write("C1", "U1", mention+"two")
		want(t, "without the channel's name", r.replies(2*time.Second), "")
		wantIn(t, r.Log(), "the app needs the scope channels:read")
	})
}

func load(t *testing.T, handler http.Handler, kv plugin.KV) plugin.Channel {
	t.Helper()
	options := plugintest.Options{Settings: `{"channels": {"slack": {"botToken": "` + botToken + `", "appToken": "` + appToken + `"}}}`, KV: kv}
	return plugintest.Load(t, pipehttp.Through(pipehttp.Client(t, handler), Register), options).Channel(channelID)
}

func TestDeliveryAdvice(t *testing.T) {
	for _, c := range []struct {
		answer http.HandlerFunc
		advice plugin.SendError
	}{
		{refuse("not_in_channel"), plugin.SendError{Permanent: true}},
		{refuse("token_revoked"), plugin.SendError{}},
		{refuse("internal_error"), plugin.SendError{}},
		{pipehttp.Answer(http.StatusServiceUnavailable, "<html>"), plugin.SendError{}},
		{pipehttp.Answer(http.StatusTooManyRequests, "", "Retry-After", "30"), plugin.SendError{RetryAfter: 30 * time.Second}},
		{pipehttp.Answer(http.StatusTemporaryRedirect, "", "Location", "https://elsewhere.example/"), plugin.SendError{Permanent: true}},
	} {
		s := newService(t)
		s.failNext("chat.postMessage", c.answer)
		err := load(t, s, nil).Send(t.Context(), plugin.Outbound{Chat: plugin.Chat{ID: "channel:C1"}, Text: "x"})
		var got plugin.SendError
		if advice, ok := errors.AsType[*plugin.SendError](err); ok {
			got.Permanent, got.RetryAfter = advice.Permanent, advice.RetryAfter
		}
		want(t, "it failed", err != nil, true)
		want(t, fmt.Sprint(err), got, c.advice)
	}
}

func TestErrorsHoldNoTicket(t *testing.T) {
	s := newService(t)
	channel := load(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "slack.com" {
			panic(http.ErrAbortHandler)
		}
		s.ServeHTTP(w, r)
	}), nil)
	upload := plugin.Outbound{Chat: plugin.Chat{ID: "C1"}, Attachments: []plugin.Attachment{{Data: []byte("x")}}}
	for _, err := range []error{channel.Listen(t.Context(), plugin.DefaultAccount), channel.Send(t.Context(), upload)} {
		if err == nil || strings.Contains(err.Error(), ticket) {
			t.Errorf("got %v, want an error without the ticket", err)
		}
	}
}

func TestThreadsAreBoundedAndVersioned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		kv := &plugintest.MemoryKV{}
		list := &threads{kv: kv, key: "k"}
		want(t, "storing", kv.Set(t.Context(), "k", []byte(`{"format":1,"joined":["C1/listed"]}`)), nil)
		const last = threadsKept + threadsSpare
		for i := range last + 1 {
			want(t, "joining", list.join(t.Context(), "C1", fmt.Sprint(i)), nil)
			time.Sleep(time.Second)
		}
		for thread, kept := range map[string]bool{"listed": true, fmt.Sprint(threadsSpare): false, fmt.Sprint(threadsSpare + 1): true, fmt.Sprint(last): true} {
			joined, _ := list.joined(t.Context(), "C1", thread)
			want(t, thread, joined, kept)
		}
		for _, key := range []string{"k", "k/C1/1"} {
			want(t, "storing", kv.Set(t.Context(), key, []byte(`{"format":2}`)), nil)
			wantIn(t, fmt.Sprint(list.join(t.Context(), "C1", "1")), "newer release")
			want(t, "deleting", kv.Delete(t.Context(), key), nil)
		}
	})
}
