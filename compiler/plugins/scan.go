package plugins

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/edit"
	"github.com/openclaw-go/openclaw/compiler/internal/parallel"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/compiler/tree"
)

// maxPluginsInFolder is far above real use, and keeps a load path such as /usr/lib from being read whole.
const maxPluginsInFolder = 2000

// ModuleDir is where `openclaw plugins sync` stores the manifest and skills of path@version.
func ModuleDir(root, module string) string { return path.Join(root, ".openclaw/modules", module) }

// scanner reads each plugin once, under the first origin that reaches it.
type scanner struct {
	*Result
	seen map[string]bool
}

func (r *Result) scan(workspaces []string) {
	s := scanner{Result: r, seen: map[string]bool{}}
	s.bundled(source.Bundled + "/plugins")
	for i, item := range r.root.Get("build", "plugins").Elements() {
		if key := "build.plugins." + strconv.Itoa(i); s.isModule(item.Text) {
			s.module(item, key)
		} else {
			s.loadPath(item, key)
		}
	}
	for i, item := range r.root.Get("plugins", "load", "paths").Elements() {
		s.loadPath(item, "plugins.load.paths."+strconv.Itoa(i))
	}
	for _, workspace := range workspaces {
		s.folderOfPlugins(path.Join(workspace, ".openclaw/extensions"), Workspace)
	}
	s.folderOfPlugins(path.Join(r.files.Root, "extensions"), Global)

	var order []Origin
	for _, name := range edit.Strings(r.root.Get("build", "precedence")) {
		order = append(order, parseOrigin(name))
	}
	order = append(order, origins()...)
	slices.SortStableFunc(r.All, func(a, b *Plugin) int { return slices.Index(order, a.Origin) - slices.Index(order, b.Origin) })
}

// bundled reads the compiler's own plugins side by side, since every check reads them all.
func (s scanner) bundled(dir string) {
	if !s.files.IsDir(dir) {
		return
	}
	type reading struct {
		scanner
		dir string
	}
	var readings []reading
	for _, entry := range s.list(dir) {
		if entry.IsDir() {
			own := scanner{Result: &Result{files: s.files, root: s.root, diags: &diag.List{}}, seen: map[string]bool{}}
			readings = append(readings, reading{own, path.Join(dir, entry.Name())})
		}
	}
	parallel.Each(readings, func(r reading) { r.folder(r.dir, Bundled) })
	for _, r := range readings {
		s.All = append(s.All, r.All...)
		s.diags.Append(r.diags.Sorted()...)
	}
}

// isModule tells example.com/x@v1.0.0, or a forgotten version of it, from a folder.
func (s scanner) isModule(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.Index(first, ".") > 0 && strings.ContainsAny(name, "/@") && !s.files.IsDir(s.files.Resolve(name))
}

func (s scanner) module(item *tree.Node, key string) {
	name, version, _ := strings.Cut(item.Text, "@")
	if module.CheckImportPath(name) != nil || version == "" || module.CanonicalVersion(version) != version {
		s.diags.Errorf(diag.BadValue, item.Pos, "%s: %q is neither a folder nor a module with an exact version", key, item.Text).
			WithPath(key).WithHelp("write it as in example.com/plugin@v1.2.3")
		return
	}
	dir := ModuleDir(s.files.Root, item.Text)
	if !s.files.IsFile(path.Join(dir, manifestName)) {
		s.Unsynced = append(s.Unsynced, Unsynced{Module: item.Text})
		s.diags.Errorf(diag.BadPlugin, item.Pos, "the manifest of %s is not stored in this project", item.Text).
			WithPath(key).WithHelp("run `openclaw plugins sync`, and commit %s", s.files.Display(dir))
		return
	}
	if s.firstVisit(dir) {
		p := &Plugin{Origin: Config, Dir: dir, Module: item.Text, Language: Go}
		s.readManifest(p)
		s.All = append(s.All, p)
	}
}

func (s scanner) loadPath(item *tree.Node, key string) {
	name := s.files.Resolve(item.Text)
	info, err := s.files.Stat(name)
	switch {
	case err != nil:
		s.diags.Errorf(diag.Unreadable, item.Pos, "%s: cannot read %s: %s", key, item.Text, source.Cause(err)).WithPath(key).
			WithHelp("a relative path starts at the config's folder")
	case !info.IsDir() && s.files.IsFile(path.Join(path.Dir(name), manifestName)):
		before := len(s.All)
		if s.folder(path.Dir(name), Config); len(s.All) > before {
			s.All[before].namedFile = path.Base(name)
		}
	case !info.IsDir() && isScript(name):
		s.script(name, Config)
	case !info.IsDir():
		s.diags.Errorf(diag.BadPlugin, item.Pos, "%s: %s is neither a folder nor a .ts or .js file", key, item.Text).WithPath(key)
	case !s.folder(name, Config) && s.folderOfPlugins(name, Config) == 0:
		s.diags.Warnf(diag.NoEffect, item.Pos, "%s: %s holds no plugin", key, item.Text).WithPath(key).
			WithHelp("a plugin is a folder with an %s", manifestName)
	}
}

// folderOfPlugins returns how many plugins it met.
func (s scanner) folderOfPlugins(dir string, origin Origin) int {
	if !s.files.IsDir(dir) {
		return 0
	}
	entries := s.list(dir)
	if len(entries) > maxPluginsInFolder {
		s.diags.Errorf(diag.Limit, diag.WholeFile(s.files.Display(dir)), "this folder of plugins has %d entries, and the limit is %d", len(entries), maxPluginsInFolder)
		return len(entries)
	}
	found := 0
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case setAside(entry.Name()):
		case s.files.IsDir(name):
			if s.folder(name, origin) {
				found++
			}
		case isScript(name) && s.files.IsFile(name):
			s.script(name, origin)
			found++
		case path.Ext(name) == ".py":
			s.diags.Warnf(diag.BadPlugin, diag.WholeFile(s.files.Display(name)), "%s is left out: a gateway runs no Python plugin", entry.Name()).
				WithHelp("serve its tools over MCP, and name that server under mcp.servers")
		case entry.Type()&fs.ModeSymlink != 0 && !s.files.IsFile(name):
			s.diags.Warnf(diag.Unreadable, diag.WholeFile(s.files.Display(name)), "this link leads to no folder or file, so it is no plugin").
				WithHelp("point it at the plugin, or remove it")
		}
	}
	return found
}

// setAside knows the folders that installers and editors leave among plugins.
func setAside(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || strings.HasSuffix(name, ".bak") ||
		strings.Contains(name, ".backup-") || strings.Contains(name, ".disabled")
}

func isScript(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return slices.Contains(scriptEndings(), path.Ext(name)) &&
		!slices.Contains([]string{".d", ".test", ".spec"}, path.Ext(stem))
}

func isGoSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

func (s scanner) list(dir string) []fs.DirEntry {
	entries, err := s.files.ReadDir(dir)
	if err != nil {
		s.diags.Errorf(diag.Unreadable, diag.WholeFile(s.files.Display(dir)), "cannot look for plugins here: %s", source.Cause(err))
	}
	return entries
}

func (s scanner) firstVisit(name string) bool {
	if _, bundled := source.Within(source.Bundled, name); !bundled {
		if real, err := s.files.Real(name); err == nil {
			name = real
		}
	}
	first := !s.seen[name]
	s.seen[name] = true
	return first
}

func (s scanner) script(name string, origin Origin) {
	if s.firstVisit(name) {
		id := strings.TrimSuffix(path.Base(name), path.Ext(name))
		p := &Plugin{ID: id, Origin: origin, Dir: name, Language: TypeScript, ManifestFile: s.files.Display(name)}
		p.Manifest.ID, p.node = id, tree.NewObject(diag.WholeFile(p.ManifestFile))
		real, _ := s.files.Real(name) // it is known to be a file
		p.single, p.entries = true, []string{path.Base(real)}
		p.checkID()
		s.All = append(s.All, p)
	}
}

// folder reports whether dir is a plugin, and adds it if it is a new one.
func (s scanner) folder(dir string, origin Origin) bool {
	var names []string
	for _, entry := range s.list(dir) {
		names = append(names, entry.Name())
	}
	p := &Plugin{Origin: origin, Dir: dir, Language: NoCode}
	isIndex := func(name string) bool { return isScript(name) && strings.HasPrefix(name, "index.") }
	pkg := s.readPackage(p, slices.Contains(names, "package.json"))
	hasManifest := slices.Contains(names, manifestName)
	switch {
	case slices.ContainsFunc(names, isGoSource):
		p.Language = Go
	case slices.ContainsFunc(names, isIndex), pkg.Get("openclaw", "extensions") != nil:
		p.Language = TypeScript
	case hasManifest && (pkg.Get("main") != nil || slices.ContainsFunc(names, isScript)):
		p.Language = TypeScript
	case hasManifest && slices.Contains(names, "src") && s.firstEntry(p, "src") != "":
		p.Language = TypeScript
	}
	if p.Language == TypeScript {
		p.topScripts = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isScript(name) })
	}
	inPackage := pkg.Get("openclaw", "id") != nil
	if !hasManifest && (origin == Bundled || !inPackage && p.Language == NoCode) {
		return false
	}
	if !s.firstVisit(dir) || origin != Bundled && s.copyOfBundled(dir, names) {
		return true
	}
	switch {
	case hasManifest:
		s.readManifest(p)
	case inPackage:
		p.ManifestFile = pkg.Pos.File
		s.takeHookDirs(p, pkg.Get("openclaw"))
		p.takeManifest(pkg.Get("openclaw"))
	default:
		s.lacksManifest(p)
	}
	s.All = append(s.All, p)
	return true
}

// copyOfBundled keeps a checkout of this compiler from shadowing the plugins that were built from it.
func (s scanner) copyOfBundled(dir string, names []string) bool {
	bundled := path.Join(source.Bundled, "plugins", path.Base(dir))
	return slices.Contains(names, manifestName) && !slices.ContainsFunc(names, func(name string) bool {
		if name != manifestName && !isGoSource(name) && !isScript(name) {
			return false
		}
		theirs, err := s.files.ReadFile(path.Join(bundled, name), maxManifestBytes)
		if err != nil {
			return true
		}
		ours, err := s.files.ReadFile(path.Join(dir, name), maxManifestBytes)
		return err != nil || !bytes.Equal(ours, theirs)
	})
}
