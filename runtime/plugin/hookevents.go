package plugin

import (
	"bytes"
	"context"
	"encoding/json"
	"time"
)

// PromptEvent comes before a run's first model call, for before_agent_start and before_prompt_build.
type PromptEvent struct {
	Scope Scope
	// Prompt is the new input, and Messages the conversation before it.
	Prompt   string
	Messages []Message
}

// PromptResult changes what the model sees in one run. The transcript keeps the user's own words.
type PromptResult struct {
	// SystemPrompt replaces the system prompt. A later hook's wins.
	SystemPrompt string
	// These go around the user's input. Those of several hooks are joined.
	PrependContext, AppendContext string
	// These go around the system prompt, and are joined likewise.
	PrependSystemContext, AppendSystemContext string
	// Model, an alias or provider/model that the agent may use, is tried first in this run. An earlier hook's wins.
	Model string
}

// AgentEndEvent follows a run.
type AgentEndEvent struct {
	Scope    Scope
	Messages []Message
	// Err is nil when the run succeeded.
	Err      error
	Duration time.Duration
}

// CompactionEvent describes a conversation before or after it is compacted.
type CompactionEvent struct {
	Scope        Scope
	MessageCount int
	TokenCount   int
	// CompactedCount is how many messages the summary replaced. It is 0 before.
	CompactedCount int
}

// MessageReceivedEvent is a message that a sender was allowed to send. Chat.Channel is "webchat" for the gateway's own clients.
type MessageReceivedEvent struct {
	SessionKey string
	Chat       Chat
	Sender     Sender
	Content    string
	Time       time.Time
}

// MessageSendingEvent is a message on its way into the outbox.
type MessageSendingEvent struct {
	Chat Chat
	// Content includes the changes of earlier hooks.
	Content string
}

// MessageSendingResult changes or stops a message.
type MessageSendingResult struct {
	// Content, unless empty, replaces the text.
	Content string
	Cancel  bool
}

// MessageSentEvent follows a delivery, or the last failed attempt at one.
type MessageSentEvent struct {
	Chat    Chat
	Content string
	Err     error
}

// ToolCallEvent comes before a tool runs.
type ToolCallEvent struct {
	Scope      Scope
	ToolName   string
	ToolCallID string
	// Params includes the changes of earlier hooks, so that a guard sees what would run.
	Params json.RawMessage
}

// ToolCallResult changes or stops a tool call.
type ToolCallResult struct {
	// Params, unless empty, replace the arguments.
	Params      json.RawMessage
	Block       bool
	BlockReason string
	// Confirm, if set, runs when every hook has let the call pass, and outside the hook's time limit, so it may wait
	// for [Runtime.Approve]. An error blocks the call. Later hooks can still block it, but no longer change its arguments.
	Confirm func(ctx context.Context) error
}

// ToolDoneEvent follows a tool call.
type ToolDoneEvent struct {
	Scope      Scope
	ToolName   string
	ToolCallID string
	Params     json.RawMessage
	Result     ToolResult
	Duration   time.Duration
}

// ToolResultEvent is a tool's result on its way into the transcript.
type ToolResultEvent struct {
	Scope Scope
	// Message includes the changes of earlier hooks.
	Message Message
}

// ToolResultChange changes what is stored, and so what the model sees.
type ToolResultChange struct {
	// Content, unless nil, replaces the message's content.
	Content []Part
}

// SessionEvent marks the start or end of a session's transcript.
type SessionEvent struct {
	Scope Scope
	// ResumedFrom, at a start, is the ID of the transcript that was reset.
	ResumedFrom string
	// The rest belongs to an end. Reason is new, reset, daily, idle or deleted.
	Reason       string
	MessageCount int
	Duration     time.Duration
}

// ResetEvent comes before a session is reset.
type ResetEvent struct {
	Scope    Scope
	Reason   string
	Messages []Message
}

// GatewayEvent marks the gateway's start or stop.
type GatewayEvent struct {
	Port int
	// URL belongs to a start. It reaches the gateway from its own machine, and has no path.
	URL string
	// Reason belongs to a stop.
	Reason string
}

// LLMInputEvent comes before each model call.
type LLMInputEvent struct {
	Scope           Scope
	Provider, Model string
	SystemPrompt    string
	Messages        []Message
}

// LLMOutputEvent follows each model call that succeeded.
type LLMOutputEvent struct {
	Scope   Scope
	Message Message
}

// isolate makes the event that a pointer leads to share no memory, so that no hook can change what another sees.
func isolate(event any) {
	switch e := event.(type) {
	case *PromptEvent:
		e.Messages = cloneMessages(e.Messages)
	case *AgentEndEvent:
		e.Messages = cloneMessages(e.Messages)
	case *ResetEvent:
		e.Messages = cloneMessages(e.Messages)
	case *LLMInputEvent:
		e.Messages = cloneMessages(e.Messages)
	case *LLMOutputEvent:
		e.Message.Content = cloneParts(e.Message.Content)
	case *ToolResultEvent:
		e.Message.Content = cloneParts(e.Message.Content)
	case *ToolCallEvent:
		e.Params = bytes.Clone(e.Params)
	case *ToolDoneEvent:
		e.Params, e.Result.Details = bytes.Clone(e.Params), bytes.Clone(e.Result.Details)
		e.Result.Content = cloneParts(e.Result.Content)
	}
}
