package plugins

import (
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/edit"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/compiler/validate"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// internalHook returns the plugin's key under hooks.internal.entries, if it is set up there.
func (p *Plugin) internalHook() (string, bool) {
	for _, path := range p.Manifest.Activation.OnConfigPaths {
		if name, ok := strings.CutPrefix(path, internalHooks); ok {
			return name, true
		}
	}
	return "", false
}

// checkConfig holds a linked plugin's settings against its configSchema, whose defaults it fills in.
func (r *Result) checkConfig(p *Plugin) {
	schema := p.node.Get("configSchema")
	if schema == nil {
		return
	}
	if name, ok := p.internalHook(); ok {
		if entry := r.root.Get("hooks", "internal", "entries", name); entry != nil {
			own := entry.Clone()
			own.Delete("enabled")
			own.Delete("env")
			r.validate(p, own, schema, "hooks", "internal", "entries", name)
			edit.Keep(entry, func(key string, _ *tree.Node) bool { return key == "enabled" || key == "env" })
			edit.Inherit(entry, own)
		}
		return
	}
	config := p.entry.Get("config")
	if config == nil {
		config = &tree.Node{Kind: tree.Object, Default: true, Pos: p.entry.PosOf()}
		if p.entry == nil {
			config.Pos = p.Pos("configSchema")
		}
	}
	r.validate(p, config, schema, "plugins", "entries", p.ID, "config")
	if len(config.Fields) > 0 && p.entry.Get("config") == nil {
		p.entry = edit.Object(r.root, "plugins", "entries", p.ID)
		p.entry.Set("config", config.Pos, config)
	}
}

// validate is lenient with a bundled port, whose original in OpenClaw has more keys.
func (r *Result) validate(p *Plugin, value, schema *tree.Node, path ...string) {
	var faults diag.List
	validate.AgainstSchema(value, schema, path, &faults)
	for _, d := range faults.Sorted() {
		if p.Origin == Bundled && d.Code == diag.UnknownKey && !strings.HasPrefix(d.Help, "did you mean") {
			r.diags.Warnf(diag.Unsupported, d.Pos, "%s has no effect: the bundled plugin %q has no such setting", d.Path, p.ID).WithPath(d.Path)
			removeKey(value, strings.Split(strings.TrimPrefix(d.Path, tree.Dotted(path...)+"."), "."))
			continue
		}
		r.diags.Append(d)
	}
}

func removeKey(root *tree.Node, path []string) {
	if parent := root.Get(path[:len(path)-1]...); parent != nil {
		parent.Delete(path[len(path)-1])
	}
}

// checkPermissions warns of hooks that the gateway will not call.
func (r *Result) checkPermissions(p *Plugin) {
	key := "plugins.entries." + p.ID + ".hooks"
	var withheld []string
	for _, hook := range p.Manifest.Hooks {
		if slices.Contains(plan.ConversationHooks(), hook.Name) && !slices.Contains(withheld, hook.Name) {
			withheld = append(withheld, hook.Name)
		}
	}
	if len(withheld) > 0 && p.Origin != Bundled && p.entry.Get("hooks", "allowConversationAccess") == nil {
		r.diags.Warnf(diag.HookIgnored, p.site("hook", withheld[0], "hooks"), "the plugin %q may not see conversations, so its hook %s will not run", p.ID, strings.Join(withheld, " and ")).
			WithPath(key+".allowConversationAccess").WithHelp("set %s.allowConversationAccess to true, or to false if that is meant", key)
	}
	for _, field := range p.entry.Get("hooks", "timeouts").Members() {
		name, _ := plugin.ParseHookName(field.Key)
		if field.Key = string(name); !slices.Contains(hookNames(), field.Key) {
			r.diags.Warnf(diag.NoEffect, field.Pos, "%s.timeouts: there is no hook %q", key, field.Key).
				WithPath(key+".timeouts."+field.Key).Suggest(field.Key, hookNames())
		}
	}
}

// checkInternalHooks reports the entries that no plugin reads.
func (r *Result) checkInternalHooks() {
	var known []string
	for _, p := range r.Winners() {
		if name, ok := p.internalHook(); ok {
			known = append(known, name)
		}
		if p.hook != nil && p.hook.name != p.hook.key {
			known = append(known, p.hook.name)
		}
	}
	for _, field := range r.root.Get("hooks", "internal", "entries").Members() {
		if key := internalHooks + field.Key; !slices.Contains(known, field.Key) && !field.Value.Get("enabled").IsFalse() {
			r.diags.Warnf(diag.Unsupported, field.Pos, "%s has no effect: a built gateway has no internal hook of that name", key).
				WithPath(key).WithHelp("there are %s; put any other in hooks/, with a HOOK.md", strings.Join(known, ", ")).Suggest(field.Key, known)
		}
	}
}

// SensitivePaths lists the config paths that manifests mark as secrets.
func (r *Result) SensitivePaths() [][]string {
	var paths [][]string
	add := func(hints *tree.Node, prefix ...string) {
		for _, hint := range hints.Members() {
			if hint.Value.Get("sensitive").IsTrue() {
				paths = append(paths, slices.Concat(prefix, strings.Split(strings.ReplaceAll(hint.Key, "[]", ".*"), ".")))
			}
		}
	}
	for _, p := range r.Winners() {
		add(p.node.Get("uiHints"), "plugins", "entries", p.ID, "config")
		for _, channel := range p.node.Get("channelConfigs").Members() {
			add(channel.Value.Get("uiHints"), "channels", channel.Key)
			add(channel.Value.Get("uiHints"), "channels", channel.Key, "accounts", "*")
		}
	}
	return paths
}

// Prune leaves a config only the settings of what is linked.
func (r *Result) Prune(final *tree.Node) {
	enabled := func(_ string, node *tree.Node) bool { return !node.Get("enabled").IsFalse() }
	anyLinked := func(fits func(*Plugin) bool) bool { return slices.ContainsFunc(r.Linked, fits) }
	section := edit.Object(final, "plugins")
	for _, key := range []string{"allow", "deny", "load"} {
		section.Delete(key)
	}
	edit.Keep(section.Get("entries"), func(id string, _ *tree.Node) bool {
		return anyLinked(func(p *Plugin) bool { return p.ID == id && p.Language != NoCode })
	})
	for _, s := range slots() {
		if p := r.Holder(s.key); p != nil && p.State == Linked {
			edit.SetText(edit.Object(section, "slots"), s.key, p.ID)
		} else if len(s.vacant) > 0 {
			edit.SetText(edit.Object(section, "slots"), s.key, s.vacant[0])
		}
	}
	edit.Keep(final.Get("channels"), func(id string, channel *tree.Node) bool {
		// A disabled account stays, so that the channel's own keys are not taken for the default account.
		for _, account := range channel.Get("accounts").Members() {
			if !enabled(account.Key, account.Value) {
				edit.Keep(account.Value, func(key string, _ *tree.Node) bool { return key == "enabled" })
			}
		}
		return enabled(id, channel) && r.Serves(id)
	})
	edit.Keep(final.Get("mcp", "servers"), func(name string, server *tree.Node) bool {
		return enabled(name, server) && anyLinked(func(p *Plugin) bool { return p.ID == plan.MCPPlugin })
	})
	final.Get("hooks", "internal").Delete("load")
	edit.Keep(final.Get("hooks", "internal", "entries"), func(name string, _ *tree.Node) bool {
		return anyLinked(func(p *Plugin) bool { own, _ := p.internalHook(); return own == name })
	})
}
