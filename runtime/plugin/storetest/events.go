package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func describe(e plugin.Event) string {
	return fmt.Sprintln(e.ID, e.Queue, e.Lane, e.Key, string(e.Payload), e.State, e.Attempts, e.Due.UTC(), string(e.Result), e.Created.UTC())
}

func enqueue(s *subject) {
	want := plugin.Event{Queue: "in", Lane: "a", Key: "k", Payload: []byte(`{"b": 1, "a":"é"}`), Due: at(5), Created: at(1)}
	stored := s.add(want)
	want.ID, want.State = stored.ID, plugin.EventPending
	s.equal("the new event", describe(stored), describe(want))

	want.State, want.Attempts, want.Due, want.Result = plugin.EventDone, 2, time.Time{}, []byte(`"ok"`)
	s.commit(plugin.Change{Updates: []plugin.Event{{ID: want.ID, State: want.State, Attempts: 2, Result: want.Result}}})
	repeat, fresh, err := s.Enqueue(s.ctx, plugin.Event{Queue: "other", Lane: "b", Key: "k"})
	s.check(err)
	s.equal("freshness of a repeat", fresh, false)
	s.equal("the repeat", describe(repeat), describe(want))
	found, err := s.Event(s.ctx, "k")
	s.check(err)
	s.equal("the event by its key", describe(found), describe(want))
	_, err = s.Event(s.ctx, "K")
	s.fails("an unknown key", err, plugin.ErrNotFound)

	s.commit(plugin.Change{Enqueue: []plugin.Event{{Queue: "in", Key: "z"}, {Queue: "in", Key: "k"}, {Queue: "in", Key: "y"}, {Queue: "in", Key: "z"}}})
	s.wantEvents(plugin.EventFilter{}, "[k z y]")

	one, two := s.add(plugin.Event{Queue: "in"}), s.add(plugin.Event{Queue: "in"})
	s.equal("events without a key are never repeats", one.ID < two.ID, true)
	s.equal("Created defaults to the present", time.Since(one.Created).Abs() < time.Hour, true)
}

func claimOrder(s *subject) {
	b1 := s.add(plugin.Event{Queue: "in", Lane: "b", Key: "b1"})
	s.add(plugin.Event{Queue: "in", Lane: "a", Key: "a1"})
	s.add(plugin.Event{Queue: "out", Lane: "b", Key: "out1"})
	s.add(plugin.Event{Queue: "in", Lane: "b", Key: "b2"})
	b := s.claim("in", at(0), "[b1 b2]")
	a := s.claim("in", at(0), "[a1]")
	s.add(plugin.Event{Queue: "in", Lane: "b", Key: "b3"})
	s.equal("NextDue with only held lanes", s.claim("in", at(0), "[]").NextDue.IsZero(), true)
	s.claim("out", at(0), "[out1]")
	s.claim("unknown", at(0), "[]")

	s.check(s.Renew(s.ctx, b.Lease, ttl))
	s.commit(plugin.Change{Lease: b.Lease, Updates: []plugin.Event{{ID: b1.ID, State: plugin.EventDone}}})
	s.check(s.Release(s.ctx, b.Lease))
	s.check(s.Release(s.ctx, a.Lease))
	s.claim("in", at(0), "[a1]")
	s.claim("in", at(0), "[b2 b3]")
	s.fails("a commit under the lane's earlier lease", s.Commit(s.ctx, plugin.Change{Lease: b.Lease}), plugin.ErrLeaseLost)
	s.check(s.Release(s.ctx, b.Lease))
	s.claim("in", at(0), "[]")
}

func dueTimes(s *subject) {
	s.add(plugin.Event{Queue: "in", Lane: "a", Key: "a1", Due: at(20)})
	s.add(plugin.Event{Queue: "in", Lane: "a", Key: "a2"})
	b1 := s.add(plugin.Event{Queue: "in", Lane: "b", Key: "b1", Due: at(10)})
	s.equal("NextDue", s.claim("in", at(10).Add(-time.Millisecond), "[]").NextDue.UTC(), at(10).UTC())
	b := s.claim("in", at(10), "[b1]")
	s.commit(plugin.Change{Lease: b.Lease, Updates: []plugin.Event{{ID: b1.ID, State: plugin.EventPending, Attempts: 1, Due: at(15)}}})
	s.equal("NextDue beside a held lane", s.claim("in", at(10), "[]").NextDue.UTC(), at(20).UTC())
	s.check(s.Release(s.ctx, b.Lease))
	s.equal("NextDue of a retry", s.claim("in", at(10), "[]").NextDue.UTC(), at(15).UTC())
	s.claim("in", at(30), "[a1 a2]")
	s.claim("in", at(14), "[]")
	s.equal("attempts", s.claim("in", at(15), "[b1]").Events[0].Attempts, 1)
}

func eventFilters(s *subject) {
	s.add(plugin.Event{Queue: "out", Lane: "b", Key: "1"})
	s.finish(s.add(plugin.Event{Queue: "in", Lane: "a", Key: "2", Created: at(9)}), plugin.EventParked)
	s.add(plugin.Event{Queue: "in", Lane: "b", Key: "3"})
	s.add(plugin.Event{Queue: "in", Lane: "a", Key: "4"})
	s.finish(s.add(plugin.Event{Queue: "out", Lane: "a", Key: "5", Created: at(1)}), plugin.EventParked)
	for filter, want := range map[plugin.EventFilter]string{
		{}:                                       "[1 2 3 4 5]",
		{Limit: 2}:                               "[1 2]",
		{Queue: "in"}:                            "[2 3 4]",
		{Lane: "a"}:                              "[2 4 5]",
		{State: plugin.EventPending}:             "[1 3 4]",
		{State: plugin.EventPending, Lane: "b"}:  "[1 3]",
		{State: plugin.EventParked}:              "[2 5]",
		{State: plugin.EventParked, Queue: "in"}: "[2]",
		{State: plugin.EventDone}:                "[]",
	} {
		s.wantEvents(filter, want)
	}
}

func prune(s *subject) {
	s.finish(s.add(plugin.Event{Key: "recent", Created: at(10)}), plugin.EventDone)
	s.add(plugin.Event{Key: "pending", Created: at(0)})
	var last plugin.Event
	for _, state := range []plugin.EventState{plugin.EventParked, plugin.EventFailed, plugin.EventDone} {
		last = s.add(plugin.Event{Key: string(state), Created: at(9)})
		s.finish(last, state)
	}
	s.check(s.Prune(s.ctx, at(10)))
	s.wantEvents(plugin.EventFilter{}, "[recent pending parked]")
	s.restart()
	s.equal("a pruned ID is not used again", s.add(plugin.Event{Key: "done"}).ID > last.ID, true)
}

// claimsMatchModel compares random work with a plain list of the pending events.
func claimsMatchModel(s *subject) {
	random := rand.New(rand.NewPCG(1, 2))
	var pending []plugin.Event
	held := map[string]plugin.Lease{}
	for step := range 600 {
		lane, when := fmt.Sprint(random.IntN(12)), at(random.IntN(20))
		switch action := random.IntN(5); {
		case action == 0 || len(pending) == 0:
			pending = append(pending, s.add(plugin.Event{Queue: "in", Lane: lane, Key: fmt.Sprint(step), Due: when}))
		case action == 1:
			i := random.IntN(len(pending))
			pending[i].Due = when
			if random.IntN(2) == 0 {
				pending[i].State = plugin.EventDone
			}
			s.commit(plugin.Change{Updates: pending[i : i+1], Volatile: true})
			pending = slices.DeleteFunc(pending, func(e plugin.Event) bool { return e.State == plugin.EventDone })
		case action == 2:
			want, nextDue := expectedClaim(pending, held, when)
			claim := s.claim("in", when, fmt.Sprint(eventKeys(want)))
			s.equal("NextDue", claim.NextDue.UTC(), nextDue.UTC())
			if len(want) > 0 {
				held[want[0].Lane] = claim.Lease
			}
		default:
			s.check(s.Release(s.ctx, held[lane]))
			delete(held, lane)
		}
	}
}

func expectedClaim(pending []plugin.Event, held map[string]plugin.Lease, now time.Time) (_ []plugin.Event, nextDue time.Time) {
	seen := map[string]bool{}
	for _, head := range pending {
		if _, busy := held[head.Lane]; busy || seen[head.Lane] {
			continue
		}
		seen[head.Lane] = true
		if !head.Due.After(now) {
			return slices.DeleteFunc(slices.Clone(pending), func(e plugin.Event) bool { return e.Lane != head.Lane }), time.Time{}
		}
		if nextDue.IsZero() || head.Due.Before(nextDue) {
			nextDue = head.Due
		}
	}
	return nil, nextDue
}

func namedLeases(s *subject) {
	acquire := func(name string, want bool) plugin.Lease { return s.acquire(name, ttl, want) }
	old := acquire("cron", true)
	acquire("cron", false)
	acquire("telegram", true)
	s.check(s.Renew(s.ctx, old, ttl))
	s.commit(plugin.Change{Lease: old})
	s.check(s.Release(s.ctx, old))
	s.equal("tokens differ", acquire("cron", true).Token != old.Token, true)
	s.fails("renewing a released lease", s.Renew(s.ctx, old, ttl), plugin.ErrLeaseLost)
	s.check(s.Release(s.ctx, old))
	acquire("cron", false)
}
