// Package gateway puts the runtime's parts together for one Plan, starts them in order and stops them in reverse.
package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/approvals"
	"github.com/openclaw-go/openclaw/runtime/assets"
	"github.com/openclaw-go/openclaw/runtime/channels"
	"github.com/openclaw-go/openclaw/runtime/cron"
	"github.com/openclaw-go/openclaw/runtime/devices"
	"github.com/openclaw-go/openclaw/runtime/heartbeat"
	"github.com/openclaw-go/openclaw/runtime/memory"
	"github.com/openclaw-go/openclaw/runtime/methods"
	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/outbox"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/registry"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/sessiontools"
	"github.com/openclaw-go/openclaw/runtime/settings"
	"github.com/openclaw-go/openclaw/runtime/socket"
	"github.com/openclaw-go/openclaw/runtime/toolbox"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// Options describe a gateway.
type Options struct {
	Settings *settings.Settings
	// Files is the embedded zip archive.
	Files   string
	Plugins map[string]registry.Register
	Version string
	// WorkspaceRoot, unless empty, holds every workspace.
	WorkspaceRoot string
	Log           *slog.Logger
	// Remote, when set, takes the plugins' calls that need the store. A CLI command uses it to reach a running gateway.
	Remote Caller
	// Clock is the system's unless a test sets another.
	Clock queue.Clock
	// Passive tells plugins that this process will run no agent.
	Passive bool
}

// Gateway goes through up to four stages: [Load], [Gateway.Open], [Gateway.StartAgents] and [Gateway.Serve].
// A command takes it as far as it needs, and ends with [Gateway.Close].
type Gateway struct {
	Options
	Registry *registry.Registry

	shared *agent.Shared
	roster agent.Roster
	client *http.Client
	meter  plugin.Meter
	// parts is nil until Open.
	parts atomic.Pointer[parts]

	started time.Time
	port    int
	ready   atomic.Bool
	// closers undo the stages, last first.
	closers []func(context.Context)
}

// parts are those that need the store.
type parts struct {
	store      plugin.Store
	peers      *peers.Peers
	probe      storeProbe
	listeners  *channels.Listeners
	accounts   channels.Accounts
	outbox     *outbox.Outbox
	approvals  *approvals.Desk
	runner     *turns.Runner
	pairing    *channels.Pairing
	inbox      *channels.Inbox
	cron       *cron.Scheduler
	heartbeats []*heartbeat.Heartbeat
	methods    *rpc.Table
	service    *methods.Service
	devices    *devices.Registry
	hub        *socket.Hub
}

// Load runs the deferred tests and registers the plugins. It writes nothing.
func Load(options Options) (*Gateway, error) {
	s := options.Settings
	g := &Gateway{Options: options, client: newHTTPClient(options), started: time.Now()}
	g.shared = &agent.Shared{Settings: s, Log: g.Log, Results: plan.RunTests(s.Plan.Tests, plan.Host{
		HasEnv: func(name string) bool { return s.Getenv(name) != "" },
		HasBin: hasProgram,
	})}
	var err error
	if g.roster, err = agent.NewRoster(g.shared, options.WorkspaceRoot); err != nil {
		return nil, err
	}
	g.Registry, err = registry.Load(registry.Options{Plan: s.Plan, Results: g.shared.Results, Code: options.Plugins, Host: g.host, Log: g.Log})
	if err != nil {
		return nil, err
	}
	g.shared.Registry = g.Registry
	g.shared.Models = &models.Models{Settings: s, Providers: g.Registry.Providers, Log: g.Log, Meter: &g.meter}
	g.shared.Tools = &toolbox.Box{Settings: s, Registry: g.Registry, Log: g.Log}
	return g, nil
}

func hasProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// Open opens the store. After it, methods can be called and inputs stored, but nothing runs.
func (g *Gateway) Open(ctx context.Context) error {
	var store plugin.Store
	err := g.Registry.Guard(g.Settings.Config.Plugins.Slots.Store, "its store", func() (err error) {
		store, err = g.Registry.OpenStore(ctx)
		return err
	})
	if err != nil {
		return err
	}
	g.onClose(func(context.Context) {
		g.parts.Store(nil)
		if err := store.Close(); err != nil {
			g.Log.Error("the store did not close cleanly", "error", err)
		}
	})
	g.maskStoredToken(ctx, store)
	p, err := g.assemble(store)
	if err == nil {
		g.parts.Store(p)
	}
	return err
}

func (g *Gateway) assemble(store plugin.Store) (p *parts, err error) {
	s := g.Settings
	p = &parts{store: store, peers: peers.Of(store, g.Log)}
	if p.accounts, err = channels.ReadAccounts(s.Config); err != nil {
		return nil, err
	}
	p.outbox = outbox.New(outbox.Options{
		Options:  queue.Options{Store: store, Peers: p.peers, Clock: g.Clock, Log: g.Log},
		Channels: g.Registry.Channels, Access: p.accounts.Access, Account: p.accounts.ID, Hooks: g.Registry.Hooks, Mask: s.Mask.Text,
	})
	p.listeners = channels.NewListeners(p.accounts, g.Registry, p.outbox, p.peers)
	p.approvals, p.pairing = approvals.New(store, p.peers, p.outbox.Send, g.Log), channels.NewPairing(store, p.outbox.Send, g.Log)
	p.runner = turns.New(turns.Options{
		Settings: s, Store: store, Peers: p.peers, Clock: g.Clock, Roster: g.roster, Registry: g.Registry, Models: g.shared.Models,
		Outbox: p.outbox, Groups: p.accounts.Groups(g.Registry.Channels), Access: p.accounts.Access, Approvals: p.approvals, Log: g.Log,
	})
	p.cron = cron.New(p.runner)
	sessions := sessiontools.Tools{Runner: p.runner}
	p.runner.Finishers = []turns.Finisher{p.cron.Finish, sessions.Finish}
	for _, register := range []registry.Register{p.cron.Register, sessions.Register} {
		registered, err := plugin.Load(plugin.Host{}, register)
		if err != nil {
			return nil, err
		}
		g.Registry.AddTools(&plan.Plugin{Core: true}, registered)
	}
	if p.inbox, err = channels.NewInbox(s, p.accounts, p.pairing, p.runner, g.Log); err != nil {
		return nil, err
	}
	if p.heartbeats, err = heartbeat.All(p.runner, p.accounts.OwnerChat(s.Config)); err != nil {
		return nil, err
	}
	g.assembleMethods(p)
	g.measure(p)
	return p, nil
}

// StartAgents installs the embedded files, starts the services, and begins to work off the queue.
// A command leaves all that to the replicas that serve, if there are any.
func (g *Gateway) StartAgents(ctx context.Context) error {
	p := g.parts.Load()
	if g.port == 0 {
		p.runner.OnlyOwnSessions()
		if served, err := g.othersServe(ctx, p); served {
			p.runner.Follow()
			g.onClose(p.runner.Close)
			return err
		}
	}
	if err := g.installFiles(ctx, p); err != nil {
		return err
	}
	g.onClose(func(ctx context.Context) { g.Registry.StopServices(context.WithoutCancel(ctx)) })
	if err := g.Registry.StartServices(ctx); err != nil {
		return err
	}
	p.outbox.Start()
	p.runner.Start()
	g.onClose(func(ctx context.Context) {
		p.runner.Stop(ctx)
		p.outbox.Drain(ctx)
		p.runner.Close(ctx)
		g.announceStop(context.WithoutCancel(ctx))
	})
	return nil
}

func (g *Gateway) installFiles(ctx context.Context, p *parts) error {
	s, archive := g.Settings, assets.Open(g.Files)
	if len(s.Plan.Skills) > 0 {
		if err := archive.UnpackSkills(agent.SkillsDir(s)); err != nil {
			return err
		}
	}
	for _, a := range g.roster {
		ledger := s.Own("installed", a.ID+".json")
		install := func() error { return archive.InstallInstructions(a.Plan, a.Workspace, ledger, g.Log) }
		if err := p.withSharedLedger(ctx, a.ID, ledger, install); err != nil {
			return err
		}
	}
	return nil
}

// Call runs a method in this process.
func (g *Gateway) Call(ctx context.Context, request rpc.Request) (rpc.Response, error) {
	p := g.parts.Load()
	if p == nil {
		return rpc.Response{}, fmt.Errorf("%s: %w", request.Method, plugin.ErrNotRunning)
	}
	return p.methods.Call(ctx, rpc.Operator(), request), nil
}

func (g *Gateway) onClose(closer func(context.Context)) { g.closers = append(g.closers, closer) }

// background runs a loop until Close.
func (g *Gateway) background(loops ...func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, loop := range loops {
		running.Go(func() {
			memory.GrowStack()
			loop(ctx)
		})
	}
	g.onClose(func(limit context.Context) {
		cancel()
		// A channel's listener is a plugin's code, and may ignore its context.
		_, _ = plugin.Within(context.WithoutCancel(limit), listenerStopLimit, func(context.Context) (struct{}, error) {
			running.Wait()
			return struct{}{}, nil
		})
	})
}

// Close stops whatever was started. Turns may finish until ctx ends; the rest are taken up by another replica, or at the next start.
func (g *Gateway) Close(ctx context.Context) {
	g.ready.Store(false)
	for len(g.closers) > 0 {
		last := len(g.closers) - 1
		closer := g.closers[last]
		g.closers = g.closers[:last]
		closer(ctx)
	}
	g.client.CloseIdleConnections()
}
