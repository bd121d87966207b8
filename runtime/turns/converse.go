package turns

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

// noLimit stands for timeoutSeconds: 0.
const noLimit = 100 * 365 * 24 * time.Hour

// converse runs the agent on a conversation that holds the input.
func (t *turn) converse(ctx context.Context, resumed bool) error {
	if err := t.updateScope(); err != nil {
		return err
	}
	change := t.session.Changes()
	change.Updates, change.Volatile = t.attempt(), true
	if err := t.hold.Commit(change); err != nil {
		return err
	}
	running, end := t.activate(ctx)
	t.publish(Progress{Stage: StageStart})
	t.conversed, t.draft = true, t.newDraft(ctx, resumed)
	defer t.draft.Close()
	var storeErr error
	stream := t.Settings.Mask.Stream()
	reply, err := t.agent.Run(running, t.agentTurn(running, resumed, stream, &storeErr))
	if err == nil {
		t.write(stream.Rest())
	}
	end()
	switch {
	case storeErr != nil:
		return storeErr
	case err != nil && ctx.Err() != nil:
		return t.suspend(ctx)
	}
	messages := t.session.Messages
	if finishErr := t.finish(ctx, t.outcome(reply, err)); finishErr != nil {
		return finishErr
	}
	t.Registry.Hooks.AgentEnd(context.WithoutCancel(ctx), plugin.AgentEndEvent{Scope: t.scope, Messages: messages, Err: err, Duration: time.Since(t.began)})
	if t.first.input.Spawn != nil {
		t.Registry.Hooks.SubagentEnded(context.WithoutCancel(ctx), t.subagentEvent(err))
	}
	return nil
}

// activate returns the context of the run itself, which /stop and the time limit can end.
func (t *turn) activate(ctx context.Context) (running context.Context, end func()) {
	limit := time.Duration(cmp.Or(t.first.input.TimeoutSeconds, t.agent.Config.TimeoutSeconds)) * time.Second
	running, stopTimer := context.WithTimeoutCause(ctx, cmp.Or(limit, noLimit), fmt.Errorf("the run took longer than its limit of %s", limit))
	running, t.cancel = context.WithCancelCause(running)
	t.mu.Lock()
	if t.Peers != nil {
		t.nudged = peers.NewBell()
	}
	if t.active[t.key] = t; t.withdrawn[t.first.Key] {
		t.cancel(ErrAborted)
	}
	t.mu.Unlock()
	t.heedOthers(running)
	t.showTyping(running)
	end = func() {
		t.mu.Lock()
		if t.active[t.key] == t {
			delete(t.active, t.key)
		}
		t.mu.Unlock()
		stopTimer()
	}
	// Also when a panic unwinds the handler.
	context.AfterFunc(ctx, end)
	return running, end
}

func (t *turn) agentTurn(ctx context.Context, resumed bool, stream *settings.StreamMasker, storeErr *error) agent.Turn {
	input := t.first.input
	situation := t.situation()
	group := plan.GroupSettings(situation.Groups, situation.GroupID)
	save := func(context.Context) error {
		*storeErr = cmp.Or(*storeErr, t.hold.Commit(t.session.Changes()))
		return *storeErr
	}
	return agent.Turn{
		Scope: t.scope, Situation: situation, Session: t.session, Chain: t.chain(),
		Instructions: strings.TrimSpace(group.SystemPrompt + "\n\n" + input.Instructions), OnlySkills: group.Skills, Light: input.Light,
		Thinking: cmp.Or(input.Thinking, t.session.Thinking), ClientTools: input.ClientTools,
		InDoubt: resumed && !t.Approvals.Awaited(ctx, t.first.Key),
		Stream:  func(text string) { t.write(stream.Next(text)) },
		Tool: func(call plugin.Part, result *plugin.Message) {
			t.write(stream.Rest())
			t.draft.Restart()
			t.publish(Progress{Stage: StageTool, Call: call, Result: result})
		},
		Save: save,
		Steer: func(ctx context.Context) error {
			if !t.steer(ctx) {
				return nil
			}
			return save(ctx)
		},
	}
}

// write shows the next piece of the reply.
func (t *turn) write(text string) {
	if text != "" {
		t.draft.Write(text)
		t.publish(Progress{Stage: StageText, Text: text})
	}
}

func (t *turn) situation() plan.Situation {
	origin := t.first.input.Origin
	situation := plan.Situation{
		Channel: origin.Chat.Channel, Depth: t.session.Depth,
		Sender: plan.Sender{ID: origin.Sender.ID, Phone: origin.Sender.Phone, Username: origin.Sender.Username, Name: origin.Sender.Name},
	}
	chat := origin.Chat
	if !origin.shared() {
		// A job or another agent that writes to a group's session works among that group's messages.
		chat = t.groupChat("")
	}
	if chat.ID != "" {
		situation.Channel, situation.GroupID, situation.Groups = chat.Channel, chat.ID, t.Groups(chat, origin.Sender)
	}
	return situation
}

// groupChat returns the chat of a group's session, or a zero one. accountID serves until somebody has written there.
func (t *turn) groupChat(accountID string) plugin.Chat {
	if !plan.IsGroupSession(t.key) {
		return plugin.Chat{}
	}
	parts := strings.Split(t.key, ":")
	return cmp.Or(t.session.LastChat, plugin.Chat{Channel: parts[2], AccountID: accountID, Type: plugin.ChatType(parts[3]), ID: parts[4]})
}

// chain returns the models to try: the input's, else the session's, each with the agent's behind them.
func (t *turn) chain() []string {
	chain := t.first.input.Models
	if len(chain) == 0 && t.session.Model != "" {
		chain = []string{t.session.Model}
	}
	own := slices.DeleteFunc(models.Chain(t.agent.Config.Model), func(ref string) bool { return slices.Contains(chain, ref) })
	return slices.Concat(chain, own)
}

func (t *turn) outcome(reply agent.Reply, err error) Outcome {
	if err == nil {
		return Outcome{Status: StatusOK, Text: reply.Text, Usage: reply.Usage, Truncated: reply.Truncated, Calls: reply.Calls}
	}
	outcome := Outcome{Status: StatusError, Error: t.Settings.Mask.Text(err.Error()), Usage: reply.Usage}
	if failure, ok := errors.AsType[*models.Failure](err); ok {
		outcome.Failure = failure.Kind
	}
	if errors.Is(err, ErrAborted) {
		outcome.Status = StatusAborted
	} else if t.visit == nil { // a command prints the outcome itself
		t.Log.Error("a run failed", "session", t.key, "run", t.first.Key, "error", err)
	}
	return outcome
}
