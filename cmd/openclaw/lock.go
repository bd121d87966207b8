package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/codegen"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/codegen/toolchain"
	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/lock"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

func (a *app) lockCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lock",
		Short: "Record what the project is built from in " + lock.Name,
		Long: "Lock records a digest of every skill, plugin and instruction file, the Go modules, and the versions of the compiler and Go.\n" +
			"It also records what each linked TypeScript plugin registers, so that check knows it.\n" +
			"From then on, check and build warn of any difference, and fail on one under --locked.",
		Args: cobra.NoArgs,
	}
	flags := addProjectFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		result, err := a.compile(flags)
		if err != nil {
			return err
		}
		previous, err := readLock(result.Input.Files)
		if err != nil {
			return err
		}
		checked := result.Diagnostics
		result = withScripts(command.Context(), result)
		if _, err := a.readSources(result); err != nil {
			return err
		}
		a.printDiagnostics(result, foundSince(checked, result.Diagnostics))
		next := result.Lock(previous)
		if next.Go = a.goVersion(command.Context()); next.Go == "" {
			next.Go = cmp.Or(previous, next).Go
			fmt.Fprintln(a.stderr, "There is no usable go command here, so the release of Go stays as it was in the lockfile.")
		}
		return a.saveLock(result.Input.Files, previous, next)
	}
	return command
}

// foundSince leaves out what check shows too. What only bundling finds is not recorded, so check never will.
func foundSince(checked, bundled []diag.Diagnostic) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(bundled), func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(checked, func(known diag.Diagnostic) bool { return known.Pos == d.Pos && known.Message == d.Message })
	})
}

func addLockedFlag(command *cobra.Command, flags *projectFlags) {
	command.Flags().BoolVar(&flags.locked, "locked", false, "fail unless the project is exactly what "+lock.Name+" records")
}

// readLock returns nil when the project has no lockfile.
func readLock(files *source.Files) (*lock.File, error) {
	file, fault := lock.Read(files)
	if fault != nil {
		return nil, fmt.Errorf("%w; %s", fault, fault.Help())
	}
	return file, nil
}

// readSources reads all that a build would, and fails on what would fail a check or cannot be read.
func (a *app) readSources(result *compiler.Result) (plan.Build, error) {
	build, diagnostics := result.Build()
	faults := slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
	if a.printDiagnostics(result, faults); len(faults) > 0 {
		return build, errReported
	}
	return build, nil
}

func (a *app) saveLock(files *source.Files, previous, next *lock.File) error {
	if previous != nil && bytes.Equal(previous.Encode(), next.Encode()) {
		fmt.Fprintf(a.stdout, "%s is up to date.\n", lock.Name)
		return nil
	}
	if err := codegen.ReplaceFile(source.ToOS(lock.Path(files)), next.Encode()); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Wrote %s: %d skills, %d plugins and %d Go modules.\n", lock.Name, len(next.Skills), len(next.Plugins), len(next.Modules))
	return nil
}

// goVersion is the release of the go command that a build would use, or "" if none will do.
func (a *app) goVersion(ctx context.Context) string {
	needed, _ := gomodule.NeededGo(a.bundled) // the build reports damaged sources
	goTool, err := toolchain.Find(ctx, a.goEnviron(), needed)
	if err != nil {
		return ""
	}
	return goTool.Version
}

// goSources lets the digests cover exactly the files that a build takes.
func (a *app) goSources(id, dir string) map[string]string {
	names := map[string]string{}
	for file, name := range gomodule.SourcesOf(a.bundled, plan.Code{ID: id, Dir: source.ToOS(dir)}) {
		names[source.FromOS(file)] = name
	}
	return names
}
