//go:build unix

package sqlite

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

func processCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkPruning alternates runs of turns with and without pruning, so that whatever else the machine does falls on both.
func BenchmarkPruning(b *testing.B) {
	const events, turnsInARun = 500_000, 200
	s := mustOpen(b, b.TempDir())
	// Real keys are random, so each deletion touches another page of their index.
	check(b, s.writer.conn.script(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO events SELECT NULL, 'in', 'old', hex(randomblob(16)), 'done', 1, 0, i, zeroblob(200), zeroblob(300) FROM n`, events)))
	turn(b, s, 0) // its flush includes the filling
	var number int64
	var alone, pruning tally
	run := func(into *tally) {
		cpu := processCPU(b)
		for range turnsInARun {
			began := time.Now()
			number++
			turn(b, s, number)
			into.turns = append(into.turns, time.Since(began))
		}
		into.cpu += processCPU(b) - cpu
	}
	for b.Loop() {
		run(&alone)
		ctx, stop := context.WithCancel(b.Context())
		var upkeep sync.WaitGroup
		upkeep.Go(func() { _ = s.Prune(ctx, time.UnixMilli(events+1)) })
		run(&pruning)
		stop()
		upkeep.Wait()
	}
	left, err := first(list(s.writer.conn, scanNumber, `SELECT count(*) FROM events WHERE lane = 'old'`))
	if check(b, err); left == 0 {
		b.Fatal("pruning ended before the turns did: lower -benchtime")
	}
	alone.report(b, "alone")
	b.ReportMetric(float64(events-left)/pruning.report(b, "pruning").Seconds(), "pruned/s")
}

type tally struct {
	turns []time.Duration
	cpu   time.Duration
}

func (t *tally) report(b *testing.B, name string) (total time.Duration) {
	slices.Sort(t.turns)
	for _, took := range t.turns {
		total += took
	}
	count := time.Duration(len(t.turns))
	for what, value := range map[string]time.Duration{"mean": total / count, "median": t.turns[count/2], "p99": t.turns[count*99/100], "cpu": t.cpu / count} {
		b.ReportMetric(value.Seconds()*1000, name+"-"+what+"-ms")
	}
	return total
}
