package typescript

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

const (
	// entryName is the module that imports the plugin's entries, and outputName is never written.
	entryName, outputName = "<entries>", "bundle.js"
	// placeName is the variable in which a source file finds its own place.
	placeName = "__openclawFile"
	// maxGuessRounds bounds a chain of packages that each load the next by a computed name.
	maxGuessRounds = 8
)

// bundler answers esbuild, which calls it from several goroutines.
type bundler struct {
	*linker
	mu   sync.Mutex
	gaps []gap
	// sources has each file as esbuild got it, and shifts how much was put before its first line. Both are by name.
	sources map[string]string
	shifts  map[string]int
	// maps are the source maps that came with the plugin's own files.
	maps []string
	// guessed has the packages that each file may load by a computed name.
	guessed map[string][]string

	scans, natives sync.Map
}

func (l *linker) build(guessed map[string][]string) (*bundler, api.BuildResult) {
	b := &bundler{linker: l, sources: map[string]string{}, shifts: map[string]int{}, guessed: guessed}
	return b, api.Build(b.options())
}

// buildAll builds again until no package is left to guess. A guess may be wrong, so it never fails the build.
func (l *linker) buildAll() (*bundler, api.BuildResult) {
	b, result := l.build(nil)
	copies := map[string][]string{}
	for round := 0; round < maxGuessRounds && len(result.Errors) == 0; round++ {
		guessed := b.guesses(readGraph(result.Metafile), copies)
		if maps.EqualFunc(guessed, b.guessed, slices.Equal) {
			break
		}
		wider, more := l.build(guessed)
		if len(more.Errors) > 0 {
			l.diags.Warnf(diag.Unlinkable, l.at(wider.siteOf(more.Errors[0].Location)),
				"the plugin %q throws if it comes to load a package by a computed name, since one cannot be bundled: %s", l.id, b.withoutDir(more.Errors[0].Text))
			break
		}
		b, result = wider, more
	}
	return b, result
}

func (l *linker) bundle() *plan.Bundle {
	b, result := l.buildAll()
	for _, message := range result.Errors {
		l.diags.Errorf(diag.ScriptFault, l.at(b.siteOf(message.Location)), "the plugin %q cannot be bundled: %s", l.id, b.withoutDir(message.Text))
	}
	graph := readGraph(result.Metafile)
	b.reportGaps(graph)
	if len(result.Errors) > 0 {
		return nil
	}
	b.reportUnusedAddons()
	bundle := &plan.Bundle{}
	bundle.Inputs, bundle.Packages = b.inputs(graph)
	for _, file := range result.OutputFiles {
		switch filepath.Base(file.Path) {
		case outputName:
			bundle.Code = string(file.Contents)
		case outputName + ".map":
			bundle.SourceMap = b.portableMap(file.Contents)
		}
	}
	return bundle
}

// options ask for an ES module, the only format with top-level await. It has no import or export left, so it is a function's body.
func (b *bundler) options() api.BuildOptions {
	return api.BuildOptions{
		Stdin:         &api.StdinOptions{Contents: entryModule(b.script.Entries), Sourcefile: entryName, ResolveDir: b.script.Dir},
		AbsWorkingDir: b.script.Dir, Outfile: filepath.Join(b.script.Dir, outputName), AllowOverwrite: true,
		Bundle: true, Format: api.FormatESModule, Platform: api.PlatformNode, Conditions: []string{}, Target: api.ES2023,
		Supported: map[string]bool{"dynamic-import": false, "hashbang": false},
		Banner:    map[string]string{"js": `"use strict";`},
		Define: map[string]string{
			"import.meta": placeName + ".meta", "__dirname": placeName + ".meta.dirname", "__filename": placeName + ".meta.filename",
		},
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, Metafile: true, LogLevel: api.LogLevelSilent,
		Plugins: []api.Plugin{{Name: "openclaw", Setup: b.setUp}},
	}
}

func entryModule(entries []string) string {
	var text strings.Builder
	var names []string
	for i, entry := range entries {
		names = append(names, fmt.Sprintf("entry%d", i))
		fmt.Fprintf(&text, "import * as %s from %s;\n", names[i], quote("./"+entry))
	}
	if len(names) > 1 {
		return text.String() + "module.exports = [" + strings.Join(names, ", ") + "];\nexport {};\n"
	}
	// In a package of ES modules, an entry that assigns module.exports has reached the bundle's own.
	return text.String() + "if (Object.keys(entry0).length > 0) module.exports = entry0;\nexport {};\n"
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}

// name is a file's name from the plugin's folder.
func (b *bundler) name(file string) string {
	if name, err := filepath.Rel(b.script.Dir, file); err == nil {
		return filepath.ToSlash(name)
	}
	return filepath.Base(file)
}

func (b *bundler) file(name string) string {
	return filepath.Join(b.script.Dir, filepath.FromSlash(name))
}

func (b *bundler) withoutDir(text string) string {
	return strings.ReplaceAll(text, b.script.Dir+string(filepath.Separator), "")
}

// siteOf turns esbuild's columns, which count bytes from 0 in the text that it got, into the author's.
func (b *bundler) siteOf(location *api.Location) bridge.Site {
	if location == nil || location.File == entryName {
		return bridge.Site{}
	}
	column := utf8.RuneCountInString(location.LineText[:min(location.Column, len(location.LineText))]) + 1
	if location.Line == 1 {
		b.mu.Lock()
		defer b.mu.Unlock()
		column -= b.shifts[location.File]
	}
	return bridge.Site{File: location.File, Line: location.Line, Column: column}
}

// portableMap drops the folders of sources that an author's own map places outside the plugin, since the way there is the builder's.
func (b *bundler) portableMap(data []byte) string {
	var sourceMap struct {
		Version  int      `json:"version"`
		Sources  []string `json:"sources"`
		Names    []string `json:"names"`
		Mappings string   `json:"mappings"`
	}
	if json.Unmarshal(data, &sourceMap) != nil {
		return string(data)
	}
	for i, name := range sourceMap.Sources {
		if _, bundled := b.sources[name]; !bundled && (strings.HasPrefix(name, "../") || path.IsAbs(name)) {
			sourceMap.Sources[i] = path.Base(name)
		}
	}
	data, _ = json.Marshal(sourceMap) // it has just been read
	return string(data)
}

// graph has the imports of each module, by the names of esbuild's metafile.
type graph map[string]struct {
	Imports []struct{ Path, Kind, Original string }
}

// readGraph returns an empty graph for a build that failed.
func readGraph(metafile string) graph {
	var parsed struct{ Inputs graph }
	_ = json.Unmarshal([]byte(metafile), &parsed)
	return parsed.Inputs
}

// files lists the modules that are files of the builder.
func (g graph) files() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g)), func(name string) bool { return name == entryName || isVirtual(name) })
}

func isVirtual(name string) bool {
	return strings.HasPrefix(name, hostSpace+":") || strings.HasPrefix(name, suppliedSpace+":")
}

// chain returns a shortest way from an entry to a file, and whether there is one with no import() on it.
func (g graph) chain(target string) (names []string, eager bool) {
	if names = g.search(target, false); names != nil {
		return names, true
	}
	if names = g.search(target, true); names == nil {
		names = []string{target}
	}
	return names, false
}

func (g graph) search(target string, dynamic bool) []string {
	parents := map[string]string{}
	for queue := []string{entryName}; len(queue) > 0; queue = queue[1:] {
		for _, edge := range g[queue[0]].Imports {
			if _, seen := parents[edge.Path]; !seen && (dynamic || edge.Kind != "dynamic-import") {
				parents[edge.Path], queue = queue[0], append(queue, edge.Path)
			}
		}
	}
	var names []string
	for name := target; parents[name] != ""; name = parents[name] {
		names = append(names, name)
	}
	slices.Reverse(names)
	return names
}
