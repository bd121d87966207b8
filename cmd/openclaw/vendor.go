package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/codegen"
	"github.com/openclaw-go/openclaw/codegen/bundle"
	"github.com/openclaw-go/openclaw/codegen/toolchain"
	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

func (a *app) vendorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "vendor -o BUNDLE",
		Short: "Pack the Go modules that an offline build needs into one file",
		Long: "Vendor packs the Go modules that the project needs for its targets, with their hashes.\n" +
			"With this compiler, Go and the project, `openclaw build --vendor BUNDLE` then needs no network.",
		Args: cobra.NoArgs,
	}
	flags := addProjectFlags(command)
	addLockedFlag(command, flags)
	addTargetFlag(command, flags)
	name := command.Flags().StringP("output", "o", "", "the `BUNDLE` to write")
	all := command.Flags().Bool("all-plugins", false, "also pack what every other bundled plugin needs")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *name == "" {
			return usagef("name the bundle with -o")
		}
		archive, err := codegen.BundleAt(a.abs(*name))
		if err != nil {
			return err
		}
		projects, err := a.prepareBuilds(command.Context(), flags)
		if err != nil {
			return err
		}
		packed, err := a.vendor(command.Context(), projects, *all)
		if err != nil {
			return a.reportFaults(projects[0].result, err)
		}
		digest, err := archive.Write(packed.Write)
		if err != nil {
			return err
		}
		return a.describeBundle(packed, *name, digest)
	}
	return command
}

func (a *app) vendor(ctx context.Context, projects []prepared, allPlugins bool) (*bundle.Bundle, error) {
	packed := &bundle.Bundle{Manifest: bundle.Manifest{Compiler: version()}}
	var builds []plan.Build
	var covered []*plugins.Plugin
	for _, project := range projects {
		builds, covered = append(builds, project.build), append(covered, project.result.Plugins.Linked...)
		packed.Targets = append(packed.Targets, project.build.Plan.Target.String())
	}
	var spare []plan.Code
	for _, plugin := range projects[0].result.Plugins.All {
		if allPlugins && plugin.Language == plugins.Go && plugin.Code().Bundled != "" {
			spare, covered = append(spare, plugin.Code()), append(covered, plugin)
		}
	}
	for _, plugin := range covered {
		if plugin.Language != plugins.NoCode {
			packed.Plugins = appendNew(packed.Plugins, plugin.ID)
		}
	}
	slices.Sort(packed.Plugins)
	slices.Sort(packed.Targets)
	packed.Notices = inventoryOf(covered).Notices
	var err error
	packed.Files, err = a.builder(projects[0].result.Input.Files).Vendor(ctx, builds, spare)
	return packed, err
}

func (a *app) describeBundle(packed *bundle.Bundle, name, digest string) error {
	info, err := os.Stat(a.abs(name))
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Wrote %s (%.1f MiB, %d modules)\n", name, mebibytes(info), len(packed.Modules()))
	a.row("sha256", digest)
	a.row("targets", strings.Join(packed.Targets, ", "))
	a.row("plugins", strings.Join(packed.Plugins, ", "))
	for _, id := range slices.Sorted(maps.Keys(packed.Notices)) {
		a.row("licence", fmt.Sprintf("The libraries of %[1]s are in the bundle. A gateway with %[1]s %[2]s", id, packed.Notices[id]))
	}
	_, err = fmt.Fprintf(a.stdout, "Build with: openclaw build --offline --vendor %s\n", shellWord(name))
	return err
}

type offlineFlags struct {
	offline bool
	bundle  string
}

func addOfflineFlags(command *cobra.Command) *offlineFlags {
	flags := &offlineFlags{}
	command.Flags().BoolVar(&flags.offline, "offline", false, "touch no network, and take Go modules from the module cache")
	command.Flags().StringVar(&flags.bundle, "vendor", "", "be offline, and take Go modules only from this `BUNDLE`")
	return flags
}

// goOffline applies the flags to every go command that follows. The function that it returns cleans up.
func (a *app) goOffline(flags *offlineFlags) (done func(), err error) {
	switch {
	case flags.bundle != "":
		a.offline, err = codegen.OpenBundle(a.abs(flags.bundle), a.cacheDir())
	case flags.offline:
		a.offline = &codegen.Offline{}
	}
	return a.offline.Close, err
}

// goEnviron is the environment for a go command that no [codegen.Builder] starts.
func (a *app) goEnviron() []string {
	if a.offline != nil {
		return toolchain.Offline(a.environ)
	}
	return a.environ
}
