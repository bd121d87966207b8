package turns

import (
	"context"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Edit changes a session. It is an input like any other, so it takes its place between the turns and never meets one.
type Edit struct {
	// Reset is the reason for a new transcript, "new" or "reset", or empty.
	Reset  string `json:"reset,omitempty"`
	Delete bool   `json:"delete,omitempty"`
	// These are set unless nil. Empty means the default.
	Label    *string `json:"label,omitempty"`
	Model    *string `json:"model,omitempty"`
	Thinking *string `json:"thinking,omitempty"`
}

// Edit applies an edit once the session's earlier inputs are done. A reset or deletion first stops its running turn.
func (r *Runner) Edit(ctx context.Context, sessionKey string, edit Edit) error {
	if edit.Reset != "" || edit.Delete {
		r.Abort(sessionKey)
	}
	outcome, err := r.Do(ctx, Request{SessionKey: sessionKey, Input: Input{Trigger: plugin.TriggerHook, Origin: Operator(), Edit: &edit}}, nil)
	if err != nil {
		return err
	}
	return outcome.Err()
}

func (t *turn) edit(ctx context.Context, edit Edit) error {
	if err := t.countAttempt(ctx); err != nil {
		return err
	}
	s, hooks, done := t.session, t.Registry.Hooks, Outcome{Status: StatusOK}
	switch {
	case edit.Delete:
		hooks.SessionEnd(ctx, plugin.SessionEvent{Scope: t.scope, Reason: "deleted", MessageCount: int(s.Length), Duration: time.Since(s.Started)})
		return t.settle(ctx, plugin.Change{DeleteSessions: []string{t.key}}, plugin.EventDone, done)
	case edit.Reset != "":
		if _, err := t.reset(ctx, edit.Reset, "command:"+edit.Reset); err != nil {
			return err
		}
	default:
		for field, value := range map[*string]*string{&s.Label: edit.Label, &s.Model: edit.Model, &s.Thinking: edit.Thinking} {
			if value != nil {
				*field = *value
			}
		}
		hooks.Emit(ctx, plugin.HookEvent{Name: plugin.EventSessionPatch, Scope: t.scope})
	}
	return t.finish(ctx, done)
}
