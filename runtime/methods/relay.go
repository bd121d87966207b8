package methods

import (
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// deltaInterval spaces a run's text events. Each repeats the whole text, so one for every token would be quadratic.
const deltaInterval = 100 * time.Millisecond

// relay holds the runs that have begun.
type relay struct {
	mu   sync.Mutex
	runs map[string]*liveRun
}

// liveRun turns one run's progress into chat and agent events.
type liveRun struct {
	service *Service
	// quiet runs, such as heartbeats, show in a chat only if they end with something to say.
	quiet bool

	mu   sync.Mutex
	head runHead
	text strings.Builder
	// sent is how much of text has gone out. While pause is set, more waits for it.
	sent  int
	pause *time.Timer
	// replaces is true when clients hold text of which the next is no continuation.
	replaces bool
}

type runHead struct {
	RunID string `json:"runId"`
	Target
	Seq int `json:"seq"`
}

type chatEvent struct {
	runHead
	State        string   `json:"state"`
	Phase        string   `json:"phase,omitempty"`
	DeltaText    string   `json:"deltaText,omitempty"`
	Replace      bool     `json:"replace,omitempty"`
	Message      *Message `json:"message,omitempty"`
	StopReason   string   `json:"stopReason,omitempty"`
	ErrorMessage string   `json:"errorMessage,omitempty"`
}

type agentEvent struct {
	runHead
	Time   int64     `json:"ts"`
	Stream string    `json:"stream"`
	Data   agentData `json:"data"`
}

type agentData struct {
	Phase      string          `json:"phase,omitempty"`
	Text       string          `json:"text,omitempty"`
	Delta      string          `json:"delta,omitempty"`
	Replace    bool            `json:"replace,omitempty"`
	Name       string          `json:"name,omitempty"`
	ToolCallID string          `json:"toolCallId,omitempty"`
	Args       json.RawMessage `json:"args,omitempty"`
	Result     *Message        `json:"result,omitempty"`
	IsError    *bool           `json:"isError,omitempty"`
	Aborted    bool            `json:"aborted,omitempty"`
	Error      string          `json:"error,omitempty"`
}

func (s *Service) liveRun(progress turns.Progress) *liveRun {
	s.relay.mu.Lock()
	defer s.relay.mu.Unlock()
	if s.relay.runs == nil {
		s.relay.runs = map[string]*liveRun{}
	}
	run := s.relay.runs[progress.RunID]
	if run == nil {
		run = &liveRun{service: s, quiet: progress.Input.Trigger == plugin.TriggerHeartbeat, head: runHead{RunID: progress.RunID, Target: targetOf(progress.SessionKey)}}
		s.relay.runs[progress.RunID] = run
	}
	if progress.Stage == turns.StageEnd {
		delete(s.relay.runs, progress.RunID)
	}
	return run
}

func (s *Service) relayRun(progress turns.Progress) {
	run := s.liveRun(progress)
	run.mu.Lock()
	defer run.mu.Unlock()
	switch progress.Stage {
	case turns.StageStart:
		run.restart()
		run.agent("lifecycle", agentData{Phase: "start"})
		if !run.quiet {
			run.chat(chatEvent{State: "status", Phase: "starting_model"})
		}
	case turns.StageText:
		run.text.WriteString(progress.Text)
		run.throttle()
	case turns.StageTool:
		run.flush()
		run.tool(progress.Call, progress.Result)
	case turns.StageEnd:
		run.end(progress)
	}
}

// restart drops the text of an attempt that was cut off.
func (r *liveRun) restart() {
	r.replaces, r.sent = r.replaces || r.sent > 0, 0
	r.text.Reset()
}

func (r *liveRun) throttle() {
	if r.pause != nil || r.sent == r.text.Len() || !r.service.Audience.Listening() {
		return
	}
	r.flush()
	r.pause = time.AfterFunc(deltaInterval, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.pause = nil
		r.throttle()
	})
}

func (r *liveRun) flush() {
	text := r.text.String()
	delta := text[r.sent:]
	if r.sent = len(text); delta == "" || !r.service.Audience.Listening() {
		return
	}
	r.agent("assistant", agentData{Text: text, Delta: delta, Replace: r.replaces})
	if !r.quiet {
		r.chat(chatEvent{State: "delta", DeltaText: delta, Replace: r.replaces, Message: reply(text)})
	}
	r.replaces = false
}

func (r *liveRun) tool(call plugin.Part, result *plugin.Message) {
	data := agentData{Phase: "start", Name: call.Name, ToolCallID: call.ID, Args: call.Arguments}
	if result != nil {
		data.Phase, data.Args, data.Result, data.IsError = "result", nil, new(messageOf(*result)), &result.IsError
	}
	r.agent("tool", data)
}

func (r *liveRun) end(progress turns.Progress) {
	outcome := progress.Outcome
	if progress.Gap && outcome.Status == turns.StatusOK {
		r.restart()
	}
	if r.text.Len() == 0 && !r.quiet {
		r.text.WriteString(outcome.Text) // a command's answer, or a model that does not stream
	}
	r.flush()
	if r.pause != nil {
		r.pause.Stop()
	}
	life, last := agentData{Phase: "end"}, chatEvent{State: "final", Message: reply(progress.Audible()), StopReason: string(plugin.StopEnd)}
	switch {
	case outcome.Status == turns.StatusAborted:
		life.Aborted, last = true, chatEvent{State: "aborted", Message: reply(r.text.String())}
	case outcome.Status != turns.StatusOK:
		life, last = agentData{Phase: "error", Error: outcome.Error}, chatEvent{State: "error", ErrorMessage: outcome.Error}
	case outcome.Truncated:
		last.StopReason = string(plugin.StopLength)
	}
	r.agent("lifecycle", life)
	if !r.quiet || last.State == "final" && last.Message != nil {
		r.chat(last)
	}
}

func reply(text string) *Message {
	if text == "" {
		return nil
	}
	return new(messageOf(plugin.Message{Role: plugin.RoleAssistant, Content: []plugin.Part{plugin.TextPart(text)}, Time: time.Now()}))
}

func (r *liveRun) chat(event chatEvent) {
	event.runHead = r.head
	publish(r.service, eventChat, rpc.Read, event)
}

// agent numbers the run's events. A chat event carries the number of the agent event before it.
func (r *liveRun) agent(stream string, data agentData) {
	r.head.Seq++
	if !r.service.Audience.Listening() {
		return
	}
	event := rpc.Event{Name: eventAgent, Scope: rpc.Read, Payload: rpc.Encode(agentEvent{r.head, time.Now().UnixMilli(), stream, data})}
	if stream == "tool" {
		event.Capability = "tool-events"
	}
	r.service.Audience.Publish(event)
}
