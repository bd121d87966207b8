package plugin

import (
	"context"
	"io"
	"strconv"
)

// Service is background work. Services start in the order of registration,
// before the gateway is ready, and stop in reverse.
type Service struct {
	ID string
	// Start must return promptly. Its context lasts until the service is stopped,
	// so goroutines may use it. An error shows in /readyz.
	Start func(ctx context.Context) error
	// Stop runs after that context has ended. Its own context carries the deadline.
	Stop func(ctx context.Context) error
}

// CLICommand is a subcommand of the built binary. It runs in its own process, beside any gateway.
type CLICommand struct {
	Name        string
	Description string
	// Hidden keeps the command out of the help.
	Hidden bool
	// Run gets the words after the name, flags included. An error gives exit status 1.
	Run func(ctx context.Context, call CLICall) error
}

// ExitStatus is an error that ends a CLI command with that status, and with no further message.
type ExitStatus int

func (s ExitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// CLICall is one use of a CLI command.
type CLICall struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Service registers a background service.
func (a *API) Service(service Service) { a.open().Services = append(a.open().Services, service) }

// CLICommand registers a subcommand of the built binary.
func (a *API) CLICommand(command CLICommand) {
	a.open().CLICommands = append(a.open().CLICommands, command)
}
