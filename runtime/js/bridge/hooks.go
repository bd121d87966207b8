package bridge

import (
	"context"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// hook is a typed hook that is being bound.
type hook struct {
	*linked
	key     string
	options []plugin.HookOption
}

// modifying returns a handler whose result the scripts write with the field names of Result.
func modifying[Result, Event any](h hook, describe func(Event) facts) func(context.Context, Event) (Result, error) {
	return func(ctx context.Context, event Event) (Result, error) {
		f := describe(event)
		f.Key = h.key
		return invoke[Result](ctx, h.linked, f)
	}
}

func observing[Event any](h hook, describe func(Event) facts) func(context.Context, Event) error {
	return func(ctx context.Context, event Event) error {
		f := describe(event)
		f.Key = h.key
		return h.notify(ctx, f)
	}
}

func (l *linked) bindHook(r Registration) {
	h := hook{l, r.Key, []plugin.HookOption{plugin.Priority(r.Priority), plugin.Matcher(r.Matcher)}}
	if r.TimeoutMs > 0 {
		h.options = append(h.options, plugin.Timeout(time.Duration(r.TimeoutMs)*time.Millisecond))
	}
	h.bindModifying(plugin.HookName(r.Name))
	h.bindOfRuns(plugin.HookName(r.Name))
	h.bindOfSessions(plugin.HookName(r.Name))
}

func (h hook) bindModifying(name plugin.HookName) {
	switch name {
	case plugin.BeforeAgentStart:
		h.api.OnBeforeAgentStart(modifying[plugin.PromptResult](h, promptFacts), h.options...)
	case plugin.BeforePromptBuild:
		h.api.OnBeforePromptBuild(modifying[plugin.PromptResult](h, promptFacts), h.options...)
	case plugin.BeforeAgentReply:
		h.api.OnBeforeAgentReply(modifying[plugin.ReplyResult](h, replyFacts), h.options...)
	case plugin.MessageSending:
		h.api.OnMessageSending(modifying[plugin.MessageSendingResult](h, sendingFacts), h.options...)
	case plugin.ToolResultPersist:
		h.api.OnToolResultPersist(modifying[plugin.ToolResultChange](h, persistFacts), h.options...)
	case plugin.BeforeToolCall:
		h.api.OnBeforeToolCall(h.checkToolCall, h.options...)
	}
}

func (h hook) bindOfRuns(name plugin.HookName) {
	switch name {
	case plugin.AgentEnd:
		h.api.OnAgentEnd(observing(h, agentEndFacts), h.options...)
	case plugin.LLMInput:
		h.api.OnLLMInput(observing(h, llmInputFacts), h.options...)
	case plugin.LLMOutput:
		h.api.OnLLMOutput(observing(h, llmOutputFacts), h.options...)
	case plugin.ModelCallEnded:
		h.api.OnModelCallEnded(observing(h, modelCallFacts), h.options...)
	case plugin.AfterToolCall:
		h.api.OnAfterToolCall(observing(h, toolDoneFacts), h.options...)
	case plugin.BeforeCompaction:
		h.api.OnBeforeCompaction(observing(h, compactionFacts), h.options...)
	case plugin.AfterCompaction:
		h.api.OnAfterCompaction(observing(h, compactionFacts), h.options...)
	case plugin.SubagentSpawned:
		h.api.OnSubagentSpawned(observing(h, subagentFacts), h.options...)
	case plugin.SubagentEnded:
		h.api.OnSubagentEnded(observing(h, subagentFacts), h.options...)
	}
}

func (h hook) bindOfSessions(name plugin.HookName) {
	switch name {
	case plugin.MessageReceived:
		h.api.OnMessageReceived(observing(h, receivedFacts), h.options...)
	case plugin.MessageSent:
		h.api.OnMessageSent(observing(h, sentFacts), h.options...)
	case plugin.BeforeReset:
		h.api.OnBeforeReset(observing(h, resetFacts), h.options...)
	case plugin.SessionStart:
		h.api.OnSessionStart(observing(h, sessionFacts), h.options...)
	case plugin.SessionEnd:
		h.api.OnSessionEnd(observing(h, sessionFacts), h.options...)
	case plugin.GatewayStop:
		h.api.OnGatewayStop(observing(h, gatewayFacts), h.options...)
	case plugin.GatewayStart:
		h.api.OnGatewayStart(func(ctx context.Context, event plugin.GatewayEvent) error {
			return h.startHook(ctx, facts{Key: h.key, Port: event.Port})
		}, h.options...)
	}
}

// startHook calls a hook of the gateway's start, which each later VM therefore gets too. One that throws or never
// returns may still have set something going. Only one that took its VM with it is not tried again.
func (l *linked) startHook(ctx context.Context, f facts) error {
	in, err := l.vms.get(ctx)
	if err != nil {
		return err
	}
	if err = in.invoke(ctx, f, nil); err == nil || in.vm.Err() == nil {
		l.vms.remember(f)
	}
	return err
}

// eventChanges is what a handler has made of a string event.
type eventChanges struct {
	Replies []string
	Files   []plugin.BootstrapFile
}

func (l *linked) bindEvent(r Registration) {
	l.api.OnEvent(r.Name, func(ctx context.Context, event *plugin.HookEvent) error {
		f := facts{Key: r.Key, Scope: scopeOf(event.Scope), Name: event.Name, Text: event.Content, Time: event.Time.UnixMilli()}
		if event.Name == plugin.EventGatewayStartup {
			return l.startHook(ctx, f)
		}
		for _, file := range event.Files {
			f.Files = append(f.Files, bootstrapFile(file))
		}
		changes, err := invoke[eventChanges](ctx, l, f)
		event.Replies, event.Files = append(event.Replies, changes.Replies...), changes.Files
		return err
	})
}
