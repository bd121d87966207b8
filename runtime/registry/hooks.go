package registry

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/schema"
)

// addHooks applies plugins.entries.<id>.hooks.
func (r *Registry) addHooks(p *plan.Plugin, registered *plugin.Registrations, config schema.PluginEntryHooks) {
	timeout := func(name string, own time.Duration) time.Duration {
		return cmp.Or(time.Duration(cmp.Or(config.Timeouts[name], config.TimeoutMs))*time.Millisecond, own)
	}
	permitted := func(name string) bool {
		missing := missingPermission(p, name, config)
		if missing != "" {
			r.log.Warn("a hook is not permitted and will not run", "plugin", p.ID, "hook", name, "set", "plugins.entries."+p.ID+".hooks."+missing)
		}
		return missing == ""
	}
	for _, hook := range registered.Hooks {
		if permitted(string(hook.Name)) {
			hook.Timeout, hook.Matcher = timeout(string(hook.Name), hook.Timeout), withoutAliases(hook.Matcher)
			r.hooks = append(r.hooks, hook)
		}
	}
	for _, hook := range registered.EventHooks {
		if !hook.Matches(plugin.EventAgentBootstrap) || permitted(plugin.EventAgentBootstrap) {
			hook.Timeout = timeout(hook.Event, hook.Timeout)
			r.eventHooks = append(r.eventHooks, hook)
		}
	}
}

// useContextEngine asks no permission for AfterTurn: naming the plugin in the slot is what shows it the conversations.
func (r *Registry) useContextEngine(p *plan.Plugin, engine *plugin.ContextEngine) {
	r.ContextEngine = engine
	if engine == nil || engine.AfterTurn == nil {
		return
	}
	registered, _ := plugin.Load(plugin.Host{ID: p.ID}, func(api *plugin.API) error {
		api.OnAgentEnd(engine.AfterTurn)
		return nil
	})
	r.hooks = append(r.hooks, registered.Hooks...)
}

func missingPermission(p *plan.Plugin, hook string, config schema.PluginEntryHooks) string {
	if allowed := config.AllowPromptInjection; allowed != nil && !*allowed && slices.Contains(plan.PromptHooks(), hook) {
		return "allowPromptInjection"
	}
	if allowed := cmp.Or(config.AllowConversationAccess, new(p.Origin == "bundled")); !*allowed && slices.Contains(plan.ConversationHooks(), hook) {
		return "allowConversationAccess"
	}
	return ""
}

// withoutAliases lets a matcher spell tools as policy does: bash for exec.
func withoutAliases(matcher string) string {
	names := strings.Split(matcher, "|")
	for _, name := range slices.Clone(names) {
		if canonical := plan.CanonicalToolName(name); canonical != name {
			names = append(names, canonical)
		}
	}
	return strings.Join(names, "|")
}
