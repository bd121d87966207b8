package sqlite

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// fill adds as many finished events, sessions and transcripts as count.
func fill(t testing.TB, s *store, count int) {
	numbers := fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) `, count)
	check(t, s.writer.conn.script(
		numbers+`INSERT INTO events SELECT NULL, 'in', 'old' || i, 'old' || i, 'done', 1, 0, i, NULL, '{}' FROM n;`+
			numbers+`INSERT INTO sessions SELECT 'old' || i, 'old' || i, 'main', i, '{}' FROM n;`+
			numbers+`INSERT INTO entries SELECT 'old' || i, 1, '{}' FROM n`))
}

// turn makes the calls of one turn of a conversation.
func turn(b testing.TB, s *store, number int64) {
	ctx, text := b.Context(), []byte(`"`+strings.Repeat("word ", 40)+`"`)
	_, _, err := s.Enqueue(ctx, plugin.Event{Queue: "in", Lane: fmt.Sprint(number), Key: fmt.Sprint(number), Payload: text})
	check(b, err)
	claim, err := s.Claim(ctx, "in", time.Now(), time.Minute)
	check(b, err)
	event := claim.Events[0]
	_, _ = s.Session(ctx, event.Lane)
	_, err = s.Transcript(ctx, event.Lane, 1)
	check(b, err)
	check(b, s.Commit(ctx, plugin.Change{Lease: claim.Lease, Volatile: true, Entries: []plugin.Entry{{SessionID: event.Lane, Seq: 1, Data: text}}}))
	check(b, s.Commit(ctx, plugin.Change{
		Lease:    claim.Lease,
		Sessions: []plugin.Session{{Key: event.Lane, ID: event.Lane, AgentID: "main", Updated: time.Now(), Data: []byte(`{}`)}},
		Entries:  []plugin.Entry{{SessionID: event.Lane, Seq: 2, Data: text}},
		Updates:  []plugin.Event{{ID: event.ID, State: plugin.EventDone, Result: text}},
	}))
	check(b, s.Release(ctx, claim.Lease))
}

func BenchmarkTurn(b *testing.B) {
	for _, test := range []struct{ sessions, busyLanes, workersPerCPU int }{{1, 0, 0}, {100_000, 0, 0}, {1, 1000, 0}, {1, 0, 16}} {
		b.Run(fmt.Sprintf("%+v", test), func(b *testing.B) {
			s := mustOpen(b, b.TempDir())
			fill(b, s, test.sessions)
			for lane := range test.busyLanes {
				check(b, s.Commit(b.Context(), plugin.Change{Volatile: true, Enqueue: []plugin.Event{{Queue: "in", Lane: fmt.Sprint("busy", lane)}}}))
				_, err := s.Claim(b.Context(), "in", time.Now(), time.Minute)
				check(b, err)
			}
			var number atomic.Int64
			if test.workersPerCPU == 0 {
				for b.Loop() {
					turn(b, s, number.Add(1))
				}
				return
			}
			b.SetParallelism(test.workersPerCPU)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					turn(b, s, number.Add(1))
				}
			})
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	used := b.TempDir()
	s := mustOpen(b, used)
	fill(b, s, 100_000)
	check(b, s.Close())
	for name, dir := range map[string]func() string{"new": b.TempDir, "used": func() string { return used }} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := mustOpen(b, dir())
				b.StopTimer()
				check(b, s.Close())
				b.StartTimer()
			}
		})
	}
}

// BenchmarkTurnBesideUpkeep reports the slowest turn while 100,000 events are pruned and as many sessions listed.
func BenchmarkTurnBesideUpkeep(b *testing.B) {
	s := mustOpen(b, b.TempDir())
	fill(b, s, 100_000)
	turn(b, s, 0) // its flush includes the filling
	var upkeep sync.WaitGroup
	defer upkeep.Wait()
	upkeep.Go(func() { _ = s.Prune(b.Context(), time.UnixMilli(1e6)) })
	upkeep.Go(func() { _, _ = s.Sessions(b.Context(), plugin.SessionFilter{}) })
	var number int64
	var slowest time.Duration
	for b.Loop() {
		began := time.Now()
		number++
		turn(b, s, number)
		slowest = max(slowest, time.Since(began))
	}
	b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
}
