package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/codegen"
	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

type buildFlags struct {
	project    *projectFlags
	offline    *offlineFlags
	image      *imageFlags
	name, keep string
	sbom       bool
}

func (a *app) buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build",
		Short: "Compile the project into one static gateway",
		Long: "Compile the project into one static gateway. This needs Go.\n\n" +
			"Secrets that are written in the config go to <output>.secrets.env, never into the binary.",
		Args: cobra.NoArgs,
	}
	flags := &buildFlags{project: addProjectFlags(command), offline: addOfflineFlags(command), image: addImageFlags(command)}
	addLockedFlag(command, flags.project)
	addTargetFlag(command, flags.project)
	command.Flags().StringVarP(&flags.name, "output", "o", "", "the `FILE` to write (default ./gateway); several targets each add -OS-ARCH")
	command.Flags().StringVar(&flags.keep, "keep", "", "keep the generated Go module in `DIR`")
	command.Flags().BoolVar(&flags.sbom, "sbom", false, "also write <output>.cdx.json (CycloneDX) and <output>.notices.txt")
	_ = command.MarkFlagDirname("keep")
	command.RunE = func(command *cobra.Command, _ []string) error { return a.buildAll(command.Context(), flags) }
	return command
}

func (a *app) buildAll(ctx context.Context, flags *buildFlags) error {
	if name := flags.name; name != "" && os.IsPathSeparator(name[len(name)-1]) {
		return usagef("the output %s is a folder; name a file with -o", name)
	}
	closeBundle, err := a.goOffline(flags.offline)
	if err != nil {
		return err
	}
	defer closeBundle()
	projects, err := a.prepareBuilds(ctx, flags.project)
	if err != nil {
		return err
	}
	// What is wrong with the image must not wait for minutes of compiling.
	packer, err := a.prepareImage(flags, projects)
	if err != nil {
		return err
	}
	defer packer.Base.Close()
	for _, project := range projects {
		name, keep := flags.outputs(project.build.Plan.Target)
		output := codegen.Output{Binary: a.abs(name)}
		if keep != "" {
			output.Keep = a.abs(keep)
		}
		if flags.sbom {
			output.SBOM = inventoryOf(project.result.Plugins.Linked)
		}
		if err := a.build(ctx, project, output); err != nil {
			return err
		}
		if err := a.describeBuild(project, name, keep, flags.sbom); err != nil {
			return err
		}
	}
	return a.writeImage(ctx, packer, flags, projects)
}

// outputs names a target's binary and kept module. Only with several targets do the names tell which.
func (f *buildFlags) outputs(target plan.Target) (binary, keep string) {
	if len(f.project.targets) <= 1 {
		return cmp.Or(f.name, binaryName(target)), f.keep
	}
	platform := target.OS + "-" + target.Arch
	if f.keep != "" {
		keep = filepath.Join(f.keep, platform)
	}
	return strings.TrimSuffix(cmp.Or(f.name, "gateway"), ".exe") + "-" + platform + filepath.Ext(binaryName(target)), keep
}

func binaryName(target plan.Target) string {
	if target.OS == "windows" {
		return "gateway.exe"
	}
	return "gateway"
}

func inventoryOf(list []*plugins.Plugin) *codegen.Inventory {
	inventory := &codegen.Inventory{Folders: map[string]string{}, Notices: map[string]string{}, Declared: map[string]string{}}
	for _, plugin := range list {
		if notice := plugin.Manifest.LicenseNotice; notice != "" {
			inventory.Notices[plugin.ID] = notice
		}
		inventory.Declared[plugin.ID] = plugin.DeclaredLicence()
		if plugin.Code().Dir != "" && !plugin.IsFile() {
			inventory.Folders[plugin.ID] = source.ToOS(plugin.Dir)
		}
	}
	return inventory
}

// prepared is a project that passed its check for one target.
type prepared struct {
	result *compiler.Result
	build  plan.Build
}

// prepareBuilds checks the project for every target, and reads what is to be embedded.
func (a *app) prepareBuilds(ctx context.Context, flags *projectFlags) ([]prepared, error) {
	start := time.Now()
	first, err := a.compile(flags)
	if err != nil {
		return nil, err
	}
	results := forEachTarget(first, flags)
	goVersion := sync.OnceValue(func() string { return a.goVersion(ctx) })
	projects, each := make([]prepared, len(results)), make([][]diag.Diagnostic, len(results))
	for i, result := range results {
		result = withScripts(ctx, result)
		result.CheckLock(flags.locked, goVersion)
		projects[i].result = result
		projects[i].build, each[i] = result.Build()
	}
	if ctx.Err() != nil {
		return nil, a.reportFaults(first, ctx.Err())
	}
	diagnostics, elapsed := mergeTargets(results, each), time.Since(start)
	a.printDiagnostics(first, diagnostics)
	if diag.Count(diagnostics, diag.Error) > 0 {
		return nil, errReported
	}
	codegen.ShowStep(a.stderr, "Checking the project", elapsed)
	return projects, nil
}

func (a *app) build(ctx context.Context, project prepared, output codegen.Output) error {
	return a.reportFaults(project.result, a.builder(project.result.Input.Files).Build(ctx, project.build, output))
}

// reportFaults prints the faults that an error of code generation holds.
func (a *app) reportFaults(result *compiler.Result, err error) error {
	if errors.Is(err, context.Canceled) {
		return errors.New("the build was interrupted, and nothing was replaced")
	}
	faults, ok := errors.AsType[codegen.Faults](err)
	if !ok {
		return err
	}
	a.printDiagnostics(result, faults)
	return errReported
}
