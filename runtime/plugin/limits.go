package plugin

import (
	"context"
	"errors"
	"time"
)

// ErrBusy refuses an input because too many are waiting. Nothing was stored, and the sender
// should try again after [BusyPause]. A route answers it with 429 and a Retry-After header.
var ErrBusy = errors.New("too many inputs are waiting")

// BusyPause is how long a sender that met a limit is asked to wait.
const BusyPause = 5 * time.Second

// SessionCounter is a [Store] that can count sessions without reading them.
type SessionCounter interface {
	// CountSessions counts an agent's sessions, or all for "".
	CountSessions(ctx context.Context, agentID string) (int, error)
}

// StoreChecker is a [Store] that can test its own files for damage.
type StoreChecker interface {
	// Check reads everything, changes nothing, and says in its error how to recover.
	Check(ctx context.Context) error
}

// LaneSize is the number of pending events in a lane.
type LaneSize struct {
	Queue, Lane string
	Pending     int
}

// PendingCounter is a [Store] that can count pending events without reading them.
type PendingCounter interface {
	// CountPending lists the lanes that have pending events, in no order.
	CountPending(ctx context.Context) ([]LaneSize, error)
}
