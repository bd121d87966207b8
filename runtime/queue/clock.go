package queue

import (
	"context"
	"time"
)

// JumpSlack is the least change of the wall clock that counts as a jump. It is well above the skew between replicas.
const JumpSlack = time.Minute

// Clock tells the time of day, which can be set forward or back while the gateway runs. A nil Clock is the system's.
type Clock func() time.Time

// Now has no monotonic reading, so it compares as a stored time does.
func (c Clock) Now() time.Time {
	if c == nil {
		return time.Now().Round(0)
	}
	return c().Round(0)
}

// Jumps returns a function that says how far the clock has been set since its last call. Back is negative.
func (c Clock) Jumps() func() time.Duration {
	shown, asked := c.Now(), time.Now()
	return func() time.Duration {
		expected := shown.Add(time.Since(asked))
		shown, asked = c.Now(), time.Now()
		return shown.Sub(expected)
	}
}

// Sleep waits, and reports false if ctx ended first.
func Sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// Backoff doubles from one second with each attempt after the first, up to limit.
func Backoff(attempt int, limit time.Duration) time.Duration {
	return min(time.Second<<min(max(attempt-1, 0), 20), limit)
}
