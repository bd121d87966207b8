package plugin

import (
	"context"
	"slices"
	"time"
)

// HookName names a typed hook in manifests and in the config.
type HookName string

// The typed hooks.
const (
	BeforeAgentStart  HookName = "before_agent_start"
	BeforePromptBuild HookName = "before_prompt_build"
	AgentEnd          HookName = "agent_end"
	LLMInput          HookName = "llm_input"
	LLMOutput         HookName = "llm_output"
	BeforeCompaction  HookName = "before_compaction"
	AfterCompaction   HookName = "after_compaction"
	BeforeReset       HookName = "before_reset"
	MessageReceived   HookName = "message_received"
	MessageSending    HookName = "message_sending"
	MessageSent       HookName = "message_sent"
	BeforeToolCall    HookName = "before_tool_call"
	AfterToolCall     HookName = "after_tool_call"
	ToolResultPersist HookName = "tool_result_persist"
	SessionStart      HookName = "session_start"
	SessionEnd        HookName = "session_end"
	GatewayStart      HookName = "gateway_start"
	GatewayStop       HookName = "gateway_stop"
	BeforeAgentReply  HookName = "before_agent_reply"
	ModelCallEnded    HookName = "model_call_ended"
	SubagentSpawned   HookName = "subagent_spawned"
	SubagentEnded     HookName = "subagent_ended"
)

// ParseHookName returns the hook with a name. It also knows PreToolUse and PostToolUse.
func ParseHookName(name string) (HookName, bool) {
	switch hook := HookName(name); hook {
	case "PreToolUse":
		return BeforeToolCall, true
	case "PostToolUse":
		return AfterToolCall, true
	default:
		return hook, slices.Contains(HookNames(), hook)
	}
}

// HookNames lists every typed hook.
func HookNames() []HookName {
	return []HookName{
		BeforeAgentStart, BeforePromptBuild, AgentEnd, LLMInput, LLMOutput, BeforeCompaction,
		AfterCompaction, BeforeReset, MessageReceived, MessageSending, MessageSent, BeforeToolCall,
		AfterToolCall, ToolResultPersist, SessionStart, SessionEnd, GatewayStart, GatewayStop,
		BeforeAgentReply, ModelCallEnded, SubagentSpawned, SubagentEnded,
	}
}

// Hook is a registered handler of a typed hook.
type Hook struct {
	Name HookName
	// Plugin is the id of the plugin that registered it.
	Plugin   string
	Priority int
	Matcher  string
	Timeout  time.Duration
	// handler is a func(context.Context, Event) (Result, error) with the types that belong to Name.
	handler any
}

// HookOption tunes a hook.
type HookOption func(*Hook)

// Priority orders modifying hooks: a higher one runs earlier. The default is 0.
func Priority(priority int) HookOption { return func(h *Hook) { h.Priority = priority } }

// Matcher limits a tool hook to some tools: names joined by |, where * stands for any text.
func Matcher(tools string) HookOption { return func(h *Hook) { h.Matcher = tools } }

// Timeout replaces [DefaultHookTimeout].
func Timeout(limit time.Duration) HookOption { return func(h *Hook) { h.Timeout = limit } }

func modify[E, R any](a *API, name HookName, handler func(context.Context, E) (R, error), options []HookOption) {
	hook := Hook{Name: name, Plugin: a.ID, Timeout: DefaultHookTimeout, handler: handler}
	for _, option := range options {
		option(&hook)
	}
	a.open().Hooks = append(a.open().Hooks, hook)
}

func observe[E any](a *API, name HookName, handler func(context.Context, E) error, options []HookOption) {
	modify(a, name, func(ctx context.Context, event E) (struct{}, error) { return struct{}{}, handler(ctx, event) }, options)
}

// OnBeforeAgentStart can change the prompt of a run.
func (a *API) OnBeforeAgentStart(handler func(context.Context, PromptEvent) (PromptResult, error), options ...HookOption) {
	modify(a, BeforeAgentStart, handler, options)
}

// OnBeforePromptBuild is OnBeforeAgentStart under its newer name. Its hooks run after those.
func (a *API) OnBeforePromptBuild(handler func(context.Context, PromptEvent) (PromptResult, error), options ...HookOption) {
	modify(a, BeforePromptBuild, handler, options)
}

// OnAgentEnd sees each finished run.
func (a *API) OnAgentEnd(handler func(context.Context, AgentEndEvent) error, options ...HookOption) {
	observe(a, AgentEnd, handler, options)
}

// OnLLMInput sees each request to a model.
func (a *API) OnLLMInput(handler func(context.Context, LLMInputEvent) error, options ...HookOption) {
	observe(a, LLMInput, handler, options)
}

// OnLLMOutput sees each reply of a model.
func (a *API) OnLLMOutput(handler func(context.Context, LLMOutputEvent) error, options ...HookOption) {
	observe(a, LLMOutput, handler, options)
}

// OnBeforeCompaction runs before a conversation is shortened.
func (a *API) OnBeforeCompaction(handler func(context.Context, CompactionEvent) error, options ...HookOption) {
	observe(a, BeforeCompaction, handler, options)
}

// OnAfterCompaction runs after a conversation was shortened.
func (a *API) OnAfterCompaction(handler func(context.Context, CompactionEvent) error, options ...HookOption) {
	observe(a, AfterCompaction, handler, options)
}

// OnBeforeReset sees a conversation before it is reset.
func (a *API) OnBeforeReset(handler func(context.Context, ResetEvent) error, options ...HookOption) {
	observe(a, BeforeReset, handler, options)
}

// OnMessageReceived sees each incoming message.
func (a *API) OnMessageReceived(handler func(context.Context, MessageReceivedEvent) error, options ...HookOption) {
	observe(a, MessageReceived, handler, options)
}

// OnMessageSending can change or cancel a message to a channel.
func (a *API) OnMessageSending(handler func(context.Context, MessageSendingEvent) (MessageSendingResult, error), options ...HookOption) {
	modify(a, MessageSending, handler, options)
}

// OnMessageSent sees the outcome of each delivery.
func (a *API) OnMessageSent(handler func(context.Context, MessageSentEvent) error, options ...HookOption) {
	observe(a, MessageSent, handler, options)
}

// OnBeforeToolCall can change or block a tool call. An error, panic or timeout blocks it too.
func (a *API) OnBeforeToolCall(handler func(context.Context, ToolCallEvent) (ToolCallResult, error), options ...HookOption) {
	modify(a, BeforeToolCall, handler, options)
}

// OnAfterToolCall sees each tool call's result.
func (a *API) OnAfterToolCall(handler func(context.Context, ToolDoneEvent) error, options ...HookOption) {
	observe(a, AfterToolCall, handler, options)
}

// OnToolResultPersist can change a tool's result before it is stored.
func (a *API) OnToolResultPersist(handler func(context.Context, ToolResultEvent) (ToolResultChange, error), options ...HookOption) {
	modify(a, ToolResultPersist, handler, options)
}

// OnSessionStart runs when a transcript begins.
func (a *API) OnSessionStart(handler func(context.Context, SessionEvent) error, options ...HookOption) {
	observe(a, SessionStart, handler, options)
}

// OnSessionEnd runs when a transcript ends.
func (a *API) OnSessionEnd(handler func(context.Context, SessionEvent) error, options ...HookOption) {
	observe(a, SessionEnd, handler, options)
}

// OnGatewayStart runs once the gateway listens.
func (a *API) OnGatewayStart(handler func(context.Context, GatewayEvent) error, options ...HookOption) {
	observe(a, GatewayStart, handler, options)
}

// OnGatewayStop runs when the gateway stops, before its services do.
func (a *API) OnGatewayStop(handler func(context.Context, GatewayEvent) error, options ...HookOption) {
	observe(a, GatewayStop, handler, options)
}

// OnPreToolUse is another name for OnBeforeToolCall.
func (a *API) OnPreToolUse(handler func(context.Context, ToolCallEvent) (ToolCallResult, error), options ...HookOption) {
	a.OnBeforeToolCall(handler, options...)
}

// OnPostToolUse is another name for OnAfterToolCall.
func (a *API) OnPostToolUse(handler func(context.Context, ToolDoneEvent) error, options ...HookOption) {
	a.OnAfterToolCall(handler, options...)
}
