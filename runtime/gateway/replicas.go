package gateway

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/assets"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
)

const (
	// leadLease is held by one serving replica, which does the housekeeping. While it is free, none serves.
	leadLease    = "gateway"
	topicServing = "gateway.serving"
	// topicWhoServes asks for topicServing, since the lease outlasts a replica that was killed.
	topicWhoServes = "gateway.whoServes"
	// startPatience is how long a start waits for that answer, or for the lease.
	startPatience = 5 * time.Second
	pingLimit     = 2 * time.Second
	// pingPause keeps a route that needs no token from loading the store.
	pingPause = time.Second

	// eventLifetime is how long a finished event is kept, and so how long a repeat of it is recognised.
	eventLifetime = 7 * 24 * time.Hour
	// greatLeap is a jump of the clock after which nothing is pruned for as long again, since the clock may be wrong.
	greatLeap = 24 * time.Hour
)

// seekLead takes the lead's lease, unless a replica says that it serves, or the lease stays held for patience.
func (p *parts) seekLead(ctx context.Context, patience time.Duration) (held context.Context, release func(), first bool, err error) {
	asking, answered := context.WithTimeout(ctx, patience)
	defer answered()
	peers.Hear(p.peers, topicServing, func(string) { answered() })
	free := peers.NewBell()
	defer p.peers.Watch(plugin.TopicFree, leadLease, free.Ring)()
	for {
		if held, release, first, err = p.peers.Try(context.WithoutCancel(ctx), leadLease); first || err != nil {
			return held, release, first, err
		}
		peers.Tell(p.peers, topicWhoServes, "")
		if !p.peers.Await(asking, free) {
			return nil, nil, false, ctx.Err()
		}
	}
}

// lead does the housekeeping whenever no other replica does, until Close. It reports whether another was serving already.
func (g *Gateway) lead(ctx context.Context, p *parts) (joined bool, err error) {
	held, release, first, err := p.seekLead(ctx, startPatience)
	if err != nil {
		return false, err
	}
	// Watched from before the first input, so that a leap also counts when this replica leads only later.
	jumps := g.Clock.Jumps()
	g.background(func(ctx context.Context) {
		peers.Hear(p.peers, topicWhoServes, func(string) {
			if ctx.Err() == nil {
				peers.Tell(p.peers, topicServing, "")
			}
		})
		peers.Tell(p.peers, topicServing, "")
		if first {
			term, end := context.WithCancel(held)
			stop := context.AfterFunc(ctx, end)
			g.keepHouse(term, p, jumps)
			stop()
			end()
			release()
		}
		for ctx.Err() == nil {
			_ = p.peers.Hold(ctx, leadLease, func(ctx context.Context) error { // a lease that is lost is sought again
				peers.Tell(p.peers, topicServing, "")
				g.keepHouse(ctx, p, jumps)
				return nil
			})
		}
	})
	return !first, nil
}

func (g *Gateway) keepHouse(ctx context.Context, p *parts, jumps func() time.Duration) {
	for pause := time.Minute; queue.Sleep(ctx, pause); {
		if jumps() > greatLeap {
			g.Log.Warn("the clock has leapt forward, so old events are kept for another day")
			pause = greatLeap
			continue
		}
		pause = time.Hour
		err := p.store.Prune(ctx, g.Clock.Now().Add(-eventLifetime))
		if err == nil && p.peers != nil {
			err = p.runner.Tidy(ctx)
		}
		if err != nil && ctx.Err() == nil {
			g.Log.Warn("cannot delete old events", "error", err)
		}
	}
}

// othersServe is for a command. It must not hold up the sessions of replicas that serve, or that begin to while it runs.
func (g *Gateway) othersServe(ctx context.Context, p *parts) (bool, error) {
	peers.Hear(p.peers, topicServing, func(string) { p.runner.StepBack() })
	_, release, alone, err := p.seekLead(ctx, peers.LeaseTTL+peers.PollInterval)
	if alone {
		release()
	}
	return !alone, err
}

// withSharedLedger gives a new replica the last record of what was installed. Without it, an
// earlier build's instructions in a shared workspace would pass for edited, and be kept for ever.
func (p *parts) withSharedLedger(ctx context.Context, agentID, file string, install func() error) error {
	if p.peers == nil {
		return install()
	}
	ledgers := records.Table[string]{Store: p.store, Space: "installed"}
	shared, err := ledgers.Get(ctx, agentID)
	if _, absent := os.Stat(file); err == nil && absent != nil {
		err = assets.WriteFile(file, []byte(shared.Value))
	}
	if err == nil || errors.Is(err, plugin.ErrNotFound) {
		err = install()
	}
	if own, _ := os.ReadFile(file); err == nil && len(own) > 0 && string(own) != shared.Value {
		return ledgers.Commit(ctx, ledgers.Put(agentID, string(own)))
	}
	return err
}

// storeProbe remembers for a moment whether a shared store answers.
type storeProbe struct {
	mu    sync.Mutex
	asked time.Time
	away  bool
}

func (s *storeProbe) isAway(ctx context.Context, store plugin.Store) bool {
	shared, ok := store.(plugin.SharedStore)
	if !ok {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.asked) >= pingPause {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pingLimit)
		defer cancel()
		s.away = shared.Ping(ctx) != nil
		s.asked = time.Now()
	}
	return s.away
}
