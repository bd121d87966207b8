package plugins

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/tree"
)

// scriptEndings are in the order in which a file without one is looked for.
func scriptEndings() []string { return []string{".ts", ".js", ".mjs", ".cjs", ".mts", ".cts"} }

// findEntries decides which files of a TypeScript plugin's folder are loaded.
func (r *Result) findEntries(p *Plugin) {
	declared := p.pkg.Get("openclaw", "extensions")
	listed := declared.Elements()
	if declared.Is(tree.String) {
		listed = []*tree.Node{declared}
	}
	if len(listed) == 0 {
		r.findDefaultEntry(p)
		return
	}
	built := p.pkg.Get("openclaw", "runtimeExtensions").Elements()
	for i, item := range listed {
		names := []string{item.Str()}
		if len(built) == len(listed) {
			names = []string{built[i].Str(), item.Str()}
		}
		switch entry := r.firstEntry(p, names...); {
		case !isInside(item.Str()):
			p.faults.Errorf(diag.BadPlugin, item.Pos, "an entry of the plugin %q must be the path of a file inside its folder", p.ID)
		case entry == "":
			p.faults.Errorf(diag.BadPlugin, item.Pos, "the plugin %q has no file %s, nor a source from which that is built", p.ID, path.Clean(item.Text)).
				WithHelp("build the plugin, or correct openclaw.extensions")
		case !slices.Contains(p.entries, entry):
			p.entries = append(p.entries, entry)
		}
	}
}

func (r *Result) findDefaultEntry(p *Plugin) {
	names := []string{p.namedFile, "index", p.node.Get("main").Str(), p.node.Get("entry").Str(), p.node.Get("entryPoint").Str(), p.pkg.Get("main").Str(), "src"}
	if len(p.topScripts) == 1 {
		names = append(names, p.topScripts[0])
	}
	if entry := r.firstEntry(p, names...); entry != "" {
		p.entries = []string{entry}
		return
	}
	p.faults.Errorf(diag.BadPlugin, p.Pos("id"), "the plugin %q has no entry file", p.ID).
		WithHelp("add an index.ts, or name the file under openclaw.extensions in its package.json")
}

// firstEntry prefers any of the names as written to a guess at one of them.
func (r *Result) firstEntry(p *Plugin, names ...string) string {
	names = slices.DeleteFunc(names, func(name string) bool { return !isInside(name) })
	var written, guessed []string
	for _, name := range names {
		name = path.Clean(name)
		written = slices.Concat(written, []string{name}, withEndings(name), withEndings(name+"/index"))
		guessed = append(guessed, counterparts(name)...)
	}
	for _, name := range append(written, guessed...) {
		if (isScript(name) || path.Ext(name) == ".tsx") && r.files.IsFile(path.Join(p.Dir, name)) {
			return path.Clean(name)
		}
	}
	return ""
}

// counterparts lists the sources of a built file that a checkout lacks, and the built files of a source that a package lacks.
func counterparts(name string) []string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	stems := []string{stem, "dist/" + strings.TrimPrefix(stem, "src/"), "dist/" + stem}
	if top, rest, _ := strings.Cut(stem, "/"); rest != "" && slices.Contains([]string{"dist", "build", "lib", "out"}, top) {
		stems = []string{stem, rest, "src/" + rest}
	}
	var names []string
	for _, stem := range stems {
		names = append(names, withEndings(stem)...)
	}
	return names
}

func withEndings(stem string) []string {
	names := scriptEndings()
	for i := range names {
		names[i] = stem + names[i]
	}
	return names
}

func isInside(name string) bool { return name != "" && fs.ValidPath(path.Clean(name)) }
