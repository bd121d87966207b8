package plugins

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/edit"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema"
)

// Scripts lists the linked TypeScript plugins.
func (r *Result) Scripts() []*Plugin {
	var scripts []*Plugin
	for _, p := range r.Linked {
		if p.Language == TypeScript {
			scripts = append(scripts, p)
		}
	}
	return scripts
}

// Sound reports whether the plugin's own files are without error.
func (p *Plugin) Sound() bool { return p.node != nil && !p.faults.HasErrors() }

// IsFile reports whether the plugin is a single file, which Dir then names.
func (p *Plugin) IsFile() bool { return p.single }

// DeclaredLicence is the one that its package.json names, if any.
func (p *Plugin) DeclaredLicence() string { return p.pkg.Get("license").Str() }

// Home is the real folder from which the files of a TypeScript plugin are named.
func (r *Result) Home(p *Plugin) string {
	home, err := r.files.Real(p.Dir)
	if err != nil {
		home = p.Dir
	}
	if p.single {
		return path.Dir(home)
	}
	return home
}

// ShownHome is [Result.Home] by the way that the project reaches it.
func (r *Result) ShownHome(p *Plugin) string {
	if home := r.Home(p); p.single && path.Join(home, p.entries[0]) != p.Dir {
		return home
	} else if p.single {
		return path.Dir(p.Dir)
	}
	return p.Dir
}

// Script returns what bundling a linked TypeScript plugin needs.
func (r *Result) Script(p *Plugin, diags *diag.List) *plan.Script {
	script := &plan.Script{Dir: source.ToOS(r.Home(p)), Entries: p.entries, Files: r.OwnFiles(p, diags), AllowMissing: r.allowedMissing(p)}
	for _, dependency := range p.dependencies() {
		script.Dependencies = append(script.Dependencies, dependency.Key)
	}
	if p.hook != nil {
		script.Events, script.Export = p.hook.events, p.hook.export
	}
	return script
}

// checkScripts finds what keeps a TypeScript plugin from linking, as far as files can tell, and takes its capture.
func (r *Result) checkScripts(captured func(*Plugin) *plan.Capture) {
	for _, p := range r.Scripts() {
		if p.node == nil {
			continue
		}
		if !p.single && p.hook == nil {
			r.findEntries(p)
		}
		r.checkDependencies(p)
		p.checkRoles()
		if p.Capture = captured(p); p.Capture != nil {
			r.adopt(p)
		}
	}
	for _, field := range r.root.Get("build", "allowMissing").Members() {
		if r.Find(field.Key) == nil {
			key := "build.allowMissing." + field.Key
			r.Suggest(r.diags.Warnf(diag.UnknownPlugin, field.Pos, "build.allowMissing: there is no plugin %q", field.Key).WithPath(key), field.Key)
		}
	}
}

func (r *Result) allowedMissing(p *Plugin) []string {
	var names []string
	for _, field := range r.root.Get("build", "allowMissing").Members() {
		if p.answersTo(field.Key) {
			names = append(names, edit.Strings(field.Value)...)
		}
	}
	return names
}

// checkRoles refuses the jobs that only a Go plugin can do.
func (p *Plugin) checkRoles() {
	refuse := func(field, role string) {
		p.faults.Errorf(diag.TypeScriptPlugin, p.Pos(field), "the plugin %q is %s written in TypeScript, and this compiler has no Go port of it", p.ID, role).
			WithHelp("port it to Go, or turn it off with `openclaw plugins disable %s`", p.ID)
	}
	switch {
	case len(p.Manifest.Channels) > 0:
		refuse("channels", "a channel")
	case p.speaks:
		refuse("providers", "a model provider")
	case slices.Contains(p.Manifest.Kind, "store"):
		refuse("kind", "a store")
	}
}

// dependencies leaves out what the gateway itself stands for, and what holds no code.
func (p *Plugin) dependencies() []*tree.Field {
	return slices.DeleteFunc(slices.Clone(p.pkg.Get("dependencies").Members()), func(field *tree.Field) bool {
		return slices.Contains([]string{"openclaw", "clawdbot", "moltbot", "@openclaw/plugin-sdk", "@openclaw/types"}, field.Key) ||
			strings.HasPrefix(field.Key, "@types/") || p.pkg.Get("optionalDependencies", field.Key) != nil
	})
}

func (r *Result) checkDependencies(p *Plugin) {
	var missing []string
	var pos diag.Pos
	for _, field := range p.dependencies() {
		if !r.isInstalled(field.Key, r.Home(p)) && !slices.Contains(r.allowedMissing(p), field.Key) {
			if missing = append(missing, field.Key); len(missing) == 1 {
				pos = field.Pos
			}
		}
	}
	if len(missing) == 0 {
		return
	}
	verb := "is"
	if len(missing) > 1 {
		verb = "are"
	}
	p.faults.Errorf(diag.MissingDependency, pos, "the plugin %q needs %s, which %s not installed", p.ID, strings.Join(missing, ", "), verb).
		WithHelp("run `npm install --omit=dev --omit=peer --ignore-scripts` in %s", r.files.Display(p.Dir))
}

// isInstalled looks where Node.js does: in node_modules of the folder and of each above it.
func (r *Result) isInstalled(name, dir string) bool {
	for ; !r.files.IsDir(path.Join(dir, "node_modules", name)); dir = path.Dir(dir) {
		if dir == "/" {
			return false
		}
	}
	return true
}

// adopt puts what the plugin really registers in the place of what its manifest lists.
func (r *Result) adopt(p *Plugin) {
	declared, contract := p.Manifest.Contract, p.Capture.Contract
	contract.Skills = declared.Skills
	contract.Contracts.Tools = slices.Clone(contract.Contracts.Tools)
	for _, name := range declared.Contracts.Tools {
		if p.Capture.Dynamic && !slices.Contains(contract.Contracts.Tools, name) {
			contract.Contracts.Tools = append(contract.Contracts.Tools, name)
		}
	}
	contract.ToolMetadata = maps.Clone(contract.ToolMetadata)
	for name, facts := range declared.ToolMetadata {
		if contract.ToolMetadata == nil {
			contract.ToolMetadata = map[string]schema.ToolMetadata{}
		}
		registered := contract.ToolMetadata[name]
		registered.Profiles = facts.Profiles
		contract.ToolMetadata[name] = registered
	}
	p.Manifest.Contract, p.sites = contract, map[string]diag.Pos{}
	home := r.ShownHome(p)
	for key, site := range p.Capture.Sites {
		file := path.Join(home, site.File)
		p.sites[key] = diag.Pos{File: r.files.Display(file), Line: site.Line, Column: max(site.Column, 1)}
		if _, read := r.files.Text(p.sites[key].File); !read && isInside(site.File) && isScript(file) {
			_, _ = r.files.ReadText(file, maxManifestBytes) // for an excerpt
		}
	}
	for _, name := range p.Capture.Replaces {
		if slices.Contains(plan.CoreCommands(), strings.ToLower(name)) {
			r.diags.Warnf(diag.PluginConflict, p.site("command", name), "the plugin %q replaces the built-in command /%s", p.ID, name).
				WithHelp("give the command another name to keep both")
		}
	}
}

// site is the place where the code registers something, or else that of a path in the manifest.
func (p *Plugin) site(kind, name string, inManifest ...string) diag.Pos {
	if pos, ok := p.sites[kind+" "+name]; ok {
		return pos
	}
	return p.Pos(inManifest...)
}
