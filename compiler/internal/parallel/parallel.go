// Package parallel spreads small pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for each item, on every processor.
func Each[T any](items []T, work func(T)) {
	const worthAWorker = 16
	var next atomic.Int64
	drain := func() {
		for i := next.Add(1); i <= int64(len(items)); i = next.Add(1) {
			work(items[i-1])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(items)/worthAWorker) {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}
