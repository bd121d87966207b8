package turns

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// announce runs the hooks for people's messages.
func (t *turn) announce(ctx context.Context, items []item) {
	for _, i := range items {
		if i.input.Trigger != plugin.TriggerMessage || i.Attempts > 0 {
			continue
		}
		chat := cmp.Or(i.input.Origin.Chat, plugin.Chat{Channel: "webchat", Type: plugin.ChatDirect})
		t.Registry.Hooks.MessageReceived(ctx, plugin.MessageReceivedEvent{
			SessionKey: t.key, Chat: chat, Sender: i.input.Origin.Sender, Content: i.input.Text, Time: i.Created,
		})
		t.Registry.Hooks.Emit(ctx, plugin.HookEvent{Name: plugin.EventMessageReceived, Scope: t.scope, Content: i.input.Text})
	}
}

// begin puts the input into the conversation, in a new transcript if one is due.
func (t *turn) begin(ctx context.Context) error {
	input := t.first.input
	if reply := t.pluginReply(ctx); reply.Handled {
		return t.finish(ctx, Outcome{Status: StatusOK, Text: t.Settings.Mask.Text(reply.Text)})
	}
	if reason := t.resetReason(); reason != "" {
		if _, err := t.reset(ctx, reason, plugin.EventAutoReset); err != nil {
			return err
		}
	}
	// A start in the future, from a clock that has since gone back, would put off every daily reset until then.
	if now := t.Clock.Now(); t.session.Length == 0 || t.session.Started.Sub(now) > queue.JumpSlack {
		t.session.Started = now
	}
	if t.session.Length == 0 {
		t.Registry.Hooks.SessionStart(ctx, plugin.SessionEvent{Scope: t.scope, ResumedFrom: t.session.Previous})
		for _, message := range input.History {
			t.session.Append(message)
		}
	}
	if spawn := input.Spawn; spawn != nil {
		t.session.Parent, t.session.Depth, t.session.Label = spawn.Parent, spawn.Depth, spawn.Label
		t.session.ReportTo, t.session.ReportToLast = spawn.ReplyTo, spawn.ReplyToLast
		t.Registry.Hooks.SubagentSpawned(ctx, t.subagentEvent(nil))
	}
	t.appendInput()
	if input.Note {
		return t.finish(ctx, Outcome{Status: StatusOK})
	}
	return t.converse(ctx, false)
}

func (t *turn) resetReason() string {
	input := t.first.input
	switch {
	case input.Fresh && t.session.Length > 0:
		return "new"
	case input.Trigger != plugin.TriggerMessage, len(input.Results) > 0:
		return ""
	}
	return t.session.Expired(session.ResetRule(t.Settings.Config.Session, input.Origin.Chat), t.Clock.Now().In(t.agent.Zone))
}

// reset ends the transcript and returns what the hooks want said.
func (t *turn) reset(ctx context.Context, reason, event string) (replies []string, err error) {
	if err := t.countAttempt(ctx); err != nil {
		return nil, err
	}
	s, hooks := t.session, t.Registry.Hooks
	if t.first.input.Fresh {
		event = "" // an isolated run's earlier transcript is no conversation to remember
	}
	replies = hooks.Emit(ctx, plugin.HookEvent{Name: event, Scope: t.scope, Messages: s.Messages}).Replies
	if s.Length > 0 {
		hooks.BeforeReset(ctx, plugin.ResetEvent{Scope: t.scope, Reason: reason, Messages: s.Messages})
		hooks.SessionEnd(ctx, plugin.SessionEvent{Scope: t.scope, Reason: reason, MessageCount: int(s.Length), Duration: time.Since(s.Started)})
		s.Reset()
	}
	return replies, t.updateScope()
}

// append adds items to the conversation as one message.
func (t *turn) append(items []item) {
	t.session.Append(t.userMessage(items))
	for _, i := range items {
		t.session.Open.Events = append(t.session.Open.Events, i.ID)
	}
	t.touch()
}

// touch notes when and where a person wrote.
func (t *turn) touch() {
	if input := t.first.input; input.Trigger == plugin.TriggerMessage {
		t.session.Active, t.session.LastChat = t.Clock.Now(), cmp.Or(input.Origin.Chat, t.session.LastChat)
	}
}

// steer takes the messages that the same sender has added since the run began.
func (t *turn) steer(ctx context.Context) (took bool) {
	if t.first.input.Mode != modeSteer {
		return false
	}
	waiting, err := t.pending(ctx, t.first.Queue, t.key)
	if err != nil {
		return false // they stay stored and get the next turn
	}
	waiting = slices.DeleteFunc(waiting, func(i item) bool { return slices.Contains(t.session.Open.Events, i.ID) })
	if other := slices.IndexFunc(waiting, func(i item) bool { return !sameVoice(t.first, i) }); other >= 0 {
		waiting = waiting[:other]
	}
	if len(waiting) == 0 {
		return false
	}
	t.announce(ctx, waiting)
	t.append(waiting)
	t.items = slices.Concat(t.items, waiting)
	return true
}
