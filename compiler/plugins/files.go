package plugins

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/edit"
	"github.com/openclaw-go/openclaw/compiler/skills"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// The limits on what is embedded of one plugin.
const (
	maxOwnBytes = 256 << 20
	maxOwnFiles = 20000
)

// ownFiles reads the folder of a TypeScript plugin.
type ownFiles struct {
	*Result
	plugin *Plugin
	home   string

	read           []plan.File
	omitted        diag.List
	entries, bytes int
}

// OwnFiles returns the files that a TypeScript plugin finds beside its code at run time, and says what is left out.
func (r *Result) OwnFiles(p *Plugin, diags *diag.List) []plan.File {
	if p.own == nil {
		p.own = &ownFiles{Result: r, plugin: p, home: r.Home(p)}
		if p.single {
			p.own.file(p.entries[0])
		} else {
			p.own.folder(".")
		}
		slices.SortFunc(p.own.read, func(a, b plan.File) int { return strings.Compare(a.Name, b.Name) })
		if p.own.overLimit() {
			p.own.omitted.Errorf(diag.Limit, p.Pos("id"), "the folder of the plugin %q has more than %d files or %d MiB to embed", p.ID, maxOwnFiles, maxOwnBytes>>20).
				WithHelp("keep large data on the target, outside the plugin's folder")
		}
	}
	diags.Append(p.own.omitted.Sorted()...)
	return p.own.read
}

func (o *ownFiles) overLimit() bool { return o.entries > maxOwnFiles || o.bytes > maxOwnBytes }

func (o *ownFiles) omit(severity diag.Severity, code diag.Code, name, cause string) {
	pos := diag.WholeFile(o.files.Display(path.Join(o.ShownHome(o.plugin), name)))
	o.omitted.Addf(severity, code, pos, "%q of the plugin %q is not embedded: %s", name, o.plugin.ID, cause)
}

func (o *ownFiles) folder(dir string) {
	entries, err := o.files.ReadDir(path.Join(o.home, dir))
	if err != nil {
		o.omit(diag.Error, diag.Unreadable, dir, source.Cause(err))
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		o.entries++
		switch secret := skills.SecretIn(entry.Name(), nil); {
		case o.overLimit(), isForDevelopers(name), dir == "." && !o.belongs(name):
		case secret != "":
			o.omit(diag.Note, diag.PluginFile, name, secret)
		case entry.IsDir():
			o.folder(name)
		case entry.Type()&fs.ModeSymlink != 0 && !o.leadsToOwnFile(name):
			o.omit(diag.Warning, diag.PluginFile, name, "it is a link, and not to one of the plugin's own files")
		case strings.Contains(name, `\`) || !fs.ValidPath(name):
			o.omit(diag.Warning, diag.PluginFile, name, "not every target can hold a file of that name")
		default:
			o.file(name)
		}
	}
}

// isForDevelopers knows the files that a plugin does not read when it runs.
func isForDevelopers(name string) bool {
	base := path.Base(name)
	return name[0] == '.' || base == "node_modules" || base == ".git" || base == "__tests__" || base == ".DS_Store" ||
		slices.Contains([]string{"test", "tests", "coverage", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"}, name) ||
		slices.Contains([]string{".map", ".tsbuildinfo"}, path.Ext(base)) || slices.Contains(scriptEndings(), path.Ext(base)) && !isScript(base)
}

// belongs keeps a project that lies in its plugin's folder, with its state and its built gateway, out of the binary.
func (o *ownFiles) belongs(top string) bool {
	root, _ := o.files.Real(o.files.Root)
	inside, holdsProject := source.Within(o.home, root)
	switch project, _, _ := strings.Cut(inside, "/"); {
	case !holdsProject:
		return true
	case project != ".":
		return top != project
	}
	return top == manifestName || top == "package.json" || isScript(top) ||
		slices.ContainsFunc(edit.Strings(o.plugin.pkg.Get("files")), func(listed string) bool {
			first, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(listed), "/"), "/")
			return first == top
		})
}

func (o *ownFiles) leadsToOwnFile(name string) bool {
	target, _ := o.files.Real(path.Join(o.home, name))
	inside, ok := source.Within(o.home, target)
	top, _, _ := strings.Cut(inside, "/")
	return ok && o.files.IsFile(target) && o.belongs(top) && !slices.ContainsFunc(strings.Split(inside, "/"), func(part string) bool {
		return part == ".git" || skills.SecretIn(part, nil) != ""
	})
}

func (o *ownFiles) file(name string) {
	info, err := o.files.Stat(path.Join(o.home, name))
	if err == nil && !info.Mode().IsRegular() {
		o.omit(diag.Warning, diag.PluginFile, name, "it is not a regular file")
		return
	}
	data, err := o.files.ReadFile(path.Join(o.home, name), maxOwnBytes)
	o.bytes += len(data)
	switch secret := skills.SecretIn("", data); {
	case err != nil:
		o.omit(diag.Error, diag.Unreadable, name, source.Cause(err))
	case secret != "":
		o.omit(diag.Note, diag.PluginFile, name, secret)
	default:
		// A script's first line counts too, since a Windows drive keeps no execute bit.
		executable := info.Mode()&0o111 != 0 || len(data) > 2 && string(data[:2]) == "#!"
		o.read = append(o.read, plan.File{Name: name, Executable: executable, Data: data})
	}
}
