// Package unixms is how the stores keep a time: in Unix milliseconds, of which 0 is the zero time.
package unixms

import "time"

// Of returns the stored form of a time.
func Of(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// Time is the reverse of [Of].
func Time(stored int64) time.Time {
	if stored == 0 {
		return time.Time{}
	}
	return time.UnixMilli(stored)
}
