package bridge

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

type commandLine struct {
	Program string   `json:"program"`
	Name    string   `json:"name"`
	Args    []string `json:"args"`
}

func (l *linked) bindCLI(r Registration) {
	l.api.CLICommand(plugin.CLICommand{Name: r.Name, Description: r.Description, Run: func(ctx context.Context, call plugin.CLICall) error {
		status, err := l.runCLI(ctx, commandLine{filepath.Base(os.Args[0]), r.Name, call.Args}, call)
		if exit, ok := errors.AsType[*engine.ExitError](err); ok {
			status, err = exit.Code, nil
		}
		if err == nil && status != 0 {
			return plugin.ExitStatus(status)
		}
		return err
	}})
}

// runCLI gives a command a VM of its own, which has the terminal and ends as a Node.js program does.
func (l *linked) runCLI(ctx context.Context, line commandLine, call plugin.CLICall) (int, error) {
	call.Args = append([]string{line.Name}, call.Args...)
	in, err := newInstance(l.api, l.bundle, placement{cli: &call})
	if err != nil {
		return 0, err
	}
	defer in.close()
	if err := in.vm.Call(ctx, mainModule, "load", in.setup("cli"), nil); err != nil {
		return 0, err
	}
	// The action is not awaited: one that waits for input which never comes ends with the event loop.
	if err := in.vm.Call(ctx, "bridge/cli", "start", line, nil); err != nil {
		return 0, err
	}
	return in.vm.Exit(ctx)
}
