package engine

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchdogAddsUpRunningTimeAndThenGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w watchdog
		var gaveUp atomic.Bool
		after := func(wait time.Duration, expired, given bool) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			if w.expired.Load() != expired || gaveUp.Load() != given {
				t.Errorf("expired: %t, want %t; gave up: %t, want %t", w.expired.Load(), expired, gaveUp.Load(), given)
			}
		}
		w.init(10*time.Second, func() { gaveUp.Store(true) })
		w.start()
		after(9*time.Second, false, false)
		w.start()
		after(6*time.Second, false, false)
		w.pause()
		after(time.Hour, false, false)
		w.resume()
		after(3*time.Second, false, false)
		after(time.Second, true, false)
		after(stuckGrace, true, true)
	})
}
