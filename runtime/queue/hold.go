package queue

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	longestRetryPause = 5 * time.Second
	// mostRefusals ends the retries of a call that fails while the store takes other writes, and so is at fault itself.
	mostRefusals = 20
	// lastWords is how long a handler that has been cancelled may still wait for a shared store.
	lastWords = 3 * time.Second
)

// Hold is a handler's right to its lane. It outlasts a store that fails for a
// while, so that work which is done need not be done again.
type Hold struct {
	// Stalled, unless nil, is told when a call first fails.
	Stalled func(error)

	worker *Worker
	lane   string
	lease  plugin.Lease
	// alive is the handler's context, and calls outlasts it.
	alive, calls context.Context
}

type holdKey struct{}

// HoldOf returns the hold of the handler that ctx belongs to, or nil.
func HoldOf(ctx context.Context) *Hold {
	hold, _ := ctx.Value(holdKey{}).(*Hold)
	return hold
}

// outlast returns a context for the calls that put a cancelled handler's affairs in order.
func (w *Worker) outlast(ctx context.Context) (context.Context, func()) {
	if w.Peers == nil {
		return context.WithoutCancel(ctx), func() {}
	}
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		Sleep(calls, lastWords)
		cancel()
	})
	return calls, func() {
		stop()
		cancel()
	}
}

// Commit makes a change under the lease, as [Hold.Retry] does. It must be safe to make twice, apart from its entries.
func (h *Hold) Commit(change plugin.Change) error {
	change.Lease = h.lease
	tried := false
	return h.Retry(func(ctx context.Context) error {
		if tried && h.arrived(ctx, change.Entries) {
			return nil
		}
		tried = true
		return h.worker.Store.Commit(ctx, change)
	})
}

// arrived finds a commit that the store made, though its answer was lost.
func (h *Hold) arrived(ctx context.Context, entries []plugin.Entry) bool {
	if len(entries) == 0 {
		return false
	}
	last := entries[len(entries)-1]
	stored, err := h.worker.Store.Transcript(ctx, last.SessionID, last.Seq)
	return err == nil && len(stored) > 0 && bytes.Equal(stored[0].Data, last.Data)
}

// Retry repeats a call of the store for as long as the store is failing and the
// handler is not cancelled. A handler that is cancelled gets one try.
func (h *Hold) Retry(call func(context.Context) error) error {
	for tries, refusals := 1, 0; ; tries++ {
		err := call(h.calls)
		if err == nil || errors.Is(err, plugin.ErrLeaseLost) || errors.Is(err, plugin.ErrConflict) || errors.Is(err, plugin.ErrNotFound) {
			return err
		}
		if tries == 1 && h.alive.Err() == nil {
			h.worker.Log.Error("the store is failing, and work waits for it", "lane", h.lane, "error", err)
			if h.Stalled != nil {
				h.Stalled(err)
			}
		}
		if !Sleep(h.alive, Backoff(tries, longestRetryPause)) {
			return fmt.Errorf("%w, while the store was failing: %w", context.Cause(h.alive), err)
		}
		if h.storeWorks() {
			if refusals++; refusals > mostRefusals {
				return err
			}
		}
	}
}

func (h *Hold) storeWorks() bool {
	probe := plugin.RecordWrite{Space: "probe", Key: "write", Value: []byte(time.Now().String())}
	return h.worker.Store.Commit(h.alive, plugin.Change{Records: []plugin.RecordWrite{probe}}) == nil
}

// Confirm returns nil if the lane is still this handler's, for an effect that no commit guards. A nil hold has nothing to lose.
func (h *Hold) Confirm(ctx context.Context) error {
	if h == nil || h.worker.Peers == nil {
		return nil
	}
	return h.worker.Store.Commit(ctx, plugin.Change{Lease: h.lease, Volatile: true})
}

// Yield gives the calling handler's place to another lane until resume is
// called. Without it, runs that wait for other runs could fill every place.
func Yield(ctx context.Context) (resume func()) {
	hold := HoldOf(ctx)
	if hold == nil {
		return func() {}
	}
	hold.worker.busy.Add(-1)
	hold.worker.Wake()
	return func() { hold.worker.busy.Add(1) }
}
