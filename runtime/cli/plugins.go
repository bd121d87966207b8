package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

// pluginCommands returns a command for each that the manifests list.
func (a *app) pluginCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, p := range a.built.Plan.Plugins {
		for _, declared := range p.Contract.CLICommands {
			commands = append(commands, &cobra.Command{
				Use: declared.Name, Short: declared.Description, DisableFlagParsing: true,
				RunE: func(command *cobra.Command, args []string) error {
					return a.runPluginCommand(command.Context(), &p, declared.Name, args)
				},
			})
		}
	}
	// Only Register knows which are hidden, and the gateway's own start should not pay for asking.
	if len(commands) > 0 && (len(a.Args) == 0 || a.Args[0] != "gateway") {
		for _, command := range commands {
			_, command.Hidden = a.hiddenCommand(command.Name())
		}
	}
	return commands
}

// hiddenCommand finds a helper that a plugin runs by starting this binary again.
// It gets no secrets and no store, since it may be what sets up a sandbox.
func (a *app) hiddenCommand(name string) (plugin.CLICommand, bool) {
	p := a.built.Plan
	g, err := gateway.Load(gateway.Options{
		Settings: settings.Unresolved(p, settings.Sources{Environ: a.Environ}), Plugins: a.built.Plugins, Log: slog.New(slog.DiscardHandler),
		Passive: true,
	})
	if err != nil {
		return plugin.CLICommand{}, false
	}
	command, found := findCommand(g, name)
	return command, found && command.Hidden
}

func findCommand(g *gateway.Gateway, name string) (plugin.CLICommand, bool) {
	commands := g.Registry.CLICommands
	if i := slices.IndexFunc(commands, func(command plugin.CLICommand) bool { return command.Name == name }); i >= 0 {
		return commands[i], true
	}
	return plugin.CLICommand{}, false
}

func (a *app) runPluginCommand(ctx context.Context, owner *plan.Plugin, name string, args []string) error {
	call := plugin.CLICall{Args: a.takeOwnFlags(args), Stdin: a.Stdin, Stdout: a.Stdout, Stderr: a.Stderr}
	if helper, hidden := a.hiddenCommand(name); hidden {
		return helper.Run(ctx, call)
	}
	remote := &client{app: a}
	defer remote.close(ctx)
	g, err := a.load(ctx, loading{logLevel: slog.LevelWarn, remote: remote})
	if err != nil {
		return err
	}
	defer g.Close(ctx)
	command, found := findCommand(g, name)
	if !found {
		return fmt.Errorf("the plugin %s does not offer %s on this machine, or with this config", owner.ID, name)
	}
	return command.Run(ctx, call)
}

// takeOwnFlags reads the binary's flags that stood before the command's name, which cobra leaves among a plugin's arguments.
func (a *app) takeOwnFlags(args []string) []string {
	own := map[string]*string{"--env-file": &a.envFile, "--workspace-root": &a.workspaceRoot}
	for before := a.Args; len(before) > 1 && len(args) > 0; {
		flag, value, joined := strings.Cut(before[0], "=")
		if own[flag] == nil {
			break
		}
		used := 1
		if !joined {
			value, used = before[1], 2
		}
		*own[flag] = value
		before, args = before[used:], args[min(used, len(args)):]
	}
	return args
}
