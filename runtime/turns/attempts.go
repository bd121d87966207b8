package turns

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
)

// maxAttempts is how often an input is begun before it is taken for the cause of the crashes, and parked.
const maxAttempts = 5

// uptimeFor keeps a burst of kills from using up an innocent input's attempts: the last ones wait until the process has lasted.
func uptimeFor(attempt int) time.Duration {
	switch attempt {
	case maxAttempts - 1:
		return 5 * time.Second
	case maxAttempts:
		return 20 * time.Second
	}
	return 0
}

// guard parks what cannot run, and counts a failure of the gateway itself as an attempt.
func (t *turn) guard(ctx context.Context, work func(context.Context) error) error {
	t.hold = queue.HoldOf(ctx)
	t.hold.Stalled = t.stall
	attempts, err := t.attemptsSoFar(ctx)
	if err != nil {
		return err
	}
	t.agent, _, err = t.Roster.Session("", t.key)
	if attempts >= maxAttempts {
		err = fmt.Errorf("it was begun %d times and never finished", attempts)
	}
	if err = cmp.Or(t.first.unreadable, err); err != nil {
		return t.park(ctx, err)
	}
	if early := uptimeFor(attempts+1) - time.Since(t.started); early > time.Millisecond {
		return t.postpone(t.Clock.Now().Add(early))
	}
	err = plugin.Protect(func() error { return work(ctx) })
	switch {
	case errors.Is(err, plugin.ErrLeaseLost), err != nil && errors.Is(context.Cause(ctx), plugin.ErrLeaseLost):
		t.excuse()
	case err != nil && ctx.Err() == nil:
		if t.stall(err); !errors.Is(err, ErrStore) {
			_ = t.countAttempt(ctx) // the first error is the one to report
		}
	}
	return err
}

// stall lets those who wait for the run go, with the cause.
func (t *turn) stall(cause error) {
	t.dismiss(dismissal{t.first.Key, "the input is stored, but the gateway could not work on it and will try again: " + t.Settings.Mask.Text(cause.Error())})
}

func (t *turn) postpone(until time.Time) error {
	t.first.Due = until
	return t.hold.Commit(plugin.Change{Updates: []plugin.Event{t.first.Event}, Volatile: true})
}

// attempt returns the update that counts this attempt, once.
func (t *turn) attempt() []plugin.Event {
	if t.counted {
		return nil
	}
	t.counted = true
	counted := t.first.Event
	counted.Attempts++
	return []plugin.Event{counted}
}

// countAttempt comes before anything that could bring the process down, or that must not run twice.
func (t *turn) countAttempt(context.Context) error {
	if t.counted {
		return nil
	}
	return t.hold.Commit(plugin.Change{Updates: t.attempt()})
}

// suspend leaves the turn for the next start, or another replica. An orderly stop is no crash, so it takes the attempt back.
func (t *turn) suspend(ctx context.Context) error {
	cause := context.Cause(ctx)
	if !errors.Is(cause, queue.ErrShutdown) {
		return cause
	}
	return cmp.Or(t.hold.Commit(plugin.Change{Updates: []plugin.Event{t.first.Event}}), cause)
}

// excuses holds the attempts that lost their lease. Each value is the run's ID.
func (r *Runner) excuses() records.Table[string] {
	return records.Table[string]{Store: r.Store, Space: "excuses"}
}

// excuse notes that this attempt crashed nothing. Without its lease the turn
// cannot take the attempt back, and five outages would park the input.
func (t *turn) excuse() {
	table := t.excuses()
	write := table.Put(fmt.Sprintf("%d/%d", t.first.ID, t.lease.Token), t.first.Key)
	for t.counted && table.Commit(t.working, write) != nil && queue.Sleep(t.working, time.Second) {
		continue
	}
}

func (t *turn) attemptsSoFar(ctx context.Context) (int, error) {
	if t.Peers == nil || t.first.Attempts == 0 {
		return t.first.Attempts, nil
	}
	excused, err := t.excuses().List(ctx, fmt.Sprintf("%d/", t.first.ID))
	return t.first.Attempts - len(excused), err
}

// Tidy deletes what replicas have noted about runs that have since ended.
func (r *Runner) Tidy(ctx context.Context) (err error) {
	for _, table := range []records.Table[string]{r.excuses(), r.withdrawals()} {
		rows, fault := table.List(ctx, "")
		var writes []plugin.RecordWrite
		for _, row := range rows {
			if event, err := r.Store.Event(ctx, row.Value); errors.Is(err, plugin.ErrNotFound) || err == nil && event.State != plugin.EventPending {
				writes = append(writes, table.Delete(row.Key))
			}
		}
		if fault == nil && len(writes) > 0 {
			fault = table.Commit(ctx, writes...)
		}
		err = errors.Join(err, fault)
	}
	return err
}
