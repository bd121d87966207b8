// Package cli is the command line of a built gateway. Generated code calls [Main].
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	_ "time/tzdata" // a bare container or board has no zone files

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

// Plugins holds each linked plugin's Register function, by id.
type Plugins = map[string]func(*plugin.API) error

// Gateway is what a build puts into the binary.
type Gateway struct {
	Plan *plan.Plan
	// Files is a zip archive of the skills and workspace files.
	Files string
	// Version is the compiler's.
	Version string
	Plugins Plugins
}

// Process is the world outside a command.
type Process struct {
	// Executable is the binary's path, which names it in the help and leads to its secrets file.
	Executable     string
	Args           []string
	Environ        []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Setenv, unless nil, passes the env files' variables on to libraries that read the environment.
	Setenv func(name, value string) error
}

// Main runs the command that the process was given, and exits.
func Main(built Gateway) {
	executable, _ := os.Executable()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(Run(ctx, built, Process{
		Executable: cmp.Or(executable, os.Args[0]), Args: os.Args[1:], Environ: os.Environ(),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Setenv: os.Setenv,
	}))
}

type app struct {
	built Gateway
	Process
	envFile, workspaceRoot string
	// mask hides secrets in an error, once they are known.
	mask func(string) string
}

// Run runs one command and returns its exit status: 0, 1 for a failure, or 2 for wrong usage.
func Run(ctx context.Context, built Gateway, process Process) int {
	a := &app{built: built, Process: process, mask: func(text string) string { return text }}
	root := a.rootCommand()
	// Cobra reaches this hook only when the command line was valid.
	status := 2
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		if err == nil {
			status = 1
		}
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if own, ok := errors.AsType[plugin.ExitStatus](err); ok {
		return int(own)
	}
	fmt.Fprintf(a.Stderr, "%s: %s\n", root.Name(), a.mask(err.Error()))
	if status == 2 {
		fmt.Fprintf(a.Stderr, "See '%s --help'.\n", command.CommandPath())
	}
	return status
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: strings.ReplaceAll(filepath.Base(a.Executable), " ", "_"), Short: "A compiled OpenClaw gateway",
		SilenceUsage: true, SilenceErrors: true,
	}
	root.SetArgs(append([]string{}, a.Args...))
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.PersistentFlags().StringVar(&a.envFile, "env-file", "", "read variables from this `file`, after the environment")
	root.PersistentFlags().StringVar(&a.workspaceRoot, "workspace-root", "", "keep each agent's workspace in `folder`/<agent>")
	serve := a.gatewayCommand()
	serve.AddCommand(a.callCommand()) // OpenClaw's name for it, which plugins run
	root.AddCommand(
		serve, a.agentCommand(), a.statusCommand(), a.sessionsCommand(), a.cronCommand(), a.approvalsCommand(),
		a.pairingCommand(), a.devicesCommand(), a.queueCommand(), a.callCommand(), a.versionCommand(), a.doctorCommand(), a.backupCommand(), a.restoreCommand(), a.storeCommand(),
	)
	root.AddCommand(a.pluginCommands()...)
	return root
}

func (a *app) getenv(name string) string {
	for _, entry := range a.Environ {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (a *app) sources() (settings.Sources, error) {
	sources := settings.Sources{
		Environ: a.Environ, EnvFile: a.envFile, SecretsFile: a.Executable + ".secrets.env",
		Home: cmp.Or(a.getenv("HOME"), a.getenv("USERPROFILE")),
	}
	state := cmp.Or(a.getenv("OPENCLAW_STATE_DIR"), "~/.openclaw")
	if rest, inHome := strings.CutPrefix(state, "~/"); inHome && sources.Home == "" {
		return sources, errors.New("there is no home folder to keep state in: set OPENCLAW_STATE_DIR")
	} else if inHome {
		state = filepath.Join(sources.Home, rest)
	}
	var err error
	sources.StateDir, err = filepath.Abs(state)
	return sources, err
}

// loading says what a command needs of the gateway that it loads.
type loading struct {
	// allSecrets makes a missing secret an error. A command that only reads the store can do without them.
	allSecrets bool
	runsTools  bool
	logLevel   slog.Level
	remote     gateway.Caller
}

func (a *app) load(ctx context.Context, how loading) (*gateway.Gateway, error) {
	sources, err := a.sources()
	if err != nil {
		return nil, err
	}
	s, err := settings.Resolve(ctx, a.built.Plan, sources)
	a.mask = s.Mask.Text
	if err != nil && how.allSecrets || errors.Is(err, settings.ErrEnvFile) {
		return nil, err
	}
	for name, value := range s.Variables() {
		if a.Setenv != nil && a.getenv(name) != value {
			_ = a.Setenv(name, value) // a name that the system refuses still serves as a reference
		}
	}
	root := a.workspaceRoot
	if root != "" {
		if root, err = filepath.Abs(root); err != nil {
			return nil, err
		}
	}
	return gateway.Load(gateway.Options{
		Settings: s, Files: a.built.Files, Plugins: a.built.Plugins, Version: a.built.Version,
		WorkspaceRoot: root, Log: s.Logger(a.Stderr, how.logLevel), Remote: how.remote, Passive: !how.allSecrets && !how.runsTools,
	})
}
