package lock

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// namesShown limits each list in a message.
const namesShown = 20

// Changes are the differences between two sets of files, by name.
type Changes struct {
	Changed []string `json:"changed,omitempty"`
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Executable and Plain gained and lost the execute bit.
	Executable []string `json:"executable,omitempty"`
	Plain      []string `json:"plain,omitempty"`
}

// Compare returns what became of the files in before.
func Compare(before, after map[string]plan.FileDigest) Changes {
	var c Changes
	for _, name := range Keys(before, after) {
		oldSum, was := before[name].Split()
		newSum, is := after[name].Split()
		switch {
		case oldSum == "":
			c.Added = append(c.Added, name)
			continue
		case newSum == "":
			c.Removed = append(c.Removed, name)
			continue
		case oldSum != newSum:
			c.Changed = append(c.Changed, name)
		}
		if is && !was {
			c.Executable = append(c.Executable, name)
		} else if was && !is {
			c.Plain = append(c.Plain, name)
		}
	}
	return c
}

// Keys returns the keys that either map has, in order.
func Keys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// String names the files: "changed a, b; added c". It is empty when nothing differs.
func (c Changes) String() string { return c.named(func(name string) string { return name }) }

func (c Changes) named(show func(string) string) string {
	var parts []string
	labels := []string{"changed", "added", "removed", "made executable", "no longer executable"}
	for i, names := range [][]string{c.Changed, c.Added, c.Removed, c.Executable, c.Plain} {
		var shown []string
		for _, name := range names[:min(len(names), namesShown)] {
			shown = append(shown, printable(show(name)))
		}
		if len(names) > namesShown {
			shown[namesShown-1] += fmt.Sprintf(" and %d more", len(names)-namesShown)
		}
		if len(shown) > 0 {
			parts = append(parts, labels[i]+" "+strings.Join(shown, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

// printable keeps a name from a lockfile or a folder from steering the terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Sprintf("%q", name)
	}
	return name
}

type drift struct {
	files    *source.Files
	severity diag.Severity
	diags    *diag.List
	// newCompiler keeps what comes with the compiler from being reported part by part.
	newCompiler bool
}

// ReportDrift reports each way in which current, as [Project.Record] made it, differs from locked.
// The release of Go counts only when current names one.
func (p Project) ReportDrift(locked, current *File, severity diag.Severity, diags *diag.List) {
	d := drift{files: p.Files, severity: severity, diags: diags, newCompiler: locked.Compiler != current.Compiler}
	whole := diag.WholeFile(Name)
	switch was, is := locked.Compiler.Version, current.Compiler.Version; {
	case was != is:
		d.report(whole, "%s is for the compiler %s, and this is %s", Name, printable(was), is)
	case d.newCompiler:
		d.report(whole, "%s is for another build of the compiler %s, with a different runtime", Name, is)
	}
	if current.Go != "" && current.Go != locked.Go {
		d.report(whole, "%s is for %s, and the go command is %s", Name, printable(cmp.Or(locked.Go, "no release of Go")), current.Go)
	}
	d.entries("the skill", locked.Skills, current.Skills)
	d.entries("the plugin", locked.Plugins, current.Plugins)
	d.entries("the workspace of", locked.Workspaces, current.Workspaces)
	if changes := Compare(sums(locked.Modules), sums(current.Modules)).String(); changes != "" && !d.newCompiler {
		d.report(whole, "the Go modules differ from %s: %s", Name, changes)
	}
}

func sums(modules map[string]string) map[string]plan.FileDigest {
	digests := map[string]plan.FileDigest{}
	for name, sum := range modules {
		digests[name] = plan.FileDigest(cmp.Or(sum, "none"))
	}
	return digests
}

func (d drift) report(pos diag.Pos, format string, args ...any) {
	d.diags.Addf(d.severity, diag.LockDrift, pos, format, args...).WithHelp("if that is intended, run `openclaw lock`")
}

func (d drift) entries(kind string, locked, current map[string]Entry) {
	for _, place := range Keys(locked, current) {
		old, wasThere := locked[place]
		now, isThere := current[place]
		_, bundled := source.Within(source.Bundled, "/"+place)
		changes := Compare(old.Files, now.Files)
		show := func(name string) string { return d.files.Display(cmp.Or(now.paths[name], path.Join(now.dir, name))) }
		switch {
		case bundled && d.newCompiler:
		case !isThere:
			d.report(diag.WholeFile(Name), "%s %q is in %s, and no longer at %s", kind, old.Name, Name, printable(cmp.Or(old.Folder, place)))
		case !wasThere:
			d.report(d.first(changes, show), "%s %q is not in %s%s", kind, now.Name, Name, afterColon(changes.named(show)))
		case old.Folder != now.Folder:
			d.report(diag.WholeFile(Name), "%s %q is read from %s, and %s has %s%s", kind, now.Name, now.Folder, Name, printable(old.Folder), afterColon(changes.named(show)))
		case changes.String() != "":
			d.report(d.first(changes, show), "%s %q differs from %s: %s", kind, now.Name, Name, changes.named(show))
		case old.Digest != now.Digest || old.Name != now.Name || old.Version != now.Version || old.Module != now.Module:
			d.report(diag.WholeFile(Name), "the entry for %s %q in %s does not fit the files that it lists", kind, now.Name, Name)
		case now.runs && old.Registered == nil:
			d.report(diag.WholeFile(Name), "%s %q is linked, and %s lacks what it imports and registers", kind, now.Name, Name)
		case now.runs && !sameCapture(old.Registered, now.Registered):
			d.report(diag.WholeFile(Name), "%s %q does not register what %s records", kind, now.Name, Name)
		}
	}
}

func sameCapture(a, b *Registered) bool {
	first, _ := json.Marshal(a.Capture) // it is plain data
	second, _ := json.Marshal(b.Capture)
	return bytes.Equal(first, second)
}

// first is the place of the first file that differs and still exists.
func (d drift) first(c Changes, show func(string) string) diag.Pos {
	if names := slices.Concat(c.Changed, c.Added, c.Executable, c.Plain); len(names) > 0 {
		return diag.WholeFile(show(names[0]))
	}
	return diag.WholeFile(Name)
}

func afterColon(text string) string {
	if text == "" {
		return ""
	}
	return ": " + text
}
