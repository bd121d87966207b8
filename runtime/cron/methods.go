package cron

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// Params are those of every cron method but cron.add, which takes a Job.
type Params struct {
	ID string `json:"id,omitempty"`
	// JobID is another name for ID.
	JobID   string `json:"jobId,omitempty"`
	AgentID string `json:"agentId,omitempty"`
	Patch   Spec   `json:"patch,omitzero"`
	// Mode, for cron.run, is force (the default), due or if-enabled.
	Mode            string `json:"mode,omitempty"`
	IncludeDisabled bool   `json:"includeDisabled,omitempty"`
	// Enabled, for cron.list, is all, enabled or disabled.
	Enabled string `json:"enabled,omitempty"`
	RunID   string `json:"runId,omitempty"`
	Offset  int    `json:"offset,omitempty"`
	Limit   int    `json:"limit,omitempty"`
}

func (p Params) id() string { return cmp.Or(p.ID, p.JobID) }

// The results of the cron methods.
type (
	// JobList answers cron.list.
	JobList struct {
		Jobs []Job `json:"jobs"`
		// Revision differs when the list has changed between two pages. OpenClaw's CLI refuses a page without it.
		Revision string `json:"snapshotRevision"`
		rpc.Page
	}
	// RunList answers cron.runs.
	RunList struct {
		Entries []RunEntry `json:"entries"`
		rpc.Page
	}
	// RunEntry is a Run as clients read it.
	RunEntry struct {
		Time   int64  `json:"ts"`
		Action string `json:"action"`
		Run
	}
	// Queued answers cron.run.
	Queued struct {
		OK       bool   `json:"ok"`
		Enqueued bool   `json:"enqueued"`
		RunID    string `json:"runId,omitempty"`
		Reason   string `json:"reason,omitempty"`
	}
	// Removed answers cron.remove.
	Removed struct {
		OK      bool `json:"ok"`
		Removed bool `json:"removed"`
	}
	// Status answers cron.status.
	Status struct {
		Enabled      bool  `json:"enabled"`
		Jobs         int   `json:"jobs"`
		NextWakeAtMs int64 `json:"nextWakeAtMs,omitempty"`
	}
)

// Methods returns the cron.* methods.
func (s *Scheduler) Methods() []plugin.Method {
	hints := []string{"schedule.staggerMs", "delivery.bestEffort", "payload.lightContext", "payload.thinking"}
	patchHints := make([]string, len(hints))
	for i, hint := range hints {
		patchHints[i] = "patch." + hint
	}
	return []plugin.Method{
		rpc.Method("cron.add", rpc.Admin, s.Add, hints...),
		rpc.Method("cron.update", rpc.Admin, func(ctx context.Context, p Params) (Job, error) { return s.Update(ctx, p.id(), p.Patch) }, patchHints...),
		rpc.Method("cron.remove", rpc.Admin, func(ctx context.Context, p Params) (Removed, error) {
			return Removed{OK: true, Removed: true}, s.Remove(ctx, p.id())
		}),
		rpc.Method("cron.run", rpc.Admin, s.runOnRequest, "expectedProcessInstanceId"),
		rpc.Method("cron.get", rpc.Read, func(ctx context.Context, p Params) (Job, error) { return s.Job(ctx, p.id()) }),
		rpc.Method("cron.list", rpc.Read, s.listJobs, "sortBy", "sortDir", "compact", "includeDeliveryPreviews"),
		rpc.Method("cron.runs", rpc.Read, s.listRuns, "scope", "sortDir"),
		rpc.Method("cron.status", rpc.Read, s.status),
	}
}

// Job returns one job.
func (s *Scheduler) Job(ctx context.Context, id string) (Job, error) {
	row, err := s.get(ctx, id)
	return row.Value, err
}

func (s *Scheduler) runOnRequest(ctx context.Context, p Params) (Queued, error) {
	job, err := s.Job(ctx, p.id())
	switch next := job.State.NextRunAtMs; {
	case err != nil:
		return Queued{}, err
	case !slices.Contains([]string{"", "force", "due", "if-enabled"}, p.Mode):
		return Queued{}, fmt.Errorf("mode must be force, due or if-enabled, not %q", p.Mode)
	case p.Mode == "if-enabled" && !*job.Enabled:
		return Queued{OK: true, Reason: "disabled"}, nil
	case p.Mode == "due" && (next == 0 || next > time.Now().UnixMilli()):
		return Queued{OK: true, Reason: "not-due"}, nil
	}
	runID, err := s.RunNow(ctx, job.ID)
	return Queued{OK: true, Enqueued: true, RunID: runID}, err
}

func (s *Scheduler) listJobs(ctx context.Context, p Params) (list JobList, err error) {
	jobs, err := s.Jobs(ctx, func(job Job) bool {
		shown := p.Enabled == "all" || p.Enabled == "" && p.IncludeDisabled || *job.Enabled != (p.Enabled == "disabled")
		return shown && cmp.Or(p.AgentID, job.AgentID) == job.AgentID
	})
	list.Revision = fmt.Sprintf("%.8x", sha256.Sum256(rpc.Encode(jobs)))
	list.Jobs, list.Page = rpc.Paginate(jobs, p.Offset, cmp.Or(p.Limit, maxJobs))
	return list, err
}

func (s *Scheduler) listRuns(ctx context.Context, p Params) (list RunList, err error) {
	runs, err := s.Runs(ctx, p.id(), maxJobs*historyLength)
	entries := []RunEntry{}
	for _, run := range runs {
		if cmp.Or(p.RunID, run.RunID) == run.RunID {
			entries = append(entries, RunEntry{Time: run.RunAtMs + run.DurationMs, Action: "finished", Run: run})
		}
	}
	list.Entries, list.Page = rpc.Paginate(entries, p.Offset, cmp.Or(p.Limit, historyLength))
	return list, err
}

func (s *Scheduler) status(ctx context.Context, _ rpc.None) (Status, error) {
	jobs, err := s.Jobs(ctx, func(Job) bool { return true })
	status := Status{Enabled: s.runner.Settings.Config.Cron.Enabled, Jobs: len(jobs)}
	for _, job := range jobs {
		if next := job.State.NextRunAtMs; next != 0 {
			status.NextWakeAtMs = min(next, cmp.Or(status.NextWakeAtMs, next))
		}
	}
	return status, err
}

// announce tells the observer of a change, unless it failed with err.
func (s *Scheduler) announce(action, id string, err error) error {
	if err == nil && s.Changed != nil {
		s.Changed(Change{action, id})
	}
	return err
}
