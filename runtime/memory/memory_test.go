package memory

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"
)

func TestTrimsOnceAfterEachBurst(t *testing.T) {
	const mib = 1 << 20
	for name, test := range map[string]struct {
		live uint64
		// work is what is allocated before each look.
		work []uint64
		want string
	}{
		"a start alone":            {0, []uint64{2 * mib, 0, 0}, "[]"},
		"two bursts":               {mib, []uint64{9 * mib, 0, 0, 0, 5 * mib, 1000, 0}, "[2 6]"},
		"steady work":              {mib, []uint64{5 * mib, mib, mib, mib, mib}, "[]"},
		"single turns that add up": {mib, []uint64{2 * mib, 0, 2 * mib, 0, mib, 0}, "[6]"},
		"a large heap":             {100 * mib, []uint64{40 * mib, 0, 20 * mib, 0}, "[4]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			look := func() int { return int(time.Since(began) / lookEvery) }
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(len(test.work))*lookEvery+time.Millisecond)
			defer cancel()
			var trims []int
			trimWhenQuiet(ctx, func() heap {
				now := heap{live: test.live}
				for _, bytes := range test.work[:look()] {
					now.allocated += bytes
				}
				return now
			}, func() { trims = append(trims, look()) })
			if fmt.Sprint(trims) != test.want {
				t.Errorf("%s: trimmed at the looks %v, want %s", name, trims, test.want)
			}
		})
	}
}

func TestReadHeap(t *testing.T) {
	before := readHeap()
	kept := make([]byte, 8<<20)
	debug.FreeOSMemory()
	if after := readHeap(); after.allocated-before.allocated < uint64(len(kept)) || after.live < uint64(len(kept)) {
		t.Errorf("read %+v, then %+v", before, after)
	}
	runtime.KeepAlive(kept)
}

//go:noinline
func descend(depth int) byte {
	var frame [512]byte
	if keep(frame[:]); depth == 0 {
		return 0
	}
	return descend(depth-1) + frame[depth]
}

func TestAGrownStackDoesNotMoveAgain(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection may shrink it
	moved := make(chan bool)
	go func() {
		var local byte
		GrowStack()
		place := uintptr(unsafe.Pointer(&local))
		descend(36)
		moved <- place != uintptr(unsafe.Pointer(&local))
	}()
	if <-moved {
		t.Error("the stack was copied")
	}
}
