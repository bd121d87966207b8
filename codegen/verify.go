package codegen

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/openclaw-go/openclaw/codegen/analysis"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/codegen/toolchain"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// verify compares what each third-party plugin registers with its manifest.
func (w *workspace) verify(ctx context.Context, resolved *plan.Plan) error {
	var diags diag.List
	results, err := w.readPlugins(ctx, &diags)
	if err != nil {
		return err
	}
	for _, plugin := range w.module.Plugins {
		if result, ok := results[plugin.Import]; ok {
			i := slices.IndexFunc(resolved.Plugins, func(p plan.Plugin) bool { return p.ID == plugin.ID })
			w.reportDifferences(result, analysis.List(resolved.Plugins[i].Contract, plugin.Kind), plugin.Manifest, &diags)
		}
	}
	return w.faults(&diags)
}

func (b *Builder) reportDifferences(result analysis.Result, listed []analysis.Listed, manifest string, diags *diag.List) {
	for _, difference := range result.Compare(listed) {
		inCode, inManifest := result.Register, diag.WholeFile(manifest)
		if difference.Code != nil {
			inCode = difference.Code.Pos
		}
		if difference.Manifest != nil {
			inManifest = b.Project.Locate(manifest, difference.Keys())
		}
		diags.Errorf(diag.StaleManifest, inCode, "%s", difference).WithRelated(inManifest, "the manifest").WithHelp("run `openclaw plugins sync`")
	}
}

// readPlugins returns what the module's third-party plugins register, by import path, with this machine's paths.
// A plugin with a fault has no result.
func (w *workspace) readPlugins(ctx context.Context, diags *diag.List) (map[string]analysis.Result, error) {
	results := map[string]analysis.Result{}
	cacheFiles := map[string]string{}
	var patterns []string
	for _, plugin := range w.module.Plugins {
		if !isThirdParty(plugin.Code) {
			continue
		}
		cacheFile := w.cacheFile(plugin)
		if result, ok := readCached(cacheFile); ok {
			results[plugin.Import] = w.placed(result)
			continue
		}
		cacheFiles[plugin.Import] = cacheFile
		patterns = append(append(patterns, plugin.Import), plugin.Helpers...)
	}
	if len(patterns) == 0 {
		return results, nil
	}
	program, err := w.load(ctx, patterns)
	if err != nil {
		return nil, err
	}
	for importPath, cacheFile := range cacheFiles {
		result, faults := program.Read(importPath)
		for _, fault := range faults {
			diags.Append(movePlaces(fault, w.source))
		}
		if len(faults) == 0 {
			writeCached(cacheFile, result)
			results[importPath] = w.placed(result)
		}
	}
	return results, nil
}

// load compiles first, because the compiler words errors best. The build needs that work anyway.
func (w *workspace) load(ctx context.Context, patterns []string) (*analysis.Program, error) {
	if err := w.compile(ctx, "list", append([]string{"-export"}, patterns...)...); err != nil {
		return nil, err
	}
	config := analysis.Config{Dir: w.dir, Environ: w.goTool.Environ(), Flags: toolchain.CompileFlags(w.module.Tags)}
	program, err := analysis.Load(ctx, config, patterns...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the plugins, though they compile; this compiler may be too old for %s: %w", w.goTool.Version, err)
	}
	return program, nil
}

func (w *workspace) source(pos diag.Pos) diag.Pos {
	if file, ok := w.module.Source(pos.File); ok {
		pos.File = file
	}
	return pos
}

func (w *workspace) placed(result analysis.Result) analysis.Result {
	result.Register = w.source(result.Register)
	for i, entry := range result.Entries {
		result.Entries[i].Pos = w.source(entry.Pos)
	}
	return result
}

// cacheFile is named after everything that decides a plugin's result.
func (w *workspace) cacheFile(plugin gomodule.Plugin) string {
	if w.CacheDir == "" {
		return ""
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q %q %q %q %q", analysis.Format,
		w.Version, w.goTool.Version, w.target, w.module.Tags, plugin.Import, plugin.Digest, w.module.Files["go.mod"]))
	return filepath.Join(w.CacheDir, "plugins", hex.EncodeToString(key[:])+".json")
}

// readCached takes a file that is missing, or was cut short, for a miss.
func readCached(name string) (result analysis.Result, ok bool) {
	data, err := os.ReadFile(name)
	ok = err == nil && json.Unmarshal(data, &result) == nil
	return result, ok
}

// writeCached may fail: the next build then only takes longer.
func writeCached(name string, result analysis.Result) {
	if data, err := json.Marshal(result); err == nil && name != "" && os.MkdirAll(filepath.Dir(name), 0o700) == nil {
		_ = os.WriteFile(name, data, 0o600)
	}
}
