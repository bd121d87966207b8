package bridge

import (
	"encoding/json"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// facts are one call of a handler. The scripts give them the shape that OpenClaw has for that kind of handler.
type facts struct {
	Key   string `json:"key"`
	Scope scope  `json:"scope"`
	// Name and ID are those of a tool and its call, or the name of an event or the path of a request.
	Name   string          `json:"name,omitempty"`
	ID     string          `json:"id,omitempty"`
	Text   string          `json:"text,omitempty"`
	System string          `json:"system,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`

	Message  *plugin.Message    `json:"message,omitempty"`
	Messages []plugin.Message   `json:"messages,omitempty"`
	Result   *plugin.ToolResult `json:"result,omitempty"`
	Files    []bootstrapFile    `json:"files,omitempty"`
	Error    string             `json:"error,omitempty"`
	// Reason is that of a reset or a stop, or else says which step of a handler is wanted.
	Reason string `json:"reason,omitempty"`
	// Previous is the transcript before a new one, or the parent of a spawned session.
	Previous string       `json:"previous,omitempty"`
	Provider string       `json:"provider,omitempty"`
	Model    string       `json:"model,omitempty"`
	Usage    plugin.Usage `json:"usage,omitzero"`

	Time           int64 `json:"time,omitempty"`
	DurationMs     int64 `json:"durationMs,omitempty"`
	MessageCount   int   `json:"messageCount,omitempty"`
	TokenCount     int   `json:"tokenCount,omitempty"`
	CompactedCount int   `json:"compactedCount,omitempty"`
	Port           int   `json:"port,omitempty"`
	Authorized     bool  `json:"authorized,omitempty"`
	// Ticket names something that one side holds for the other: a run's tools, an HTTP request or a callback.
	Ticket int64 `json:"ticket,omitempty"`
}

type bootstrapFile struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

// scope is a [plugin.Scope] without its environment, which holds secrets.
type scope struct {
	AgentID    string         `json:"agentId,omitempty"`
	SessionKey string         `json:"sessionKey,omitempty"`
	SessionID  string         `json:"sessionId,omitempty"`
	RunID      string         `json:"runId,omitempty"`
	Trigger    plugin.Trigger `json:"trigger,omitempty"`
	Workspace  string         `json:"workspace,omitempty"`
	Chat       plugin.Chat    `json:"chat"`
	Sender     plugin.Sender  `json:"sender"`
	Owner      bool           `json:"owner"`
	Sandboxed  bool           `json:"sandboxed"`
	Confined   bool           `json:"confined"`
	Tools      []string       `json:"tools,omitempty"`
}

func scopeOf(s plugin.Scope) scope {
	return scope{
		AgentID: s.AgentID, SessionKey: s.SessionKey, SessionID: s.SessionID, RunID: s.RunID, Trigger: s.Trigger, Workspace: s.Workspace,
		Chat: s.Chat, Sender: s.Sender, Owner: s.Owner, Sandboxed: s.Sandboxed, Confined: s.Confined, Tools: s.Tools,
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
