package postgres

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// backlogBytes bounds the signals that wait for a server that is away, or for a slow handler.
	backlogBytes = 32 << 20
	// signalOverhead is what a waiting signal counts for beside its data.
	signalOverhead = 100
)

// backlog is a queue of signals that never makes the sender wait. When it is full, TopicMissed replaces its contents.
type backlog struct {
	mu      sync.Mutex
	signals []plugin.Signal
	bytes   int
	filled  chan struct{}
}

func newBacklog() *backlog { return &backlog{filled: make(chan struct{}, 1)} }

func (b *backlog) add(signals ...plugin.Signal) {
	if len(signals) == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bytes > backlogBytes {
		b.signals, b.bytes = []plugin.Signal{{Topic: plugin.TopicMissed}}, 0
	}
	b.signals = append(b.signals, signals...)
	for _, signal := range signals {
		b.bytes += len(signal.Data) + signalOverhead
	}
	select {
	case b.filled <- struct{}{}:
	default:
	}
}

// await reports false once ctx has ended.
func (b *backlog) await(ctx context.Context) bool {
	select {
	case <-b.filled:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// take empties the backlog. Of several wake-ups for one queue it keeps the last.
func (b *backlog) take() []plugin.Signal {
	b.mu.Lock()
	signals := b.signals
	b.signals, b.bytes = nil, 0
	b.mu.Unlock()
	woken := map[string]bool{}
	kept := len(signals)
	for _, signal := range slices.Backward(signals) {
		if signal.Topic == plugin.TopicWork {
			if woken[string(signal.Data)] {
				continue
			}
			woken[string(signal.Data)] = true
		}
		kept--
		signals[kept] = signal
	}
	return signals[kept:]
}

func (s *store) Publish(topic string, data []byte) {
	s.outgoing.add(plugin.Signal{From: s.Replica(), Topic: topic, Data: data})
}

// announce tells every replica, this one included, of what none of its callers did.
func (s *store) announce(signals ...plugin.Signal) {
	s.outgoing.add(signals...)
	s.incoming.add(signals...)
}

func goneSignal(id int64) plugin.Signal {
	return plugin.Signal{Topic: plugin.TopicGone, Data: []byte(replicaName(id))}
}

// sendSignals sends whatever has gathered during the last round trip as one packet. It is no part of
// any commit, because NOTIFY holds a lock on the whole server until its transaction has been flushed.
func (s *store) sendSignals(life context.Context) {
	for s.outgoing.await(life) {
		signals := s.outgoing.take()
		if len(signals) == 0 {
			continue
		}
		pieces := s.pack(signals)
		// What has been taken goes out also when the store is being closed.
		ctx, cancel := context.WithCancel(context.Background())
		stop := context.AfterFunc(life, func() { time.AfterFunc(lastChance, cancel) })
		_, err := s.persist(ctx, func(ctx context.Context, conn *pgx.Conn) error { return s.notify(ctx, conn, pieces) })
		stop()
		cancel()
		if err != nil {
			s.outgoing.markLoss()
			sleep(life, longestPause)
		}
	}
}

// markLoss puts TopicMissed before all that waits.
func (b *backlog) markLoss() {
	b.add(plugin.Signal{Topic: plugin.TopicMissed})
	b.mu.Lock()
	defer b.mu.Unlock()
	rest := slices.DeleteFunc(b.signals, func(signal plugin.Signal) bool { return signal.Topic == plugin.TopicMissed })
	b.signals = slices.Insert(rest, 0, plugin.Signal{Topic: plugin.TopicMissed})
}

func (s *store) pack(signals []plugin.Signal) []string {
	return encodePacket(s.Replica(), s.packets.Add(1), signals)
}

// notify uses one transaction, whose notifications arrive together and in order.
func (s *store) notify(ctx context.Context, conn *pgx.Conn, pieces []string) error {
	_, err := conn.Exec(ctx, `SELECT pg_notify($1, piece) FROM unnest($2::text[]) AS piece`, s.channel, pieces)
	return err
}

type subscribers struct {
	mu sync.Mutex
	// list is replaced and never changed, so that delivery needs no lock.
	list []*subscriber
}

type subscriber struct {
	handle    func(plugin.Signal)
	cancelled atomic.Bool
}

func (s *store) Subscribe(handle func(plugin.Signal)) (cancel func()) {
	all, added := &s.subscribers, &subscriber{handle: handle}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.list = append(slices.Clip(all.list), added)
	return func() {
		added.cancelled.Store(true)
		all.mu.Lock()
		defer all.mu.Unlock()
		all.list = slices.DeleteFunc(slices.Clone(all.list), func(other *subscriber) bool { return other == added })
	}
}

func (s *store) deliverSignals(life context.Context) {
	for s.incoming.await(life) {
		for _, signal := range s.incoming.take() {
			s.subscribers.mu.Lock()
			list := s.subscribers.list
			s.subscribers.mu.Unlock()
			for _, one := range list {
				if !one.cancelled.Load() && life.Err() == nil {
					s.deliver(one, signal)
				}
			}
		}
	}
}

func (s *store) deliver(to *subscriber, signal plugin.Signal) {
	err := plugin.Protect(func() error {
		to.handle(signal)
		return nil
	})
	if err != nil {
		s.log.Error("a signal's handler failed", "topic", signal.Topic, "error", err)
	}
}
