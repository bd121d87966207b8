package turns

import (
	"context"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// oneState is a shared store whose events all have one state.
type oneState struct {
	plugin.SharedStore
	state plugin.EventState
}

func (s oneState) Event(context.Context, string) (plugin.Event, error) {
	return plugin.Event{State: s.state}, nil
}

func TestAClaimReopensAnEndedRunOnlyIfItIsRetried(t *testing.T) {
	for state, want := range map[plugin.EventState]int{plugin.EventDone: 0, plugin.EventPending: 1} {
		store := oneState{state: state}
		r := &Runner{Options: Options{Store: store, Peers: peers.Of(store, nil)}, open: t.Context()}
		r.accept(report{Progress: Progress{Stage: StageEnd, RunID: "run"}})
		r.adopt([]plugin.Event{{Key: "run", Lane: "main"}})
		if followed, counted := len(r.tracker.silent(true)), r.admitted.counts["main"]; followed != want || counted != want {
			t.Errorf("a run that is %s: %d followed and %d counted, want %d", state, followed, counted, want)
		}
	}
}
