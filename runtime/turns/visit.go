package turns

import (
	"context"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/queue"
)

// visit is a command's short use of the state while no gateway runs. It must
// not begin other sessions' turns, which it would cut off as it exits.
type visit struct {
	mu sync.Mutex
	// wanted holds, for each session, a channel that is closed once the command has an input for it.
	wanted map[string]chan struct{}
	over   chan struct{}
	ending sync.Once
}

// OnlyOwnSessions limits the runner to the sessions that this process gives an input. Call it before Start.
func (r *Runner) OnlyOwnSessions() {
	r.visit = &visit{wanted: map[string]chan struct{}{}, over: make(chan struct{})}
}

// StepBack leaves all turns that have not begun to the replicas that serve.
func (r *Runner) StepBack() {
	for _, worker := range r.workers {
		worker.Retire()
	}
	r.visit.end()
}

func (v *visit) add(sessionKey string) {
	if v == nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if signal := v.signal(sessionKey); !isClosed(signal) {
		close(signal)
	}
}

func (v *visit) end() {
	if v != nil {
		v.ending.Do(func() { close(v.over) })
	}
}

// signal needs mu.
func (v *visit) signal(sessionKey string) chan struct{} {
	if v.wanted[sessionKey] == nil {
		v.wanted[sessionKey] = make(chan struct{})
	}
	return v.wanted[sessionKey]
}

// holdBack keeps a session that is not wanted claimed, until it is or the visit ends, and reports whether it did.
func (r *Runner) holdBack(ctx context.Context, sessionKey string) bool {
	v := r.visit
	if v == nil {
		return false
	}
	v.mu.Lock()
	wanted := v.signal(sessionKey)
	v.mu.Unlock()
	if isClosed(wanted) {
		return false
	}
	defer queue.Yield(ctx)()
	select {
	case <-wanted:
	case <-v.over:
	}
	return true
}

func isClosed(signal chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
