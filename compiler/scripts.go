package compiler

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/lock"
	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/compiler/skills"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Bundler bundles a TypeScript plugin and runs its register. It returns nil after an error.
// place turns a name in the plugin's folder into one for diagnostics.
type Bundler func(code plan.Code, resolved *plan.Plan, place func(name string) string, diags *diag.List) *plan.Bundle

// captures holds what is known of the TypeScript plugins beyond their manifests, by id@origin.
type captures struct {
	// bundles is nil until [Result.Bundled] has tried to make them, and faults is what it found.
	bundles map[string]*plan.Bundle
	faults  []diag.Diagnostic
	// locked has the registrations that were taken from the lockfile, and outdated marks those that must not be.
	locked   map[string]*lock.Registered
	outdated map[string]bool
}

// Bundled compiles the project again, with what its TypeScript plugins register in the place of what their
// manifests say. A project without any is returned as it is. Call it before [Result.CheckLock].
func (r *Result) Bundled(bundle Bundler) *Result {
	if len(r.Plugins.Scripts()) == 0 {
		return r
	}
	known, diags := captures{bundles: map[string]*plan.Bundle{}}, &diag.List{}
	for _, p := range r.Plugins.Scripts() {
		if !p.Sound() || r.hasBadConfig(p) {
			continue
		}
		code := p.Code()
		code.Script = r.Plugins.Script(p, &diag.List{}) // the build says what is left out
		known.bundles[p.Name()] = bundle(code, r.Plan, func(name string) string { return r.placeIn(p, name) }, diags)
	}
	known.faults = diags.Sorted()
	return compile(r.Input, known)
}

// placeIn also reads the file, which lets a diagnostic show an excerpt of it.
func (r *Result) placeIn(p *plugins.Plugin, name string) string {
	const maxExcerptedBytes = 2 << 20
	file := path.Join(r.Plugins.ShownHome(p), name)
	if strings.HasPrefix(name, "../") {
		file = path.Join(r.Plugins.Home(p), name)
	}
	if skills.SecretIn(path.Base(name), nil) == "" {
		_, _ = r.Input.Files.ReadText(file, maxExcerptedBytes)
	}
	return r.Input.Files.Display(file)
}

// hasBadConfig spares a second message on settings that the plugin would refuse too.
func (r *Result) hasBadConfig(p *plugins.Plugin) bool {
	return slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Severity == diag.Error && strings.HasPrefix(d.Path+".", "plugins.entries."+p.ID+".config.")
	})
}

// captureOf returns the function that tells what a plugin registers: its bundle, or else the lockfile.
func (r *Result) captureOf() func(*plugins.Plugin) *plan.Capture {
	locked := sync.OnceValue(func() *lock.File {
		file, _ := lock.Read(r.Input.Files) // CheckLock reports a fault
		return file
	})
	return func(p *plugins.Plugin) *plan.Capture {
		var capture *plan.Capture
		if bundle := r.known.bundles[p.Name()]; bundle != nil {
			capture = &bundle.Capture
		} else if r.known.bundles != nil || r.known.outdated[p.Name()] {
			return nil
		} else if registered := r.lockable().Registered(locked(), p); registered != nil {
			r.known.locked[p.Name()], capture = registered, &registered.Capture
		}
		return capture
	}
}

// outdatedCaptures marks the locked registrations that were made with other settings. Only a whole Plan can tell.
func (r *Result) outdatedCaptures() map[string]bool {
	outdated := map[string]bool{}
	for _, p := range r.Plugins.Scripts() {
		if registered := r.known.locked[p.Name()]; registered != nil && registered.Config != lock.ConfigDigest(r.Plan, p.ID) {
			outdated[p.Name()] = true
		}
	}
	return outdated
}

func (r *Result) reportCaptures(diags *diag.List) {
	diags.Append(r.known.faults...)
	for _, p := range r.Plugins.Scripts() {
		if key := "plugins.entries." + p.ID + ".config"; r.known.outdated[p.Name()] {
			diags.Notef(diag.LateRegistration, r.Config.PosOf("plugins", "entries", p.ID, "config"), "%s has changed since %s was written, so only the plugin's manifest is checked", key, lock.Name).
				WithPath(key).WithHelp("run `openclaw lock`")
		}
	}
}

// attachScripts gives each TypeScript plugin's code its source and bundle, and keeps secrets out of both.
func (r *Result) attachScripts(code []plan.Code, diags *diag.List) {
	for _, p := range r.Plugins.Scripts() {
		script := r.Plugins.Script(p, diags)
		script.Bundle = r.known.bundles[p.Name()]
		code[slices.IndexFunc(code, func(c plan.Code) bool { return c.ID == p.ID })].Script = script
		home := r.Plugins.ShownHome(p)
		for _, file := range slices.Concat(script.Files, r.importedFiles(p, script, diags)) {
			r.table.CheckFile(plan.File{Name: r.Input.Files.Display(path.Join(home, file.Name)), Data: file.Data}, diags)
		}
	}
}

// importedFiles reads what a bundle holds beyond the embedded files. A file that was left out for its secrets must not come in that way.
func (r *Result) importedFiles(p *plugins.Plugin, script *plan.Script, diags *diag.List) []plan.File {
	const maxImportedBytes = 256 << 20
	if script.Bundle == nil {
		return nil
	}
	var files []plan.File
	for _, name := range script.Bundle.Inputs {
		if _, embedded := slices.BinarySearchFunc(script.Files, name, func(file plan.File, name string) int { return strings.Compare(file.Name, name) }); embedded {
			continue
		}
		file := path.Join(r.Plugins.Home(p), name)
		data, _ := r.Input.Files.ReadFile(file, maxImportedBytes) // it has just been bundled
		installed := strings.Contains(name, "node_modules/") || strings.HasPrefix(name, "../") && strings.Contains(file, "/node_modules/")
		files = append(files, plan.File{Name: name, Data: data})
		if cause := skills.SecretIn(path.Base(name), data); cause != "" && !installed {
			diags.Errorf(diag.EmbeddedSecret, p.Pos(), "the plugin %q imports %s, which cannot go into the binary: %s", p.ID, name, cause).
				WithHelp("pass secrets in plugins.entries.%s.config", p.ID)
		}
	}
	return files
}
