// Package nodetest runs one script under this runtime and under Node.js, and compares what they print.
//
// The output of Node.js is kept beside each script, as <name>.out, so the test runs with Go alone. Where node is on
// PATH the record is checked too, unless the script's first line, such as "// node >= 22", asks for a newer one. To
// write the records, set NODETEST_RECORD to the path of a node.
package nodetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node"
)

// patience is how long a script may take before the test gives up on it.
const patience = time.Minute

// Run makes a subtest of each script in testdata that matches a pattern. A script starts in an empty directory, with
// env (as KEY=value) added to the environment, and runs until nothing is pending.
func Run(t *testing.T, pattern string, env ...string) {
	t.Helper()
	scripts, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(scripts) == 0 {
		t.Fatalf("no script matches testdata/%s", pattern)
	}
	env = slices.Concat(os.Environ(), []string{"NO_COLOR=1", "LC_ALL=en_US.UTF-8"}, env)
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".js"), func(t *testing.T) { compare(t, script, env) })
	}
}

func compare(t *testing.T, script string, env []string) {
	script, err := filepath.Abs(script)
	if err != nil {
		t.Fatal(err)
	}
	record := strings.TrimSuffix(script, ".js") + ".out"
	if recorder := os.Getenv("NODETEST_RECORD"); recorder != "" {
		if err := os.WriteFile(record, []byte(runNode(t, recorder, script, env)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	source, want := read(t, script), read(t, record)
	if want == "" {
		t.Fatal("the record is empty, so it would prove nothing")
	}
	differ(t, "this runtime", output(t, engine.Script{File: script, Source: source}, engine.Options{Env: env}), want)
	t.Run("record", func(t *testing.T) { differ(t, "node", runNode(t, findNode(t, source), script, env), want) })
}

func findNode(t *testing.T, source string) string {
	path, err := exec.LookPath("node")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("node is not on PATH")
	} else if err != nil {
		t.Skip("node is not on PATH")
	}
	var needed, have int
	if _, err := fmt.Sscanf(source, "// node >= %d", &needed); err == nil {
		version, _ := exec.CommandContext(t.Context(), path, "--version").Output()
		if _, _ = fmt.Sscanf(string(version), "v%d", &have); have < needed {
			t.Skipf("the script needs Node.js %d, and PATH has %d", needed, have)
		}
	}
	return path
}

// Output is what a script prints under this runtime. The test fails if the script does, or leaves an error uncaught.
func Output(t *testing.T, source string, options engine.Options) string {
	t.Helper()
	return output(t, engine.Script{File: "script.js", Source: source}, options)
}

func output(t *testing.T, script engine.Script, options engine.Options) string {
	t.Helper()
	var stdout, stderr lockedBuffer
	options.Stdout, options.Stderr = &stdout, &stderr
	options.Logger = slog.New(slog.NewTextHandler(&stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
	options.Scripts = map[string]engine.Script{"script": script}
	if options.Deadline == 0 {
		options.Deadline = patience
	}
	if options.Dir == "" {
		options.Dir = emptyDir(t)
	}
	if code, err := run(t, options); err != nil || code != 0 {
		t.Fatalf("exit code %d, error %v\nstdout:\n%s\nstderr:\n%s", code, err, stdout.String(), stderr.String())
	}
	return stdout.String()
}

func run(t *testing.T, options engine.Options) (int, error) {
	vm, err := node.New(options)
	if err != nil {
		return 0, err
	}
	defer func() {
		if err := vm.Close(); err != nil {
			t.Error(err)
		}
	}()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if err := vm.Call(ctx, "script", "", nil, nil); err != nil && vm.Err() == nil {
		if thrown, ok := errors.AsType[*engine.Exception](err); ok {
			return 0, fmt.Errorf("%w\n%s", err, thrown.Stack)
		}
		return 0, err
	}
	return vm.Exit(ctx)
}

func runNode(t *testing.T, path, script string, env []string) string {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, path, script)
	command.Dir, command.Env, command.Stderr = emptyDir(t), env, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("node: %v\nstdout:\n%s\nstderr:\n%s", err, stdout, &stderr)
	}
	return string(stdout)
}

func emptyDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// differ reports the first lines that are not as recorded.
func differ(t *testing.T, who, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i, shown := 0, 0; i < min(len(gotLines), len(wantLines)) && shown < 20; i++ {
		if gotLines[i] != wantLines[i] {
			t.Errorf("line %d under %s:\n got %s\nwant %s", i+1, who, gotLines[i], wantLines[i])
			shown++
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Errorf("%s printed %d lines, and the record has %d", who, len(gotLines)-1, len(wantLines)-1)
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}
