package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/codegen"
)

// The exit codes.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// app is all that a command knows of its process, so that tests can run commands side by side.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	environ        []string
	// dir is the current folder.
	dir string
	// bundled holds the runtime's sources and the bundled plugins and skills.
	bundled fs.FS
	// disk, unless nil, stands in for this machine's file system when a project is read.
	disk fs.FS
	// offline, unless nil, is where builds get their modules.
	offline *codegen.Offline
}

// exitStatus ends a command that has already said what went wrong.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

const errReported = exitStatus(exitFailed)

// usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// run executes a command line and returns the exit code.
func (a *app) run(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:           "openclaw",
		Short:         "Check an OpenClaw project and compile it into one static gateway",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(a.commands()...)
	root.SetArgs(append([]string{}, args...)) // nil would make cobra read os.Args
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate(versionLine())
	root.InitDefaultCompletionCmd(args...)
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Args = nil
			group(command) // cobra's own would answer an unknown shell with its help, and 0
		}
	}
	started := false
	noteStart(root, &started)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitOK
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintf(a.stderr, "openclaw: %s\n", strings.TrimSpace(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok || !started {
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}

// noteStart tells cobra's own errors, which are all about usage, from those of a running command.
func noteStart(command *cobra.Command, started *bool) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			*started = true
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		noteStart(child, started)
	}
}

// group makes a command that only holds others. Unlike cobra's default, it refuses an unknown one.
func group(parent *cobra.Command, children ...*cobra.Command) *cobra.Command {
	parent.SuggestionsMinimumDistance = 2
	parent.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return command.Help()
		}
		hint := ""
		if near := command.SuggestionsFor(args[0]); len(near) > 0 {
			hint = fmt.Sprintf("; did you mean %q?", near[0])
		}
		return usagef("unknown command %q for %q%s", args[0], command.CommandPath(), hint)
	}
	parent.AddCommand(children...)
	return parent
}

func (a *app) getenv(name string) string {
	for _, entry := range slices.Backward(a.environ) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// abs makes a path from the command line absolute.
func (a *app) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(a.dir, name)
}

// color reports whether w is a terminal that wants colour.
func (a *app) color(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok || a.getenv("NO_COLOR") != "" || a.getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice != 0
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
