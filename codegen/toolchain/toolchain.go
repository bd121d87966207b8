// Package toolchain runs the go command, with every setting that changes its output pinned.
package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

// stopDelay is how long an interrupted go command gets to remove its work folder.
const stopDelay = 2 * time.Second

// Go is an installed go command.
type Go struct {
	// Version is its release, such as go1.26.8.
	Version string

	program string
	environ []string
}

// Find returns the go command on the PATH of environ, unless it is older than needed, such as "1.26.0".
func Find(ctx context.Context, environ []string, needed string) (*Go, error) {
	program, ok := lookPath(lookup(environ, "PATH"))
	if !ok {
		return nil, fmt.Errorf("this needs Go %s or newer, and there is no go command on PATH; install it from https://go.dev/dl/", needed)
	}
	g := &Go{program: program, environ: askingEnviron(environ)}
	// In the user's folder, a go.mod could choose another release.
	reply, err := g.Run(ctx, os.TempDir(), "version")
	if err != nil {
		return nil, fmt.Errorf("this needs Go %s or newer, and %s does not run: %w", needed, program, err)
	}
	words := strings.Fields(string(reply))
	i := slices.IndexFunc(words, version.IsValid)
	if i < 0 {
		return nil, fmt.Errorf("this needs Go %s or newer, and %s does not tell its version", needed, program)
	}
	if g.Version = words[i]; !g.AtLeast(needed) {
		return nil, fmt.Errorf("this needs Go %s or newer, and %s is %s; %s", needed, program, g.Version, UpgradeHelp(needed))
	}
	if reply, err = g.Run(ctx, os.TempDir(), append([]string{"env", "-json"}, userSettings()...)...); err != nil {
		return nil, err
	}
	var settings map[string]string
	if err := json.Unmarshal(reply, &settings); err != nil {
		return nil, fmt.Errorf("cannot read the output of go env: %w", err)
	}
	g.environ = pinnedEnviron(environ, settings)
	return g, nil
}

func lookPath(list string) (string, bool) {
	for _, dir := range filepath.SplitList(list) {
		if !filepath.IsAbs(dir) {
			continue // as in os/exec: a project must not be able to supply its own go
		}
		if program, err := exec.LookPath(filepath.Join(dir, "go")); err == nil {
			return program, true
		}
	}
	return "", false
}

// AtLeast reports whether this Go can build a module whose go line says needed.
func (g *Go) AtLeast(needed string) bool { return version.Compare(g.Version, "go"+needed) >= 0 }

// UpgradeHelp says how to get a release of Go.
func UpgradeHelp(needed string) string {
	if version.Lang("go"+needed) == "go"+needed {
		needed += ".0"
	}
	return "install it from https://go.dev/dl/, or set GOTOOLCHAIN=go" + needed + " to have go fetch it"
}

// For returns a go command that compiles for a target.
func (g *Go) For(target plan.Target) *Go {
	return g.With("GOOS="+target.OS, "GOARCH="+target.Arch)
}

// With returns a go command with further NAME=VALUE settings.
func (g *Go) With(settings ...string) *Go {
	changed := *g
	changed.environ = slices.Concat(g.environ, settings)
	return &changed
}

// Environ returns the environment that the go command runs in.
func (g *Go) Environ() []string { return slices.Clone(g.environ) }

// CompileFlags are the flags that every command which compiles must share, so that all use one cache.
func CompileFlags(tags []string) []string {
	// Inlining makes up a twentieth of a gateway, so only the packages with tight loops have it.
	flags := []string{"-trimpath", "-buildvcs=false", "-gcflags=all=-l"}
	for _, hot := range []string{
		"runtime", "internal/...", "sync/...", "unicode/...", "strings", "bytes", "math/...", "crypto/internal/...", "encoding/binary", "modernc.org/...",
	} {
		flags = append(flags, "-gcflags="+hot+"=")
	}
	if len(tags) > 0 {
		flags = append(flags, "-tags="+strings.Join(tags, ","))
	}
	return flags
}

// Error is a run of the go command that failed.
type Error struct {
	Command string
	// Output is what it wrote to standard error.
	Output string
}

func (e *Error) Error() string { return fmt.Sprintf("go %s failed:\n%s", e.Command, e.Output) }

// Run runs the go command in dir and returns its standard output, also when it fails with an [*Error].
func (g *Go) Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	stdout, _, err := g.RunLogged(ctx, dir, args...)
	return stdout, err
}

// RunLogged is Run for a caller that also wants standard error.
func (g *Go) RunLogged(ctx context.Context, dir string, args ...string) (stdout []byte, log string, err error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, g.program, args...)
	command.Dir, command.Env, command.Stderr = dir, append(g.Environ(), "PWD="+dir), &stderr
	command.WaitDelay = stopDelay
	command.Cancel = func() error {
		if err := command.Process.Signal(os.Interrupt); err != nil {
			return command.Process.Kill()
		}
		return nil
	}
	stdout, err = command.Output()
	log = strings.TrimSpace(stderr.String())
	if ctx.Err() != nil {
		return nil, log, ctx.Err()
	}
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		err = &Error{Command: args[0], Output: cmp.Or(log, err.Error())}
	}
	return stdout, log, err
}
