package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// turn makes the calls with which a gateway answers one message.
func turn(ctx context.Context, s *store, lane string) error {
	if _, _, err := s.Enqueue(ctx, plugin.Event{Queue: "in", Lane: lane, Key: fmt.Sprint(newID()), Payload: make([]byte, 300)}); err != nil {
		return err
	}
	claim, err := s.Claim(ctx, "in", time.Now(), time.Hour)
	if err != nil || len(claim.Events) == 0 {
		return err
	}
	first := claim.Events[0]
	if _, err := s.Session(ctx, first.Lane); err != nil && !errors.Is(err, plugin.ErrNotFound) {
		return err
	}
	if _, err := s.Transcript(ctx, first.Lane, 2*first.ID); err != nil {
		return err
	}
	for step, state := range []plugin.EventState{plugin.EventPending, plugin.EventDone} {
		first.State = state
		err = errors.Join(err, s.Commit(ctx, plugin.Change{
			Lease: claim.Lease, Updates: []plugin.Event{first},
			Sessions: []plugin.Session{{Key: first.Lane, ID: first.Lane, Updated: time.Now()}},
			Entries:  []plugin.Entry{{SessionID: first.Lane, Seq: 2*first.ID + int64(step), Data: make([]byte, 300)}},
		}))
	}
	return errors.Join(err, s.Release(ctx, claim.Lease))
}

// crowd has lanes that wait, are held, and are ready in another queue, and much history.
const crowd = `
	INSERT INTO openclaw_events (queue, lane, key, state, attempts, due, created)
	SELECT (ARRAY['in', 'in', 'other', 'in'])[n % 4 + 1]::bytea, int4send(n), int4send(n), CASE n % 4 WHEN 3 THEN 'done' ELSE 'pending' END,
		0, CASE n % 4 WHEN 0 THEN 9e12 ELSE 0 END, 1 FROM generate_series(1, 4000) n;
	INSERT INTO openclaw_leases SELECT false, queue, lane, id, due, due <> 0 FROM openclaw_events WHERE state = 'pending';
	UPDATE openclaw_leases SET token = head, holder = 1, expires = 'infinity' WHERE queue = 'in' AND NOT waiting;
	INSERT INTO openclaw_sessions (key, id, agent, updated) SELECT key, key, '', id FROM openclaw_events;
	INSERT INTO openclaw_entries SELECT key, 1 FROM openclaw_events;
	INSERT INTO openclaw_records SELECT 'kv', key, 1 FROM openclaw_events`

// fewRows counts what the server reads, with plans from when the tables were empty and with fresh ones.
func fewRows(t *testing.T, c *cluster) {
	url, ctx := c.Database(t), t.Context()
	waits := quickTiming()
	waits.round = time.Hour
	s, err := open(ctx, config{URL: url, MaxConnections: 2}, waits, slog.New(slog.DiscardHandler))
	check(t, err)
	defer s.Close()
	work := func() {
		check(t, turn(ctx, s, "a"))
		claim(t, s)
		lease, _, err := s.Acquire(ctx, "name", time.Hour)
		_, pending := s.Events(ctx, plugin.EventFilter{Queue: "in", Lane: "a", State: plugin.EventPending})
		_, parked := s.Events(ctx, plugin.EventFilter{State: plugin.EventParked})
		_, newest := s.Sessions(ctx, plugin.SessionFilter{Limit: 5})
		_, records := s.Records(ctx, "kv", "k")
		check(t, errors.Join(err, pending, parked, newest, records, s.Renew(ctx, lease, time.Hour), s.Release(ctx, lease),
			s.Commit(ctx, plugin.Change{Records: []plugin.RecordWrite{{Space: "kv", Key: "k"}}, DeleteSessions: []string{"a"}})))
	}
	// The pool's only connection reports to the statistics when it ends, or from version 15 when it is asked.
	rowsRead := func() map[string]int64 {
		if _, err := read(ctx, s.database, pgx.RowTo[string], `SELECT pg_stat_force_next_flush()::text`); err != nil {
			t.Skip("counting rows needs PostgreSQL 15: ", err)
		}
		counts := map[string]int64{}
		_, err := read(ctx, s.database, func(row pgx.CollectableRow) (name string, err error) {
			var count int64
			err = row.Scan(&name, &count)
			counts[name] = count
			return name, err
		}, `SELECT relname::text, seq_tup_read FROM pg_stat_user_tables WHERE schemaname = current_schema()
			UNION ALL SELECT indexrelname::text, idx_tup_read FROM pg_stat_user_indexes WHERE schemaname = current_schema()`)
		check(t, err)
		return counts
	}
	work()
	for _, preparation := range []string{crowd, `ANALYZE openclaw_events, openclaw_leases, openclaw_sessions, openclaw_entries, openclaw_records`} {
		check(t, s.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, preparation)
			return err
		}))
		work() // passes the index entries of replaced rows, once
		before := rowsRead()
		work()
		after := rowsRead()
		for name, count := range after {
			if read := count - before[name]; read > 100 {
				t.Errorf("%d rows were read from %s after %.20q", read, name, preparation)
			}
		}
		want(t, "the count has moved", after["openclaw_leases_name"] > before["openclaw_leases_name"], true)
	}
}

func lockedLane(t *testing.T, c *cluster) {
	url := c.Database(t)
	s := mustOpen(t, url, quickTiming())
	enqueue(t, s, "a")
	enqueue(t, s, "b")
	tx, err := connect(t, url).Begin(t.Context())
	check(t, err)
	_, err = tx.Exec(t.Context(), `SELECT FROM openclaw_leases WHERE name = 'a' FOR UPDATE`)
	check(t, err)
	want(t, "the lane", claim(t, s).Lease.Name, "in/b")
	now := time.Now()
	passed, err := s.Claim(t.Context(), "in", now, time.Hour)
	check(t, err)
	want(t, "when to ask for the locked lane again", passed.NextDue.Sub(now), lockedPause)
	check(t, tx.Rollback(t.Context()))
	want(t, "the lane", claim(t, s).Lease.Name, "in/a")
}

func BenchmarkTurn(b *testing.B) {
	c := postgrestest.Start(b, "fsync=on")
	for _, test := range []struct {
		name, preparation string
		parallel          int
	}{{"empty", "", 0}, {"crowded", crowd, 0}, {"parallel", crowd, 4}} {
		b.Run(test.name, func(b *testing.B) {
			url := c.Database(b)
			s := mustOpen(b, url, usualTiming())
			postgrestest.Exec(b, url, test.preparation)
			var lanes atomic.Int64
			b.ResetTimer()
			if test.parallel == 0 {
				for b.Loop() {
					check(b, turn(b.Context(), s, "a"))
				}
				return
			}
			b.SetParallelism(test.parallel)
			b.RunParallel(func(pb *testing.PB) {
				for lane := fmt.Sprint(lanes.Add(1)); pb.Next(); {
					if err := turn(b.Context(), s, lane); err != nil {
						b.Error(err)
					}
				}
			})
		})
	}
}
