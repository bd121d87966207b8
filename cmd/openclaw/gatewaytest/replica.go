package gatewaytest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Replica returns another gateway of the same build, not yet started. It has its own state folder
// and model, and the same chat service. The project's store must be shared, as [SharedData]'s is.
func (g *Gateway) Replica() *Gateway {
	other := newGateway(g.t, g.Chat.chatService)
	other.project, other.Built = g.project, g.Built
	other.Built.Plugins = maps.Clone(g.Built.Plugins)
	other.Built.Plugins["fake-model"], other.Built.Plugins["fake-chat"] = other.Model.register, other.Chat.register
	for _, pair := range g.environ {
		other.environ = append(other.environ, strings.ReplaceAll(pair, g.StateDir, other.StateDir))
	}
	return other
}

// replicaFaults are the ways in which one replica's store can be made to go wrong, whatever store it is.
type replicaFaults struct {
	idle, muted, deaf atomic.Bool

	mu       sync.Mutex
	leases   map[plugin.Lease]bool
	handlers []*func(plugin.Signal)
}

// TakeWork with false leaves all events to the other replicas.
func (g *Gateway) TakeWork(take bool) {
	g.store.idle.Store(!take)
	g.store.mu.Lock()
	handlers := slices.Clone(g.store.handlers)
	g.store.mu.Unlock()
	for _, handle := range handlers {
		(*handle)(plugin.Signal{Topic: plugin.TopicMissed})
	}
}

// LoseSignals makes a replica miss every signal, without a trace.
func (g *Gateway) LoseSignals(lose bool) { g.store.deaf.Store(lose) }

// LoseLeases ends a replica's leases behind its back, as a long pause of its process would.
func (g *Gateway) LoseLeases() {
	g.store.mu.Lock()
	leases := slices.Collect(maps.Keys(g.store.leases))
	g.store.mu.Unlock()
	for _, lease := range leases {
		if err := g.store.Release(context.Background(), lease); err != nil {
			g.t.Errorf("cannot end the lease %s: %v", lease.Name, err)
		}
	}
}

// mortalReplica is a mortalStore that others share.
type mortalReplica struct {
	plugin.SharedStore
	mortal *mortalStore
}

func (r *mortalReplica) Commit(ctx context.Context, change plugin.Change) error {
	return r.mortal.Commit(ctx, change)
}

func (r *mortalReplica) Enqueue(ctx context.Context, event plugin.Event) (plugin.Event, bool, error) {
	return r.mortal.Enqueue(ctx, event)
}

func (r *mortalReplica) Claim(ctx context.Context, queue string, now time.Time, ttl time.Duration) (plugin.Claim, error) {
	if r.mortal.idle.Load() || r.mortal.dead.Load() {
		return plugin.Claim{}, nil
	}
	claim, err := r.SharedStore.Claim(ctx, queue, now, ttl)
	if len(claim.Events) > 0 && r.mortal.idle.Load() { // it was under way already
		return plugin.Claim{}, r.Release(ctx, claim.Lease)
	}
	r.note(claim.Lease, len(claim.Events) > 0)
	return claim, err
}

func (r *mortalReplica) Acquire(ctx context.Context, name string, ttl time.Duration) (plugin.Lease, bool, error) {
	lease, ok, err := r.SharedStore.Acquire(ctx, name, ttl)
	r.note(lease, ok)
	return lease, ok, err
}

func (r *mortalReplica) Release(ctx context.Context, lease plugin.Lease) error {
	if r.mortal.dead.Load() {
		return errDead
	}
	r.note(lease, false)
	return r.SharedStore.Release(ctx, lease)
}

func (r *mortalReplica) note(lease plugin.Lease, held bool) {
	r.mortal.mu.Lock()
	defer r.mortal.mu.Unlock()
	if r.mortal.leases == nil {
		r.mortal.leases = map[plugin.Lease]bool{}
	}
	if r.mortal.leases[lease] = true; !held {
		delete(r.mortal.leases, lease)
	}
}

func (r *mortalReplica) Publish(topic string, data []byte) {
	if !r.mortal.muted.Load() {
		r.SharedStore.Publish(topic, data)
	}
}

func (r *mortalReplica) Subscribe(handle func(plugin.Signal)) (cancel func()) {
	r.mortal.mu.Lock()
	r.mortal.handlers = append(r.mortal.handlers, &handle)
	r.mortal.mu.Unlock()
	return r.SharedStore.Subscribe(func(signal plugin.Signal) {
		if !r.mortal.deaf.Load() {
			handle(signal)
		}
	})
}
