package plugins

import (
	"path"
	"slices"
	"strconv"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/require"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/compiler/tree"
)

// linkHooks makes a plugin of each HOOK.md folder, and links those that hooks.internal selects.
// The rules under plugins do not apply to them.
func (r *Result) linkHooks() {
	for _, p := range r.findHooks() {
		rival := r.hookNamed(p.hook.name)
		r.All = append(r.All, p)
		switch {
		case rival == nil:
		case rival.Origin == Bundled && p.Origin != Workspace:
			rival.set(Shadowed, p.Pos(), "%s is used instead: it has the same name", p.Name())
		default:
			p.set(Shadowed, rival.Pos(), "%s is used instead: it has the same name", rival.Name())
			r.diags.Warnf(diag.PluginShadowed, p.Pos(), "two hooks have the name %q, and this one is left out", p.hook.name).
				WithRelated(rival.Pos(), "this one is used").WithHelp("rename or remove one")
			continue
		}
		r.selectHook(p)
	}
}

// findHooks lists the hooks in the order of precedence.
func (r *Result) findHooks() []*Plugin {
	found := r.hooksBelow(path.Join(r.files.Root, "hooks"), hookRoot{origin: Global})
	for i, item := range slices.Backward(r.root.Get("hooks", "internal", "load", "extraDirs").Elements()) {
		key, dir := "hooks.internal.load.extraDirs."+strconv.Itoa(i), r.files.Resolve(item.Text)
		if _, err := r.files.ReadDir(dir); err != nil {
			r.diags.Warnf(diag.Unreadable, item.Pos, "%s: cannot read %s: %s", key, item.Text, source.Cause(err)).WithPath(key).
				WithHelp("a relative path starts at the config's folder")
			continue
		}
		found = append(found, r.hooksAt(dir, hookRoot{origin: Config})...)
	}
	for _, owner := range r.inState(Linked) {
		for _, dir := range owner.hookDirs {
			found = append(found, r.hooksAt(path.Join(owner.Dir, dir), hookRoot{origin: owner.Origin, home: owner.Dir})...)
		}
	}
	if len(r.workspaces) > 0 {
		found = append(found, r.hooksBelow(path.Join(r.workspaces[0], "hooks"), hookRoot{origin: Workspace})...)
	}
	var seen []string
	return slices.DeleteFunc(found, func(p *Plugin) bool {
		seen = append(seen, p.ManifestFile)
		return slices.Contains(seen[:len(seen)-1], p.ManifestFile)
	})
}

func (r *Result) hookNamed(name string) *Plugin {
	for _, p := range r.Winners() {
		if key, ok := p.internalHook(); p.hook != nil && p.hook.name == name || p.hook == nil && ok && key == name {
			return p
		}
	}
	return nil
}

func (r *Result) selectHook(p *Plugin) {
	internal, key := r.root.Get("hooks", "internal"), internalHooks+p.hook.key
	master, entry := internal.Get("enabled"), internal.Get("entries", p.hook.key)
	isOn := func(field *tree.Field) bool { return !field.Value.Get("enabled").IsFalse() }
	byName := internal.Get("entries").Field(p.hook.name)

	facts := r.facts
	facts.Supplied = func(name string) bool { return entry.Get("env", name).Str() != "" || r.facts.Supplied(name) }
	p.Verdict = require.Check(p.Manifest.Requires, facts)
	switch {
	case master.IsFalse():
		p.set(Disabled, master.Pos, "hooks.internal.enabled is false")
	case entry.Get("enabled").IsFalse():
		p.set(Disabled, entry.PosOf("enabled"), "%s.enabled is false", key)
	case p.Verdict.State == require.Unmet:
		p.set(Hidden, p.Pos(), "it needs %s", p.Verdict.Missing)
	case p.Origin == Workspace && !entry.Get("enabled").Written():
		p.set(Disabled, diag.Pos{}, "a workspace's hook is off until %s.enabled is true", key)
	case entry != nil:
		p.set(Linked, entry.Pos, "the config turns on %s", key)
	case byName != nil && isOn(byName):
		p.set(Linked, byName.Pos, "the config turns on %s", internalHooks+p.hook.name)
	case len(internal.Get("load", "extraDirs").Elements()) > 0:
		p.set(Linked, internal.PosOf("load", "extraDirs"), "hooks.internal.load.extraDirs turns on every hook that is found")
	case master.Written() && !slices.ContainsFunc(internal.Get("entries").Members(), isOn):
		p.set(Linked, master.Pos, "hooks.internal.enabled is true, and no entry narrows it")
	default:
		p.set(Unused, diag.Pos{}, "the config does not turn on %s", key)
	}
	if entry != nil && !entry.Get("enabled").IsFalse() && !master.IsFalse() && p.State != Linked {
		p.need(diag.Because(entry.Pos, "%s configures it", key))
	}
	if p.State == Linked {
		p.checkHooks()
	}
}

// takeHookDirs tells OpenClaw's `hooks`, a list of folders, from the list of hook names that a manifest has here.
func (s scanner) takeHookDirs(p *Plugin, manifest *tree.Node) {
	hooks := manifest.Get("hooks")
	if p.Language == Go || !hooks.Is(tree.List) {
		return
	}
	hooks.Items = slices.DeleteFunc(hooks.Items, func(item *tree.Node) bool {
		isDir := isInside(item.Str()) && s.files.IsDir(path.Join(p.Dir, item.Text))
		if isDir {
			p.hookDirs = append(p.hookDirs, item.Text)
		}
		return isDir
	})
}
