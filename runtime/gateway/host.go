package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/heartbeat"
	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/session"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// host returns what one plugin gets from the gateway.
func (g *Gateway) host(p *plan.Plugin) plugin.Host {
	s := g.Settings
	entry := s.Config.Plugins.Entries[p.ID]
	owned := slices.Concat(p.ConfigKeys, entry.ConfigKeys, []string{"plugins.entries." + p.ID, "hooks.internal.entries." + p.ID})
	for _, channel := range p.Contract.Channels {
		owned = append(owned, "channels."+channel)
	}
	host := plugin.Host{
		ID: p.ID, Name: p.Name, Version: p.Version, Origin: p.Origin, Config: entry.Config,
		Setting: func(path string) json.RawMessage { return s.View(path, owned) },
		Environ: func() []string { return s.EnvironWith(slices.Concat(p.SecretEnv, entry.SecretEnv)) }, StateDir: s.StateDir, PluginDir: s.Own("plugins", p.ID), Home: s.Home,
		Logger: g.Log.With("plugin", p.ID), HTTP: g.client, Meter: &g.meter,
		KV: records.PluginKV(g.store, p.ID), Runtime: g.runtime(p.ID),
		SecretPaths: owned, Passive: g.Passive,
		Defer: func(release func()) { g.onClose(func(context.Context) { release() }) },
	}
	for _, a := range g.roster {
		host.Agents = append(host.Agents, plugin.Agent{ID: a.ID, Name: a.Config.Name, Workspace: a.Workspace, Timezone: a.Config.UserTimezone})
	}
	if g.Remote != nil {
		reachRemotely(&host, g.Remote)
	}
	return host
}

func (g *Gateway) store() (plugin.Store, error) {
	return whenOpen(g, func(p *parts) (plugin.Store, error) { return p.store, nil })
}

func whenOpen[T any](g *Gateway, use func(*parts) (T, error)) (result T, err error) {
	if p := g.parts.Load(); p != nil {
		return use(p)
	}
	return result, plugin.ErrNotRunning
}

func (g *Gateway) do(action func(*parts) error) error {
	_, err := whenOpen(g, func(p *parts) (struct{}, error) { return struct{}{}, action(p) })
	return err
}

func (g *Gateway) runtime(pluginID string) plugin.Runtime {
	return plugin.Runtime{
		Receive: func(ctx context.Context, message plugin.Inbound) error {
			return g.do(func(p *parts) error { return p.inbox.Receive(ctx, message) })
		},
		Send: func(ctx context.Context, message plugin.Outbound) error {
			return g.do(func(p *parts) error { return p.outbox.Send(ctx, message) })
		},
		Menu: func(channel, accountID string) ([]plugin.MenuItem, error) {
			return whenOpen(g, func(p *parts) ([]plugin.MenuItem, error) { return p.runner.Menu(channel, accountID), nil })
		},
		Enqueue: func(ctx context.Context, input plugin.Input) (string, error) {
			return whenOpen(g, func(p *parts) (string, error) { return g.enqueue(ctx, p, pluginID, input) })
		},
		Wait: func(ctx context.Context, runID string) (string, error) {
			outcome, err := whenOpen(g, func(p *parts) (turns.Outcome, error) { return p.runner.Wait(ctx, runID) })
			if err != nil {
				return "", err
			}
			return outcome.Text, outcome.Err()
		},
		History: func(ctx context.Context, key string, limit int) ([]plugin.Message, error) {
			return whenOpen(g, func(p *parts) ([]plugin.Message, error) { return session.History(ctx, p.store, key, limit) })
		},
		Approve: func(ctx context.Context, request plugin.Approval) (plugin.Decision, error) {
			request.Action, request.Detail = g.Settings.Mask.Text(request.Action), g.Settings.Mask.Text(request.Detail)
			return whenOpen(g, func(p *parts) (plugin.Decision, error) {
				if g.port == 0 {
					return plugin.DecisionNone, nil // with no port, no answer could reach this process
				}
				return p.approvals.Ask(ctx, request)
			})
		},
		Ask: g.ask,
		Embed: func(ctx context.Context, model string, texts []string) ([][]float32, error) {
			if g.shared.Models == nil {
				return nil, plugin.ErrNotRunning
			}
			return g.shared.Models.Embed(ctx, model, texts)
		},
	}
}

func (g *Gateway) enqueue(ctx context.Context, p *parts, pluginID string, input plugin.Input) (string, error) {
	a, key, err := g.roster.Session(input.AgentID, input.SessionKey)
	if err != nil {
		return "", err
	}
	if input.Text == "" {
		return "", errors.New("an input needs text")
	}
	request := turns.Request{SessionKey: key, Input: turns.Input{Trigger: plugin.TriggerHook, Text: input.Text, ReplyTo: input.ReplyTo, Note: input.Note}}
	switch {
	case input.Untrusted:
		request.Input.Text = agent.Untrusted("the plugin "+pluginID, input.Text)
	case input.Heartbeat:
		request.Input = heartbeat.Unscheduled(a, p.accounts.OwnerChat(g.Settings.Config), input.HeartbeatTarget, input.Text)
	default:
		request.Input.Origin = turns.Operator()
	}
	if input.Key != "" {
		request.RunID = "plugin:" + pluginID + ":" + input.Key
	}
	runID, _, err := p.runner.Submit(ctx, request)
	return runID, err
}

func (g *Gateway) ask(ctx context.Context, question plugin.Question) (plugin.Message, error) {
	if g.shared.Models == nil {
		return plugin.Message{}, plugin.ErrNotRunning
	}
	a, err := g.roster.Find(question.AgentID)
	if err != nil {
		return plugin.Message{}, err
	}
	chain := models.Chain(a.Config.Model)
	if question.Model != "" {
		chain = make([]string, 1)
		if chain[0], err = g.shared.Models.Choose(question.Model, a.Config); err != nil {
			return plugin.Message{}, err
		}
	}
	return a.Ask(ctx, chain, question.System, question.Messages)
}
