package methods

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/session"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// AgentParams are those of the method agent.
type AgentParams struct {
	Prompt
	// SessionID picks a session by its transcript, or else names a new one.
	SessionID      string `json:"sessionId,omitempty"`
	Provider       string `json:"provider,omitempty"`
	Model          string `json:"model,omitempty"`
	Instructions   string `json:"extraSystemPrompt,omitempty"`
	TimeoutSeconds int    `json:"timeout,omitempty"`
	// Deliver sends the reply to the chat that the rest names, or else to the session's last one.
	Deliver        bool   `json:"deliver,omitempty"`
	Channel        string `json:"channel,omitempty"`
	To             string `json:"to,omitempty"`
	AccountID      string `json:"accountId,omitempty"`
	ThreadID       string `json:"threadId,omitempty"`
	ReplyChannel   string `json:"replyChannel,omitempty"`
	ReplyTo        string `json:"replyTo,omitempty"`
	ReplyAccountID string `json:"replyAccountId,omitempty"`
}

// RunStatus says how a run stands.
type RunStatus struct {
	RunID string `json:"runId"`
	Target
	Status     string `json:"status"`
	AcceptedAt int64  `json:"acceptedAt,omitempty"`
	Summary    string `json:"summary,omitempty"`
	Error      string `json:"error,omitempty"`
}

// AgentResult is the final response of the method agent.
type AgentResult struct {
	RunStatus
	Result struct {
		Payloads []Payload `json:"payloads"`
		Meta     struct {
			DurationMs int64 `json:"durationMs"`
			AgentMeta  struct {
				Usage plugin.Usage `json:"usage"`
			} `json:"agentMeta"`
		} `json:"meta"`
	} `json:"result"`
}

// Payload is a reply.
type Payload struct {
	Text     string  `json:"text"`
	MediaURL *string `json:"mediaUrl"`
}

func (s *Service) runAgent(ctx context.Context, params AgentParams) (result AgentResult, err error) {
	request, err := s.agentRequest(ctx, params)
	if err != nil {
		return result, err
	}
	began := time.Now()
	result.RunStatus = RunStatus{RunID: request.RunID, Target: targetOf(request.SessionKey), Status: "accepted", AcceptedAt: began.UnixMilli()}
	if interim := rpc.CallerOf(ctx).Interim; interim != nil {
		request.Stored = func() { interim(rpc.Encode(result.RunStatus)) }
	}
	outcome, err := s.Do(ctx, request, nil)
	if err = cmp.Or(err, outcome.Err()); err != nil {
		result.Status, result.Summary = string(turns.StatusError), err.Error()
		failure, _ := errors.AsType[*rpc.Error](rpc.Unavailable(err))
		failure.Payload = rpc.Encode(result.RunStatus)
		return result, failure
	}
	result.Status, result.Summary = string(turns.StatusOK), "completed"
	result.Result.Payloads = []Payload{{Text: outcome.Text}}
	result.Result.Meta.DurationMs, result.Result.Meta.AgentMeta.Usage = time.Since(began).Milliseconds(), outcome.Usage
	return result, nil
}

func (s *Service) agentRequest(ctx context.Context, params AgentParams) (request turns.Request, err error) {
	if params.SessionKey == "" && params.SessionID != "" {
		if params.SessionKey, err = s.keyOfTranscript(ctx, params.SessionID); err != nil {
			return request, err
		}
	}
	if request, err = s.request(ctx, params.Prompt); err != nil {
		return request, err
	}
	input := &request.Input
	input.Instructions, input.TimeoutSeconds = params.Instructions, max(0, params.TimeoutSeconds)
	if params.Model != "" || params.Provider != "" {
		input.Models = make([]string, 1)
		if input.Models[0], err = s.chooseModel(ctx, request.SessionKey, strings.TrimPrefix(params.Provider+"/"+params.Model, "/")); err != nil {
			return request, err
		}
	}
	if params.Deliver {
		input.ReplyToLast = true
		input.ReplyTo, err = s.destination(params)
	}
	return request, err
}

func (s *Service) destination(params AgentParams) (plugin.Chat, error) {
	chat := plugin.Chat{
		Channel: cmp.Or(params.ReplyChannel, params.Channel), ID: cmp.Or(params.ReplyTo, params.To),
		AccountID: cmp.Or(params.ReplyAccountID, params.AccountID), ThreadID: params.ThreadID,
	}
	if chat.Channel == "last" {
		chat.Channel = ""
	}
	if _, linked := s.Registry.Channels[chat.Channel]; !linked && (chat.Channel != "" || chat.ID != "") {
		return chat, fmt.Errorf("cannot deliver: this gateway has no channel %q", chat.Channel)
	}
	return chat, nil
}

// chooseModel needs the admin scope, since a model is a cost and a place that the conversation is sent to.
func (s *Service) chooseModel(ctx context.Context, sessionKey, typed string) (string, error) {
	a, _, err := s.Roster.Session("", sessionKey)
	if err = cmp.Or(err, rpc.CallerOf(ctx).Scopes.Need(rpc.Admin)); err != nil || typed == "" {
		return "", err
	}
	return s.Models.Choose(typed, a.Config)
}

func (s *Service) keyOfTranscript(ctx context.Context, id string) (string, error) {
	sessions, err := session.List(ctx, s.Store, plugin.SessionFilter{})
	if err != nil {
		return "", err
	}
	for _, found := range sessions {
		if found.ID == id {
			return found.Key, nil
		}
	}
	return "explicit:" + id, nil
}

// WaitParams are those of agent.wait.
type WaitParams struct {
	RunID     string `json:"runId"`
	TimeoutMs *int32 `json:"timeoutMs,omitempty"`
}

func (s *Service) waitForAgent(ctx context.Context, params WaitParams) (RunStatus, error) {
	const defaultWaitMs = 30_000
	// The store is read without the limit, so a limit of 0 still finds a run that has ended.
	status, err := s.runStatus(ctx, params.RunID)
	if err != nil || status.Status != statusInFlight {
		return status, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(*cmp.Or(params.TimeoutMs, new(int32(defaultWaitMs))))*time.Millisecond)
	defer cancel()
	outcome, err := s.Wait(ctx, params.RunID)
	if errors.Is(err, context.DeadlineExceeded) {
		return RunStatus{RunID: params.RunID, Status: "timeout"}, nil
	}
	return statusOf(params.RunID, outcome), blame(err)
}

const statusInFlight = "in_flight"

func (s *Service) runStatus(ctx context.Context, runID string) (RunStatus, error) {
	event, err := s.Store.Event(ctx, runID)
	if err != nil {
		return RunStatus{}, fmt.Errorf("the run %q: %w", runID, err)
	}
	if event.State == plugin.EventPending {
		return RunStatus{RunID: runID, Status: statusInFlight}, nil
	}
	outcome, err := s.Wait(ctx, runID)
	return statusOf(runID, outcome), err
}

func statusOf(runID string, outcome turns.Outcome) RunStatus {
	if outcome.Status != turns.StatusOK {
		return RunStatus{RunID: runID, Status: string(turns.StatusError), Error: outcome.Error}
	}
	return RunStatus{RunID: runID, Status: string(turns.StatusOK)}
}
