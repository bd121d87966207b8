package turns

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// HeartbeatAck is the reply with which a model says that a heartbeat found nothing to do.
const HeartbeatAck = "HEARTBEAT_OK"

// droppedExcerpt is how much is kept of a message beyond the cap.
const droppedExcerpt = 200

// finish ends the turn. The transcript, the events' states and the reply are one
// commit, so a crash leaves the turn either unfinished or answered.
func (t *turn) finish(ctx context.Context, outcome Outcome) error {
	if t.session.Open = nil; len(outcome.Calls) == 0 {
		t.takeResults("The run ended before this call did: " + outcome.Error)
	}
	t.touch()
	state := plugin.EventDone
	if outcome.Status == StatusError {
		state = plugin.EventFailed
	}
	return t.settle(ctx, t.session.Changes(), state, outcome)
}

// park sets the first event aside, so that the rest of its session can go on.
func (t *turn) park(ctx context.Context, cause error) error {
	t.Log.Error("an input is parked; see the queue command", "session", t.key, "key", t.first.Key, "cause", cause)
	t.items = t.items[:1]
	return t.settle(ctx, plugin.Change{}, plugin.EventParked, Outcome{Status: StatusError, Error: "the input was set aside: " + cause.Error()})
}

func (t *turn) settle(ctx context.Context, change plugin.Change, state plugin.EventState, outcome Outcome) error {
	ctx = context.WithoutCancel(ctx)
	replies, err := t.replyEvents(ctx, outcome)
	if err != nil {
		return err
	}
	change.Enqueue, outcome.Delivered = replies, len(replies) > 0
	t.draft.Settle(&change)
	finished := Finished{Request: Request{SessionKey: t.key, RunID: t.first.Key, Input: t.first.input}, Outcome: outcome, Began: t.began}
	for _, finisher := range t.Finishers {
		if err := t.hold.Retry(func(ctx context.Context) error { return finisher(ctx, finished, &change) }); err != nil {
			return err
		}
	}
	return t.end(t.items, change, state, outcome)
}

// end stores the outcome of items with a change, and then tells of it.
func (t *turn) end(items []item, change plugin.Change, state plugin.EventState, outcome Outcome) error {
	for _, i := range items {
		i.State, i.Result = state, records.Encode(outcome)
		change.Updates = append(change.Updates, i.Event)
	}
	if err := t.hold.Commit(change); err != nil {
		return err
	}
	t.wakeFor(change.Enqueue)
	provider, model := t.modelUsed()
	for _, i := range items {
		t.publish(Progress{Stage: StageEnd, RunID: i.Key, Created: i.Created, Outcome: outcome, Provider: provider, Model: model})
	}
	return nil
}

func (t *turn) replyEvents(ctx context.Context, outcome Outcome) ([]plugin.Event, error) {
	text := t.replyText(outcome)
	if text == "" {
		return nil, nil
	}
	var chat plugin.Chat
	err := t.hold.Retry(func(ctx context.Context) (err error) {
		chat, err = t.replyChat(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	if chat.ID == "" {
		if input := t.first.input; input.ReplyToLast || input.ReplyTo.Channel != "" {
			t.Log.Info("a reply has no chat to go to, and is only stored", "session", t.key, "run", t.first.Key)
		}
		return nil, nil
	}
	events, err := t.Outbox.Prepare(ctx, t.chatReply(ctx, chat, text))
	if err != nil {
		t.Log.Error("a reply cannot be sent, and is only stored", "session", t.key, "run", t.first.Key, "error", err)
	}
	return events, nil
}

// replyText returns what a chat should see of an outcome, or "".
func (t *turn) replyText(outcome Outcome) string {
	input := t.first.input
	switch {
	case outcome.Status == StatusOK:
		return audible(outcome.Text, input)
	case outcome.Status != StatusError || !input.fromChannel():
		return ""
	case input.Origin.Owner && !input.Origin.shared():
		return "I could not answer: " + outcome.Error
	}
	// The cause can name servers and paths, which are for the operator.
	return "I could not answer that. The gateway's log has the cause."
}

// audible removes the words with which a model asks for silence.
func audible(text string, input Input) string {
	const decoration = " \t\n*_`."
	if strings.Trim(text, decoration) == agent.Silence {
		return ""
	}
	if input.Trigger == plugin.TriggerMessage {
		return strings.TrimSpace(text)
	}
	rest, acknowledged := strings.CutPrefix(strings.TrimLeft(text, decoration), HeartbeatAck)
	if !acknowledged {
		rest, acknowledged = strings.CutSuffix(strings.TrimRight(text, decoration), HeartbeatAck)
	}
	if !acknowledged {
		return strings.TrimSpace(text)
	}
	if rest = strings.Trim(rest, decoration); utf8.RuneCountInString(rest) <= input.AckMaxChars {
		return ""
	}
	return rest
}

func (t *turn) replyChat(ctx context.Context) (plugin.Chat, error) {
	input := t.first.input
	if input.ReplyTo.ID != "" || !input.ReplyToLast || t.agent == nil {
		return input.ReplyTo, nil
	}
	for _, key := range []string{t.key, t.agent.MainSession()} {
		s, err := session.Peek(ctx, t.Store, key)
		if err != nil && !errors.Is(err, plugin.ErrNotFound) {
			return plugin.Chat{}, err
		}
		if err == nil && s.LastChat.ID != "" && cmp.Or(input.ReplyTo.Channel, s.LastChat.Channel) == s.LastChat.Channel {
			return s.LastChat, nil
		}
	}
	return input.ReplyTo, nil
}

// drop ends messages beyond the cap without a turn. With summarize, the conversation keeps the start of each.
func (t *turn) drop(excess []item, summarize bool) error {
	t.Log.Warn("more messages wait than messages.queue.cap allows", "session", t.key, "dropped", len(excess))
	if summarize {
		lines := []string{fmt.Sprintf("(%d messages came too fast to be answered one by one:)", len(excess))}
		for _, i := range excess {
			lines = append(lines, "- "+agent.Shorten(spoken(i.input), droppedExcerpt))
		}
		t.session.Append(plugin.UserMessage(strings.Join(lines, "\n")))
	}
	outcome := Outcome{Status: StatusDropped, Error: "more messages were waiting than messages.queue.cap allows"}
	return t.end(excess, t.session.Changes(), plugin.EventDone, outcome)
}
