package plugins

import (
	"cmp"
	"path"
	"slices"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/edit"
	"github.com/openclaw-go/openclaw/compiler/skills/frontmatter"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/schema"
)

const (
	hookFile = "HOOK.md"
	// hookPrefix keeps the names of hooks apart from the ids of plugins.
	hookPrefix = "hook/"
)

// hook is what only a plugin made from a HOOK.md has.
type hook struct {
	// key is its entry under hooks.internal.entries.
	name, key string
	events    []string
	export    string
}

// hookRoot is a place that hooks are read from.
type hookRoot struct {
	origin Origin
	// home, unless empty, is the package that holds the hooks.
	home string
	pkg  *tree.Node
}

// hooksAt reads a folder that is a pack, a hook, or a collection of both.
func (r *Result) hooksAt(dir string, root hookRoot) []*Plugin {
	if found, ok := r.packOrHook(dir, root); ok {
		return found
	}
	return r.hooksBelow(dir, root)
}

func (r *Result) hooksBelow(dir string, root hookRoot) []*Plugin {
	if !r.files.IsDir(dir) {
		return nil
	}
	entries, err := r.files.ReadDir(dir)
	if err != nil {
		r.diags.Errorf(diag.Unreadable, diag.WholeFile(r.files.Display(dir)), "cannot look for hooks here: %s", source.Cause(err))
	}
	var all []*Plugin
	for _, entry := range entries[:min(len(entries), maxPluginsInFolder)] {
		if !setAside(entry.Name()) {
			found, _ := r.packOrHook(path.Join(dir, entry.Name()), root)
			all = append(all, found...)
		}
	}
	return all
}

func (r *Result) packOrHook(dir string, root hookRoot) ([]*Plugin, bool) {
	var faults diag.List
	if name := path.Join(dir, "package.json"); r.files.IsFile(name) {
		root.home, root.pkg = dir, readJSON(r.files, name, &faults)
	}
	listed := root.pkg.Get("openclaw", "hooks").Elements()
	if len(listed) == 0 {
		if !r.files.IsFile(path.Join(dir, hookFile)) {
			return nil, false
		}
		p := r.readHook(dir, root)
		p.faults.Append(faults.Sorted()...)
		return []*Plugin{p}, true
	}
	var found []*Plugin
	for _, item := range listed {
		if inner := path.Join(dir, item.Str()); isInside(item.Str()) && r.files.IsFile(path.Join(inner, hookFile)) {
			found = append(found, r.readHook(inner, root))
		} else {
			r.diags.Warnf(diag.BadPlugin, item.Pos, "this entry of openclaw.hooks is left out: it is no folder with a %s inside the package", hookFile)
		}
	}
	return found, true
}

func (r *Result) readHook(dir string, root hookRoot) *Plugin {
	p := &Plugin{Origin: root.origin, Dir: cmp.Or(root.home, dir), Language: TypeScript, State: Unused}
	p.pkg, p.ManifestFile = root.pkg, r.files.Display(path.Join(dir, hookFile))
	fields := r.hookFields(p, path.Join(dir, hookFile))
	own := cmp.Or(fields.Get("metadata", "openclaw"), fields.Get("metadata", "clawdbot"), fields.Get("metadata", "moltbot"))
	name := cmp.Or(fields.Get("name").Str(), path.Base(dir))
	p.hook = &hook{name: name, key: cmp.Or(own.Get("hookKey").Str(), name), events: texts(own.Get("events")), export: own.Get("export").Str()}
	p.ID, p.node = hookPrefix+name, tree.NewObject(diag.WholeFile(p.ManifestFile))
	p.Manifest = schema.Manifest{
		ID: p.ID, Name: name, Description: fields.Get("description").Str(), Version: root.pkg.Get("version").Str(),
		ConfigKeys: []string{internalHooks + p.hook.key}, Requires: hookRequirements(own),
	}
	p.Manifest.Activation.OnConfigPaths = p.Manifest.ConfigKeys
	for _, event := range p.hook.events {
		p.Manifest.Hooks = append(p.Manifest.Hooks, schema.HookContract{Name: event})
	}
	if len(p.hook.events) > 0 {
		p.node.Set("hooks", own.PosOf("events"), own.Get("events"))
	} else if fields != nil {
		p.faults.Errorf(diag.BadPlugin, fields.PosOf("metadata"), "the hook %q names no event", name).WithHelp("list them under metadata.openclaw.events")
	}
	p.checkID()
	r.findHandler(p, dir)
	return p
}

func (r *Result) hookFields(p *Plugin, name string) *tree.Node {
	text, err := r.files.ReadText(name, maxManifestBytes)
	if err != nil {
		p.faults.Errorf(diag.Unreadable, diag.WholeFile(p.ManifestFile), "cannot read this file: %s", source.Cause(err))
		return nil
	}
	// What the reader repairs is worded for skills, and shows in a hook as a missing event.
	document, fault := frontmatter.Parse(p.ManifestFile, text, &diag.List{})
	if fault != nil {
		p.faults.Errorf(diag.Syntax, fault.Pos, "this %s cannot be read: %s", hookFile, fault.Cause)
		return nil
	}
	return document.Fields
}

func hookRequirements(own *tree.Node) schema.Requirements {
	needs, requires := schema.Requirements{OS: texts(own.Get("os"))}, own.Get("requires")
	if !own.Get("always").IsTrue() {
		needs.Bins, needs.AnyBins, needs.Env = texts(requires.Get("bins")), texts(requires.Get("anyBins")), texts(requires.Get("env"))
		// Every agent has a workspace.
		needs.Config = slices.DeleteFunc(texts(requires.Get("config")), func(key string) bool { return key == "workspace.dir" })
	}
	return needs
}

// texts takes one string for a list of it.
func texts(node *tree.Node) []string {
	if node.Str() != "" {
		return []string{node.Text}
	}
	return slices.DeleteFunc(edit.Strings(node), func(text string) bool { return text == "" })
}

func (r *Result) findHandler(p *Plugin, dir string) {
	inside, _ := source.Within(p.Dir, dir)
	for _, name := range append(withEndings("handler"), withEndings("index")...) {
		if r.files.IsFile(path.Join(dir, name)) {
			p.entries = []string{path.Join(inside, name)}
			return
		}
	}
	p.faults.Errorf(diag.BadPlugin, p.Pos(), "the hook %q has no handler", p.hook.name).WithHelp("add a handler.ts or handler.js beside its %s", hookFile)
}
