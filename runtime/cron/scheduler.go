package cron

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

const (
	// longestSleep bounds how late a job is after the clock has jumped or the machine has slept.
	longestSleep = time.Minute
	retryPause   = 5 * time.Second
	// missedAfter is how late a slot must be to count as missed.
	missedAfter   = 2 * longestSleep
	historyLength = 100
	summaryLength = 2000
	topicChanged  = "cron.changed"
)

// Change is what has happened to a job.
type Change struct {
	Action string `json:"action"`
	JobID  string `json:"jobId"`
}

// Scheduler holds the jobs.
type Scheduler struct {
	// Changed, unless nil, is told when a job is added, updated, scheduled again or removed.
	Changed func(Change)

	runner  *turns.Runner
	jobs    records.Table[Job]
	history records.Table[Run]
	changed peers.Bell
}

// New returns a scheduler that fires nothing until Run. Add its Finish to the runner's finishers.
func New(runner *turns.Runner) *Scheduler {
	return &Scheduler{
		runner: runner, changed: peers.NewBell(),
		jobs:    records.Table[Job]{Store: runner.Store, Space: "cron"},
		history: records.Table[Run]{Store: runner.Store, Space: "cron-runs"},
	}
}

// Run fires jobs until ctx ends. Every replica does, and the store lets one of them have each slot.
func (s *Scheduler) Run(ctx context.Context) {
	defer s.runner.Peers.Watch(topicChanged, "", s.changed.Ring)()
	// The clock may also have been set while the gateway was down.
	jumps, doubtful := s.runner.Clock.Jumps(), true
	for ctx.Err() == nil {
		doubtful = jumps() < -queue.JumpSlack || doubtful
		sleep, err := s.fireDue(ctx, &doubtful)
		if err != nil && ctx.Err() == nil {
			s.runner.Log.Error("cannot run the cron jobs", "error", err)
			sleep = min(sleep, retryPause)
		}
		select {
		case <-ctx.Done():
		case <-s.changed:
		case <-time.After(sleep):
		}
	}
}

func (s *Scheduler) wake() {
	s.changed.Ring()
	peers.Tell(s.runner.Peers, topicChanged, "")
}

// fireDue returns how long to sleep. It clears doubtful once no job waits for a time that a wrong clock gave it.
func (s *Scheduler) fireDue(ctx context.Context, doubtful *bool) (time.Duration, error) {
	rows, err := s.jobs.List(ctx, "")
	if err != nil {
		return longestSleep, err
	}
	if *doubtful {
		*doubtful = !s.rewindAll(ctx, rows)
	}
	sleep, clock := longestSleep, s.runner.Clock
	for _, row := range rows {
		if next := row.Value.State.NextRunAtMs; next != 0 && next <= clock.Now().UnixMilli() {
			if fault := s.fire(ctx, &row); fault != nil {
				err = errors.Join(err, fmt.Errorf("the job %s: %w", row.Key, fault))
				continue
			}
		}
		if next := row.Value.State.NextRunAtMs; next != 0 {
			sleep = min(sleep, time.UnixMilli(next).Sub(clock.Now()))
		}
	}
	return sleep, err
}

// runIDOf is the key of a slot's event, by which the store knows a repeat.
func runIDOf(job *Job, slot time.Time) string {
	return fmt.Sprintf("cron:%s:%d", job.ID, slot.UnixMilli())
}

// fire stores a slot's input and the job's next slot in one commit, so no crash
// can repeat or lose it. However many slots were missed, one run stands for them.
func (s *Scheduler) fire(ctx context.Context, row *records.Row[Job]) error {
	job, now := &row.Value, s.runner.Clock.Now()
	slot := time.UnixMilli(job.State.NextRunAtMs)
	var change plugin.Change
	runID := runIDOf(job, slot)
	event, skip := s.event(job, runID)
	if skip == nil {
		skip = s.reasonToSkip(ctx, job, now.Sub(slot))
	}
	if skip == nil {
		change.Enqueue = []plugin.Event{event}
		job.State.LastRunAtMs, job.State.LastRunID = slot.UnixMilli(), runID
	} else if err := s.record(ctx, Run{JobID: job.ID, RunID: runID, Status: "skipped", Error: skip.Error(), RunAtMs: slot.UnixMilli()}, &change); err != nil {
		return err
	}
	next, err := job.Schedule.Next(now, s.zoneOf(job))
	if err != nil {
		return err
	}
	if job.State.NextRunAtMs = next.UnixMilli(); next.IsZero() {
		job.State.NextRunAtMs, job.Enabled = 0, new(false)
	}
	write := s.jobs.Replace(*row)
	write.Delete = job.DeleteAfterRun && skip == nil
	change.Records = append(change.Records, write)
	if err := s.runner.Store.Commit(ctx, change); errors.Is(err, plugin.ErrConflict) {
		s.changed.Ring() // somebody changed the job meanwhile, or another replica fired it
		return nil
	} else if err != nil {
		return err
	}
	s.runner.Wake()
	return s.announce("scheduled", job.ID, nil)
}

func (s *Scheduler) zoneOf(job *Job) *time.Location {
	if a, err := s.runner.Roster.Find(job.AgentID); err == nil {
		return a.Zone
	}
	return time.Local
}

func (s *Scheduler) reasonToSkip(ctx context.Context, job *Job, late time.Duration) error {
	if late > missedAfter && s.runner.Settings.Config.Cron.SkipMissedJobs {
		return errors.New("its time passed while the gateway was down")
	}
	if job.State.LastRunID == "" {
		return nil
	}
	if last, err := s.runner.Store.Event(ctx, job.State.LastRunID); err == nil && last.State == plugin.EventPending {
		// The slot that comes next stands for this one, and the queue cannot grow without end.
		return errors.New("its previous run has not ended")
	}
	return nil
}

// Finish adds a job's run to its history. It is a turns.Finisher.
func (s *Scheduler) Finish(ctx context.Context, run turns.Finished, change *plugin.Change) error {
	if run.Input.Job == "" {
		return nil
	}
	return s.record(ctx, Run{
		JobID: run.Input.Job, RunID: run.RunID, Status: string(run.Outcome.Status), Error: run.Outcome.Error,
		Summary: agent.Shorten(run.Outcome.Text, summaryLength), Delivered: run.Outcome.Delivered,
		RunAtMs: run.Began.UnixMilli(), DurationMs: time.Since(run.Began).Milliseconds(),
	}, change)
}

func (s *Scheduler) record(ctx context.Context, run Run, change *plugin.Change) error {
	earlier, err := s.history.List(ctx, run.JobID+"/")
	if err != nil {
		return err
	}
	for _, row := range earlier[:max(0, len(earlier)+1-historyLength)] {
		change.Records = append(change.Records, s.history.Delete(row.Key))
	}
	change.Records = append(change.Records, s.history.Put(fmt.Sprintf("%s/%015d/%s", run.JobID, run.RunAtMs, run.RunID), run))
	return nil
}
