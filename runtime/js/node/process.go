package node

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/modules"
)

func processOps() engine.Ops {
	return engine.Ops{
		"process.info":     engine.Pure(processInfo),
		"process.env":      engine.Pure(processEnv),
		"process.cwd":      engine.Pure(processDir),
		"process.identity": engine.Noted(processIdentity),
		"process.clock":    engine.Pure(processClock),
		"process.umask":    engine.Noted(readMask),
		"process.chdir":    engine.Outside(changeDir),
		"process.kill":     engine.Outside(signalProcess),
		"process.sleep":    engine.Pure(sleep),
		"process.usage":    engine.Pure(processUsage),
		"process.errnos":   engine.Pure(listErrnos),
		"process.signals":  engine.Pure(listSignals),
		"module.builtins":  engine.Pure(listBuiltins),
	}
}

type processFacts struct {
	Platform   string   `json:"platform"`
	Arch       string   `json:"arch"`
	Args       []string `json:"args"`
	Capture    bool     `json:"capture"`
	CrossBuild bool     `json:"crossBuild"`
	// Command is true when output goes to the standard streams, and not to the log.
	Command bool `json:"command"`
	// Terminals says of stdin, stdout and stderr whether each is one.
	Terminals [3]bool `json:"terminals"`
}

func processInfo(_ context.Context, host *engine.Host, _ engine.None) (processFacts, error) {
	options := host.Options()
	return processFacts{
		Platform:   strings.Replace(runtime.GOOS, "windows", "win32", 1),
		Arch:       strings.NewReplacer("amd64", "x64", "386", "ia32", "ppc64le", "ppc64").Replace(runtime.GOARCH),
		Args:       append([]string{}, options.Args...),
		Capture:    options.Capture,
		CrossBuild: options.CrossBuild,
		Command:    options.Stdout != nil,
		Terminals:  [3]bool{isTerminal(options.Stdin), isTerminal(options.Stdout), isTerminal(options.Stderr)},
	}, nil
}

// processEnv and processDir are pure to the engine because JavaScript notes their use itself, with more detail.
func processEnv(_ context.Context, host *engine.Host, _ engine.None) (map[string]string, error) {
	env := map[string]string{}
	for _, entry := range host.Options().Env {
		if name, value, ok := strings.Cut(entry, "="); ok && name != "" {
			env[name] = value
		}
	}
	return env, nil
}

func processDir(_ context.Context, host *engine.Host, _ engine.None) (string, error) {
	return host.Dir(), nil
}

type identity struct {
	PID        int    `json:"pid"`
	ParentPID  int    `json:"ppid"`
	UID        int    `json:"uid"`
	GID        int    `json:"gid"`
	EUID       int    `json:"euid"`
	EGID       int    `json:"egid"`
	Executable string `json:"executable"`
}

func processIdentity(context.Context, *engine.Host, engine.None) (identity, error) {
	executable, err := os.Executable()
	if err != nil {
		executable = os.Args[0]
	}
	return identity{os.Getpid(), os.Getppid(), os.Getuid(), os.Getgid(), os.Geteuid(), os.Getegid(), executable}, nil
}

// clock counts from the first time that a VM asks.
type clock struct{ origin time.Time }

// processClock gives seconds and nanoseconds on the monotonic clock.
func processClock(_ context.Context, host *engine.Host, _ engine.None) ([2]int64, error) {
	c := engine.State[clock](host)
	if c.origin.IsZero() {
		c.origin = time.Now()
	}
	elapsed := time.Since(c.origin)
	return [2]int64{int64(elapsed / time.Second), int64(elapsed % time.Second)}, nil
}

func sleep(ctx context.Context, _ *engine.Host, milliseconds float64) (engine.None, error) {
	select {
	case <-time.After(time.Duration(milliseconds * float64(time.Millisecond))):
	case <-ctx.Done():
	}
	return engine.None{}, nil
}

func changeDir(_ context.Context, host *engine.Host, dir string) (engine.None, error) {
	resolved, err := filepath.EvalSymlinks(host.Abs(dir))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	if err == nil && !info.IsDir() {
		err = syscall.ENOTDIR
	}
	if err != nil {
		return engine.None{}, engine.SystemError(err, "chdir", host.Dir(), dir)
	}
	host.SetDir(resolved)
	return engine.None{}, nil
}

type signalRequest struct {
	PID    int `json:"pid"`
	Signal int `json:"signal"`
}

func signalProcess(_ context.Context, _ *engine.Host, in signalRequest) (engine.None, error) {
	if in.Signal != 0 && reachesSelf(in.PID) {
		return engine.None{}, &engine.Error{Code: "EPERM", Syscall: "kill", Message: "kill EPERM: a plugin cannot signal the gateway"}
	}
	err := sendSignal(in.PID, syscall.Signal(in.Signal))
	if err == nil {
		return engine.None{}, nil
	}
	code, errno := engine.ErrnoOf(err)
	return engine.None{}, &engine.Error{Code: code, Errno: errno, Syscall: "kill", Message: "kill " + code}
}

func listErrnos(context.Context, *engine.Host, engine.None) ([]engine.Errno, error) {
	return engine.Errnos(), nil
}

func listSignals(context.Context, *engine.Host, engine.None) (map[string]syscall.Signal, error) {
	return signalNumbers(), nil
}

func listBuiltins(context.Context, *engine.Host, engine.None) ([]string, error) {
	return modules.Builtins(), nil
}

// usage is that of the whole process, in microseconds and bytes.
type usage struct {
	User   int64 `json:"user"`
	System int64 `json:"system"`
	RSS    int64 `json:"rss"`
}

func processUsage(context.Context, *engine.Host, engine.None) (usage, error) { return readUsage() }
