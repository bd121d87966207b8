package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// patience is only ever used up by a test that fails.
const patience = 30 * time.Second

// replica opens the same data once more.
func (s *subject) replica() *subject {
	s.t.Helper()
	ability[plugin.SharedStore](s)
	return s.beside(s.open())
}

type inbox struct {
	*subject
	signals chan plugin.Signal
}

func (s *subject) listen() inbox {
	in := inbox{s, make(chan plugin.Signal, 10_000)}
	s.t.Cleanup(ability[plugin.SharedStore](s).Subscribe(func(signal plugin.Signal) { in.signals <- signal }))
	return in
}

// next returns the next signal on a topic.
func (in inbox) next(topic string) plugin.Signal {
	in.t.Helper()
	for limit := time.After(patience); ; {
		select {
		case signal := <-in.signals:
			if signal.Topic == topic {
				return signal
			}
		case <-limit:
			in.t.Fatalf("no signal came on %s", topic)
		}
	}
}

func (in inbox) want(topic, data string) {
	in.t.Helper()
	in.equal("the signal on "+topic, string(in.next(topic).Data), data)
}

func (s *subject) acquire(name string, ttl time.Duration, want bool) plugin.Lease {
	s.t.Helper()
	lease, ok, err := s.Acquire(s.ctx, name, ttl)
	s.check(err)
	s.equal("acquiring "+name, ok, want)
	return lease
}

func sharedLeases(s *subject) {
	other := s.replica()
	told := s.listen()
	s.add(plugin.Event{Queue: "in", Lane: "a", Key: "a1"})
	lane := other.claim("in", at(0), "[a1]").Lease
	s.claim("in", at(0), "[]")
	s.acquire("in/a", ttl, true)
	name := other.acquire("poll", ttl, true)
	s.acquire("poll", ttl, false)
	s.check(other.Release(s.ctx, name))
	told.want(plugin.TopicFree, "poll")

	other.acquire("poll", ttl, true)
	gone := ability[plugin.SharedStore](other).Replica()
	other.restart()
	told.want(plugin.TopicGone, gone)
	s.equal("a replica's name is used again", ability[plugin.SharedStore](other).Replica() == gone, false)
	s.fails("a commit under a closed store's lease", other.Commit(s.ctx, plugin.Change{Lease: lane}), plugin.ErrLeaseLost)
	s.claim("in", at(0), "[a1]")
	s.acquire("poll", ttl, true)
}

// lapsedLeases claims at a time long past, which must not matter: leases lapse by the store's clock.
func lapsedLeases(s *subject) {
	other := s.replica()
	told := other.listen()
	event := s.add(plugin.Event{Queue: "in", Lane: "a", Key: "a1"})
	told.want(plugin.TopicWork, "in")
	late, err := s.Claim(s.ctx, "in", time.UnixMilli(1), time.Millisecond)
	s.check(err)
	s.equal("the short claim", eventKeys(late.Events), "[a1]")
	told.want(plugin.TopicWork, "in")
	name := s.acquire("poll", time.Millisecond, true)
	told.want(plugin.TopicFree, "poll")
	s.fails("renewing a lapsed name", s.Renew(s.ctx, name, ttl), plugin.ErrLeaseLost)

	taken := other.claim("in", at(0), "[a1]")
	s.fails("a late write", s.Commit(s.ctx, plugin.Change{
		Lease: late.Lease, Entries: []plugin.Entry{entry("t", 1, `"late"`)}, Updates: []plugin.Event{{ID: event.ID, State: plugin.EventDone}},
	}), plugin.ErrLeaseLost)
	s.fails("renewing a lane that was taken over", s.Renew(s.ctx, late.Lease, ttl), plugin.ErrLeaseLost)
	s.check(s.Release(s.ctx, late.Lease))
	s.claim("in", at(1e9), "[]")
	other.commit(plugin.Change{Lease: taken.Lease, Entries: []plugin.Entry{entry("t", 1, `"in time"`)}})
	s.wantTranscript("t", 0, `[1:"in time"]`)
	s.wantEvents(plugin.EventFilter{State: plugin.EventPending}, "[a1]")
}

// orderAcrossReplicas adds to one lane from all sides while it is worked off. No event may turn up behind one with a higher ID.
func orderAcrossReplicas(s *subject) {
	const workers, each = 6, 15
	replicas := []*subject{s, s.replica(), s.replica()}
	var last, done atomic.Int64
	s.inParallel(workers, func(worker int) error {
		own := replicas[worker%len(replicas)]
		for range each {
			_, _, err := own.Enqueue(s.ctx, plugin.Event{Queue: "in", Lane: "a"})
			claim, claimErr := own.Claim(s.ctx, "in", at(0), ttl)
			if err := errors.Join(err, claimErr); err != nil {
				return err
			}
			for i, event := range claim.Events {
				if before := last.Swap(event.ID); before >= event.ID {
					return fmt.Errorf("event %d ran after event %d", event.ID, before)
				}
				claim.Events[i].State = plugin.EventDone
				done.Add(1)
			}
			if err := errors.Join(own.Commit(s.ctx, plugin.Change{Lease: claim.Lease, Updates: claim.Events}), own.Release(s.ctx, claim.Lease)); err != nil {
				return err
			}
		}
		return nil
	})
	rest, err := s.Claim(s.ctx, "in", at(0), ttl)
	s.check(err)
	s.equal("events that ran or can be claimed", int(done.Load())+len(rest.Events), workers*each)
}

// crossedCommits has two turns write to each other's lanes, and to the same records in opposite orders.
func crossedCommits(s *subject) {
	const rounds = 20
	replicas, names := []*subject{s, s.replica()}, []string{"a", "b"}
	var leases []plugin.Lease
	for i, name := range names {
		s.add(plugin.Event{Queue: "in", Lane: name, Key: name})
		leases = append(leases, replicas[i].claim("in", at(0), "["+name+"]").Lease)
	}
	s.inParallel(2, func(i int) (err error) {
		for range rounds {
			err = errors.Join(err, replicas[i].Commit(s.ctx, plugin.Change{
				Lease: leases[i], Enqueue: []plugin.Event{{Queue: "in", Lane: names[1-i]}},
				Records: []plugin.RecordWrite{{Space: "kv", Key: names[i]}, {Space: "kv", Key: names[1-i]}},
			}))
		}
		return err
	})
	s.wantRecord("kv", "a", "", 2*rounds)
	events, err := s.Events(s.ctx, plugin.EventFilter{})
	s.check(err)
	s.equal("events", len(events), 2+2*rounds)
}

func signals(s *subject) {
	second, third := s.replica(), s.replica()
	sender := ability[plugin.SharedStore](s)
	s.check(sender.Ping(s.ctx))
	own, inboxes := s.listen(), []inbox{second.listen(), third.listen()}
	ability[plugin.SharedStore](second).Subscribe(func(signal plugin.Signal) { s.t.Errorf("a cancelled handler got a signal on %s", signal.Topic) })()
	sent := [][]byte{nil, []byte("same"), []byte("same"), bytes.Repeat([]byte("\x00\xff é"), 100_000)}
	for size := 5800; size < 8100; size += 23 {
		sent = append(sent, bytes.Repeat([]byte{byte(size)}, size))
	}
	for _, data := range sent {
		sender.Publish("a topic\x00", data)
	}
	for _, in := range inboxes {
		for i, data := range sent {
			got := in.next("a topic\x00")
			s.equal(fmt.Sprintf("the sender of signal %d, and whether it is whole", i), []any{got.From, bytes.Equal(got.Data, data)}, []any{sender.Replica(), true})
		}
	}
	// An echo would have come before this.
	ability[plugin.SharedStore](second).Publish("a topic\x00", []byte("answer"))
	own.want("a topic\x00", "answer")

	ability[plugin.SharedStore](third).Publish("last", []byte("words"))
	third.restart()
	own.want("last", "words")
}

func wakeUps(s *subject) {
	told := s.replica().listen()
	event := s.add(plugin.Event{Queue: "added", Lane: "a", Key: "a1"})
	told.want(plugin.TopicWork, "added")
	claim := s.claim("added", at(0), "[a1]")
	s.commit(plugin.Change{Lease: claim.Lease, Enqueue: []plugin.Event{{Queue: "committed"}}})
	told.want(plugin.TopicWork, "committed")
	s.check(s.Release(s.ctx, claim.Lease))
	told.want(plugin.TopicWork, "added")
	s.commit(plugin.Change{Updates: []plugin.Event{{ID: event.ID, State: plugin.EventPending, Due: at(5)}}})
	told.want(plugin.TopicWork, "added")
}
