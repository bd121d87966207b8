package methods

import (
	"context"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/cron"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

const (
	eventChat              = "chat"
	eventAgent             = "agent"
	eventHealth            = "health"
	eventHeartbeat         = "heartbeat"
	eventCron              = "cron"
	eventApprovalRequested = "exec.approval.requested"
	eventApprovalResolved  = "exec.approval.resolved"
)

const previewLength = 200

// Events names what a Service publishes.
func Events() []string {
	return []string{eventChat, eventAgent, eventHealth, eventHeartbeat, eventCron, eventApprovalRequested, eventApprovalResolved}
}

func publish[T any](s *Service, name, scope string, payload T) {
	if s.Audience.Listening() {
		s.Audience.Publish(rpc.Event{Name: name, Scope: scope, Payload: rpc.Encode(payload)})
	}
}

// Observe turns a run's progress into events. It is one of turns.Options.Observers.
func (s *Service) Observe(progress turns.Progress) {
	input := progress.Input
	if input.Edit != nil {
		return
	}
	s.relayRun(progress)
	switch ended := progress.Stage == turns.StageEnd; {
	case input.Job != "" && progress.Stage == turns.StageStart:
		s.publishCron(cronEvent{JobID: input.Job, Action: "started", RunID: progress.RunID})
	case input.Job != "" && ended:
		outcome := progress.Outcome
		s.publishCron(cronEvent{
			JobID: input.Job, Action: "finished", RunID: progress.RunID,
			Status: outcome.Status, Error: outcome.Error, Summary: agent.Shorten(outcome.Text, previewLength),
		})
	case input.Trigger == plugin.TriggerHeartbeat && ended:
		publish(s, eventHeartbeat, rpc.Read, heartbeatOf(progress))
	}
}

type cronEvent struct {
	JobID   string       `json:"jobId"`
	Action  string       `json:"action"`
	Job     *cron.Job    `json:"job,omitempty"`
	RunID   string       `json:"runId,omitempty"`
	Status  turns.Status `json:"status,omitempty"`
	Error   string       `json:"error,omitempty"`
	Summary string       `json:"summary,omitempty"`
}

// JobChanged tells clients that a job was added, updated, scheduled again or removed.
func (s *Service) JobChanged(change cron.Change) {
	s.publishCron(cronEvent{JobID: change.JobID, Action: change.Action})
}

func (s *Service) publishCron(event cronEvent) {
	if !s.Audience.Listening() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if job, err := s.Cron.Job(ctx, event.JobID); err == nil {
		event.Job = &job
	}
	publish(s, eventCron, rpc.Read, event)
}

type heartbeatEvent struct {
	Time    int64  `json:"ts"`
	Status  string `json:"status"`
	Preview string `json:"preview,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Channel string `json:"channel,omitempty"`
	To      string `json:"to,omitempty"`
}

func heartbeatOf(progress turns.Progress) heartbeatEvent {
	outcome, to := progress.Outcome, progress.Input.ReplyTo
	event := heartbeatEvent{Time: time.Now().UnixMilli(), Preview: agent.Shorten(progress.Audible(), previewLength), Channel: to.Channel, To: to.ID}
	switch {
	case outcome.Status != turns.StatusOK:
		event.Status, event.Reason = "failed", outcome.Error
	case outcome.Delivered:
		event.Status = "sent"
	case event.Preview != "":
		event.Status, event.Reason = "skipped", "no-target"
	case outcome.Text == "":
		event.Status = "ok-empty"
	default:
		event.Status = "ok-token"
	}
	return event
}

// PublishHealth sends the health event each minute, until ctx ends.
func (s *Service) PublishHealth(ctx context.Context) {
	for queue.Sleep(ctx, time.Minute) {
		if !s.Audience.Listening() {
			continue
		}
		if health, err := s.fullHealth(ctx); err == nil {
			publish(s, eventHealth, rpc.Read, health)
		}
	}
}
