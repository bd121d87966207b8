// Package memory keeps a gateway's process small.
package memory

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	lookEvery = 2 * time.Second
	// quietBytes is about what a health check and a few ticks allocate between two looks.
	quietBytes = 256 << 10
	// leastWork is when Go first collects. Any sooner, the collector's own tables would take more than it frees.
	leastWork = 4 << 20
)

// heap is a reading of the heap, in bytes.
type heap struct {
	// allocated only grows.
	allocated uint64
	// live is what the last collection found in use.
	live uint64
}

// TrimWhenQuiet gives unused memory back to the system after each burst of work, until ctx ends.
// Left alone, Go would keep the burst's garbage for two minutes or more.
func TrimWhenQuiet(ctx context.Context) { trimWhenQuiet(ctx, readHeap, debug.FreeOSMemory) }

func trimWhenQuiet(ctx context.Context, read func() heap, trim func()) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	var last, trimmed heap
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := read()
		quiet := now.allocated-last.allocated < quietBytes
		// A trim costs in proportion to what is live, so a large heap must have done more to earn one.
		if quiet && now.allocated-trimmed.allocated > max(leastWork, now.live/2) {
			trim()
			now = read()
			trimmed = now
		}
		last = now
	}
}

func readHeap() heap {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	return heap{allocated: samples[0].Value.Uint64(), live: samples[1].Value.Uint64()}
}
