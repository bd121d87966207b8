// Package queue works off the store's events: one lane at a time for each
// lane, and several lanes at once.
package queue

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openclaw-go/openclaw/runtime/memory"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// longestPause keeps a failing store or handler from spinning.
	longestPause = 10 * time.Second
	// longestSleep bounds how late a due event can be after the clock has jumped.
	longestSleep = time.Minute
)

// ErrShutdown is the cause with which handlers are cancelled when the gateway stops.
var ErrShutdown = errors.New("the gateway is stopping")

// Interrupted reports whether err ended a handler whose work will be taken up again, here or by another replica.
func Interrupted(err error) bool {
	return errors.Is(err, ErrShutdown) || errors.Is(err, plugin.ErrLeaseLost)
}

// Handler finishes or postpones at least the first event of a claim, through
// [HoldOf] its context. After an error, whatever is still pending is claimed again.
type Handler func(ctx context.Context, claim plugin.Claim) error

// Options are what a worker works with.
type Options struct {
	Store plugin.Store
	Peers *peers.Peers
	Clock Clock
	Log   *slog.Logger
}

// Worker serves one queue.
type Worker struct {
	Options
	name   string
	limit  int64
	handle Handler

	// Only dispatch uses these.
	claims, failedClaims int
	jumps                func() time.Duration
	doubt                doubt

	busy     atomic.Int64
	draining atomic.Bool
	drained  chan struct{}
	wake     peers.Bell
	// taking ends when the worker is to take no more work.
	taking  context.Context
	retire  context.CancelFunc
	running sync.WaitGroup
	cancel  context.CancelCauseFunc

	mu sync.Mutex
	// failures counts each lane's errors in a row.
	failures map[string]int
}

// New returns a worker that runs at most limit lanes at once.
func New(options Options, name string, limit int, handle Handler) *Worker {
	options.Log = options.Log.With("queue", name)
	w := &Worker{
		Options: options, name: name, limit: int64(max(1, limit)), handle: handle, jumps: options.Clock.Jumps(), doubt: beforeStart,
		wake: peers.NewBell(), drained: make(chan struct{}), failures: map[string]int{},
	}
	w.taking, w.retire = context.WithCancel(context.Background())
	return w
}

// Wake tells the worker that there may be new work.
func (w *Worker) Wake() { w.wake.Ring() }

// Start begins with whatever an earlier process left pending.
func (w *Worker) Start() {
	ctx, cancel := context.WithCancelCause(context.Background())
	w.cancel = cancel
	w.running.Go(func() { w.dispatch(ctx) })
}

// Retire takes no more work, and leaves the handlers alone.
func (w *Worker) Retire() { w.retire() }

// Stop takes no more work and waits for the handlers. When ctx ends first, they are cancelled with [ErrShutdown].
func (w *Worker) Stop(ctx context.Context) {
	if w.cancel == nil {
		return
	}
	cancel := w.cancel
	w.cancel = nil
	w.retire()
	defer context.AfterFunc(ctx, func() { cancel(ErrShutdown) })()
	w.running.Wait()
	cancel(ErrShutdown)
}

// Drain is Stop, after the events that are due have been worked off.
func (w *Worker) Drain(ctx context.Context) {
	w.draining.Store(true)
	w.Wake()
	if w.cancel != nil {
		select {
		case <-w.drained:
		case <-w.taking.Done():
		case <-ctx.Done():
		}
	}
	w.Stop(ctx)
}

func (w *Worker) dispatch(ctx context.Context) {
	memory.GrowStack()
	defer w.Peers.Watch(plugin.TopicWork, w.name, w.Wake)()
	for {
		var due <-chan time.Time
		// Both are read first: a lane that ends, or a Drain that begins, during the claim gets another round.
		lastRound := w.draining.Load() && w.busy.Load() == 0
		claimed := w.claims
		if wait, timed := w.claimAll(ctx); timed {
			due = time.After(min(wait, longestSleep))
		}
		if lastRound && w.claims == claimed {
			close(w.drained)
			return
		}
		select {
		case <-w.taking.Done():
			return
		case <-w.wake:
		case <-due:
		case <-w.Peers.Poll():
		}
	}
}

// claimAll starts every lane that there is room for, and says when to look again unasked.
func (w *Worker) claimAll(ctx context.Context) (wait time.Duration, timed bool) {
	if w.jumps() < -JumpSlack {
		w.doubt = afterJump
	}
	for w.busy.Load() < w.limit && w.taking.Err() == nil {
		asked := time.Now()
		claim, err := w.Store.Claim(ctx, w.name, w.Clock.Now(), peers.LeaseTTL)
		switch {
		case err != nil:
			return w.failed(ctx, err), true
		case len(claim.Events) > 0:
			w.busy.Add(1)
			w.claims++
			w.running.Go(func() { w.work(ctx, claim, asked) })
		case w.doubt != nil && !claim.NextDue.IsZero():
			if err := w.retime(ctx, w.doubt); err != nil {
				return w.failed(ctx, err), true
			}
			w.doubt = nil
		default:
			w.doubt, w.failedClaims = nil, 0
			return claim.NextDue.Sub(w.Clock.Now()), !claim.NextDue.IsZero()
		}
		w.failedClaims = 0
	}
	return 0, false
}

// failed logs an outage once, and returns how long to wait.
func (w *Worker) failed(ctx context.Context, err error) time.Duration {
	if w.failedClaims++; w.failedClaims == 1 && ctx.Err() == nil {
		w.Log.Error("cannot read the queue", "error", err)
	}
	return time.Second
}

func (w *Worker) work(ctx context.Context, claim plugin.Claim, asked time.Time) {
	memory.GrowStack()
	held, letGo := w.Peers.Keep(ctx, w.Store, claim.Lease, asked)
	hold := &Hold{worker: w, lane: claim.Events[0].Lane, lease: claim.Lease}
	hold.alive = context.WithValue(held, holdKey{}, hold)
	calls, endCalls := w.outlast(hold.alive)
	defer endCalls()
	hold.calls = calls
	err := plugin.Protect(func() error { return w.handle(hold.alive, claim) })
	if errors.Is(err, plugin.ErrLeaseLost) {
		w.Log.Warn("a lane's lease has ended, and its work is left to the next holder", "lane", hold.lane, "error", err)
	}
	if pause := w.countFailure(hold.lane, err); pause > 0 {
		w.Log.Error("work failed and will be tried again", "lane", hold.lane, "in", pause, "error", err)
		resume := Yield(hold.alive)
		Sleep(w.taking, pause)
		resume()
	}
	letGo()
	if err := w.Store.Release(calls, claim.Lease); err != nil {
		w.Log.Warn("cannot release a lane, which waits until its lease lapses", "lane", hold.lane, "error", err)
	}
	w.busy.Add(-1)
	w.Wake()
}

// countFailure returns how long the lane must rest.
func (w *Worker) countFailure(lane string, err error) time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil || Interrupted(err) {
		delete(w.failures, lane)
		return 0
	}
	w.failures[lane]++
	return Backoff(w.failures[lane], longestPause)
}
