// Package plugins finds a project's plugins, decides which of them are linked,
// and checks that those fit together. It reads manifests, never code.
package plugins

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/require"
	"github.com/openclaw-go/openclaw/compiler/tree"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema"
)

// Origin is where a plugin was found.
type Origin string

// The origins, in the default order of precedence.
const (
	Config    Origin = "config"
	Workspace Origin = "workspace"
	Global    Origin = "global"
	Bundled   Origin = "bundled"
)

// parseOrigin also knows auracode's names. It returns any other text as it is.
func parseOrigin(name string) Origin {
	switch name {
	case "builtin":
		return Bundled
	case "project":
		return Workspace
	case "user":
		return Global
	}
	return Origin(name)
}

func origins() []Origin { return []Origin{Config, Workspace, Global, Bundled} }

// splitName reads id or id@origin. An @ that no origin follows belongs to the id, as in an npm scope.
func splitName(name string) (string, Origin) {
	if at := strings.LastIndex(name, "@"); at > 0 && slices.Contains(origins(), parseOrigin(name[at+1:])) {
		return name[:at], parseOrigin(name[at+1:])
	}
	return name, ""
}

// Language is what a plugin's code is written in.
type Language string

// The languages. A plugin with no code brings only presets, skills or MCP servers.
const (
	Go         Language = "go"
	TypeScript Language = "typescript"
	NoCode     Language = "none"
)

// State is what became of a plugin.
type State string

// The states.
const (
	// Linked plugins are part of the gateway.
	Linked State = "linked"
	// Unused plugins are not turned off, but nothing in the config needs them.
	Unused   State = "unused"
	Disabled State = "disabled"
	// Hidden plugins have requirements that the target does not meet.
	Hidden State = "hidden"
	// Shadowed plugins lost to another with their id.
	Shadowed State = "shadowed"
)

// Plugin is one plugin that was found.
type Plugin struct {
	ID     string
	Origin Origin
	// Dir is its folder, or its file when it is a single one. For a module it holds the stored manifest.
	Dir string
	// Module is path@version, or empty.
	Module   string
	Language Language
	// ManifestFile is the manifest as diagnostics name it.
	ManifestFile string
	Manifest     schema.Manifest
	Listing      Listing

	State State
	// Reason says why it is in that state.
	Reason  diag.Reason
	Verdict require.Verdict
	// Needs are its deferred tests, as indexes into the Plan's.
	Needs []int
	// Capture is what a TypeScript plugin registers, if that is known. The manifest's contract then lists the same.
	Capture *plan.Capture

	// node is the manifest with its positions. It is nil when there is none to read.
	node *tree.Node
	// faults are reported once it is known whether they matter.
	faults diag.List
	// otherNames are what users mistake for its id: its folder and its package.
	otherNames []string
	// entry is its settings in plugins.entries.
	entry *tree.Node
	// wanted is the rule that turns it on by name, if one does.
	wanted *diag.Reason
	// demand is the part of the config that needs it, if one does.
	demand *diag.Reason
	// yields is true while it is off only by a rule that a provider in use overrides.
	yields bool
	// reported is true once an error has said that it is off.
	reported bool
	// speaks is true when a model in use needs it.
	speaks bool

	scriptSource
}

// scriptSource is what is known of a TypeScript plugin's files.
type scriptSource struct {
	// pkg is its package.json, or nil.
	pkg *tree.Node
	// single is true for a plugin that is one file.
	single bool
	// topScripts are the scripts at the top of its folder, and namedFile the one that a load path names.
	topScripts []string
	namedFile  string
	entries    []string
	hook       *hook
	// hookDirs are its folders of HOOK.md hooks.
	hookDirs []string
	// sites are those of its capture, as diagnostics name them.
	sites map[string]diag.Pos
	own   *ownFiles
}

// Name is id@origin.
func (p *Plugin) Name() string { return p.ID + "@" + string(p.Origin) }

// Pos is the place in its manifest of a path, or of the nearest value around it.
func (p *Plugin) Pos(path ...string) diag.Pos {
	if p.node == nil {
		return diag.WholeFile(p.ManifestFile)
	}
	return p.node.PosOf(path...)
}

// answersTo reports whether a name from the config can mean this plugin.
func (p *Plugin) answersTo(name string) bool {
	id, origin := splitName(name)
	return (origin == "" || origin == p.Origin) && (strings.EqualFold(id, p.ID) || slices.Contains(p.Manifest.LegacyPluginIDs, id))
}

func (p *Plugin) set(state State, pos diag.Pos, format string, args ...any) {
	p.State, p.Reason = state, diag.Because(pos, format, args...)
}

// core reports whether its tools count as the gateway's own, which only a bundled plugin can claim.
func (p *Plugin) core() bool { return p.Origin == Bundled && p.Manifest.Core }

func (p *Plugin) servesModels() bool {
	return len(p.Manifest.Providers)+len(p.Manifest.ProviderPresets) > 0
}

func (p *Plugin) searchProviders() []*tree.Node {
	return p.node.Get("contracts", "webSearchProviders").Elements()
}

// extendsAgents reports whether it registers more than channels and providers.
func (p *Plugin) extendsAgents() bool {
	c := p.Manifest.Contract
	return len(c.Contracts.Tools)+len(c.Hooks)+len(c.CommandAliases)+len(c.CLICommands)+len(c.GatewayMethods) > 0
}

// Tools returns what policy knows of its declared tools.
func (p *Plugin) Tools() []plan.Tool {
	planned := plan.Plugin{ID: p.ID, Core: p.core(), Contract: p.Manifest.Contract}
	return planned.Tools()
}

// Undeclared reports whether it may register tools that its manifest does not list.
func (p *Plugin) Undeclared() bool {
	if p.Capture != nil {
		return p.Capture.Dynamic
	}
	return p.Language == TypeScript && p.hook == nil && len(p.Manifest.Contracts.Tools) == 0
}

// HasManifest reports whether its manifest could be read.
func (p *Plugin) HasManifest() bool { return p.node != nil }

// SkillDirs lists its folders of skills, less any that lie outside its own.
func (p *Plugin) SkillDirs() []string {
	var dirs []string
	for _, folder := range p.Manifest.Skills {
		if fs.ValidPath(path.Clean(folder)) {
			dirs = append(dirs, path.Join(p.Dir, folder))
		}
	}
	return dirs
}
