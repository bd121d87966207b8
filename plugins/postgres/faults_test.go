package postgres

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func lostAnswers(t *testing.T, c *cluster)  { everyCallOnce(t, c, true) }
func lostRequests(t *testing.T, c *cluster) { everyCallOnce(t, c, false) }

// everyCallOnce breaks the connection under each kind of write.
func everyCallOnce(t *testing.T, c *cluster, arrives bool) {
	url, p, ctx := c.Database(t), newProxy(t, c), t.Context()
	s, other := mustOpen(t, p.url(url), quickTiming()), mustOpen(t, url, quickTiming())
	strike := func(mark string) {
		t.Helper()
		want(t, "the last fault has struck", p.fault.Swap(&fault{mark: mark, arrives: arrives}) == nil, true)
	}

	strike("MARK1")
	event, fresh, err := s.Enqueue(ctx, plugin.Event{Queue: "MARK2", Key: "k", Payload: []byte("MARK1")})
	check(t, err)
	want(t, "freshness", fresh, true)

	strike("MARK2")
	held, err := s.Claim(ctx, "MARK2", time.Now(), time.Hour)
	check(t, err)
	want(t, "the claimed events", held.Events, []plugin.Event{event})

	strike("MARK3")
	check(t, s.Commit(ctx, plugin.Change{
		Lease: held.Lease, Enqueue: []plugin.Event{{Queue: "out"}},
		Entries: []plugin.Entry{{SessionID: "t", Seq: 1, Data: []byte("MARK3")}},
		Records: []plugin.RecordWrite{{Key: "guarded", IfVersion: new(int64(0))}, {Key: "plain"}},
	}))
	events, err := s.Events(ctx, plugin.EventFilter{})
	check(t, err)
	want(t, "events", len(events), 2)
	record, err := s.Record(ctx, "", "plain")
	check(t, err)
	want(t, "the record's version", record.Version, 1)

	strike("MARK4")
	_, ok, err := s.Acquire(ctx, "MARK4", time.Hour)
	check(t, err)
	want(t, "the name was acquired", ok, true)

	next := expect(t, other, "news")
	strike(s.channel)
	s.Publish("news", []byte("first"))
	want(t, "the signal", string(next().Data), "first")
	s.Publish("news", []byte("second"))
	want(t, "the signal", string(next().Data), "second")
	strike("no more")
}

func strayLeases(t *testing.T, c *cluster) {
	url, p := c.Database(t), newProxy(t, c)
	waits := quickTiming()
	waits.patience = 0
	s, other := mustOpen(t, p.url(url), waits), mustOpen(t, url, quickTiming())
	enqueue(t, s, "a")
	held := claim(t, s)
	p.fault.Store(&fault{mark: "MARK", arrives: true, thenDown: true})
	_, _, err := s.Acquire(t.Context(), "MARK", time.Hour)
	wantError(t, err, "cannot be reached")
	check(t, s.Release(t.Context(), held.Lease))
	_, ok, err := other.Acquire(t.Context(), "MARK", time.Hour)
	want(t, "the name and the lane are free during the outage", []any{ok, err, len(claim(t, other).Events)}, []any{false, nil, 0})

	freed := expect(t, other, plugin.TopicFree)
	p.setDown(false)
	want(t, "the freed name", string(freed().Data), "MARK")
	want(t, "the freed lane", claim(t, other).Lease.Name, "in/a")
}

// noListener has a server that is full: the pool has a connection, and the listener gets none.
func noListener(t *testing.T, c *cluster) {
	url, p := c.Database(t), newProxy(t, c)
	s := mustOpen(t, p.url(url), quickTiming())
	missed := expect(t, s, plugin.TopicMissed)
	p.shutOut.Store(new("LISTEN"))
	postgrestest.Exec(t, url, fmt.Sprintf(`SELECT pg_terminate_backend(pid) FROM pg_locks
		WHERE locktype = 'advisory' AND classid::bigint << 32 | objid::bigint = %d`, s.id))
	eventually(t, "the listener to be refused", func() bool { return p.refused.Load() > 0 })
	enqueue(t, s, "a")
	for range 3 {
		var held plugin.Claim
		eventually(t, "the lane to be free", func() bool { held = claim(t, s); return len(held.Events) > 0 })
		check(t, s.Release(t.Context(), held.Lease))
	}
	eventually(t, "the server to count as present", func() bool { return s.awaySince.Load() == nil })
	p.shutOut.Store(nil)
	missed()
}

func deadReplica(t *testing.T, c *cluster) {
	url, p := c.Database(t), newProxy(t, c)
	waits := quickTiming()
	waits.absence, waits.comeback = 50*time.Millisecond, 50*time.Millisecond
	victim, heir := mustOpen(t, p.url(url), quickTiming()), mustOpen(t, url, waits)
	enqueue(t, victim, "a")
	held := claim(t, victim)
	gone, missed := expect(t, heir, plugin.TopicGone), expect(t, victim, plugin.TopicMissed)

	p.setDown(true)
	want(t, "who is gone", string(gone().Data), victim.Replica())
	want(t, "the lane that is taken over", claim(t, heir).Lease.Name, "in/a")

	p.setDown(false)
	missed()
	late := plugin.Change{Lease: held.Lease, Entries: []plugin.Entry{{SessionID: "t", Seq: 1}}}
	want(t, "the late write", victim.Commit(t.Context(), late), plugin.ErrLeaseLost)
	enqueue(t, victim, "b")
	want(t, "the lane of the replica that came back", claim(t, victim).Lease.Name, "in/b")
}

func outage(t *testing.T, c *cluster) {
	p := newProxy(t, c)
	waits := quickTiming()
	waits.patience = 50 * time.Millisecond
	s := mustOpen(t, p.url(c.Database(t)), waits)
	p.fault.Store(&fault{mark: "MARK", arrives: true, thenDown: true})
	_, _, err := s.Enqueue(t.Context(), plugin.Event{Key: "MARK"})
	wantError(t, err, "cannot be reached", "the change was stored whole or not at all")
	wantError(t, s.Ping(t.Context()), "cannot be reached")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	want(t, "a cancelled call says so", errors.Is(s.Commit(ended, plugin.Change{}), context.Canceled), true)

	p.setDown(false)
	eventually(t, "the server", func() bool { return s.Ping(t.Context()) == nil })
	_, fresh, err := s.Enqueue(t.Context(), plugin.Event{Key: "MARK"})
	want(t, "the sender's second try", []any{fresh, err}, []any{false, nil})
}

// restart keeps one replica away for longer than a running server would allow it.
func restart(t *testing.T, c *cluster) {
	url, slowPath := c.Database(t), newProxy(t, c)
	waits := quickTiming()
	waits.absence = 300 * time.Millisecond
	watcher, slow := mustOpen(t, url, waits), mustOpen(t, slowPath.url(url), quickTiming())
	missed := expect(t, watcher, plugin.TopicMissed)
	enqueue(t, slow, "a")
	held := claim(t, slow)
	check(t, slow.Commit(t.Context(), plugin.Change{Lease: held.Lease, Entries: []plugin.Entry{{SessionID: "t", Seq: 1}}, Volatile: true}))

	c.Crash()
	slowPath.setDown(true)
	committed := make(chan error)
	go func() {
		committed <- slow.Commit(t.Context(), plugin.Change{Lease: held.Lease, Entries: []plugin.Entry{{SessionID: "t", Seq: 2}}})
	}()
	c.Resume(t)
	missed()
	time.Sleep(2 * waits.absence)
	want(t, "events taken from the slow replica", len(claim(t, watcher).Events), 0)
	slowPath.setDown(false)
	check(t, <-committed)
	entries, err := watcher.Transcript(t.Context(), "t", 0)
	want(t, "the entries", []any{len(entries), err}, []any{2, nil})
}

func TestWhoIsTakenForDead(t *testing.T) {
	for _, test := range []struct {
		name      string
		restarted bool
		// locked has a mark for each second in which the other replica's lock is held.
		locked string
		want   int
	}{
		{"a lock that goes", false, "##..............", 4},
		{"a lock that was gone from the start", false, "................", 2},
		{"a lock that flickers", false, "#..#..#..#..#..#", -1},
		{"slow to return after a restart", true, "..........######", -1},
		{"never back after a restart", true, "................", 10},
		{"back after a restart, and then gone", true, "...#............", 6},
	} {
		w := &watch{store: &store{database: &database{timing: usualTiming()}}}
		got := -1
		for second, mark := range test.locked {
			locked := map[rune][]int64{'#': {7}}[mark]
			if dead := w.judge([]int64{7}, locked, test.restarted, time.Unix(int64(second+1), 0)); len(dead) > 0 && got < 0 {
				got = second
			}
		}
		want(t, test.name, got, test.want)
	}
}

func TestAFullBacklogSaysThatSignalsWereMissed(t *testing.T) {
	topics := func(signals []plugin.Signal) []string {
		return column(signals, func(signal plugin.Signal) string { return signal.Topic })
	}
	b := newBacklog()
	b.add(plugin.Signal{Topic: "huge", Data: make([]byte, backlogBytes+1)})
	b.add(plugin.Signal{Topic: "next"})
	want(t, "after an overflow", topics(b.take()), "[store.missed next]")
	b.add(plugin.Signal{Topic: plugin.TopicWork}, plugin.Signal{Topic: "next"}, plugin.Signal{Topic: plugin.TopicWork})
	b.markLoss()
	b.markLoss()
	want(t, "after a loss", topics(b.take()), "[store.missed next store.work]")
}

func TestForeignNotificationsOnlyCauseAnotherLook(t *testing.T) {
	a := &assembler{last: map[string]int64{}}
	for _, piece := range []string{"", "hello", "2 a 1 0 1 AAAA", "1 a x 0 1 AAAA", "1 a 1 1 2 AAAA", "1 a 1 0 1 !!", "1 a 1 0 1 /////w=="} {
		want(t, fmt.Sprintf("%q", piece), a.accept(piece), []plugin.Signal{{Topic: plugin.TopicMissed}})
	}
}
