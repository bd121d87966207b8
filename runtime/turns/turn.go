package turns

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/outbox"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// turn is the handling of one claim.
type turn struct {
	*Runner
	key   string
	lease plugin.Lease
	hold  *queue.Hold
	// first names the run, and items are all the inputs that it answers.
	first item
	items []item
	// newestSeen is the last event that was waiting when the turn began.
	newestSeen int64
	began      time.Time
	cancel     context.CancelCauseFunc
	nudged     peers.Bell
	// steps counts what has been reported to other replicas.
	steps int

	agent   *agent.Agent
	session *session.Session
	scope   plugin.Scope
	// counted is true once this attempt is stored.
	counted bool
	// conversed is true once the model has been asked, and draft then shows its reply, unless it is nil.
	conversed bool
	draft     *outbox.Draft
}

func (r *Runner) newTurn(claim plugin.Claim) *turn {
	first := decodeItem(claim.Events[0])
	return &turn{
		Runner: r, key: first.Lane, lease: claim.Lease, first: first, items: []item{first},
		newestSeen: claim.Events[len(claim.Events)-1].ID, began: time.Now(),
	}
}

func (r *Runner) handle(ctx context.Context, claim plugin.Claim) error {
	if r.holdBack(ctx, claim.Events[0].Lane) {
		return nil
	}
	r.adopt(claim.Events)
	t := r.newTurn(claim)
	return t.guard(ctx, func(ctx context.Context) error { return t.work(ctx, claim.Events) })
}

func (t *turn) work(ctx context.Context, waiting []plugin.Event) (err error) {
	if t.session, err = t.transcripts.Open(ctx, t.Store, t.key, t.agent.ID); err != nil {
		// Parking would not help: the session's next input would meet the same.
		return fmt.Errorf("%w: %w", ErrStore, err)
	}
	if open := t.session.Open; open != nil && open.Events[0] == t.first.ID {
		t.items = decodeItems(slices.DeleteFunc(slices.Clone(waiting), func(e plugin.Event) bool { return !slices.Contains(open.Events, e.ID) }))
		t.Log.Info("taking up an unfinished turn", "session", t.key, "run", t.first.Key)
		return t.converse(ctx, true)
	}
	// What a parked run left open must not reach a model as calls without results.
	t.takeResults(t.whyUnanswered())
	t.session.Open = nil
	if ready, err := t.chooseItems(waiting); !ready {
		return err
	}
	if err := t.updateScope(); err != nil {
		return err
	}
	if edit := t.first.input.Edit; edit != nil {
		return t.edit(ctx, *edit)
	}
	t.announce(ctx, t.items)
	if call, isCommand := t.parseCommand(t.agent, t.first.input); isCommand {
		return t.command(ctx, call)
	}
	return t.begin(ctx)
}

// chooseItems picks this turn's items from the waiting events. It is not ready when it dropped some or must wait for more.
func (t *turn) chooseItems(waiting []plugin.Event) (ready bool, err error) {
	config := t.Settings.Config.Messages.Queue
	if excess := overflow(waiting, config.Cap, config.Drop); len(excess) > 0 {
		return false, t.drop(excess, config.Drop == "summarize")
	}
	batch, notBefore := nextBatch(t.items[0], waiting[1:])
	// A longer wait than the debounce means that the clock has gone back since the message came.
	if wait := notBefore.Sub(t.Clock.Now()); wait > time.Millisecond && wait < batch[len(batch)-1].debounce()+queue.JumpSlack {
		return false, t.postpone(notBefore)
	}
	t.items = batch
	return true, nil
}

func (t *turn) updateScope() (err error) {
	origin := t.first.input.Origin
	t.scope, err = t.agent.Limit(plugin.Scope{
		SessionKey: t.key, SessionID: t.session.ID, RunID: t.first.Key, Trigger: t.first.input.Trigger,
		Chat: origin.Chat, Sender: origin.Sender, Owner: origin.Owner, Sandboxed: origin.Sandboxed,
		// A group's session stays shared when a cron job or another agent writes to it.
		Shared: origin.shared() || plan.IsGroupSession(t.key),
	})
	return err
}
