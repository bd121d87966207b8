package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// Caller reaches a gateway's methods, in this process or another.
type Caller interface {
	Call(ctx context.Context, request rpc.Request) (rpc.Response, error)
}

// Call calls a method, and decodes its result into what result points to.
func Call(ctx context.Context, caller Caller, method string, params, result any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	response, err := caller.Call(ctx, rpc.Request{Method: method, Params: encoded})
	switch {
	case err != nil:
		return err
	case response.Error != nil:
		return response.Error
	case len(response.Payload) == 0:
		return nil
	}
	return json.Unmarshal(response.Payload, result)
}

// pluginCall carries a call that a plugin makes from a CLI command, whose process cannot open a store that a gateway holds.
type pluginCall struct {
	Plugin   string          `json:"plugin"`
	Call     string          `json:"call"`
	Key      string          `json:"key,omitempty"`
	Value    []byte          `json:"value,omitempty"`
	Limit    int             `json:"limit,omitempty"`
	Input    plugin.Input    `json:"input,omitzero"`
	Outbound plugin.Outbound `json:"outbound,omitzero"`
}

type pluginResult struct {
	Text     string           `json:"text,omitempty"`
	Value    []byte           `json:"value,omitempty"`
	Keys     []string         `json:"keys,omitempty"`
	Messages []plugin.Message `json:"messages,omitempty"`
}

const pluginCallMethod = "plugins.call"

func (g *Gateway) servePluginCall(ctx context.Context, c pluginCall) (result pluginResult, err error) {
	kv, calls := records.PluginKV(g.store, c.Plugin), g.runtime(c.Plugin)
	switch c.Call {
	case "get":
		result.Value, err = kv.Get(ctx, c.Key)
	case "set":
		err = kv.Set(ctx, c.Key, c.Value)
	case "delete":
		err = kv.Delete(ctx, c.Key)
	case "keys":
		result.Keys, err = kv.Keys(ctx, c.Key)
	case "send":
		err = calls.Send(ctx, c.Outbound)
	case "enqueue":
		result.Text, err = calls.Enqueue(ctx, c.Input)
	case "history":
		result.Messages, err = calls.History(ctx, c.Key, c.Limit)
	case "wait":
		if g.port == 0 {
			return result, plugin.ErrNotRunning
		}
		result.Text, err = calls.Wait(ctx, c.Key)
	default:
		err = fmt.Errorf("unknown call %q", c.Call)
	}
	return result, err
}

// remote is the calling side of pluginCall.
type remote struct {
	caller Caller
	plugin string
}

func reachRemotely(host *plugin.Host, caller Caller) {
	r := remote{caller, host.ID}
	host.KV = r
	host.Runtime.Send = func(ctx context.Context, message plugin.Outbound) error {
		_, err := r.call(ctx, pluginCall{Call: "send", Outbound: message})
		return err
	}
	host.Runtime.Enqueue = func(ctx context.Context, input plugin.Input) (string, error) {
		result, err := r.call(ctx, pluginCall{Call: "enqueue", Input: input})
		return result.Text, err
	}
	host.Runtime.Wait = func(ctx context.Context, runID string) (string, error) {
		result, err := r.call(ctx, pluginCall{Call: "wait", Key: runID})
		return result.Text, err
	}
	host.Runtime.History = func(ctx context.Context, key string, limit int) ([]plugin.Message, error) {
		result, err := r.call(ctx, pluginCall{Call: "history", Key: key, Limit: limit})
		return result.Messages, err
	}
}

func (r remote) call(ctx context.Context, call pluginCall) (pluginResult, error) {
	call.Plugin = r.plugin
	var result pluginResult
	err := Call(ctx, r.caller, pluginCallMethod, call, &result)
	if errors.Is(err, plugin.ErrNotFound) {
		err = plugin.ErrNotFound
	}
	return result, err
}

func (r remote) Get(ctx context.Context, key string) ([]byte, error) {
	result, err := r.call(ctx, pluginCall{Call: "get", Key: key})
	return result.Value, err
}

func (r remote) Set(ctx context.Context, key string, value []byte) error {
	_, err := r.call(ctx, pluginCall{Call: "set", Key: key, Value: value})
	return err
}

func (r remote) Delete(ctx context.Context, key string) error {
	_, err := r.call(ctx, pluginCall{Call: "delete", Key: key})
	return err
}

func (r remote) Keys(ctx context.Context, prefix string) ([]string, error) {
	result, err := r.call(ctx, pluginCall{Call: "keys", Key: prefix})
	return result.Keys, err
}
