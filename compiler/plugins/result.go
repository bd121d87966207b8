package plugins

import (
	"slices"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/require"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/compiler/tree"
)

// Input is what plugin resolution reads.
type Input struct {
	Files *source.Files
	// Tree is the validated config. Resolution keys its plugin entries by bare
	// id, and adds the defaults and MCP servers of manifests.
	Tree *tree.Node
	// Workspaces are the agents' source folders, the default agent's first.
	Workspaces []string
	Facts      require.Facts
}

// Unsynced is a Go plugin that has no manifest yet. One of its fields is set.
type Unsynced struct{ Dir, Module string }

// Result holds every plugin and the decision about it.
type Result struct {
	// All is in the order of precedence.
	All []*Plugin
	// Linked is in the order of registration. [Result.Link] fills it.
	Linked   []*Plugin
	Unsynced []Unsynced

	files    *source.Files
	root     *tree.Node
	mentions []mention
	// holders has the plugin that each slot names, by the slot's key.
	holders map[string]*Plugin
	diags   *diag.List

	workspaces []string
	facts      require.Facts
}

// Discover finds the plugins and decides which are turned off. The rest are
// [Unused] until [Result.Link] has seen what the config needs.
func Discover(in Input, diags *diag.List) *Result {
	r := &Result{files: in.Files, root: in.Tree, holders: map[string]*Plugin{}, diags: diags, workspaces: in.Workspaces, facts: in.Facts}
	r.mentions = r.listMentions(readSettings(in.Files, diags))
	r.scan(in.Workspaces)
	r.pickWinners()
	r.findHolders()
	for _, p := range r.Winners() {
		r.gatherEntry(p)
		p.Verdict = require.Check(p.Manifest.Requires, in.Facts)
		r.enable(p)
	}
	return r
}

// Winners lists the plugins that are not shadowed.
func (r *Result) Winners() []*Plugin {
	return slices.DeleteFunc(slices.Clone(r.All), func(p *Plugin) bool { return p.State == Shadowed })
}

// Find returns the plugin that id@origin names, or the winner for a bare id. It returns nil when there is none.
func (r *Result) Find(name string) *Plugin {
	id, origin := splitName(name)
	var found *Plugin
	for _, p := range r.All {
		if !p.answersTo(name) || origin == "" && p.State == Shadowed {
			continue
		}
		if p.ID == id && p.State != Shadowed {
			return p
		}
		if found == nil {
			found = p
		}
	}
	return found
}

// IDs lists the id of every plugin.
func (r *Result) IDs() []string {
	var ids []string
	for _, p := range r.Winners() {
		ids = append(ids, p.ID)
	}
	return ids
}

// best returns the first winner that offers something, preferring one that is not turned off.
func (r *Result) best(offers func(*Plugin) bool) *Plugin {
	var off *Plugin
	for _, p := range r.All {
		switch {
		case p.State == Shadowed || !offers(p):
		case p.State == Unused || p.State == Linked || p.yields:
			return p
		case off == nil:
			off = p
		}
	}
	return off
}

// WithPreset returns the plugin that has a provider preset, or nil.
func (r *Result) WithPreset(name string) *Plugin {
	return r.best(func(p *Plugin) bool { _, ok := p.Manifest.ProviderPresets[name]; return ok })
}

// WithProvider returns the plugin that registers a provider id, or nil.
func (r *Result) WithProvider(id string) *Plugin {
	return r.best(func(p *Plugin) bool { return slices.Contains(p.Manifest.Providers, id) })
}

// Holder returns the plugin that fills a slot, or nil.
func (r *Result) Holder(slot string) *Plugin {
	if p := r.holders[slot]; p != nil && (p.State == Unused || p.State == Linked) {
		return p
	}
	return nil
}

// NeedForModel asks for a plugin that a model in use needs. It reports false when that plugin stays off.
func (r *Result) NeedForModel(p *Plugin, why diag.Reason) bool {
	if p.yields {
		p.State, p.yields = Unused, false
	}
	p.need(why)
	p.speaks = true
	p.reported = p.State != Unused // by the caller
	return !p.reported
}

// KeepProtocol links a bundled plugin that a rule turns off, for a provider that only speaks its
// protocol. In OpenClaw the protocols are no plugins, so such a rule means the plugin's own presets.
func (r *Result) KeepProtocol(p *Plugin, api, provider string) {
	if rule, off := r.PresetsOff(p); off && p.State == Disabled {
		p.State, p.reported = Unused, true
		r.diags.Notef(diag.PluginOff, rule.Pos, "the plugin %q is linked although %s: the provider %q speaks its protocol %s", p.ID, rule.Text, provider, api).
			WithHelp("the rule still keeps agents from the plugin's own provider")
	}
}

// PresetsOff returns the rule that turns a plugin off by name, if there is one. p may be nil.
func (r *Result) PresetsOff(p *Plugin) (diag.Reason, bool) {
	if p == nil {
		return diag.Reason{}, false
	}
	m, off := r.firstMention(p, denies, disables)
	return m.reason(), off
}

func (p *Plugin) need(why diag.Reason) {
	if p.demand == nil {
		p.demand = &why
	}
}

// WhyOff adds to a diagnostic the rule that keeps the plugin out.
func (p *Plugin) WhyOff(d *diag.Diagnostic) *diag.Diagnostic {
	p.reported = true
	if p.Reason.Pos.File != "" && p.Reason.Pos != d.Pos {
		d.WithRelated(p.Reason.Pos, "this turns it off")
	}
	return d
}
