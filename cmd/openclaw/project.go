package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

var errNoProject = errors.New("found no openclaw.json, openclaw.hcl or openclaw.cue")

// projectFlags are the flags of every command that reads a project.
type projectFlags struct {
	configs, vars []string
	// locked is set only by the commands that have --locked.
	locked bool
	// targets is set only by the commands that have --target. [app.locate] takes the first.
	targets targetList
}

func addProjectFlags(command *cobra.Command) *projectFlags {
	flags := &projectFlags{}
	command.PersistentFlags().StringArrayVarP(&flags.configs, "config", "c", nil, "a config `FILE`, or a project's folder; repeat it to unify several")
	command.PersistentFlags().StringArrayVar(&flags.vars, "var", nil, "`NAME=VALUE` for a ${NAME} that decides what is linked")
	return flags
}

// locate finds the project that the flags, the environment or the current folder name.
func (a *app) locate(flags *projectFlags) (compiler.Input, error) {
	input := compiler.Input{Vars: map[string]string{}, Builder: hostTarget()}
	for _, assignment := range flags.vars {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || !plan.IsVariableName(name) {
			return input, usagef("--var takes NAME=VALUE, with a name of capitals, digits and _")
		}
		input.Vars[name] = value
	}
	if len(flags.targets) > 0 {
		input.Target = flags.targets[0]
	}
	var err error
	if input.Configs, err = a.findConfigs(flags.configs); err != nil {
		return input, err
	}
	input.Files = a.files(path.Dir(input.Configs[0]))
	input.Version, input.GoSources = version(), a.goSources
	return input, nil
}

// files returns this machine's files with a project root, which is in source's form.
func (a *app) files(root string) *source.Files {
	home := cmp.Or(a.getenv("HOME"), a.getenv("USERPROFILE"))
	if home != "" {
		home = source.FromOS(a.abs(home))
	}
	if a.disk != nil {
		return source.New(a.disk, a.bundled, root, home)
	}
	return source.New(source.Host(), a.bundled, root, home)
}

func (a *app) findConfigs(named []string) ([]string, error) {
	here := a.files(source.FromOS(a.dir))
	if len(named) > 0 {
		return a.namedConfigs(here, named)
	}
	if name := a.getenv("OPENCLAW_CONFIG_PATH"); name != "" {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			name = source.ToOS(path.Join(here.Home, rest))
		}
		configs, err := a.namedConfigs(here, []string{name})
		if err != nil {
			return nil, fmt.Errorf("OPENCLAW_CONFIG_PATH: %w", err)
		}
		return withCompanions(here, configs), nil
	}
	if configs := compiler.ConfigsIn(here, here.Root); len(configs) > 0 {
		return configs, nil
	}
	if configs := compiler.ConfigsIn(here, path.Join(here.Home, ".openclaw")); len(configs) > 0 && here.Home != "" {
		return configs, nil
	}
	searched := a.dir
	if here.Root != path.Join(here.Home, ".openclaw") {
		searched += " or ~/.openclaw"
	}
	return nil, fmt.Errorf("%w in %s; name one with -c, or start one with `openclaw init`", errNoProject, searched)
}

func (a *app) namedConfigs(files *source.Files, named []string) ([]string, error) {
	var configs []string
	for _, name := range named {
		found := []string{source.FromOS(a.abs(name))}
		if info, err := files.Stat(found[0]); err != nil {
			return nil, fmt.Errorf("cannot read the config %s: %s", name, source.Cause(err))
		} else if info.IsDir() {
			found = compiler.ConfigsIn(files, found[0])
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%w in %s", errNoProject, name)
		}
		configs = appendNew(configs, found...)
	}
	return configs, nil
}

// withCompanions adds the HCL and CUE beside a config, since the variable that
// names it also serves OpenClaw, which takes only the JSON.
func withCompanions(files *source.Files, configs []string) []string {
	for _, name := range compiler.ConfigsIn(files, path.Dir(configs[0])) {
		if !slices.Contains(compiler.JSONConfigNames(), path.Base(name)) {
			configs = appendNew(configs, name)
		}
	}
	return configs
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
