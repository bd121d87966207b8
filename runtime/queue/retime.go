package queue

import (
	"context"
	"errors"
	"time"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// longestWait is more than any event is postponed by on purpose.
const longestWait = 48 * time.Hour

// doubt picks the postponed events whose time was set by a clock that ran ahead.
type doubt func(event plugin.Event, now time.Time) bool

// beforeStart goes by the events alone, since nobody saw the clock while the gateway was down.
func beforeStart(event plugin.Event, now time.Time) bool {
	return event.Created.Sub(now) > JumpSlack || event.Due.Sub(now) > longestWait
}

func afterJump(plugin.Event, time.Time) bool { return true }

// retime makes doubtful events due. One early attempt costs less than a lane that waits for the clock to catch up.
func (w *Worker) retime(ctx context.Context, doubtful doubt) (err error) {
	const never = 200 * 365 * 24 * time.Hour
	now := w.Clock.Now()
	// Each lane stays held until the end, so that every claim gives another.
	var held []plugin.Lease
	for err == nil {
		var claim plugin.Claim
		if claim, err = w.Store.Claim(ctx, w.name, now.Add(never), peers.LeaseTTL); len(claim.Events) == 0 {
			break
		}
		held = append(held, claim.Lease)
		if first := claim.Events[0]; first.Due.After(now) && doubtful(first, now) {
			w.Log.Warn("the clock has gone back, so a postponed event is due now", "lane", first.Lane, "was", first.Due)
			first.Due = time.Time{}
			err = w.Store.Commit(ctx, plugin.Change{Lease: claim.Lease, Updates: []plugin.Event{first}, Volatile: true})
		}
	}
	for _, lease := range held {
		err = errors.Join(err, w.Store.Release(context.WithoutCancel(ctx), lease))
	}
	return err
}
