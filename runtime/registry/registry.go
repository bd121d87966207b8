// Package registry runs the Register function of each linked plugin, in the Plan's order, and holds the resulting tables.
package registry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/schema"
)

// Register is a plugin's entry point.
type Register = func(*plugin.API) error

// Options say what to load.
type Options struct {
	Plan    *plan.Plan
	Results plan.Results
	// Code holds the Register function of each of the Plan's plugins, by id.
	Code map[string]Register
	Host func(*plan.Plugin) plugin.Host
	Log  *slog.Logger
}

// Tool is a tool with what policy knows of it.
type Tool struct {
	plugin.Tool
	Facts plan.Tool
}

// Factory is a tool factory with what policy knows of each of its names.
type Factory struct {
	plugin.ToolFactory
	Facts []plan.Tool
}

// Registry holds what the plugins registered. Handlers in it are guarded
// against panics. Its tables do not change once the gateway runs.
type Registry struct {
	Tools         []Tool
	Factories     []Factory
	Hooks         *plugin.Dispatcher
	Commands      []plugin.Command
	Routes        []plugin.Route
	Fallbacks     []plugin.Fallback
	Methods       []plugin.Method
	CLICommands   []plugin.CLICommand
	Channels      map[string]plugin.Channel
	Providers     map[string]plugin.Provider
	OpenStore     func(context.Context) (plugin.Store, error)
	ContextEngine *plugin.ContextEngine
	// Snapshots holds, by plugin id, what stands in a backup for a plugin's folder.
	Snapshots map[string]func(ctx context.Context, dir string) error
	// Loaded holds the ids of the plugins that registered.
	Loaded []string

	log        *slog.Logger
	hooks      []plugin.Hook
	eventHooks []plugin.EventHook
	services   []service

	mu       sync.Mutex
	failures map[string]string
}

// Load registers every plugin whose requirements hold. A plugin that fails is
// left out and reported by [Registry.Failures]; only one that the gateway cannot do without is an error.
func Load(options Options) (*Registry, error) {
	r := &Registry{
		Channels: map[string]plugin.Channel{}, Providers: map[string]plugin.Provider{},
		Snapshots: map[string]func(context.Context, string) error{},
		log:       options.Log, failures: map[string]string{},
	}
	slots := options.Plan.Config.Plugins.Slots
	for i := range options.Plan.Plugins {
		p := &options.Plan.Plugins[i]
		if unmet := options.Results.FirstUnmet(p.Needs); unmet >= 0 {
			r.log.Warn("a plugin is left out", "plugin", p.ID, "needs", options.Plan.Tests[unmet].String())
			continue
		}
		registered, err := r.register(p, options)
		if err != nil && (p.ID == slots.Store || p.Core) {
			return nil, fmt.Errorf("the plugin %s: %w", p.ID, err)
		}
		if err != nil {
			r.SetFailure(p.ID, err)
			r.failClosed(p)
			continue
		}
		r.add(p, registered, options.Plan.Config.Plugins.Entries[p.ID].Hooks)
		if p.ID == slots.Store {
			r.OpenStore = registered.OpenStore
		}
		if p.ID == slots.ContextEngine {
			r.useContextEngine(p, registered.ContextEngine)
		}
	}
	if r.OpenStore == nil {
		return nil, fmt.Errorf("the plugin %s holds the store slot, but gave this gateway no store", slots.Store)
	}
	r.Hooks = plugin.NewDispatcher(r.hooks, r.eventHooks, func(id, hook string, err error) {
		r.log.Error("a hook failed", "plugin", id, "hook", hook, "error", err)
	})
	return r, nil
}

func (r *Registry) register(p *plan.Plugin, options Options) (*plugin.Registrations, error) {
	for _, required := range p.Requires {
		hasCode := options.Code[required] != nil
		if hasCode && !slices.Contains(r.Loaded, required) {
			return nil, fmt.Errorf("it requires the plugin %s, which did not load", required)
		}
	}
	register := options.Code[p.ID]
	if register == nil {
		return nil, errors.New("its code is not linked")
	}
	registered, err := plugin.Load(options.Host(p), register)
	if err != nil {
		return nil, err
	}
	for _, validate := range registered.Validators {
		if fault := plugin.Protect(validate); fault != nil {
			err = errors.Join(err, fmt.Errorf("its config is not valid: %w", fault))
		}
	}
	return registered, err
}

// failClosed blocks the tool calls that a failed plugin would have checked, since the gateway must not run more openly than was asked.
func (r *Registry) failClosed(p *plan.Plugin) {
	refuse := func(context.Context, plugin.ToolCallEvent) (plugin.ToolCallResult, error) {
		return plugin.ToolCallResult{Block: true, BlockReason: "the plugin " + p.ID + " checks this tool's calls, and it did not load"}, nil
	}
	guards, _ := plugin.Load(plugin.Host{ID: p.ID}, func(api *plugin.API) error {
		for _, hook := range p.Contract.Hooks {
			if name, _ := plugin.ParseHookName(hook.Name); name == plugin.BeforeToolCall {
				api.OnBeforeToolCall(refuse, plugin.Matcher(hook.Matcher), plugin.Priority(hook.Priority))
			}
		}
		return nil
	})
	r.addHooks(p, guards, schema.PluginEntryHooks{})
}

func (r *Registry) add(p *plan.Plugin, registered *plugin.Registrations, permissions schema.PluginEntryHooks) {
	r.Loaded = append(r.Loaded, p.ID)
	r.AddTools(p, registered)
	r.addHooks(p, registered, permissions)
	r.addHandlers(guard{p.ID, r.log}, registered)
	if registered.Snapshot != nil {
		r.Snapshots[p.ID] = guardedAction(guard{p.ID, r.log}, "Snapshot", registered.Snapshot)
	}
	for _, s := range registered.Services {
		r.services = append(r.services, service{Service: s, plugin: p})
	}
}

// AddTools adds tools. The gateway also calls it for its own, before it starts.
func (r *Registry) AddTools(p *plan.Plugin, registered *plugin.Registrations) {
	facts := func(name string, optional bool, permission plugin.Permission) plan.Tool {
		return plan.Tool{
			Name: name, Plugin: p.ID, Core: p.Core, Optional: optional,
			Permission: string(permission), Profiles: p.Contract.ToolMetadata[name].Profiles,
		}
	}
	for _, tool := range registered.Tools {
		r.Tools = append(r.Tools, Tool{tool, facts(tool.Name, tool.Optional, tool.Permission)})
	}
	for _, factory := range registered.ToolFactories {
		entry := Factory{ToolFactory: factory}
		for _, name := range factory.Names {
			entry.Facts = append(entry.Facts, facts(name, factory.Optional, factory.Permission))
		}
		r.Factories = append(r.Factories, entry)
	}
}

// SetFailure records that a plugin or channel is not working, or with nil that it is again.
func (r *Registry) SetFailure(name string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err == nil {
		delete(r.failures, name)
		return
	}
	r.failures[name] = err.Error()
	r.log.Error("a plugin is not working", "plugin", name, "error", err)
}

// Failures returns the cause of each failure, by name.
func (r *Registry) Failures() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.failures)
}
