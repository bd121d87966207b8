package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const unhonouredMessage = "the plugin does not work quite as it is written"

// ops are what the scripts can ask of the gateway.
func (in *instance) ops() engine.Ops {
	return engine.Ops{
		"bridge.file":         engine.Pure(op(func(_ context.Context, name string) (string, error) { return in.files.path(name) })),
		"bridge.resolvePath":  engine.Pure(op(in.resolvePath)),
		"bridge.config":       engine.Pure(op(in.config)),
		"bridge.pluginConfig": engine.Pure(op(in.pluginConfig)),
		"bridge.log":          engine.Pure(action(in.log)),
		"bridge.verbose":      engine.Pure(op(in.verbose)),
		"bridge.unhonoured":   engine.Pure(action(in.reportUnhonoured)),
		"bridge.lateTools":    engine.Pure(action(in.noteLateTools)),
		"bridge.exchange":     engine.Pure(in.exchanges.describe),

		"bridge.ask":     engine.Outside(op(in.api.Runtime.Ask)),
		"bridge.send":    engine.Outside(action(in.api.Runtime.Send)),
		"bridge.enqueue": engine.Outside(op(in.api.Runtime.Enqueue)),
		"bridge.wait":    engine.Outside(op(in.api.Runtime.Wait)),
		"bridge.history": engine.Outside(op(in.history)),
		"bridge.get":     engine.Outside(op(in.get)),
		"bridge.set":     engine.Outside(action(in.set)),
		"bridge.delete":  engine.Outside(action(func(ctx context.Context, key string) error { return in.api.KV.Delete(ctx, key) })),
		"bridge.keys":    engine.Outside(op(func(ctx context.Context, prefix string) ([]string, error) { return in.api.KV.Keys(ctx, prefix) })),
	}
}

// op adapts a function that needs none of the VM's handles.
func op[In, Out any](f func(context.Context, In) (Out, error)) func(context.Context, *engine.Host, In) (Out, error) {
	return func(ctx context.Context, _ *engine.Host, input In) (Out, error) { return f(ctx, input) }
}

func action[In any](f func(context.Context, In) error) func(context.Context, *engine.Host, In) (engine.None, error) {
	return op(func(ctx context.Context, input In) (engine.None, error) { return engine.None{}, f(ctx, input) })
}

// resolvePath keeps data out of the plugin's own folder, which the next build replaces: only a file that came with it is looked for there.
func (in *instance) resolvePath(_ context.Context, name string) (string, error) {
	switch {
	case name == "":
		return "", nil
	case in.files.has(name):
		return in.files.path(name)
	}
	return in.api.ResolvePath(name), nil
}

type configView struct {
	Settings json.RawMessage `json:"settings,omitempty"`
	// Secrets holds, by path, the parts that the plugin may read with their secrets.
	Secrets map[string]json.RawMessage `json:"secrets"`
}

func (in *instance) config(context.Context, engine.None) (configView, error) {
	view := configView{Secrets: map[string]json.RawMessage{}}
	err := in.api.Setting("", &view.Settings)
	for _, path := range in.api.SecretPaths() {
		var part json.RawMessage
		if err = errors.Join(err, in.api.Setting(path, &part)); len(part) > 0 {
			view.Secrets[path] = part
		}
	}
	return view, err
}

func (in *instance) pluginConfig(context.Context, engine.None) (json.RawMessage, error) {
	config := json.RawMessage("{}")
	err := in.api.Config(&config)
	return config, err
}

type logLine struct {
	Level slog.Level `json:"level"`
	Text  string     `json:"text"`
}

func (in *instance) log(ctx context.Context, line logLine) error {
	in.api.Logger.Log(ctx, line.Level, line.Text)
	return nil
}

func (in *instance) verbose(ctx context.Context, _ engine.None) (bool, error) {
	return in.api.Logger.Enabled(ctx, slog.LevelDebug), nil
}

func (in *instance) reportUnhonoured(_ context.Context, remark Remark) error {
	if _, seen := in.reported.LoadOrStore(remark, true); seen {
		return nil
	}
	log := in.api.Logger
	if remark.Site.File != "" {
		log = log.With("at", remark.Site.String())
	}
	log.Warn(unhonouredMessage, "cause", remark.Message)
	return nil
}

func (in *instance) noteLateTools(context.Context, engine.None) error {
	in.hasLateTools.Store(true)
	return nil
}

type historyRequest struct {
	SessionKey string `json:"sessionKey"`
	Limit      int    `json:"limit"`
}

func (in *instance) history(ctx context.Context, request historyRequest) ([]plugin.Message, error) {
	return in.api.Runtime.History(ctx, request.SessionKey, request.Limit)
}

func (in *instance) get(ctx context.Context, key string) (json.RawMessage, error) {
	value, err := in.api.KV.Get(ctx, key)
	if errors.Is(err, plugin.ErrNotFound) {
		return json.RawMessage("null"), nil
	}
	return value, err
}

type storedValue struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

func (in *instance) set(ctx context.Context, stored storedValue) error {
	return in.api.KV.Set(ctx, stored.Key, stored.Value)
}
