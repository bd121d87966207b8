package lock

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

const (
	manifestName = "openclaw.plugin.json"
	// moduleSumName is where `openclaw plugins sync` records the sums of a downloaded plugin.
	moduleSumName  = "module.sum"
	maxSourceBytes = 256 << 20
)

// paths maps the name of each file of a part to its path.
type paths map[string]string

// pluginFiles lists the manifest and code of a plugin that is not TypeScript. Its skills are parts of their own.
func (p Project) pluginFiles(plugin *plugins.Plugin) paths {
	found := paths{manifestName: path.Join(plugin.Dir, manifestName)}
	_, bundled := source.Within(source.Bundled, plugin.Dir)
	switch {
	case plugin.Module != "":
		found[moduleSumName] = path.Join(plugin.Dir, moduleSumName)
	case bundled:
		p.walk(plugin.Dir, "", isShipped, found)
	case plugin.Language == plugins.Go && p.GoSources == nil:
		p.walk(plugin.Dir, "", func(name string) bool { return isShipped(name) && path.Ext(name) == ".go" }, found)
	case plugin.Language == plugins.Go:
		for file, name := range p.GoSources(plugin.ID, plugin.Dir) {
			if inside, ok := source.Within(plugin.Dir, file); ok {
				name = inside
			}
			found[name] = file
		}
	}
	return found
}

func isShipped(name string) bool { return !strings.HasSuffix(name, "_test.go") }

// walk adds the wanted files in and below a folder. It follows no link to a folder.
func (p Project) walk(top, dir string, wanted func(name string) bool, found paths) {
	entries, _ := p.Files.ReadDir(path.Join(top, dir)) // the build reports what it cannot read
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case entry.Name()[0] == '.', entry.Name() == "node_modules", entry.Name() == "testdata":
		case entry.IsDir():
			p.walk(top, name, wanted, found)
		case wanted(entry.Name()):
			found[name] = path.Join(top, name)
		}
	}
}

// read leaves out a file that cannot be read, which then shows as removed. Execute bits do not count in code.
func (p Project) read(names paths) []plan.File {
	var files []plan.File
	for name, file := range names {
		if data, err := p.Files.ReadFile(file, maxSourceBytes); err == nil {
			files = append(files, plan.File{Name: name, Data: data})
		}
	}
	return files
}

func pluginPart(plugin *plugins.Plugin, files []plan.File) plan.Part {
	part := partOf(plugin.ID, files)
	part.Version, part.Module = plugin.Manifest.Version, plugin.Module
	return part
}

// runtimeDigest covers the compiler's own sources that gateways share, so that two builds of one version cannot pass for each other.
func (p Project) runtimeDigest() string {
	found := paths{}
	for _, dir := range []string{"runtime", "schema", "plugins/internal"} {
		p.walk(source.Bundled, dir, isShipped, found)
	}
	if !slices.ContainsFunc(p.Plugins.Winners(), func(plugin *plugins.Plugin) bool { return plugin.Language == plugins.TypeScript }) {
		maps.DeleteFunc(found, func(name, _ string) bool { return strings.HasPrefix(name, "runtime/js/") })
	}
	return partOf("", p.read(found)).Digest
}
