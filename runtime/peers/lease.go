package peers

import (
	"context"
	"errors"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// LeaseTTL is how long the work of a replica that has fallen silent waits for another.
	LeaseTTL = 30 * time.Second
	// trustedFor ends a holder's work a little before the store can give it to another.
	trustedFor   = LeaseTTL - 2*time.Second
	renewalPause = LeaseTTL / 6
	retryPause   = time.Second
)

// Keep renews a lease that was asked for at a time. The context ends with
// [plugin.ErrLeaseLost] when the lease does, or when a shared store has not
// confirmed it for so long that it may have. Only work that lasts costs a goroutine.
func (p *Peers) Keep(ctx context.Context, store plugin.LeaseStore, lease plugin.Lease, asked time.Time) (held context.Context, stop func()) {
	held, end := context.WithCancelCause(ctx)
	var lapse *time.Timer
	if p != nil {
		lapse = time.AfterFunc(trustedFor-time.Since(asked), func() { end(plugin.ErrLeaseLost) })
	}
	renewal := time.AfterFunc(renewalPause, func() {
		for held.Err() == nil {
			asked, pause := time.Now(), renewalPause
			switch err := store.Renew(held, lease, LeaseTTL); {
			case errors.Is(err, plugin.ErrLeaseLost):
				end(err)
			case err != nil:
				pause = retryPause
			case lapse != nil:
				lapse.Reset(trustedFor - time.Since(asked))
			}
			select {
			case <-time.After(pause):
			case <-held.Done():
			}
		}
	})
	return held, func() {
		end(nil)
		if renewal.Stop(); lapse != nil {
			lapse.Stop()
		}
	}
}

// Try takes a named lease unless another replica has it. held lasts as long as the lease and ctx do.
func (p *Peers) Try(ctx context.Context, name string) (held context.Context, release func(), ok bool, err error) {
	if p == nil {
		return ctx, func() {}, true, nil
	}
	asked := time.Now()
	lease, ok, err := p.store.Acquire(ctx, name, LeaseTTL)
	if err != nil || !ok {
		return nil, nil, false, err
	}
	held, stop := p.Keep(ctx, p.store, lease, asked)
	return held, func() {
		stop()
		_ = p.store.Release(context.WithoutCancel(ctx), lease) // otherwise it lapses
	}, true, nil
}

// Hold waits until no other replica has a named lease, and then runs work under it.
func (p *Peers) Hold(ctx context.Context, name string, work func(context.Context) error) error {
	free := NewBell()
	defer p.Watch(plugin.TopicFree, name, free.Ring)()
	for {
		// A store that is away is reported by those who cannot go on without it.
		if held, release, ok, _ := p.Try(ctx, name); ok {
			defer release()
			err := work(held)
			if ctx.Err() == nil && held.Err() != nil {
				return context.Cause(held)
			}
			return err
		}
		if !p.Await(ctx, free) {
			return context.Cause(ctx)
		}
	}
}
