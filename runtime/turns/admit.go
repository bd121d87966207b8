package turns

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// The most inputs that one process has accepted or found waiting, and that have not ended. Beyond them, [Runner.Submit] gives [plugin.ErrBusy].
const (
	MaxPending          = 10_000
	MaxPendingInSession = 1_000
)

// ErrStore marks an error of the store, for which no input is to blame.
var ErrStore = errors.New("the store is failing")

// admitted counts in memory, so that a refusal costs the store nothing.
type admitted struct {
	mu sync.Mutex
	// sessions holds each run's session, and counts each session's runs.
	sessions map[string]string
	counts   map[string]int
}

// add reports false for a run that is counted already.
func (a *admitted) add(runID, sessionKey string) (added bool, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.sessions[runID] != "":
		return false, nil
	case len(a.sessions) >= MaxPending:
		return false, fmt.Errorf("%w: the gateway has %d", plugin.ErrBusy, MaxPending)
	case a.counts[sessionKey] >= MaxPendingInSession:
		return false, fmt.Errorf("%w: the session has %d", plugin.ErrBusy, MaxPendingInSession)
	}
	a.count(runID, sessionKey)
	return true, nil
}

// adopt counts what a claim shows to be waiting, whichever process accepted it.
func (r *Runner) adopt(events []plugin.Event) {
	r.admitted.mu.Lock()
	for _, event := range events {
		if r.admitted.sessions[event.Key] == "" {
			r.admitted.count(event.Key, event.Lane)
		}
	}
	r.admitted.mu.Unlock()
	if r.Peers == nil {
		return
	}
	// This process may have been frozen since the claim, while another did the work.
	for _, runID := range r.tracker.note(events) {
		if r.isOver(runID) {
			r.admitted.remove(runID)
		}
	}
}

// count needs mu.
func (a *admitted) count(runID, sessionKey string) {
	if a.sessions == nil {
		a.sessions, a.counts = map[string]string{}, map[string]int{}
	}
	a.sessions[runID] = sessionKey
	a.counts[sessionKey]++
}

func (a *admitted) remove(runID string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	sessionKey, counted := a.sessions[runID]
	if !counted {
		return
	}
	delete(a.sessions, runID)
	if a.counts[sessionKey]--; a.counts[sessionKey] == 0 {
		delete(a.counts, sessionKey)
	}
}

// enqueue stores an input if there is room. What can relieve a full session, and a repeat, always get through.
func (r *Runner) enqueue(ctx context.Context, event plugin.Event, input Input) (_ plugin.Event, fresh bool, _ error) {
	counted := false
	if event.Queue != ControlQueue && input.Edit == nil {
		var busy error
		if counted, busy = r.admitted.add(event.Key, event.Lane); busy != nil {
			if earlier, err := r.Store.Event(ctx, event.Key); err == nil {
				return earlier, false, nil
			}
			return event, false, busy
		}
	}
	stored, fresh, err := r.Store.Enqueue(ctx, event)
	if counted && !fresh {
		r.admitted.remove(event.Key)
	}
	if err != nil {
		return event, false, fmt.Errorf("cannot store the input: %w: %w", ErrStore, err)
	}
	return stored, fresh, nil
}

// Levels counts the unfinished inputs of all replicas, and the turns that run in this process.
func (r *Runner) Levels(ctx context.Context) (plugin.Levels, error) {
	r.mu.Lock()
	levels := plugin.Levels{Running: len(r.active), Pending: map[string]int{MainQueue: 0, SpawnedQueue: 0, ControlQueue: 0}}
	r.mu.Unlock()
	if counter, counts := r.Store.(plugin.PendingCounter); counts {
		lanes, err := counter.CountPending(ctx)
		for _, lane := range lanes {
			levels.Pending[lane.Queue] += lane.Pending
		}
		return levels, err
	}
	events, err := r.Store.Events(ctx, plugin.EventFilter{State: plugin.EventPending})
	for _, event := range events {
		levels.Pending[event.Queue]++
	}
	return levels, err
}
