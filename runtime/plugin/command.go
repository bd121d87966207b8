package plugin

import (
	"context"
	"fmt"
	"strings"
	"unicode"
)

// MaxCommandArgs is the most characters of arguments that a command receives.
const MaxCommandArgs = 4096

// Command answers a chat message such as "/name args" with no model call.
type Command struct {
	// Name has no slash: a lower-case letter, then up to 31 letters, digits, - and _.
	Name        string
	Description string
	// AcceptsArgs lets text follow the name. Without it, such a message goes on to the agent.
	AcceptsArgs bool
	// Public opens the command to every sender who may talk to the agent, not only to authorised ones.
	Public bool
	// Replaces puts the command before the gateway's own of the same name. /stop and /approve cannot be replaced.
	Replaces bool
	Run      func(ctx context.Context, call CommandCall) (reply string, err error)
}

// CommandCall is one use of a command.
type CommandCall struct {
	// Args has passed [CleanArgs].
	Args  string
	Scope Scope
	// Authorized is false only for public commands.
	Authorized bool
}

// Replaceable reports whether a plugin may replace the gateway's own command with a name.
// The two that it may not must be heard while a turn holds the session.
func Replaceable(name string) bool { return name != "stop" && name != "approve" }

// CheckCommandName reports a name that cannot be a chat command.
func CheckCommandName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if name == "" || len(name) > 32 || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789-_") != "" {
		return fmt.Errorf("the command name %q must be a lower-case letter, then up to 31 lower-case letters, digits, - and _", name)
	}
	return nil
}

// CleanArgs drops control characters other than tab and newline, and cuts the text at [MaxCommandArgs].
func CleanArgs(args string) string {
	kept := 0
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if kept == MaxCommandArgs || unicode.IsControl(r) && r != '\t' && r != '\n' {
			return -1
		}
		kept++
		return r
	}, args))
}

// Command registers a chat command.
func (a *API) Command(command Command) { a.open().Commands = append(a.open().Commands, command) }
