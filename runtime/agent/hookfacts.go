package agent

import (
	"cmp"
	"context"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// toolsForHooks names the tools on offer, when a prompt hook is there to read them.
func (r *run) toolsForHooks() (names []string) {
	if r.hooks.Has(plugin.BeforeAgentStart) || r.hooks.Has(plugin.BeforePromptBuild) {
		for _, tool := range r.offer(cmp.Or(r.Chain...)) {
			names = append(names, tool.Name)
		}
	}
	return names
}

func (r *run) reportModelCall(ctx context.Context, message plugin.Message, began time.Time, err error) {
	r.hooks.ModelCallEnded(context.WithoutCancel(ctx), plugin.ModelCallEvent{
		Scope: r.Scope, Provider: message.Provider, Model: message.Model, Usage: message.Usage, Duration: time.Since(began), Err: err,
	})
}
