package cron

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// maxJobs keeps a looping agent from filling the store.
const maxJobs = 1000

// Add stores a new job.
func (s *Scheduler) Add(ctx context.Context, job Job) (Job, error) {
	now := s.runner.Clock.Now()
	job.ID, job.CreatedAtMs, job.State = session.NewID(), now.UnixMilli(), State{}
	job.Payload.Message, job.Payload.Text = s.runner.Settings.Mask.Text(job.Payload.Message), s.runner.Settings.Mask.Text(job.Payload.Text)
	if err := s.complete(&job, now, true); err != nil {
		return Job{}, err
	}
	if rows, err := s.jobs.List(ctx, ""); err != nil || len(rows) >= maxJobs {
		return Job{}, cmp.Or(err, fmt.Errorf("there are %d jobs already; remove some", maxJobs))
	}
	defer s.wake()
	return job, s.announce("added", job.ID, s.jobs.Commit(ctx, s.jobs.Put(job.ID, job)))
}

func (s *Scheduler) get(ctx context.Context, id string) (records.Row[Job], error) {
	row, err := s.jobs.Get(ctx, id)
	if err != nil {
		return row, fmt.Errorf("the job %q: %w", id, err)
	}
	return row, nil
}

// Update replaces the parts of a job that the patch gives.
func (s *Scheduler) Update(ctx context.Context, id string, patch Spec) (Job, error) {
	for {
		row, err := s.get(ctx, id)
		if err != nil {
			return Job{}, err
		}
		job := &row.Value
		reschedule := patch.Schedule != Schedule{} || job.State.NextRunAtMs == 0
		if spent := job.Schedule.Kind == "at" && job.State.LastRunID != ""; spent && patch.Schedule != (Schedule{}) {
			job.Enabled = new(true) // firing turned it off
		}
		job.Spec = job.with(patch)
		if err := s.complete(job, s.runner.Clock.Now(), reschedule); err != nil {
			return Job{}, err
		}
		if err := s.jobs.Commit(ctx, s.jobs.Replace(row)); !errors.Is(err, plugin.ErrConflict) {
			s.wake()
			return *job, s.announce("updated", id, err)
		}
	}
}

func (s Spec) with(patch Spec) Spec {
	payload := patch.Payload
	if payload.text() == "" {
		payload.Kind, payload.Message, payload.Text = s.Payload.Kind, s.Payload.Message, s.Payload.Text
	}
	payload.Model, payload.TimeoutSeconds = cmp.Or(payload.Model, s.Payload.Model), cmp.Or(payload.TimeoutSeconds, s.Payload.TimeoutSeconds)
	return Spec{
		Name: cmp.Or(patch.Name, s.Name), Description: cmp.Or(patch.Description, s.Description),
		Enabled: cmp.Or(patch.Enabled, s.Enabled), Schedule: cmp.Or(patch.Schedule, s.Schedule),
		Payload: payload, SessionTarget: cmp.Or(patch.SessionTarget, s.SessionTarget), WakeMode: cmp.Or(patch.WakeMode, s.WakeMode),
		Delivery: cmp.Or(patch.Delivery, s.Delivery), DeleteAfterRun: patch.DeleteAfterRun || s.DeleteAfterRun,
	}
}

// Remove deletes a job and its history.
func (s *Scheduler) Remove(ctx context.Context, id string) error {
	if _, err := s.get(ctx, id); err != nil {
		return err
	}
	runs, err := s.history.List(ctx, id+"/")
	if err != nil {
		return err
	}
	writes := []plugin.RecordWrite{s.jobs.Delete(id)}
	for _, run := range runs {
		writes = append(writes, s.history.Delete(run.Key))
	}
	return s.announce("removed", id, s.jobs.Commit(ctx, writes...))
}

// RunNow queues a run outside the schedule.
func (s *Scheduler) RunNow(ctx context.Context, id string) (runID string, err error) {
	row, err := s.get(ctx, id)
	if err != nil {
		return "", err
	}
	event, err := s.event(&row.Value, "cron:"+id+":"+session.NewID())
	if err != nil {
		return "", err
	}
	defer s.runner.Wake()
	_, _, err = s.runner.Store.Enqueue(ctx, event)
	return event.Key, err
}

// Jobs lists the jobs that keep passes, oldest first.
func (s *Scheduler) Jobs(ctx context.Context, keep func(Job) bool) ([]Job, error) {
	rows, err := s.jobs.List(ctx, "")
	jobs := []Job{}
	for _, row := range rows {
		if keep(row.Value) {
			jobs = append(jobs, row.Value)
		}
	}
	slices.SortStableFunc(jobs, func(a, b Job) int { return cmp.Compare(a.CreatedAtMs, b.CreatedAtMs) })
	return jobs, err
}

// Runs returns the latest runs of a job, or of all for "", newest first.
func (s *Scheduler) Runs(ctx context.Context, id string, limit int) ([]Run, error) {
	if id != "" {
		id += "/"
	}
	rows, err := s.history.List(ctx, id)
	runs := []Run{}
	for _, row := range rows {
		runs = append(runs, row.Value)
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(b.RunAtMs, a.RunAtMs) })
	return runs[:min(len(runs), cmp.Or(max(limit, 0), historyLength))], err
}
