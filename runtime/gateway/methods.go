package gateway

import (
	"context"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/devices"
	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/methods"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/socket"
)

// assembleMethods builds the one table of methods, the gateway's own before the plugins', and connects the parts to the clients' events.
func (g *Gateway) assembleMethods(p *parts) {
	p.hub = socket.NewHub(g.Settings.Mask.Values)
	p.devices = devices.New(devices.Options{
		Store: p.store, Peers: p.peers, Publish: peers.Everywhere(p.peers, "devices.event", p.hub.Publish), Disconnect: p.hub.Disconnect, Log: g.Log,
	})
	p.service = &methods.Service{
		Runner: p.runner, Cron: p.cron, Desk: p.approvals, Pairing: p.pairing, Accounts: p.accounts, Results: g.shared.Results,
		Audience: p.hub, Version: g.Version, Started: g.started, Ready: g.ready.Load,
	}
	p.runner.Observers = append(p.runner.Observers, p.service.Observe)
	p.approvals.Changed = peers.Everywhere(p.peers, "approvals.event", p.service.ApprovalChanged)
	p.cron.Changed = peers.Everywhere(p.peers, "cron.event", p.service.JobChanged)
	p.methods = &rpc.Table{Mask: g.Settings.Mask.Values, Meter: &g.meter, Methods: slices.Concat(p.service.Methods(), p.devices.Methods(), []plugin.Method{
		rpc.Method("system-presence", rpc.Read, func(context.Context, rpc.None) ([]socket.Presence, error) { return p.hub.Presence(), nil }),
		rpc.Method(pluginCallMethod, rpc.Admin, g.servePluginCall),
	}, g.Registry.Methods)}
}

func (g *Gateway) router(ctx context.Context, p *parts, contactToken string) (*httpapi.Router, error) {
	config := g.Settings.Config
	guard, err := g.guard(ctx, p, contactToken)
	if err != nil {
		return nil, err
	}
	p.devices.Secret = guard.Secrets[0]
	proxies, err := httpapi.NewProxies(config.Gateway)
	return &httpapi.Router{Guard: guard, Proxies: proxies, Routes: g.routes(p), Fallbacks: g.Registry.Fallbacks, Socket: &socket.Server{
		Hub: p.hub, Guard: guard, Table: p.methods, Devices: p.devices, Version: g.Version, Started: g.started, Events: methods.Events(), Log: g.Log,
		Sessions: socket.SessionDefaults{
			DefaultAgentID: g.roster[0].ID, MainKey: config.Session.MainKey, MainSessionKey: g.roster[0].MainSession(), Scope: methods.SessionScope,
		},
	}}, err
}
