package turns

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// topicStop names a session whose running turn should look whether it is to stop.
const topicStop = "turns.stop"

// ErrAborted is the cause with which a run is stopped on purpose.
var ErrAborted = errors.New("the run was stopped")

// Abort stops a session's running turn and those that it spawned. It reports whether there were any.
func (r *Runner) Abort(sessionKey string) bool {
	found, err := r.abortSession(context.Background(), sessionKey)
	if err != nil {
		r.Log.Error("only the turns that run in this process are stopped", "session", sessionKey, "error", err)
	}
	return found
}

func (r *Runner) abortSession(ctx context.Context, sessionKey string) (found bool, err error) {
	spawnedBy := func(i item) bool { return i.Queue == SpawnedQueue && slices.Contains(i.input.Origin.Via, sessionKey) }
	spawned, err := r.pending(ctx, SpawnedQueue, "")
	chosen := slices.DeleteFunc(spawned, func(i item) bool { return !spawnedBy(i) })
	if r.Peers != nil {
		own, fault := r.pending(ctx, queueOf(sessionKey), sessionKey)
		found, err = slices.ContainsFunc(chosen, func(i item) bool { return i.Attempts > 0 }), cmp.Or(err, fault)
		if len(own) > 0 && r.begun(ctx, own[0]) {
			chosen, found = append(chosen, own[0]), true
		}
	}
	err = cmp.Or(r.withdraw(ctx, chosen), err)
	return r.abort(func(t *turn) bool { return t.key == sessionKey || spawnedBy(t.first) }) || found, err
}

// Withdraw stops a session's running turn and the operator's messages that wait behind it, or only the run with the given id. It returns their ids.
func (r *Runner) Withdraw(ctx context.Context, sessionKey, runID string) ([]string, error) {
	waiting, err := r.pending(ctx, queueOf(sessionKey), sessionKey)
	var chosen []item
	stopped := []string{}
	for place, i := range waiting {
		own := i.input.Trigger == plugin.TriggerMessage && !i.input.fromChannel()
		if (runID == "" || runID == i.Key) && (own || place == 0 && r.begun(ctx, i)) {
			chosen, stopped = append(chosen, i), append(stopped, i.Key)
		}
	}
	if err = cmp.Or(r.withdraw(ctx, chosen), err); runID == "" {
		_, fault := r.abortSession(ctx, sessionKey)
		err = cmp.Or(err, fault)
	}
	r.abort(func(t *turn) bool { return slices.Contains(stopped, t.first.Key) })
	return stopped, err
}

// begun reports whether the first item of a session is running, here or elsewhere, or is between two replicas.
func (r *Runner) begun(ctx context.Context, first item) bool {
	r.mu.Lock()
	t := r.active[first.Lane]
	r.mu.Unlock()
	switch {
	case t != nil || r.Peers == nil:
		return t != nil && t.first.Key == first.Key
	case first.Attempts > 0:
		return true
	}
	s, err := session.Peek(ctx, r.Store, first.Lane)
	return err == nil && s.Open != nil && slices.Contains(s.Open.Events, first.ID)
}

// withdrawals takes the place of Runner.withdrawn where any replica may get the run. Each value is the run's ID.
func (r *Runner) withdrawals() records.Table[string] {
	return records.Table[string]{Store: r.Store, Space: "withdrawn"}
}

// withdraw has runs stop as soon as they begin, and at once where another replica is running them.
func (r *Runner) withdraw(ctx context.Context, items []item) error {
	if r.Peers == nil || len(items) == 0 {
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, i := range items {
			r.withdrawn[i.Key] = true
		}
		return nil
	}
	table, sessions := r.withdrawals(), map[string]bool{}
	var writes []plugin.RecordWrite
	for _, i := range items {
		writes, sessions[i.Lane] = append(writes, table.Put(i.Key, i.Key)), true
	}
	err := table.Commit(ctx, writes...)
	for key := range sessions {
		peers.Tell(r.Peers, topicStop, key)
	}
	return err
}

func (r *Runner) forget(runID string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.withdrawn, runID)
}

func (r *Runner) abort(chosen func(*turn) bool) (found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.active {
		if chosen(t) {
			t.cancel(ErrAborted)
			found = true
		}
	}
	return found
}

// interrupt stops the run that a new message overtakes, unless that run has already taken the message.
func (r *Runner) interrupt(event plugin.Event, input Input) {
	if r.interrupts(input) && !r.abort(func(t *turn) bool { return t.key == event.Lane && t.newestSeen < event.ID }) {
		peers.Tell(r.Peers, topicStop, event.Lane)
	}
}

func (r *Runner) interrupts(input Input) bool {
	return input.fromChannel() && r.modeOf(input.Origin.Chat.Channel) == modeInterrupt
}

// nudge follows topicStop.
func (r *Runner) nudge(sessionKey string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if t := r.active[sessionKey]; t != nil {
		t.nudged.Ring()
	}
}

// heedOthers stops the run when another replica has asked for it. The store says so, and a signal only hastens the look.
func (t *turn) heedOthers(ctx context.Context) {
	if t.Peers == nil {
		return
	}
	runID, queueName, cancel, nudged := t.first.Key, t.first.Queue, t.cancel, t.nudged
	look := func() {
		if _, err := t.withdrawals().Get(ctx, runID); err == nil || t.overtaken(ctx, queueName) {
			cancel(ErrAborted)
		}
	}
	look()
	go func() {
		for t.Peers.Await(ctx, nudged) {
			look()
		}
	}()
}

func (t *turn) overtaken(ctx context.Context, queueName string) bool {
	config := t.Settings.Config.Messages.Queue
	if config.Mode != modeInterrupt && !slices.Contains(slices.Collect(maps.Values(config.ByChannel)), modeInterrupt) {
		return false
	}
	waiting, _ := t.pending(ctx, queueName, t.key) // the next look tries again
	return slices.ContainsFunc(waiting, func(i item) bool { return i.ID > t.newestSeen && t.interrupts(i.input) })
}
