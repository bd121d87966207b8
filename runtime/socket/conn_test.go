package socket

import (
	"context"
	"encoding/json"
	"testing"
	"testing/synctest"

	"github.com/openclaw-go/openclaw/runtime/rpc"
)

func TestAFullQueueEndsOnlyItsOwnConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := NewHub(func(text string) string { return text })
		join := func(limit int) *conn {
			c := &conn{limit: limit, login: login{scopes: rpc.Scopes{rpc.Approvals}}}
			c.ctx, c.abandon = context.WithCancel(t.Context())
			if err := hub.add(c); err != nil {
				t.Fatal(err)
			}
			hub.join(c, func([]Presence, int) {})
			return c
		}
		const events = 10
		full, roomy := join(200), join(2000)
		for range events {
			hub.Publish(rpc.Event{Name: "note", Scope: rpc.Anyone, Payload: json.RawMessage("{}")})
		}
		if frames, farewell := full.next(); len(frames) > 0 || farewell == nil || farewell.Reason != "slow consumer" {
			t.Fatalf("the full connection has %d frames and the farewell %v", len(frames), farewell)
		}
		<-full.ctx.Done()
		if len(roomy.queue) != events || roomy.ctx.Err() != nil {
			t.Errorf("the other connection has %d of %d events, and the error %v", len(roomy.queue), events, roomy.ctx.Err())
		}
	})
}
