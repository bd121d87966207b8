package socket

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/rpc"
)

func unmasked(text string) string { return text }

func TestOneSocketTooMany(t *testing.T) {
	server := &Server{Hub: NewHub(unmasked)}
	for range maxSockets {
		server.Hub.open[&conn{}] = true
	}
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
	if answer.Code != http.StatusTooManyRequests || answer.Header().Get("Retry-After") != "5" || !strings.Contains(answer.Body.String(), "limit of 4096 sockets") {
		t.Errorf("got %d %v %s", answer.Code, answer.Header(), answer.Body)
	}
}

func joinReader(t *testing.T, hub *Hub) *conn {
	c := &conn{limit: maxBufferedBytes, login: login{scopes: rpc.Scopes{rpc.Read}}, wake: make(chan struct{}, 1)}
	c.ctx, c.abandon = context.WithCancel(t.Context())
	if err := hub.add(c); err != nil {
		t.Fatal(err)
	}
	hub.join(c, func([]Presence, int) {})
	return c
}

func TestACrowdIsAnnouncedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := NewHub(unmasked)
		var last *conn
		first := joinReader(t, hub)
		for range maxPresence + 10 {
			last = joinReader(t, hub)
		}
		time.Sleep(time.Minute)
		frames, _ := last.next()
		if len(frames) != 1 || len(last.wake) != 1 || strings.Count(string(frames[0].data), "clientId") != maxPresence {
			t.Errorf("the last client has %d frames, and was woken %d times", len(frames), len(last.wake))
		}
		if first.mu.Lock(); len(first.queue) != crowd+1 {
			t.Errorf("the first client has %d frames", len(first.queue))
		}
		first.mu.Unlock()
	})
}

func TestSmallEventsDoNotPileUpEither(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := NewHub(unmasked)
		c := joinReader(t, hub)
		for range maxBufferedFrames {
			hub.Publish(rpc.Event{Name: "note", Scope: rpc.Anyone, Payload: json.RawMessage("{}")})
		}
		if <-c.ctx.Done(); !c.wasSlow() || len(c.queue) > 0 {
			t.Errorf("the client has %d frames and the farewell %v", len(c.queue), c.farewell)
		}
	})
}
