package plugins

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema"
)

// claim is one name that a plugin registers.
type claim struct {
	kind, name string
	// key is equal for names that cannot stand side by side.
	key    string
	plugin *Plugin
	pos    diag.Pos
	// replaces marks a command that may stand in for a built-in one.
	replaces bool
}

func (p *Plugin) claims() []claim {
	var claims []claim
	add := func(kind, name, key string, i int, list ...string) {
		pos := p.site(siteKind(kind), name, append(list, strconv.Itoa(i))...)
		claims = append(claims, claim{kind: kind, name: name, key: kind + " " + key, plugin: p, pos: pos})
	}
	c := p.Manifest.Contract
	for i, name := range c.Contracts.Tools {
		if !strings.Contains(name, "*") {
			add("tool", name, plan.CanonicalToolName(name), i, "contracts", "tools")
		}
	}
	for i, route := range c.HTTPRoutes {
		if route.Match == "prefix" {
			add("route", route.Path, strings.TrimSuffix(route.Path, "/")+"/*", i, "httpRoutes")
		} else if route.Match != "fallback" {
			add("route", route.Path, route.Path, i, "httpRoutes")
		}
	}
	for i, name := range c.GatewayMethods {
		add("RPC method", name, name, i, "gatewayMethods")
	}
	for i, command := range c.CommandAliases {
		add("command", command.Name, strings.ToLower(command.Name), i, "commandAliases")
	}
	for i, command := range c.CLICommands {
		add("CLI command", command.Name, command.Name, i, "cliCommands")
	}
	for i, id := range c.Channels {
		add("channel", id, strings.ToLower(id), i, "channels")
	}
	for i, id := range c.Providers {
		add("provider", id, strings.ToLower(id), i, "providers")
	}
	if p.Capture != nil {
		for i, name := range p.Capture.Replaces {
			add("command", name, strings.ToLower(name), i)
			claims[len(claims)-1].replaces = true
		}
	}
	return claims
}

// siteKind is a claim's kind in the words of [plan.Capture].
func siteKind(kind string) string {
	switch kind {
	case "RPC method":
		return "method"
	case "CLI command":
		return "cli"
	}
	return kind
}

func (r *Result) checkConflicts(config *schema.Config) {
	taken := map[string]claim{}
	// The fault is shown in the file that the user can change.
	bundled := slices.DeleteFunc(slices.Clone(r.Linked), func(p *Plugin) bool { return p.Origin != Bundled })
	others := slices.DeleteFunc(slices.Clone(r.Linked), func(p *Plugin) bool { return p.Origin == Bundled })
	for _, p := range append(bundled, others...) {
		for _, c := range p.claims() {
			first, clash := taken[c.key]
			switch {
			case ownedByCore(c) && !c.replaces:
				r.diags.Errorf(diag.PluginConflict, c.pos, "the plugin %q registers the %s %q, which the gateway itself owns", p.ID, c.kind, c.name).
					WithHelp("give it another name")
			case clash && first.plugin == p:
				r.diags.Errorf(diag.PluginConflict, c.pos, "the plugin %q registers the %s %q twice", p.ID, c.kind, c.name).
					WithRelated(first.pos, "first here")
			case clash:
				r.diags.Errorf(diag.PluginConflict, c.pos, "the plugins %q and %q both register the %s %q", first.plugin.ID, p.ID, c.kind, c.name).
					WithRelated(first.pos, "%q registers it here", first.plugin.ID).WithHelp("rename one, or turn one of the plugins off")
			case c.kind == "route":
				r.checkRoute(c, config)
				fallthrough
			default:
				taken[c.key] = c
			}
		}
	}
}

func ownedByCore(c claim) bool {
	switch c.kind {
	case "tool":
		return slices.ContainsFunc(plan.RuntimeTools(), func(tool plan.Tool) bool { return tool.Name == plan.CanonicalToolName(c.name) })
	case "route":
		return IsCoreRoute(c.name)
	case "RPC method":
		return covered(plan.CoreMethods(), ".", c.name)
	case "command":
		return slices.Contains(plan.CoreCommands(), strings.ToLower(c.name))
	case "CLI command":
		return slices.Contains(plan.CoreCLICommands(), c.name)
	}
	return false
}

// IsCoreRoute reports whether the gateway itself serves a path.
func IsCoreRoute(path string) bool {
	return covered(plan.CoreRoutes(), "/", path) || slices.Contains(plan.CoreRoutes(), path+"/")
}

// covered treats an owned name that ends in the separator as a prefix.
func covered(owned []string, separator, name string) bool {
	return slices.ContainsFunc(owned, func(own string) bool {
		return own == name || strings.HasSuffix(own, separator) && strings.HasPrefix(name, own)
	})
}

// checkRoute reports a route that the config's webhooks take.
func (r *Result) checkRoute(c claim, config *schema.Config) {
	report := func(key string, pos diag.Pos) {
		r.diags.Errorf(diag.PluginConflict, c.pos, "the plugin %q registers the route %q, which %s takes", c.plugin.ID, c.name, key).
			WithPath(key).WithRelated(pos, "taken here").WithHelp("change one of the paths")
	}
	if config.Hooks.Enabled && strings.HasPrefix(c.name+"/", config.Hooks.Path+"/") {
		report("hooks.path", r.root.PosOf("hooks", "path"))
	}
	for _, name := range slices.Sorted(maps.Keys(config.Webhooks)) {
		if config.Webhooks[name].Path == c.name {
			report("webhooks."+name, r.root.PosOf("webhooks", name, "path"))
		}
	}
}
