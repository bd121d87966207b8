package plugin

import (
	"context"
	"errors"
)

// ErrNotRunning is returned by [Runtime] and [KV] calls made during Register,
// and by calls that need a running gateway when made from a CLI command.
var ErrNotRunning = errors.New("the gateway is not running")

// Runtime holds the calls that a plugin can make into the gateway. None is nil.
type Runtime struct {
	// Receive takes a channel's message. When it returns nil the message is stored,
	// or refused for good, and only then may it be confirmed to the service.
	Receive func(ctx context.Context, message Inbound) error
	// Send stores a message in the outbox, which delivers it.
	Send func(ctx context.Context, message Outbound) error
	// Menu lists the chat commands of the agents that a channel's account leads to.
	Menu func(channel, accountID string) ([]MenuItem, error)
	// Enqueue stores an input for an agent and returns the ID of its run.
	Enqueue func(ctx context.Context, input Input) (runID string, err error)
	// Wait returns the reply of a run when it has ended.
	Wait func(ctx context.Context, runID string) (reply string, err error)
	// Ask calls an agent's model once, with no tools and no session.
	Ask func(ctx context.Context, question Question) (Message, error)
	// Embed turns texts into vectors with a model named as provider/model.
	Embed func(ctx context.Context, model string, texts []string) ([][]float32, error)
	// History returns the last messages of a session, oldest first. A limit of 0 means all.
	History func(ctx context.Context, sessionKey string, limit int) ([]Message, error)
	// Approve asks the operator and waits. It returns DecisionNone when nobody
	// can be asked or nobody answers in time.
	Approve func(ctx context.Context, request Approval) (Decision, error)
}

// Input is a text for an agent to act on.
type Input struct {
	// AgentID defaults to the agent of SessionKey, then to the default agent.
	AgentID string
	// SessionKey defaults to the agent's main session.
	SessionKey string
	Text       string
	// Untrusted marks Text as outside data that the model must not obey.
	Untrusted bool
	// ReplyTo is where the reply goes. When zero, it is only stored.
	ReplyTo Chat
	// Key makes repeats harmless: a second input with it returns the first one's run.
	Key string
	// Note puts Text into the conversation with no model call, for the next run to read.
	Note bool
	// Heartbeat runs the agent's heartbeat now, in the session, with Text as the reason.
	Heartbeat bool
	// HeartbeatTarget replaces heartbeat.target for that run, in the place of ReplyTo.
	HeartbeatTarget string
}

// Question is a single call of a model.
type Question struct {
	// AgentID picks whose models answer, and defaults to the default agent.
	AgentID string
	// Model, an alias or provider/model, replaces the agent's.
	Model    string
	System   string
	Messages []Message
}

// Approval is something that needs the operator's consent.
type Approval struct {
	Scope Scope
	// Action is shown word for word, such as the command that would run.
	Action string
	// Detail adds context, such as its folder.
	Detail string
}

// Decision is the answer to an [Approval].
type Decision string

// The decisions.
const (
	DecisionNone        Decision = ""
	DecisionAllowOnce   Decision = "allow-once"
	DecisionAllowAlways Decision = "allow-always"
	DecisionDeny        Decision = "deny"
)

// KV holds one plugin's values in the gateway's store.
type KV interface {
	// Get returns a value, or ErrNotFound.
	Get(ctx context.Context, key string) ([]byte, error)
	Set(ctx context.Context, key string, value []byte) error
	Delete(ctx context.Context, key string) error
	// Keys lists the keys that start with prefix, in order.
	Keys(ctx context.Context, prefix string) ([]string, error)
}
