package gateway_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// bystander opens the shared data with no gateway.
func (s site) bystander() plugin.SharedStore {
	registered, err := plugin.Load(plugin.Host{}, s.data.Register)
	want(s.T, "error", err, nil)
	store, err := registered.OpenStore(s.Context())
	want(s.T, "error", err, nil)
	s.Cleanup(func() { _ = store.Close() })
	shared, _ := store.(plugin.SharedStore)
	return shared
}

// leaveLead leaves the lead's lease as a killed gateway does, until the store notices.
func leaveLead(s site) {
	_, granted, err := s.bystander().Acquire(s.Context(), "gateway", 2*time.Second)
	want(s.T, "the lease", fmt.Sprint(granted, err), "true <nil>")
}

func TestACommandDoesNotWaitForAGatewayThatWasKilled(t *testing.T) {
	inMemory(t, func(s site) {
		g := s.build(1, config(""))[0]
		leaveLead(s)
		output := later(func() string {
			_, output := g.Command("agent", "-m", "hi")
			return output
		})
		select {
		case reply := <-output:
			want(s.T, "reply", reply, "re: hi\n")
		case <-time.After(time.Minute):
			s.Error("the command still waits")
			g.Start()
			<-output
		}
	})
}

func TestAGatewayThatFollowsAKilledOneHasJoinedNobody(t *testing.T) {
	inMemory(t, func(s site) {
		var starts journal
		all := s.build(2, withPlugin("", func(api *plugin.API) {
			api.OnEvent(plugin.EventGatewayStartup, func(ctx context.Context, _ *plugin.HookEvent) error {
				starts.add(fmt.Sprint("joined: ", plugin.Joined(ctx)))
				return nil
			})
		}))
		leaveLead(s)
		all[0].Start()
		began := time.Now()
		all[1].Start()
		wantList(s.T, starts.all(), "joined: false", "joined: true")
		want(s.T, "the second waited", time.Since(began) >= time.Second, false)
	})
}
