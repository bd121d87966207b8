package plugin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Prompt runs before_agent_start, then before_prompt_build, and merges their results.
func (d *Dispatcher) Prompt(ctx context.Context, event PromptEvent) PromptResult {
	var merged PromptResult
	for _, hook := range slices.Concat(d.hooks[BeforeAgentStart], d.hooks[BeforePromptBuild]) {
		result, _ := call[PromptResult](ctx, d, hook, event)
		merged = PromptResult{
			SystemPrompt:         cmp.Or(result.SystemPrompt, merged.SystemPrompt),
			PrependContext:       paragraphs(merged.PrependContext, result.PrependContext),
			AppendContext:        paragraphs(merged.AppendContext, result.AppendContext),
			PrependSystemContext: paragraphs(merged.PrependSystemContext, result.PrependSystemContext),
			AppendSystemContext:  paragraphs(merged.AppendSystemContext, result.AppendSystemContext),
			Model:                cmp.Or(merged.Model, result.Model),
		}
	}
	return merged
}

func paragraphs(first, second string) string {
	return strings.Trim(first+"\n\n"+second, "\n")
}

// MessageSending runs message_sending. The result always holds the content to send.
func (d *Dispatcher) MessageSending(ctx context.Context, event MessageSendingEvent) MessageSendingResult {
	for _, hook := range d.hooks[MessageSending] {
		result, _ := call[MessageSendingResult](ctx, d, hook, event)
		if result.Cancel {
			return MessageSendingResult{Cancel: true}
		}
		event.Content = cmp.Or(result.Content, event.Content)
	}
	return MessageSendingResult{Content: event.Content}
}

// BeforeToolCall runs before_tool_call. The result always holds the arguments to use.
func (d *Dispatcher) BeforeToolCall(ctx context.Context, event ToolCallEvent) ToolCallResult {
	var confirms []func(context.Context) error
	for _, hook := range d.matching(BeforeToolCall, event.ToolName) {
		result, err := call[ToolCallResult](ctx, d, hook, event)
		if err != nil {
			return ToolCallResult{Block: true, BlockReason: fmt.Sprintf("the check by the plugin %s failed: %v", hook.Plugin, err)}
		}
		if result.Block {
			return ToolCallResult{Block: true, BlockReason: cmp.Or(result.BlockReason, "blocked by the plugin "+hook.Plugin)}
		}
		if len(result.Params) > 0 && len(confirms) == 0 {
			event.Params = result.Params
		}
		if result.Confirm != nil {
			confirms = append(confirms, result.Confirm)
		}
	}
	for _, confirm := range confirms {
		if err := Protect(func() error { return confirm(ctx) }); err != nil {
			return ToolCallResult{Block: true, BlockReason: err.Error()}
		}
	}
	return ToolCallResult{Params: event.Params}
}

// AfterToolCall runs after_tool_call.
func (d *Dispatcher) AfterToolCall(ctx context.Context, event ToolDoneEvent) {
	notify(ctx, d, d.matching(AfterToolCall, event.ToolName), event)
}

// ToolResultPersist runs tool_result_persist and returns the message to store.
func (d *Dispatcher) ToolResultPersist(ctx context.Context, event ToolResultEvent) Message {
	for _, hook := range d.matching(ToolResultPersist, event.Message.ToolName) {
		if result, _ := call[ToolResultChange](ctx, d, hook, event); result.Content != nil {
			event.Message.Content = result.Content
		}
	}
	return event.Message
}

// AgentEnd runs agent_end.
func (d *Dispatcher) AgentEnd(ctx context.Context, event AgentEndEvent) {
	notify(ctx, d, d.hooks[AgentEnd], event)
}

// LLMInput runs llm_input.
func (d *Dispatcher) LLMInput(ctx context.Context, event LLMInputEvent) {
	notify(ctx, d, d.hooks[LLMInput], event)
}

// LLMOutput runs llm_output.
func (d *Dispatcher) LLMOutput(ctx context.Context, event LLMOutputEvent) {
	notify(ctx, d, d.hooks[LLMOutput], event)
}

// BeforeCompaction runs before_compaction.
func (d *Dispatcher) BeforeCompaction(ctx context.Context, event CompactionEvent) {
	notify(ctx, d, d.hooks[BeforeCompaction], event)
}

// AfterCompaction runs after_compaction.
func (d *Dispatcher) AfterCompaction(ctx context.Context, event CompactionEvent) {
	notify(ctx, d, d.hooks[AfterCompaction], event)
}

// BeforeReset runs before_reset.
func (d *Dispatcher) BeforeReset(ctx context.Context, event ResetEvent) {
	notify(ctx, d, d.hooks[BeforeReset], event)
}

// MessageReceived runs message_received.
func (d *Dispatcher) MessageReceived(ctx context.Context, event MessageReceivedEvent) {
	notify(ctx, d, d.hooks[MessageReceived], event)
}

// MessageSent runs message_sent.
func (d *Dispatcher) MessageSent(ctx context.Context, event MessageSentEvent) {
	notify(ctx, d, d.hooks[MessageSent], event)
}

// SessionStart runs session_start.
func (d *Dispatcher) SessionStart(ctx context.Context, event SessionEvent) {
	notify(ctx, d, d.hooks[SessionStart], event)
}

// SessionEnd runs session_end.
func (d *Dispatcher) SessionEnd(ctx context.Context, event SessionEvent) {
	notify(ctx, d, d.hooks[SessionEnd], event)
}

// GatewayStart runs gateway_start.
func (d *Dispatcher) GatewayStart(ctx context.Context, event GatewayEvent) {
	notify(ctx, d, d.hooks[GatewayStart], event)
}

// GatewayStop runs gateway_stop.
func (d *Dispatcher) GatewayStop(ctx context.Context, event GatewayEvent) {
	notify(ctx, d, d.hooks[GatewayStop], event)
}
