package bridge

import (
	"context"
	"embed"
	"io/fs"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

//go:embed scripts/*.js scripts/runtime scripts/sdk
var scripts embed.FS

const (
	mainModule = "bridge/main"
	// The bundle is wrapped without a line break, so that its lines keep their numbers.
	bundlePrefix = "module.exports = async function (module, exports, require, __plugin) {"
	bundleSuffix = "\n}"
)

// instance is one VM with a plugin's bundle.
type instance struct {
	vm        *engine.VM
	api       *plugin.API
	bundle    Bundle
	files     *ownFiles
	exchanges exchanges
	// hasLateTools is set once a tool has been registered after register returned.
	hasLateTools atomic.Bool
	// reported keeps a remark that is made in each run from filling the log.
	reported sync.Map
}

// placement says what a VM is for. The zero value is a gateway's.
type placement struct {
	cli *plugin.CLICall
	// captureDir is the working directory of a capture.
	captureDir string
	// crossBuild marks a capture for another kind of machine than the builder.
	crossBuild bool
}

// limits is plugins.entries.<id>.limits.
type limits struct {
	MemoryMb int   `json:"memoryMb"`
	BusyMs   int64 `json:"busyMs"`
}

// deadline keeps a huge number, which is how a config says "no limit", from overflowing.
func (l limits) deadline() time.Duration {
	return time.Duration(min(l.BusyMs, math.MaxInt32)) * time.Millisecond
}

func newInstance(api *plugin.API, bundle Bundle, place placement) (*instance, error) {
	in := &instance{api: api, bundle: bundle, files: newOwnFiles(api, bundle.Files)}
	// An id may hold dots, so it cannot be part of a path.
	var entries map[string]struct {
		Limits limits `json:"limits"`
	}
	if err := api.Setting("plugins.entries", &entries); err != nil {
		return nil, err
	}
	own, err := fs.Sub(scripts, "scripts")
	if err != nil {
		return nil, err
	}
	script := engine.Script{File: "bundle.js", Source: bundlePrefix + bundle.Code + bundleSuffix}
	if bundle.SourceMap != "" {
		script.SourceMap = func() ([]byte, error) { return []byte(bundle.SourceMap), nil }
	}
	options := engine.Options{
		Ops: in.ops(), Scripts: map[string]engine.Script{"plugin": script}, Modules: []engine.Folder{{Prefix: "bridge", FS: own}},
		Logger: api.Logger, Env: in.environ(place), HTTP: api.HTTP,
		MemoryLimit: entries[api.ID].Limits.MemoryMb << 20, Deadline: entries[api.ID].Limits.deadline(),
	}
	if call := place.cli; call != nil {
		options.Stdin, options.Stdout, options.Stderr, options.Args = call.Stdin, call.Stdout, call.Stderr, call.Args
	}
	if place.captureDir != "" {
		options.Capture, options.Dir, options.CrossBuild = true, place.captureDir, place.crossBuild
		if options.Root, err = in.files.root(); err != nil {
			return nil, err
		}
	}
	in.vm, err = node.New(options)
	return in, err
}

// setup is what the scripts know of a plugin before they load it. scripts/types.d.ts describes it.
type setup struct {
	ID               string   `json:"id"`
	Name             string   `json:"name,omitempty"`
	Version          string   `json:"version,omitempty"`
	Entry            string   `json:"entry"`
	Events           []string `json:"events,omitempty"`
	Export           string   `json:"export,omitempty"`
	Mode             string   `json:"mode"`
	World            int      `json:"world"`
	Platform         string   `json:"platform,omitempty"`
	Arch             string   `json:"arch,omitempty"`
	StateDir         string   `json:"stateDir"`
	Agents           []agent  `json:"agents"`
	Diagnostics      bool     `json:"diagnostics"`
	LateTools        bool     `json:"lateTools"`
	HoldsContextSlot bool     `json:"holdsContextSlot"`
}

type agent struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
}

func (in *instance) setup(mode string) setup {
	s := setup{
		ID: in.api.ID, Name: in.api.Name, Version: in.api.Version, Entry: in.bundle.Entry, Events: in.bundle.Events, Export: in.bundle.Export,
		Mode: mode, StateDir: in.api.ResolvePath("~/.openclaw"), Agents: []agent{},
		Diagnostics: strings.Contains(in.bundle.Code, "onDiagnosticEvent"),
	}
	var holder string
	s.HoldsContextSlot = in.api.Setting("plugins.slots.contextEngine", &holder) == nil && holder == in.api.ID
	for _, a := range in.api.Agents() {
		s.Agents = append(s.Agents, agent{a.ID, a.Workspace})
	}
	return s
}

func (in *instance) invoke(ctx context.Context, f facts, result any) error {
	return in.vm.Call(ctx, mainModule, "invoke", f, result)
}

func (in *instance) close() {
	if err := in.vm.Close(); err != nil {
		in.api.Logger.Warn("the plugin's JavaScript did not end cleanly", "error", err)
	}
}
