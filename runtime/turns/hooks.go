package turns

import (
	"context"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// pluginReply lets a plugin answer a lone input. Several that were collected into one turn go to the model, so that none is lost.
func (t *turn) pluginReply(ctx context.Context) plugin.ReplyResult {
	input := t.first.input
	if input.Note || input.Spawn != nil || len(input.Results) > 0 || len(t.items) > 1 {
		return plugin.ReplyResult{}
	}
	return t.Registry.Hooks.BeforeAgentReply(ctx, plugin.ReplyEvent{Scope: t.scope, Prompt: t.items[0].input.Text})
}

func (t *turn) subagentEvent(err error) plugin.SubagentEvent {
	spawn := t.first.input.Spawn
	return plugin.SubagentEvent{Scope: t.scope, ParentKey: spawn.Parent, Label: spawn.Label, Err: err}
}
