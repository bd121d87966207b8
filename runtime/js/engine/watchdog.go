package engine

import (
	"sync/atomic"
	"time"
)

// stuckGrace is how long the interpreter gets to notice its deadline, and so to say where it was.
const stuckGrace = time.Second

// watchdog measures how long JavaScript has run since it last returned to the event loop.
type watchdog struct {
	limit   time.Duration
	left    time.Duration
	resumed time.Time
	timer   *time.Timer
	expired atomic.Bool
}

// init sets the limit. giveUp is called if the interpreter is inside a built-in that does not look up in time.
func (w *watchdog) init(limit time.Duration, giveUp func()) {
	w.limit = limit
	w.timer = time.AfterFunc(time.Hour, func() {
		w.expired.Store(true)
		time.AfterFunc(stuckGrace, giveUp)
	})
	w.timer.Stop()
}

func (w *watchdog) start() {
	w.left = w.limit
	w.resume()
}

func (w *watchdog) resume() {
	w.resumed = time.Now()
	if w.left <= 0 { // A timer that is always stopped before it can fire would never report this.
		w.expired.Store(true)
	}
	w.timer.Reset(w.left)
}

func (w *watchdog) pause() {
	w.timer.Stop()
	w.left -= time.Since(w.resumed)
}
