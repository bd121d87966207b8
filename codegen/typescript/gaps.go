package typescript

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
)

type gapKind int

const (
	lacksBuiltin gapKind = iota
	lacksAddon
	lacksPackage
	// lacksFile is a path that an installed package does not have or export.
	lacksFile
	// lacksHelper is a name of OpenClaw's SDK.
	lacksHelper
)

// gap is an import that a gateway cannot serve.
type gap struct {
	kind gapKind
	// piece is what is missing, and specifier how the importer names it.
	piece, specifier, importer string
	site                       bridge.Site
	// guarded is true when the importer catches the failure, and dynamic for an import().
	guarded, dynamic bool

	// severity and chain are known once the whole graph is.
	severity diag.Severity
	chain    []string
}

func (b *bundler) note(g gap) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.gaps = append(b.gaps, g)
}

func (g gap) cause() string {
	switch g.kind {
	case lacksBuiltin:
		return "a built gateway lacks that part of Node.js"
	case lacksAddon:
		return "it is a native addon, which a built gateway cannot load"
	case lacksFile:
		return "the installed package has no such file or export"
	case lacksHelper:
		return "a built gateway lacks that helper of OpenClaw's SDK"
	}
	return "it is not installed"
}

func (b *bundler) allows(piece string) bool {
	return slices.ContainsFunc(b.script.AllowMissing, func(allowed string) bool {
		return strings.TrimPrefix(allowed, "node:") == strings.TrimPrefix(piece, "node:")
	})
}

// weigh fails the build for what the plugin's own code needs, and for an addon that loading the plugin leads to.
// It returns "" for a gap that is not worth a word.
func (b *bundler) weigh(g gap, imports graph, eager bool) diag.Severity {
	own, isAbsent := !b.isDependency(g.importer), g.kind == lacksPackage || g.kind == lacksFile
	switch {
	case b.allows(g.piece), g.guarded && !own && isAbsent:
		return ""
	case !own && (g.guarded || isAbsent && (g.dynamic || !eager)):
		return diag.Note
	case g.guarded, g.kind == lacksHelper, g.dynamic && isAbsent:
		return diag.Warning
	case own, g.kind == lacksAddon && eager && !g.dynamic && !b.catches(imports, g.chain):
		return diag.Error
	}
	return diag.Warning
}

// catches reports whether a file on a chain of imports survives the failure of the next.
func (b *bundler) catches(imports graph, chain []string) bool {
	for i, name := range chain[:len(chain)-1] {
		for _, edge := range imports[name].Imports {
			if _, unguarded := b.unguarded(name)[edge.Original]; edge.Path == chain[i+1] && edge.Kind == "require-call" && !unguarded {
				return true
			}
		}
	}
	return false
}

// reportGaps says each missing piece once, at the import that needs it most.
func (b *bundler) reportGaps(imports graph) {
	var weighed []gap
	for _, g := range b.gaps {
		var eager bool
		g.chain, eager = imports.chain(g.importer)
		if g.severity = b.weigh(g, imports, eager); g.severity != "" {
			weighed = append(weighed, g)
		}
	}
	rank := func(g gap) int { return slices.Index([]diag.Severity{diag.Error, diag.Warning, diag.Note}, g.severity) }
	slices.SortFunc(weighed, func(x, y gap) int {
		return cmp.Or(
			cmp.Compare(x.piece, y.piece), cmp.Compare(rank(x), rank(y)), cmp.Compare(len(x.chain), len(y.chain)),
			cmp.Compare(x.importer, y.importer), cmp.Compare(x.site.Line, y.site.Line), cmp.Compare(x.specifier, y.specifier),
		)
	})
	for _, g := range slices.CompactFunc(weighed, func(x, y gap) bool { return x.piece == y.piece }) {
		b.report(g)
	}
}

func (b *bundler) report(g gap) {
	if g.site.File == "" {
		g.site, _ = b.mention(g.importer, g.specifier)
	}
	code, verb := diag.Unlinkable, "needs"
	help := fmt.Sprintf("if the plugin works without it, add %q to build.allowMissing.%s", g.piece, b.id)
	if g.kind == lacksPackage {
		code, help = diag.MissingDependency, fmt.Sprintf("run `npm install --ignore-scripts %s` in %s; %s", g.piece, b.place("."), help)
	}
	if g.guarded {
		verb = "tries to load"
	} else if g.severity != diag.Error {
		verb = "throws if it comes to use"
	}
	b.diags.Addf(g.severity, code, b.at(g.site), "the plugin %q %s %s: %s (%s)", b.id, verb, g.piece, g.cause(), strings.Join(append(g.chain, g.piece), " -> ")).
		WithHelp("%s", help)
}

// reportUnusedAddons covers the declared addons that no import leads to. Code that names one loads it in a way that esbuild cannot follow.
func (b *bundler) reportUnusedAddons() {
	for _, name := range b.script.Dependencies {
		dir := b.installedAt(name, b.script.Dir)
		if dir == "" || !b.isAddon(dir) || b.allows(name) || slices.ContainsFunc(b.gaps, func(g gap) bool { return g.piece == name }) {
			continue
		}
		g := gap{kind: lacksAddon, piece: name, severity: diag.Warning, site: bridge.Site{File: "package.json"}, chain: []string{"package.json"}}
		for _, file := range slices.Sorted(maps.Keys(b.sources)) {
			if site, ok := b.mention(file, name); ok && !b.isDependency(file) {
				g.severity, g.site, g.chain = diag.Error, site, []string{file}
				break
			}
		}
		b.report(g)
	}
}
