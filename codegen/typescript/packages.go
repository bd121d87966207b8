package typescript

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/js/thirdparty/typebox"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// manifest is what is read of a package.json.
type manifest struct {
	Name, Version, Main string
	License             json.RawMessage
	Gypfile             bool
	Napi, Browser       json.RawMessage

	Dependencies, OptionalDependencies map[string]string
}

// readManifest keeps the fields that fit. esbuild reports a package.json that is not JSON.
func readManifest(dir string) (m manifest) {
	data, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	_ = json.Unmarshal(data, &m)
	return m
}

// licence also reads the older form, {"type": "MIT"}.
func (m manifest) licence() string {
	var named struct{ Type string }
	if json.Unmarshal(m.License, &named.Type) != nil {
		_ = json.Unmarshal(m.License, &named)
	}
	return named.Type
}

// installedAt returns the folder of a package as Node.js finds it from dir, or "".
func (b *bundler) installedAt(name, dir string) string {
	for ; !strings.HasPrefix(name, "."); dir = filepath.Dir(dir) {
		if found := filepath.Join(dir, "node_modules", filepath.FromSlash(name)); exists(found) {
			return found
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// isAddon reports whether a package is a wrapper of native code. It need not have been compiled, since no install script has run.
// One that also runs in browsers has a version in JavaScript, on which it usually falls back.
func (b *bundler) isAddon(dir string) bool {
	if known, ok := b.natives.Load(dir); ok {
		return known == true
	}
	m := readManifest(dir)
	native := m.Gypfile || m.Napi != nil || path.Ext(m.Main) == ".node" || exists(filepath.Join(dir, "binding.gyp")) ||
		slices.ContainsFunc([]string{"bindings", "node-gyp-build", "prebuild-install", "node-pre-gyp", "@mapbox/node-pre-gyp"}, func(loader string) bool {
			return m.Dependencies[loader] != ""
		})
	native = native && m.Browser == nil
	b.natives.Store(dir, native)
	return native
}

// packageDir returns the name of the installed package's folder that holds a file.
func (b *bundler) packageDir(name string) string {
	const folder = "/node_modules/"
	file := filepath.ToSlash(b.file(name))
	at := strings.LastIndex(file, folder) + len(folder)
	return b.name(filepath.FromSlash(file[:at] + packageName(file[at:])))
}

// inputs lists the files that a bundle is made from, with the package.json of each package among them, and those packages.
func (b *bundler) inputs(imports graph) (names []string, packages []plan.Package) {
	names = append(slices.DeleteFunc(imports.files(), func(name string) bool { return slices.Contains(b.unread, name) }), b.maps...)
	var dirs []string
	for i, name := range names {
		// The metafile adds an import's attributes to a file's name.
		name, _, _ = strings.Cut(name, " with { ")
		if names[i] = name; b.isDependency(name) && !slices.Contains(dirs, b.packageDir(name)) {
			dirs = append(dirs, b.packageDir(name))
		}
	}
	for _, dir := range dirs {
		m := readManifest(b.file(dir))
		if m.Name == "" {
			m.Name = path.Base(dir)
		}
		names, packages = append(names, dir+"/package.json"), append(packages, plan.Package{Name: m.Name, Version: m.Version, License: m.licence(), Dir: b.file(dir)})
	}
	slices.Sort(names)
	return slices.Compact(names), append(packages, b.suppliedPackages(imports)...)
}

func (b *bundler) suppliedPackages(imports graph) []plan.Package {
	supplied, err := typebox.Packages()
	if err != nil {
		b.diags.Errorf(diag.ScriptFault, b.at(bridge.Site{}), "the compiler's own list of packages is damaged: %v", err)
	}
	var used []plan.Package
	for _, p := range supplied {
		for name := range imports {
			if strings.HasPrefix(name, suppliedSpace+":"+p.Name+"/") {
				used = append(used, plan.Package{Name: p.Name, Version: p.Version, License: p.License, LicenseText: p.LicenseText})
				break
			}
		}
	}
	return used
}
