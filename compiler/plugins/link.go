package plugins

import (
	"slices"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/require"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema"
)

// Link decides which plugins the gateway holds, and checks them against the
// config and each other. config is the tree as it stands, with every agent resolved.
// captured tells what a TypeScript plugin registers, or returns nil.
func (r *Result) Link(config *schema.Config, tests *require.Tests, captured func(*Plugin) *plan.Capture) {
	r.checkMentions()
	r.checkSlots()
	r.demandChannels()
	r.demandSearch(config)
	for _, p := range r.Winners() {
		r.demandSlot(p, config)
		r.demandPaths(p)
		demandTools(p, config)
		if p.State == Unused {
			decide(p)
		}
	}
	r.linkRequired()
	r.linkMCP()
	r.linkHooks()
	r.order()
	r.checkScripts(captured)
	for _, p := range r.Linked {
		r.checkConfig(p)
		r.checkPermissions(p)
		if p.Language != NoCode {
			p.Needs = tests.Add(p.Verdict.Deferred)
		}
	}
	r.checkConflicts(config)
	r.checkInternalHooks()
	for _, p := range r.All {
		r.warnIfOff(p)
		r.reportFaults(p)
	}
}

// decide links a plugin that no rule turned off, if there is a reason to.
func decide(p *Plugin) {
	idle := p.idleReason()
	switch byDefault := p.Manifest.EnabledByDefault; {
	case p.demand != nil:
		p.State, p.Reason = Linked, *p.demand
	case p.wanted != nil && (idle == "" || p.Origin != Bundled):
		p.State, p.Reason = Linked, *p.wanted
	case idle != "":
		p.set(Unused, diag.Pos{}, "%s", idle)
	case p.node == nil && byDefault != nil:
		p.set(Disabled, p.Pos(), "it has no manifest")
	case byDefault != nil && !*byDefault:
		p.set(Disabled, p.Pos("enabledByDefault"), "its manifest leaves it off by default")
	default:
		p.set(Linked, diag.Pos{}, "a %s plugin is on by default", p.Origin)
	}
}

// idleReason is empty for a plugin that is of use without being needed by anything.
func (p *Plugin) idleReason() string {
	m := p.Manifest
	narrow := p.Origin == Bundled || !p.extendsAgents()
	switch {
	case p.Origin == Bundled && slices.Contains(m.Kind, "memory"):
		return "memory search is off for every agent"
	case len(p.searchProviders()) > 0 && p.Origin == Bundled:
		return "web search is off, or this is not its provider"
	case p.core():
		return "tool policy and the tools' own switches leave none of its tools to any agent"
	case len(m.Activation.OnConfigPaths) > 0:
		return "the config does not turn on " + strings.Join(m.Activation.OnConfigPaths, " or ")
	case narrow && len(m.Channels) > 0:
		return "the config does not turn on channels." + strings.Join(m.Channels, " or channels.")
	case narrow && p.servesModels():
		return "no model in use needs it"
	}
	return ""
}

// linkRequired follows requiresPlugins from the linked plugins.
func (r *Result) linkRequired() {
	queue := r.inState(Linked)
	for ; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		for i, name := range p.Manifest.RequiresPlugins {
			pos := p.Pos("requiresPlugins", strconv.Itoa(i))
			switch other := r.Find(name); {
			case other == nil:
				r.Suggest(r.diags.Errorf(diag.UnknownPlugin, pos, "the plugin %q requires %q, and there is no such plugin", p.ID, name), name)
			case other.State == Unused:
				other.set(Linked, pos, "the plugin %q requires it", p.ID)
				queue = append(queue, other)
			case other.State != Linked:
				other.WhyOff(r.diags.Errorf(diag.PluginOff, pos, "the plugin %q requires %q, which is off: %s", p.ID, name, other.Reason.Text))
			}
		}
	}
}

func (r *Result) inState(state State) []*Plugin {
	return slices.DeleteFunc(slices.Clone(r.All), func(p *Plugin) bool { return p.State != state })
}

// order puts the store first, and each plugin after those that it requires.
func (r *Result) order() {
	var trail []*Plugin
	var visit func(*Plugin)
	visit = func(p *Plugin) {
		if p == nil || p.State != Linked || slices.Contains(r.Linked, p) {
			return
		}
		if start := slices.Index(trail, p); start >= 0 {
			r.reportCycle(trail[start:])
			return
		}
		trail = append(trail, p)
		for _, name := range p.Manifest.RequiresPlugins {
			visit(r.Find(name))
		}
		trail = trail[:len(trail)-1]
		r.Linked = append(r.Linked, p)
	}
	if store := r.Holder(StoreSlot); store != nil {
		if visit(store); len(r.Linked) > 1 {
			r.diags.Errorf(diag.PluginCycle, store.Pos("requiresPlugins"), "the store %q starts before every other plugin, so it cannot require one", store.ID)
		}
	}
	for _, p := range r.All {
		visit(p)
	}
}

func (r *Result) reportCycle(cycle []*Plugin) {
	var ids []string
	for _, p := range cycle {
		ids = append(ids, p.ID)
	}
	d := r.diags.Errorf(diag.PluginCycle, cycle[0].Pos("requiresPlugins"), "plugins require each other: %s -> %s", strings.Join(ids, " -> "), ids[0]).
		WithHelp("remove one of these from requiresPlugins")
	for i, p := range cycle[1:] {
		d.WithRelated(p.Pos("requiresPlugins"), "%q requires %q", p.ID, ids[(i+2)%len(ids)])
	}
}

// Planned returns the Plan's entry of each linked plugin that has code, and where that code is.
func (r *Result) Planned() ([]plan.Plugin, []plan.Code) {
	var planned []plan.Plugin
	var code []plan.Code
	for _, p := range r.Linked {
		if p.Language == NoCode {
			continue
		}
		m := p.Manifest
		entry := plan.Plugin{
			ID: p.ID, Name: m.Name, Version: m.Version, Origin: string(p.Origin), Core: p.core(),
			ConfigKeys: slices.Clone(m.ConfigKeys), SecretEnv: slices.Clone(m.SecretEnv), Needs: p.Needs, Contract: m.Contract,
		}
		for _, channel := range m.Channels {
			entry.ConfigKeys = append(entry.ConfigKeys, "channels."+channel)
			entry.SecretEnv = append(entry.SecretEnv, m.ChannelEnvVars[channel]...)
		}
		for _, name := range m.RequiresPlugins {
			if other := r.Find(name); other != nil && other.Language != NoCode {
				entry.Requires = append(entry.Requires, other.ID)
			}
		}
		planned, code = append(planned, entry), append(code, p.Code())
	}
	return planned, code
}

// Code says where its source is.
func (p *Plugin) Code() plan.Code {
	code := plan.Code{ID: p.ID, Module: p.Module, Manifest: p.ManifestFile, Kind: p.Manifest.Kind, Tags: p.Manifest.Go.Tags}
	if inside, ok := source.Within(source.Bundled, p.Dir); ok {
		code.Bundled = inside
	} else if p.Module == "" {
		code.Dir = source.ToOS(p.Dir)
	}
	return code
}
