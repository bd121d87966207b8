package cron

import (
	"context"
	"errors"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
)

// slotsAhead is how many slots may have fired early, as a jump forward makes the next one do, before the clock counts as repeating the past.
const slotsAhead = 3

// rewindAll follows a clock that has gone back, and reports whether every job is on time again.
func (s *Scheduler) rewindAll(ctx context.Context, rows []records.Row[Job]) (onTime bool) {
	onTime = true
	for i := range rows {
		onTime = s.rewind(ctx, &rows[i]) && onTime
	}
	return onTime
}

// rewind moves a job that waits for a far slot to the next one that has not
// fired. Otherwise a clock that was a year ahead for a moment would silence it for a year.
func (s *Scheduler) rewind(ctx context.Context, row *records.Row[Job]) (onTime bool) {
	job, now := &row.Value, s.runner.Clock.Now()
	stored, zone := time.UnixMilli(job.State.NextRunAtMs), s.zoneOf(job)
	slot, err := job.Schedule.Next(now.Add(queue.JumpSlack), zone)
	if err != nil || slot.IsZero() || !slot.Before(stored) {
		return true
	}
	// A time before the job's own making is wrong itself, as at the start of a machine with no battery.
	if now.UnixMilli() < job.CreatedAtMs {
		return false
	}
	slot = now
	for range slotsAhead {
		if slot, _ = job.Schedule.Next(slot, zone); !slot.Before(stored) {
			return true
		}
		if _, err := s.runner.Store.Event(ctx, runIDOf(job, slot)); errors.Is(err, plugin.ErrNotFound) {
			return s.moveTo(ctx, row, slot)
		}
	}
	return false
}

func (s *Scheduler) moveTo(ctx context.Context, row *records.Row[Job], slot time.Time) bool {
	moved := *row
	moved.Value.State.NextRunAtMs = slot.UnixMilli()
	if s.jobs.Commit(ctx, s.jobs.Replace(moved)) != nil {
		return false // the next round tries again
	}
	s.runner.Log.Warn("the clock has gone back, so a job is scheduled again", "job", row.Key, "was", time.UnixMilli(row.Value.State.NextRunAtMs), "next", slot)
	s.wake()
	return s.announce("scheduled", row.Key, nil) == nil
}
