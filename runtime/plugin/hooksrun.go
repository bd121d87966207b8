package plugin

import (
	"context"
	"time"
)

// ReplyEvent is an input that is about to go to the model.
type ReplyEvent struct {
	Scope  Scope
	Prompt string
}

// ReplyResult answers an input in the model's place.
type ReplyResult struct {
	// Handled ends the turn with Text, which may be empty. Neither enters the transcript.
	Handled bool
	Text    string
}

// ModelCallEvent follows a model call, with its retries and fallbacks. It holds none of the conversation.
type ModelCallEvent struct {
	Scope Scope
	// Provider, Model and Usage are zero when Err is set.
	Provider, Model string
	Usage           Usage
	Duration        time.Duration
	Err             error
}

// SubagentEvent marks the start or end of a spawned run. Scope is the child's.
type SubagentEvent struct {
	Scope     Scope
	ParentKey string
	Label     string
	// Err belongs to an end, and is nil when the run succeeded.
	Err error
}

// OnBeforeAgentReply can answer an input with no model call. The first hook that does so wins.
func (a *API) OnBeforeAgentReply(handler func(context.Context, ReplyEvent) (ReplyResult, error), options ...HookOption) {
	modify(a, BeforeAgentReply, handler, options)
}

// OnModelCallEnded sees the cost and outcome of each model call of a run.
func (a *API) OnModelCallEnded(handler func(context.Context, ModelCallEvent) error, options ...HookOption) {
	observe(a, ModelCallEnded, handler, options)
}

// OnSubagentSpawned runs when a spawned run begins.
func (a *API) OnSubagentSpawned(handler func(context.Context, SubagentEvent) error, options ...HookOption) {
	observe(a, SubagentSpawned, handler, options)
}

// OnSubagentEnded runs when a spawned run has ended.
func (a *API) OnSubagentEnded(handler func(context.Context, SubagentEvent) error, options ...HookOption) {
	observe(a, SubagentEnded, handler, options)
}

// BeforeAgentReply runs before_agent_reply until a hook handles the input.
func (d *Dispatcher) BeforeAgentReply(ctx context.Context, event ReplyEvent) ReplyResult {
	for _, hook := range d.hooks[BeforeAgentReply] {
		if result, _ := call[ReplyResult](ctx, d, hook, event); result.Handled {
			return result
		}
	}
	return ReplyResult{}
}

// ModelCallEnded runs model_call_ended.
func (d *Dispatcher) ModelCallEnded(ctx context.Context, event ModelCallEvent) {
	notify(ctx, d, d.hooks[ModelCallEnded], event)
}

// SubagentSpawned runs subagent_spawned.
func (d *Dispatcher) SubagentSpawned(ctx context.Context, event SubagentEvent) {
	notify(ctx, d, d.hooks[SubagentSpawned], event)
}

// SubagentEnded runs subagent_ended.
func (d *Dispatcher) SubagentEnded(ctx context.Context, event SubagentEvent) {
	notify(ctx, d, d.hooks[SubagentEnded], event)
}
