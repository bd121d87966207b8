package network

import (
	"context"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// attempt is a handle whose closing aborts an operation. The engine's own cancelling drops the outcome, and with it
// the number of whatever the operation had just opened.
type attempt struct {
	ctx    context.Context
	cancel context.CancelFunc
}

// Close aborts the operation if it still runs.
func (a *attempt) Close() error {
	a.cancel()
	return nil
}

func beginAttempt(_ context.Context, host *engine.Host, _ engine.None) (int, error) {
	ctx, cancel := context.WithCancel(host.Context())
	return host.Add(&attempt{ctx, cancel}), nil
}

// attempted is the input of an operation, with an attempt if it may be aborted.
type attempted[In any] struct {
	Attempt int `json:"attempt"`
	Input   In  `json:"input"`
}

// opening wraps a function that returns a handle and may be aborted.
func opening[In, Out any](open func(context.Context, *engine.Host, In) (Out, error)) engine.Op {
	return engine.Outside(func(ctx context.Context, host *engine.Host, in attempted[In]) (out Out, _ error) {
		if in.Attempt == 0 {
			return open(ctx, host, in.Input)
		}
		a, err := engine.Handle[*attempt](host, in.Attempt)
		if err != nil {
			return out, err
		}
		return open(a.ctx, host, in.Input)
	})
}
