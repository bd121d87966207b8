package codegen

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/openclaw-go/openclaw/codegen/bundle"
	"github.com/openclaw-go/openclaw/codegen/generate"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/codegen/toolchain"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Vendor returns the module files that the builds need, as [bundle.Bundle.Files].
// They also serve builds with fewer plugins, or with some of the spare ones added.
//
// The go command resolves each build in an empty module cache, and what it
// fetched is the answer: no rule of ours can fall behind what Go asks for.
func (b *Builder) Vendor(ctx context.Context, builds []plan.Build, spare []plan.Code) (map[string][]byte, error) {
	goTool, err := b.findGo(ctx)
	if err != nil {
		return nil, err
	}
	cache, err := tempDir("openclaw-vendor-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(cache)
	goTool = goTool.CacheAsProxy().WithModuleCache(cache)
	for _, build := range builds {
		if err := b.fetchFor(ctx, goTool.For(build.Plan.Target), build, spare); err != nil {
			return nil, err
		}
	}
	return readDownloads(toolchain.Downloads(cache))
}

func (b *Builder) fetchFor(ctx context.Context, goTool *toolchain.Go, build plan.Build, spare []plan.Code) error {
	downloads, err := b.downloadRecorded(ctx, goTool, build.Code)
	if err != nil {
		return err
	}
	return b.step("Fetching the modules for "+build.Plan.Target.String(), func() error {
		for _, code := range selections(build.Code, spare) {
			w, err := b.generate(build, gomodule.Input{Imports: []string{generate.CLIPackage}, Code: code, Downloads: downloads, Go: goTool})
			if err != nil {
				return err
			}
			err = w.compile(ctx, "list", "-deps", ".")
			w.close()
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// selections lists the sets of plugins to resolve. A larger set does not always cover a
// smaller one, since a third-party plugin can raise a version and a build tag can drop an import.
func selections(linked, spare []plan.Code) [][]plan.Code {
	var sets [][]plan.Code
	add := func(leftOut func(plan.Code) bool) {
		set := slices.DeleteFunc(slices.Clone(linked), leftOut)
		if !slices.ContainsFunc(sets, func(other []plan.Code) bool { return slices.EqualFunc(set, other, sameID) }) {
			sets = append(sets, set)
		}
	}
	add(func(plan.Code) bool { return false })
	add(isThirdParty)
	for _, one := range linked {
		if isScript(one) {
			continue // it changes no version
		}
		add(func(code plan.Code) bool { return isThirdParty(code) && sameID(code, one) })
		add(func(code plan.Code) bool { return isThirdParty(code) && !sameID(code, one) })
	}
	for _, set := range sets {
		more := slices.DeleteFunc(slices.Clone(spare), func(code plan.Code) bool {
			return slices.ContainsFunc(set, func(other plan.Code) bool { return sameID(other, code) })
		})
		if len(more) > 0 {
			sets = append(sets, slices.Concat(set, more))
		}
	}
	return sets
}

func sameID(a, b plan.Code) bool { return a.ID == b.ID }

func readDownloads(dir string) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if _, ok := bundle.ModuleOf(name); ok && err == nil {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
	// A gateway that needs no library leaves no folder.
	if err != nil && (len(files) > 0 || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("cannot read the fetched modules: %w", err)
	}
	return files, nil
}
