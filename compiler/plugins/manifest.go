package plugins

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/compiler/syntax/json5"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/compiler/validate"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	manifestName     = "openclaw.plugin.json"
	maxManifestBytes = 2 << 20
)

func readJSON(files *source.Files, name string, diags *diag.List) *tree.Node {
	text, err := files.ReadText(name, maxManifestBytes)
	if err != nil {
		diags.Errorf(diag.Unreadable, diag.WholeFile(files.Display(name)), "cannot read this file: %s", source.Cause(err))
		return nil
	}
	return json5.Parse(files.Display(name), text, diags)
}

func (s scanner) readPackage(p *Plugin, present bool) *tree.Node {
	p.otherNames = []string{path.Base(p.Dir)}
	if !present {
		return nil
	}
	pkg := readJSON(s.files, path.Join(p.Dir, "package.json"), &p.faults)
	if name := pkg.Get("name").Str(); name != "" {
		p.otherNames = append(p.otherNames, name, path.Base(name))
	}
	p.pkg, p.Listing = pkg, listingOf(pkg.Get("openclaw"))
	return pkg
}

// Listing is what a plugin's package.json says of its channel. It is only shown.
type Listing struct {
	Name        string `json:"name,omitempty"`
	Icon        string `json:"icon,omitempty"`
	Description string `json:"description,omitempty"`
	InstallHint string `json:"installHint,omitempty"`
}

// listingOf takes the articles' key names, and else those of today's OpenClaw.
func listingOf(metadata *tree.Node) Listing {
	text := func(path ...string) string {
		return strings.Join(strings.FieldsFunc(metadata.Get(path...).Str(), unicode.IsControl), " ")
	}
	return Listing{
		Name: cmp.Or(text("channel", "name"), text("channel", "label")), Icon: cmp.Or(text("channel", "icon"), text("channel", "systemImage")),
		Description: cmp.Or(text("channel", "description"), text("channel", "blurb")), InstallHint: text("install", "hint"),
	}
}

func (s scanner) readManifest(p *Plugin) {
	name := path.Join(p.Dir, manifestName)
	p.ManifestFile = s.files.Display(name)
	manifest := readJSON(s.files, name, &p.faults)
	s.takeHookDirs(p, manifest)
	p.takeManifest(manifest)
}

// namePackage lets a package.json with entries and no id stand for a manifest. OpenClaw would not load such a plugin, so it must be asked for.
func (s scanner) namePackage(p *Plugin) {
	manifest := p.pkg.Get("openclaw").Clone()
	id := path.Base(cmp.Or(p.pkg.Get("name").Str(), p.Dir))
	manifest.Set("id", manifest.Pos, tree.NewString(id, p.pkg.PosOf("name")))
	manifest.Set("enabledByDefault", manifest.Pos, tree.NewBool(p.Origin == Config, manifest.Pos))
	p.ManifestFile = p.pkg.Pos.File
	s.takeHookDirs(p, manifest)
	p.takeManifest(manifest)
	s.diags.Warnf(diag.BadPlugin, manifest.Pos, "%s has no %s and no openclaw.id, so it goes by the name %q", s.files.Display(p.Dir), manifestName, id).
		WithHelp(`add "id": %q under openclaw; until then, a plugin outside plugins.load.paths is off unless the config enables it`, id)
}

func (s scanner) lacksManifest(p *Plugin) {
	if p.Language == TypeScript && p.pkg.Get("openclaw", "extensions") != nil {
		s.namePackage(p)
		return
	}
	p.ID, p.ManifestFile = path.Base(p.Dir), s.files.Display(path.Join(p.Dir, manifestName))
	p.Manifest.EnabledByDefault = new(false)
	d := p.faults.Errorf(diag.BadPlugin, p.Pos(), "%s holds plugin code and no %s", s.files.Display(p.Dir), manifestName).
		WithHelp(`add one that starts with {"id": %q, "configSchema": {"type": "object"}}`, p.ID)
	if p.Language == Go {
		d.WithHelp("run `openclaw plugins sync` to write it")
		s.Unsynced = append(s.Unsynced, Unsynced{Dir: p.Dir})
	}
}

// takeManifest leaves a plugin whose manifest cannot be read with its folder's name, so that the config can still mean it.
func (p *Plugin) takeManifest(node *tree.Node) {
	p.ID = path.Base(p.Dir)
	if node == nil {
		return
	}
	p.Manifest = validate.Manifest(node, &p.faults)
	if p.Manifest.ID == "" {
		if !p.faults.HasErrors() {
			p.faults.Errorf(diag.BadPlugin, node.PosOf("id"), "the plugin's id is empty")
		}
		return
	}
	p.ID, p.node = p.Manifest.ID, node
	if p.Language == TypeScript {
		p.Manifest.Version = cmp.Or(p.Manifest.Version, p.pkg.Get("version").Str())
	}
	p.checkID()
	p.checkPromises()
	p.checkHooks()
}

// checkID refuses what could not serve as a config key, a folder's name or the part before @origin.
func (p *Plugin) checkID() {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./@", r)
	}
	if _, origin := splitName(p.ID); origin != "" || strings.ContainsFunc(p.ID, odd) || !fs.ValidPath(p.ID) || p.ID == "." {
		p.faults.Errorf(diag.BadPlugin, p.Pos("id"), "%q cannot be a plugin's id", p.ID).WithHelp("use letters, digits, - and _")
	}
}

func (p *Plugin) checkPromises() {
	m := p.Manifest
	if m.Go.MinAPILevel > plugin.Level {
		p.faults.Errorf(diag.BadPlugin, p.Pos("go", "minApiLevel"), "the plugin %q needs level %d of the plugin API, and this compiler has level %d", p.ID, m.Go.MinAPILevel, plugin.Level).
			WithHelp("use a newer openclaw, or an older version of the plugin")
	}
	if p.Language == NoCode && (p.extendsAgents() || len(m.Kind)+len(m.Channels)+len(m.Providers)+len(m.HTTPRoutes)+len(m.Services) > 0) {
		p.faults.Errorf(diag.BadPlugin, p.Pos("id"), "the plugin %q declares what only code can register, and its folder has no Go package, index.ts or index.js", p.ID)
	}
	for i, command := range m.CommandAliases {
		if err := plugin.CheckCommandName(command.Name); err != nil && p.Language == Go {
			p.faults.Errorf(diag.BadPlugin, p.Pos("commandAliases", strconv.Itoa(i), "name"), "%v", err)
		}
	}
	for i, route := range m.HTTPRoutes {
		if route.Match != "fallback" && !strings.HasPrefix(route.Path, "/") {
			p.faults.Errorf(diag.BadPlugin, p.Pos("httpRoutes", strconv.Itoa(i), "path"), "the route %q must start with /", route.Path)
		}
	}
	for i, folder := range m.Skills {
		if !fs.ValidPath(path.Clean(folder)) {
			p.faults.Errorf(diag.BadPlugin, p.Pos("skills", strconv.Itoa(i)), "the skills folder %q must lie inside the plugin's folder", folder)
		}
	}
}

// hookNames lists the typed hooks, the string events and their families.
func hookNames() []string {
	var names []string
	for _, name := range plugin.HookNames() {
		names = append(names, string(name))
	}
	for _, event := range plugin.EventNames() {
		for i, r := range event + ":" {
			if r == ':' {
				names = append(names, event[:i])
			}
		}
	}
	return names
}

func (p *Plugin) checkHooks() {
	for i, hook := range p.Manifest.Hooks {
		name, _ := plugin.ParseHookName(hook.Name)
		p.Manifest.Hooks[i].Name = string(name)
		if known := hookNames(); !slices.Contains(known, string(name)) {
			p.faults.Warnf(diag.HookIgnored, p.Pos("hooks", strconv.Itoa(i), "name"), "the plugin %q declares the hook %q, which a built gateway never fires", p.ID, hook.Name).
				Suggest(hook.Name, known)
		}
	}
}

// reportFaults lets a faulty plugin stop the build only when the build needs it.
func (r *Result) reportFaults(p *Plugin) {
	for _, d := range p.faults.Sorted() {
		switch {
		case p.State == Linked || p.Origin == Config && p.State != Shadowed && p.node == nil:
		case p.Origin == Bundled:
			continue // nothing that a user could mend, and a test of ours covers it
		case d.Severity == diag.Error && p.demand == nil:
			d.Severity = diag.Warning
		case d.Severity != diag.Error:
			continue
		}
		r.diags.Append(d)
	}
}
