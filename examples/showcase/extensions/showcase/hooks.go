package showcase

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func (s *showcase) registerModifyingHooks(api *plugin.API) {
	api.OnBeforeAgentStart(s.prepend("before_agent_start low", "(second)"))
	api.OnBeforeAgentStart(s.prepend("before_agent_start high", "(first)"), plugin.Priority(10))
	api.OnBeforePromptBuild(func(context.Context, plugin.PromptEvent) (plugin.PromptResult, error) {
		return plugin.PromptResult{AppendSystemContext: "Mention the showcase."}, s.journal.note("before_prompt_build")
	})
	api.OnBeforeToolCall(s.checkGreeting, plugin.Matcher("greet"))
	api.OnToolResultPersist(func(_ context.Context, event plugin.ToolResultEvent) (plugin.ToolResultChange, error) {
		stamped := []plugin.Part{plugin.TextPart(event.Message.Text() + " (logged)")}
		return plugin.ToolResultChange{Content: stamped}, s.journal.note("tool_result_persist")
	}, plugin.Matcher("greet"))
	api.OnMessageSending(func(_ context.Context, event plugin.MessageSendingEvent) (plugin.MessageSendingResult, error) {
		return plugin.MessageSendingResult{Content: event.Content + " ~"}, s.journal.note("message_sending")
	})
	api.OnBeforeAgentReply(func(_ context.Context, event plugin.ReplyEvent) (plugin.ReplyResult, error) {
		if event.Prompt != "knock knock" {
			return plugin.ReplyResult{}, nil
		}
		return plugin.ReplyResult{Handled: true, Text: "Who is there?"}, s.journal.note("before_agent_reply")
	})

	api.OnEvent("agent:bootstrap", func(_ context.Context, event *plugin.HookEvent) error {
		event.Files = append(event.Files, plugin.BootstrapFile{Name: "VISITORS.md", Content: "Visitors are welcome."})
		return s.journal.note(event.Name)
	})
	api.OnEvent("command:new", func(_ context.Context, event *plugin.HookEvent) error {
		event.Replies = append(event.Replies, "The showcase saw that.")
		return s.journal.note(event.Name)
	})
	api.OnEvent("gateway", func(_ context.Context, event *plugin.HookEvent) error { return s.journal.note(event.Name) })
}

func (s *showcase) prepend(line, text string) func(context.Context, plugin.PromptEvent) (plugin.PromptResult, error) {
	return func(context.Context, plugin.PromptEvent) (plugin.PromptResult, error) {
		return plugin.PromptResult{PrependContext: text}, s.journal.note(line)
	}
}

// checkGreeting blocks one call and rewrites the others.
func (s *showcase) checkGreeting(_ context.Context, event plugin.ToolCallEvent) (plugin.ToolCallResult, error) {
	var args greetArgs
	if err := json.Unmarshal(event.Params, &args); err != nil {
		return plugin.ToolCallResult{}, err
	}
	if args.Name == "nobody" {
		return plugin.ToolCallResult{Block: true, BlockReason: "nobody is not greeted"}, nil
	}
	params, err := json.Marshal(greetArgs{Name: strings.ToUpper(args.Name)})
	if err != nil {
		return plugin.ToolCallResult{}, err
	}
	return plugin.ToolCallResult{Params: params}, s.journal.note("before_tool_call")
}

func (s *showcase) registerNotifyingHooks(api *plugin.API) {
	api.OnGatewayStart(noting[plugin.GatewayEvent](s, plugin.GatewayStart))
	api.OnGatewayStop(noting[plugin.GatewayEvent](s, plugin.GatewayStop))
	api.OnSessionStart(noting[plugin.SessionEvent](s, plugin.SessionStart))
	api.OnSessionEnd(noting[plugin.SessionEvent](s, plugin.SessionEnd))
	api.OnBeforeReset(noting[plugin.ResetEvent](s, plugin.BeforeReset))
	api.OnMessageReceived(noting[plugin.MessageReceivedEvent](s, plugin.MessageReceived))
	api.OnMessageSent(noting[plugin.MessageSentEvent](s, plugin.MessageSent))
	api.OnLLMInput(noting[plugin.LLMInputEvent](s, plugin.LLMInput))
	api.OnLLMOutput(noting[plugin.LLMOutputEvent](s, plugin.LLMOutput))
	api.OnAfterToolCall(noting[plugin.ToolDoneEvent](s, plugin.AfterToolCall))
	api.OnAgentEnd(noting[plugin.AgentEndEvent](s, plugin.AgentEnd))
	api.OnBeforeCompaction(noting[plugin.CompactionEvent](s, plugin.BeforeCompaction))
	api.OnAfterCompaction(noting[plugin.CompactionEvent](s, plugin.AfterCompaction))
	api.OnModelCallEnded(noting[plugin.ModelCallEvent](s, plugin.ModelCallEnded))
	api.OnSubagentSpawned(noting[plugin.SubagentEvent](s, plugin.SubagentSpawned))
	api.OnSubagentEnded(noting[plugin.SubagentEvent](s, plugin.SubagentEnded))
}

func noting[Event any](s *showcase, hook plugin.HookName) func(context.Context, Event) error {
	return func(context.Context, Event) error { return s.journal.note(string(hook)) }
}
