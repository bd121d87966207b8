package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diff"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what an upgrade changes, with widened permissions first",
		Long:  "Diff compares two gateways. Each is a built binary, a project's folder or a config file.\nNothing is built, and no secret is shown. Of a project's TypeScript plugins, register is run with no I/O.",
		Args:  cobra.ExactArgs(2),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	strict := command.Flags().Bool("strict", false, "fail when a permission is widened")
	vars := command.Flags().StringArray("var", nil, "`NAME=VALUE` for a ${NAME} that decides what a project links")
	command.RunE = func(command *cobra.Command, args []string) error {
		before, beforeErr := a.diffSide(command.Context(), args[0], *vars)
		after, afterErr := a.diffSide(command.Context(), args[1], *vars)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return err
		}
		report := diff.Compare(before, after)
		var err error
		if *asJSON {
			err = a.printJSON(report)
		} else {
			_, err = fmt.Fprint(a.stdout, report)
		}
		if *strict && len(report.Widened) > 0 {
			return cmp.Or[error](err, errReported)
		}
		return err
	}
	return command
}

func (a *app) diffSide(ctx context.Context, name string, vars []string) (diff.Side, error) {
	info, err := os.Stat(a.abs(name))
	isConfig := slices.Contains([]string{".json", ".json5", ".hcl", ".cue"}, filepath.Ext(name))
	if !isConfig && (err != nil || !info.IsDir()) {
		binary, err := a.readGateway(name)
		if err != nil {
			return diff.Side{}, err
		}
		return diff.Side{Description: binary.Description, Go: binary.Build.GoVersion, Modules: binary.Modules()}, nil
	}
	input, err := a.locate(&projectFlags{configs: []string{name}, vars: vars})
	if err != nil {
		return diff.Side{}, err
	}
	result := withScripts(ctx, compiler.Compile(input))
	build, err := a.readSources(result)
	if err != nil {
		return diff.Side{}, fmt.Errorf("the project %s has errors", name)
	}
	return diff.Side{Description: build.Describe(input.Version), Secrets: result.Secrets}, nil
}
