package bridge

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// lateToolsKey finds the handler that serves the tools which were registered after register returned.
const lateToolsKey = "late tools"

func (l *linked) bindTool(r Registration) {
	tool := l.tool(r, facts{Key: r.Key})
	if known, ok := find(l.record.Registrations, r.Key); ok && known.Optional == r.Optional {
		l.api.Tool(tool)
		return
	}
	// The build worked out the policy for the tools that it saw. That for a factory's tools is applied in each run.
	l.api.ToolFactory(plugin.ToolFactory{
		Names: []string{r.Name}, Optional: r.Optional,
		New: func(context.Context, plugin.Scope) ([]plugin.Tool, error) { return []plugin.Tool{tool}, nil },
	})
}

// tool returns a tool whose calls go to the handler that base names.
func (l *linked) tool(r Registration, base facts) plugin.Tool {
	base.Name = r.Name
	tool := plugin.Tool{Name: r.Name, Description: r.Description, Parameters: r.Parameters, Optional: r.Optional}
	tool.Handler = plugin.Func(func(ctx context.Context, call plugin.ToolCall, arguments json.RawMessage) (plugin.ToolResult, error) {
		f := base
		f.Scope, f.ID, f.Params = scopeOf(call.Scope), call.ID, arguments
		return invoke[plugin.ToolResult](ctx, l, f)
	})
	if r.Prepares {
		tool.Prepare = func(arguments json.RawMessage) json.RawMessage { return l.prepare(base, arguments) }
	}
	return tool
}

// prepare leaves arguments that the plugin cannot respell to the schema, which tells the model what is wrong.
func (l *linked) prepare(f facts, arguments json.RawMessage) json.RawMessage {
	ctx, cancel := context.WithTimeout(context.Background(), plugin.DefaultHookTimeout)
	defer cancel()
	f.Reason, f.Params = "prepare", arguments
	prepared, err := invoke[json.RawMessage](ctx, l, f)
	if err != nil {
		l.api.Logger.Warn("a tool could not prepare its arguments", "tool", f.Name, "error", err)
	}
	if len(prepared) == 0 || prepared[0] != '{' {
		return arguments
	}
	return prepared
}

func (l *linked) bindFactory(r Registration) {
	l.api.ToolFactory(plugin.ToolFactory{Names: r.Names, Optional: r.Optional, New: l.factory(r.Key)})
}

func (l *linked) bindLateTools() {
	makeTools := l.factory(lateToolsKey)
	l.api.ToolFactory(plugin.ToolFactory{Names: []string{"*"}, New: func(ctx context.Context, scope plugin.Scope) ([]plugin.Tool, error) {
		if in := l.vms.running(); in == nil || !in.hasLateTools.Load() {
			return nil, nil
		}
		return makeTools(ctx, scope)
	}})
}

func (l *linked) factory(key string) func(context.Context, plugin.Scope) ([]plugin.Tool, error) {
	var tickets atomic.Int64
	return func(ctx context.Context, scope plugin.Scope) ([]plugin.Tool, error) {
		// Every run of the gateway waits for this.
		ctx, cancel := context.WithTimeout(ctx, plugin.DefaultHookTimeout)
		defer cancel()
		f := facts{Key: key, Scope: scopeOf(scope), Ticket: tickets.Add(1)}
		made, err := invoke[[]Registration](ctx, l, f)
		tools := make([]plugin.Tool, len(made))
		for i, r := range made {
			tools[i] = l.tool(r, f)
		}
		return tools, err
	}
}
