package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/openaiapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/webhooks"
)

const (
	listenerStopLimit = 3 * time.Second
	responseStopLimit = 2 * time.Second
)

// Listen opens the gateway's port where gateway.bind says.
func (g *Gateway) Listen(port int) (net.Listener, error) {
	config := g.Settings.Config.Gateway
	host := "127.0.0.1"
	switch config.Bind {
	case "lan":
		host = ""
	case "custom":
		host = config.CustomBindHost
	}
	if config.Auth.Mode == "none" && !httpapi.IsLoopback(host) {
		return nil, errors.New(`gateway.auth.mode "none" needs gateway.bind "loopback"`)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d (--port picks another): %w", port, err)
	}
	return listener, nil
}

// Serve takes a loaded gateway all the way: it opens the store, starts the
// agents, serves the listener and starts the inputs. It returns once the gateway is ready.
func (g *Gateway) Serve(ctx context.Context, listener net.Listener) error {
	g.onClose(func(context.Context) { _ = listener.Close() })
	address, _ := listener.Addr().(*net.TCPAddr)
	g.port = address.Port
	if err := g.Open(ctx); err != nil {
		return err
	}
	p := g.parts.Load()
	contact := Contact{URL: localURL(address), Token: rand.Text(), PID: os.Getpid()}
	router, err := g.router(ctx, p, contact.Token)
	if err != nil {
		return err
	}
	secured, err := g.secure(listener, &contact)
	if err != nil {
		return err
	}
	server := httpapi.NewServer(router, g.Log)
	// The server outlasts the turns, so that their replies still reach their callers.
	g.onClose(func(ctx context.Context) { shutDown(ctx, server) })
	g.onClose(p.hub.Close)
	if err := g.StartAgents(ctx); err != nil {
		return err
	}
	if err := g.publish(contact); err != nil {
		return err
	}
	joined, err := g.lead(ctx, p)
	if err != nil {
		return err
	}
	ctx = plugin.WithJoined(ctx, joined)
	go func() { _ = server.Serve(secured) }() // it ends only when the listener is closed
	g.Registry.Hooks.GatewayStart(ctx, plugin.GatewayEvent{Port: g.port, URL: contact.URL})
	g.Registry.Hooks.Emit(ctx, plugin.HookEvent{Name: plugin.EventGatewayStartup})
	g.startInputs(p)
	g.ready.Store(true)
	g.Log.Info("the gateway is ready", "url", contact.URL, "agents", len(g.roster), "skills", len(g.Settings.Plan.Skills), "took", time.Since(g.started).Round(100*time.Microsecond))
	return nil
}

func shutDown(ctx context.Context, server *http.Server) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), responseStopLimit)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close()
	}
}

func localURL(address *net.TCPAddr) string {
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port))
}

func (g *Gateway) startInputs(p *parts) {
	loops := []func(context.Context){p.listeners.Run, p.service.PublishHealth}
	if p.peers != nil {
		loops = append(loops, p.devices.FollowRevocations)
	}
	if g.Settings.Config.Cron.Enabled {
		loops = append(loops, p.cron.Run)
	}
	for _, heartbeat := range p.heartbeats {
		loops = append(loops, heartbeat.Run)
	}
	g.background(loops...)
}

func (g *Gateway) announceStop(ctx context.Context) {
	if g.port != 0 {
		g.Registry.Hooks.Emit(ctx, plugin.HookEvent{Name: plugin.EventGatewayShutdown})
		g.Registry.Hooks.GatewayStop(ctx, plugin.GatewayEvent{Port: g.port, Reason: "shutdown"})
	}
}

func (g *Gateway) routes(p *parts) []plugin.Route {
	routes := []plugin.Route{p.methods.Route(g.Settings.Config.Gateway.ControlUI.DangerouslyDisableDeviceAuth), p.service.InvokeRoute()}
	for path, handler := range map[string]http.HandlerFunc{
		"/health": g.serveHealth, "/healthz": g.serveHealth, "/ready": g.serveReady, "/readyz": g.serveReady, "/startupz": g.serveReady,
	} {
		routes = append(routes, plugin.Route{Path: path, Auth: plugin.AuthPlugin, Handler: handler})
	}
	return slices.Concat(routes, openaiapi.Routes(p.runner), webhooks.Routes(p.runner, &g.meter), rpc.Scoped(g.Registry.Routes))
}

type liveness struct {
	OK     bool   `json:"ok"`
	Status string `json:"status"`
}

func (g *Gateway) serveHealth(w http.ResponseWriter, _ *http.Request) {
	httpapi.WriteJSON(w, http.StatusOK, liveness{OK: true, Status: "live"})
}

type readiness struct {
	Ready bool `json:"ready"`
	// Failing has names only, since this route needs no token. The status method has the causes.
	Failing  []string `json:"failing"`
	UptimeMs int64    `json:"uptimeMs"`
}

// serveReady stays at 200 when a plugin has failed: taking the gateway out of service would fail everything else too.
// Without its store a replica can do nothing, though it has started.
func (g *Gateway) serveReady(w http.ResponseWriter, r *http.Request) {
	state := readiness{Ready: g.ready.Load(), Failing: slices.AppendSeq([]string{}, maps.Keys(g.Registry.Failures())), UptimeMs: time.Since(g.started).Milliseconds()}
	if p := g.parts.Load(); p != nil && state.Ready && r.URL.Path != "/startupz" && p.probe.isAway(r.Context(), p.store) {
		state.Ready, state.Failing = false, append(state.Failing, g.Settings.Config.Plugins.Slots.Store)
	}
	slices.Sort(state.Failing)
	status := http.StatusOK
	if !state.Ready {
		status = http.StatusServiceUnavailable
	}
	httpapi.WriteJSON(w, status, state)
}
