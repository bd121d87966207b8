// Package approvals asks the operator for consent, and keeps each question across a restart.
package approvals

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
)

// Lifetime is how long a request waits for its answer.
const Lifetime = 30 * time.Minute

const topicAnswered = "approvals.answered"

// Request is a stored question.
type Request struct {
	ID         string          `json:"id"`
	Action     string          `json:"action"`
	Detail     string          `json:"detail,omitempty"`
	AgentID    string          `json:"agentId"`
	SessionKey string          `json:"sessionKey"`
	RunID      string          `json:"runId"`
	Expires    time.Time       `json:"expires"`
	Decision   plugin.Decision `json:"decision,omitempty"`
	// TakenUp is set from when a run goes on after a restart until it asks again. It may never ask, and do other things.
	TakenUp bool `json:"takenUp,omitempty"`
}

// Desk holds the open requests.
type Desk struct {
	// Changed, unless nil, is told of a request when it begins to wait, and again with its decision. One that nobody answered counts as denied.
	Changed func(Request)

	table records.Table[Request]
	send  func(context.Context, plugin.Outbound) error
	log   *slog.Logger

	peers *peers.Peers

	mu sync.Mutex
	// answered is closed, and replaced, with each answer.
	answered chan struct{}
}

// New returns a desk that tells chats about requests through send.
func New(store plugin.Store, others *peers.Peers, send func(context.Context, plugin.Outbound) error, log *slog.Logger) *Desk {
	d := &Desk{table: records.Table[Request]{Store: store, Space: "approvals"}, peers: others, send: send, log: log, answered: make(chan struct{})}
	others.Watch(topicAnswered, "", d.wake)
	return d
}

// Ask waits for a decision. A run that asks the same again after a restart finds its earlier request, and any answer to it.
func (d *Desk) Ask(ctx context.Context, approval plugin.Approval) (plugin.Decision, error) {
	var fresh bool
	request, err := records.Retry(func() (request Request, err error) {
		request, fresh, err = d.open(ctx, approval)
		return request, err
	})
	if err != nil {
		return plugin.DecisionNone, err
	}
	if chat := approval.Scope.Chat; fresh && chat.ID != "" {
		d.tellChat(ctx, chat, request)
	}
	d.announce(request, plugin.DecisionNone)
	resume := queue.Yield(ctx)
	decision, err := d.await(ctx, request)
	resume()
	if queue.Interrupted(err) {
		return plugin.DecisionNone, err
	}
	// The request goes before the action begins, so that a crash during the action cannot pass for waiting.
	if deleteErr := d.close(ctx, request); deleteErr != nil {
		return plugin.DecisionNone, deleteErr
	}
	d.announce(request, cmp.Or(decision, plugin.DecisionDeny))
	return decision, err
}

// close goes through the run's lease, so that one answer cannot let two replicas act.
func (d *Desk) close(ctx context.Context, request Request) error {
	write := d.table.Delete(request.ID)
	if hold := queue.HoldOf(ctx); hold != nil && d.peers != nil {
		return hold.Commit(plugin.Change{Records: []plugin.RecordWrite{write}})
	}
	return d.table.Commit(context.WithoutCancel(ctx), write)
}

func (d *Desk) announce(request Request, decision plugin.Decision) {
	if request.Decision = decision; d.Changed != nil {
		d.Changed(request)
	}
}

func (d *Desk) open(ctx context.Context, approval plugin.Approval) (_ Request, fresh bool, _ error) {
	scope := approval.Scope
	rows, err := d.table.List(ctx, "")
	if err != nil {
		return Request{}, false, err
	}
	request := Request{
		Action: approval.Action, Detail: approval.Detail, AgentID: scope.AgentID, SessionKey: scope.SessionKey,
		RunID: scope.RunID, Expires: time.Now().Add(Lifetime),
	}
	var writes []plugin.RecordWrite
	for _, row := range rows {
		if earlier := row.Value; earlier.RunID == request.RunID && earlier.Action == request.Action && earlier.Detail == request.Detail {
			row.Value.TakenUp = false
			return row.Value, false, d.table.Commit(ctx, d.table.Replace(row))
		} else if time.Since(earlier.Expires) > Lifetime {
			writes = append(writes, d.table.Delete(row.Key))
		}
	}
	request.ID = strings.ToLower(rand.Text()[:8])
	if err := d.table.Commit(ctx, append(writes, d.table.Put(request.ID, request))...); err != nil {
		return Request{}, false, err
	}
	d.log.Warn("an action waits for approval; see the approvals command", "id", request.ID, "session", request.SessionKey, "action", request.Action)
	return request, true, nil
}

// tellChat may fail, since the request can still be answered elsewhere.
func (d *Desk) tellChat(ctx context.Context, chat plugin.Chat, request Request) {
	err := d.send(ctx, plugin.Outbound{Chat: chat, Text: fmt.Sprintf(
		"This needs the owner's approval:\n\n%s\n\nReply with /approve %s allow-once, allow-always or deny.",
		Verbatim(strings.TrimSpace(request.Action+"\n"+request.Detail)), request.ID)})
	if err != nil {
		d.log.Warn("cannot tell the chat of a request for approval", "id", request.ID, "error", err)
	}
}

// Verbatim indents text as a code block, which nothing in it can end, and spells out characters that could hide part of it.
func Verbatim(text string) string {
	var out strings.Builder
	for _, r := range "    " + strings.ReplaceAll(text, "\n", "\n    ") {
		if r == '\n' || strconv.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func (d *Desk) await(ctx context.Context, request Request) (plugin.Decision, error) {
	expired := time.After(time.Until(request.Expires))
	for {
		d.mu.Lock()
		answered := d.answered
		d.mu.Unlock()
		row, err := d.table.Get(context.WithoutCancel(ctx), request.ID)
		if errors.Is(err, plugin.ErrNotFound) || err == nil && row.Value.Decision != plugin.DecisionNone {
			return row.Value.Decision, err
		}
		again := d.peers.Poll()
		if err != nil {
			again = time.After(peers.PollInterval) // a store that is away has denied nothing
		}
		select {
		case <-answered:
		case <-again:
		case <-expired:
			return plugin.DecisionNone, nil
		case <-ctx.Done():
			return plugin.DecisionNone, context.Cause(ctx)
		}
	}
}

// Resolve answers a request.
func (d *Desk) Resolve(ctx context.Context, id string, decision plugin.Decision) error {
	if !slices.Contains([]plugin.Decision{plugin.DecisionAllowOnce, plugin.DecisionAllowAlways, plugin.DecisionDeny}, decision) {
		return fmt.Errorf("%q is not allow-once, allow-always or deny", decision)
	}
	_, err := records.Retry(func() (Request, error) {
		row, err := d.table.Get(ctx, strings.ToLower(id))
		if errors.Is(err, plugin.ErrNotFound) || err == nil && !row.Value.waiting() {
			err = fmt.Errorf("no request %q is waiting", id)
		}
		if err != nil {
			return row.Value, err
		}
		row.Value.Decision = decision
		return row.Value, d.table.Commit(ctx, d.table.Replace(row))
	})
	if err == nil {
		d.wake()
		peers.Tell(d.peers, topicAnswered, id)
	}
	return err
}

func (d *Desk) wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	close(d.answered)
	d.answered = make(chan struct{})
}

func (r Request) waiting() bool {
	return r.Decision == plugin.DecisionNone && time.Now().Before(r.Expires)
}

// Waiting lists the requests that can still be answered.
func (d *Desk) Waiting(ctx context.Context) ([]Request, error) {
	rows, err := d.table.List(ctx, "")
	waiting := []Request{}
	for _, row := range rows {
		if row.Value.waiting() {
			waiting = append(waiting, row.Value)
		}
	}
	return waiting, err
}

// Awaited reports whether a run was waiting for approval when it was interrupted, so that its action has not begun. It says so once for each wait.
func (d *Desk) Awaited(ctx context.Context, runID string) bool {
	awaited, err := records.Retry(func() (bool, error) {
		rows, err := d.table.List(ctx, "")
		for _, row := range rows {
			if err == nil && row.Value.RunID == runID && !row.Value.TakenUp {
				row.Value.TakenUp = true
				return true, d.table.Commit(ctx, d.table.Replace(row))
			}
		}
		return false, err
	})
	return awaited && err == nil // in doubt, the action counts as begun
}
