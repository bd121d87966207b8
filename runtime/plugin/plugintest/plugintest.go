// Package plugintest runs a plugin without a gateway.
//
//	h := plugintest.Load(t, Register, plugintest.Options{Config: `{"greeting": "hi"}`})
//	got := h.CallTool("greet", `{"name": "Ada"}`).Text()
package plugintest

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Options set up the gateway that the plugin sees. All are optional.
type Options struct {
	// ID defaults to "test".
	ID string
	// Config is the JSON of plugins.entries.<id>.config. The manifest's defaults are not filled in.
	Config string
	// Settings is the JSON of the gateway's whole config.
	Settings string
	// StateDir defaults to a temporary folder. Use one twice to test a restart.
	StateDir string
	// Agents defaults to one, "main", with the workspace of Harness.Scope.
	Agents []plugin.Agent
	// KV defaults to an empty store in memory.
	KV plugin.KV
	// Runtime replaces single calls. By default Receive, Send and Enqueue are
	// recorded, nobody answers Approve, and the rest fail.
	Runtime plugin.Runtime
	// Passive loads the plugin as a command of the binary does that runs no agent.
	Passive bool
}

// Harness is a loaded plugin.
type Harness struct {
	// Scope is passed to tools and commands. It starts as the owner's main session, with an empty workspace.
	Scope plugin.Scope
	// Hooks runs the plugin's hooks as the gateway does.
	Hooks *plugin.Dispatcher
	// Registered is all that the plugin registered, for channels, providers and the store.
	Registered *plugin.Registrations
	KV         plugin.KV

	t        testing.TB
	recorded recorder
}

// Load registers a plugin and checks its config. It fails the test if either fails.
func Load(t testing.TB, register func(*plugin.API) error, options Options) *Harness {
	t.Helper()
	h, err := TryLoad(t, register, options)
	if err != nil {
		t.Fatalf("the plugin did not load: %v", err)
	}
	return h
}

// TryLoad is Load for tests that expect a refusal.
func TryLoad(t testing.TB, register func(*plugin.API) error, options Options) (*Harness, error) {
	t.Helper()
	options.fillDefaults(t)
	workspace := filepath.Join(options.StateDir, "workspace")
	if err := os.MkdirAll(workspace, 0o700); err != nil {
		return nil, err
	}
	if options.Agents == nil {
		options.Agents = []plugin.Agent{{ID: "main", Workspace: workspace}}
	}
	h := &Harness{t: t, KV: options.KV, Scope: plugin.Scope{
		AgentID: "main", SessionKey: "agent:main:main", SessionID: "session-1", RunID: "run-1",
		Trigger: plugin.TriggerMessage, Owner: true, Workspace: workspace, Env: os.Environ(),
	}}
	registered, err := plugin.Load(plugin.Host{
		ID: options.ID, Name: options.ID, Origin: "workspace", Config: json.RawMessage(options.Config),
		Setting:  func(path string) json.RawMessage { return lookUp(json.RawMessage(options.Settings), path) },
		Environ:  os.Environ,
		Agents:   options.Agents,
		StateDir: options.StateDir, PluginDir: filepath.Join(options.StateDir, "plugin"), Home: options.StateDir,
		Logger: slog.New(slog.NewTextHandler(t.Output(), nil)), HTTP: &http.Client{},
		KV: options.KV, Runtime: h.recorded.complete(options.Runtime), Passive: options.Passive, Defer: t.Cleanup,
	}, register)
	if err != nil {
		return nil, err
	}
	for _, validate := range registered.Validators {
		err = errors.Join(err, plugin.Protect(validate))
	}
	h.Registered = registered
	h.Hooks = plugin.NewDispatcher(registered.Hooks, registered.EventHooks, h.recorded.hookFailed)
	return h, err
}

func (o *Options) fillDefaults(t testing.TB) {
	if o.ID == "" {
		o.ID = "test"
	}
	if o.StateDir == "" {
		o.StateDir = t.TempDir()
	}
	if o.KV == nil {
		o.KV = &MemoryKV{}
	}
	if o.Settings != "" && !json.Valid([]byte(o.Settings)) {
		t.Fatalf("Options.Settings is not valid JSON: %s", o.Settings)
	}
}

func lookUp(value json.RawMessage, path string) json.RawMessage {
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		var object map[string]json.RawMessage
		if json.Unmarshal(value, &object) != nil {
			return nil
		}
		value = object[key]
	}
	return value
}

// Start starts the plugin's services. They stop, in reverse, when the test ends or stop is called.
func (h *Harness) Start() (stop func()) {
	h.t.Helper()
	var stops []func()
	stop = func() {
		for _, stopOne := range slices.Backward(stops) {
			stopOne()
		}
		stops = nil
	}
	h.t.Cleanup(stop)
	for _, service := range h.Registered.Services {
		ctx, cancel := context.WithCancel(context.Background())
		if service.Start != nil {
			if err := service.Start(ctx); err != nil {
				cancel()
				h.t.Fatalf("the service %s did not start: %v", service.ID, err)
			}
		}
		stops = append(stops, func() {
			cancel()
			if service.Stop == nil {
				return
			}
			if err := service.Stop(context.Background()); err != nil {
				h.t.Errorf("the service %s did not stop: %v", service.ID, err)
			}
		})
	}
	return stop
}
