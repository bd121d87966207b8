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
