package agent

import (
	"cmp"
	"context"
	"slices"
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

// preferModel puts the model that a hook chose before the run's own, which stay as its fallbacks.
func (r *run) preferModel(typed string) {
	if typed == "" {
		return
	}
	ref, err := r.agent.shared.Models.Choose(typed, r.agent.Config)
	if err != nil {
		r.agent.shared.Log.Warn("a hook chose a model that cannot be used", "error", err)
		return
	}
	r.Chain = append([]string{ref}, slices.DeleteFunc(slices.Clone(r.Chain), func(other string) bool { return other == ref })...)
}

func (r *run) reportModelCall(ctx context.Context, message plugin.Message, began time.Time, err error) {
	r.hooks.ModelCallEnded(context.WithoutCancel(ctx), plugin.ModelCallEvent{
		Scope: r.Scope, Provider: message.Provider, Model: message.Model, Usage: message.Usage, Duration: time.Since(began), Err: err,
	})
}
