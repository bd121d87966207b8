// Package peers connects a gateway to the replicas that share its store.
package peers

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// PollInterval is how long something can go unnoticed when its signal is lost without a trace.
const PollInterval = 5 * time.Second

// Peers are the other replicas. It is nil for a gateway that has its store to
// itself: then nothing is sent, heard or polled, and every lease is at hand.
type Peers struct {
	store plugin.SharedStore
	log   *slog.Logger
}

// Of returns nil unless the store can be shared.
func Of(store plugin.Store, log *slog.Logger) *Peers {
	if shared, ok := store.(plugin.SharedStore); ok {
		return &Peers{shared, log}
	}
	return nil
}

// Tell sends a value to the other replicas. It never waits, and the value may not arrive.
func Tell[T any](p *Peers, topic string, value T) {
	if p == nil {
		return
	}
	data, err := json.Marshal(value)
	if err != nil {
		p.log.Warn("cannot tell the other replicas", "topic", topic, "error", err)
		return
	}
	p.store.Publish(topic, data)
}

// Hear passes on what the other replicas tell, in each one's order, until the store is closed.
func Hear[T any](p *Peers, topic string, handle func(T)) {
	if p == nil {
		return
	}
	p.store.Subscribe(func(signal plugin.Signal) {
		if signal.Topic != topic {
			return
		}
		// During an update, the sender may be another build.
		err := plugin.Protect(func() error {
			var value T
			if err := json.Unmarshal(signal.Data, &value); err != nil {
				return err
			}
			handle(value)
			return nil
		})
		if err != nil {
			p.log.Warn("cannot follow another replica's signal", "topic", topic, "error", err)
		}
	})
}

// Everywhere returns a function that calls handle on this replica and on all others.
func Everywhere[T any](p *Peers, topic string, handle func(T)) func(T) {
	if p == nil {
		return handle
	}
	Hear(p, topic, handle)
	return func(value T) {
		handle(value)
		Tell(p, topic, value)
	}
}

// Watch calls look for each signal on a topic, and whenever one may have been
// lost. A subject, unless empty, must be the signal's data. look must not block.
func (p *Peers) Watch(topic, subject string, look func()) (cancel func()) {
	if p == nil {
		return func() {}
	}
	return p.store.Subscribe(func(signal plugin.Signal) {
		if signal.Topic == plugin.TopicMissed || signal.Topic == topic && (subject == "" || subject == string(signal.Data)) {
			look()
		}
	})
}

// Poll fires when it is time to look at the store unasked. For a lone gateway it never does.
func (p *Peers) Poll() <-chan time.Time {
	if p == nil {
		return nil
	}
	return time.After(PollInterval)
}

// Bell wakes one goroutine. Rings that come while it is busy count as one.
type Bell chan struct{}

// NewBell returns a silent bell.
func NewBell() Bell { return make(Bell, 1) }

// Ring never blocks.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Await waits for the bell or the next poll, and reports false if ctx ended first.
func (p *Peers) Await(ctx context.Context, bell Bell) bool {
	select {
	case <-bell:
	case <-p.Poll():
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
