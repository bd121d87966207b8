package codegen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/codegen/generate"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/codegen/toolchain"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Output says where a build goes. Both are absolute paths.
type Output struct {
	Binary string
	// Keep, unless empty, gets a copy of the generated module, even one that does not compile.
	Keep string
	// SBOM, unless nil, asks for [SBOMFile] and [NoticesFile].
	SBOM *Inventory
}

// Build makes a gateway. On any error, the previous binary and its secrets file are as they were.
// Faults in the project's plugins are returned as [Faults].
func (b *Builder) Build(ctx context.Context, build plan.Build, output Output) error {
	if err := output.check(); err != nil {
		return err
	}
	goTool, err := b.findGo(ctx)
	if err != nil {
		return err
	}
	goTool = goTool.For(build.Plan.Target)
	downloads, err := b.downloadRecorded(ctx, goTool, build.Code)
	if err != nil {
		return err
	}
	var w *workspace
	err = b.step("Generating Go code", func() (err error) {
		w, err = b.generate(build, gomodule.Input{Imports: []string{generate.CLIPackage}, Code: build.Code, Downloads: downloads, Go: goTool})
		return err
	})
	if err != nil {
		return err
	}
	defer w.close()
	linked := filepath.Join(w.dir, "gateway")
	err = w.link(ctx, build, linked)
	if output.Keep != "" {
		err = errors.Join(err, w.module.Keep(output.Keep, generate.ScriptsFolder))
	}
	if err != nil {
		return err
	}
	documents, err := w.documents(ctx, linked, build.Code, output)
	if err == nil {
		err = output.install(linked, build.Secrets)
	}
	for name, data := range documents {
		if err == nil {
			err = ReplaceFile(name, data)
		}
	}
	return err
}

func isThirdParty(code plan.Code) bool { return code.Bundled == "" }

func (b *Builder) findGo(ctx context.Context) (*toolchain.Go, error) {
	needed, err := gomodule.NeededGo(b.Sources)
	if err != nil {
		return nil, fmt.Errorf("the compiler's own sources are damaged: %w", err)
	}
	if b.Offline == nil {
		return toolchain.Find(ctx, b.Environ, needed)
	}
	goTool, err := toolchain.Find(ctx, toolchain.Offline(b.Environ), needed)
	if err != nil {
		return nil, err
	}
	return b.Offline.restrict(goTool), nil
}

func (b *Builder) generate(build plan.Build, input gomodule.Input) (*workspace, error) {
	module, err := b.assemble(withoutScripts(input))
	if err != nil {
		return nil, err
	}
	gateway := generate.Gateway{Plan: build.Plan, Files: build.Files, Contents: build.Contents, Version: b.Version, Command: commandLine(build.Plan.Target, module.Tags)}
	for _, plugin := range module.Plugins {
		gateway.Plugins = append(gateway.Plugins, generate.Plugin{ID: plugin.ID, Import: plugin.Import, Package: plugin.Package})
	}
	scripts, err := scriptPlugins(input.Code)
	if err != nil {
		return nil, err
	}
	gateway.Plugins = append(gateway.Plugins, scripts...)
	files, err := generate.Package(gateway)
	if err != nil {
		return nil, err
	}
	maps.Copy(module.Files, files)
	return b.open(module, input.Go, build.Plan.Target)
}

// linkFlags leave out the symbols, and the padding that amd64 alone puts between functions.
func linkFlags(target plan.Target) string {
	if target.Arch == "amd64" {
		return "-s -w -funcalign=16"
	}
	return "-s -w"
}

func commandLine(target plan.Target, tags []string) string {
	flags := strings.Join(toolchain.CompileFlags(tags), " ")
	return fmt.Sprintf("CGO_ENABLED=0 GOOS=%s GOARCH=%s go build %s -ldflags='%s'", target.OS, target.Arch, flags, linkFlags(target))
}

func (w *workspace) link(ctx context.Context, build plan.Build, binary string) error {
	if slices.ContainsFunc(build.Code, isForeignGo) {
		if err := w.step("Checking plugins against their manifests", func() error { return w.verify(ctx, build.Plan) }); err != nil {
			return err
		}
	}
	return w.step(fmt.Sprintf("Compiling for %s with %s", w.target, w.goTool.Version), func() error {
		return w.compile(ctx, "build", "-ldflags="+linkFlags(w.target), "-o", binary, ".")
	})
}
