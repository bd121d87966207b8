package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/memory"
	"github.com/openclaw-go/openclaw/runtime/methods"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// drainTime is how long running turns may take after a stop signal. It leaves
// room for the services within the 30 seconds that Kubernetes allows.
const drainTime = 15 * time.Second

// probeTime is how long a start waits for a server on the port of the folder's last gateway.
const probeTime = 2 * time.Second

func (a *app) gatewayCommand() *cobra.Command {
	var at address
	serve := func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), at) }
	command := &cobra.Command{Use: "gateway", Short: "Run the gateway", Args: cobra.NoArgs, RunE: serve}
	at.addFlags(command)
	// OpenClaw's own service files say "gateway run".
	command.AddCommand(&cobra.Command{Use: "run", Hidden: true, Args: cobra.NoArgs, RunE: serve})
	return command
}

func (a *app) serve(ctx context.Context, at address) error {
	g, err := a.load(ctx, loading{allSecrets: true, logLevel: slog.LevelDebug})
	if err != nil {
		return err
	}
	listener, err := at.listen(g)
	// The default store locks the folder, but only once the port is open. Other stores do not.
	if (err != nil || !storeIsInStateFolder(g)) && a.isServed(ctx, g.Settings.Own()) {
		if err == nil {
			_ = listener.Close()
		}
		return fmt.Errorf("another gateway is already using %s: stop it, or give this one its own OPENCLAW_STATE_DIR and port", g.Settings.StateDir)
	}
	if err != nil {
		return err
	}
	if a.Setenv != nil { // the process is this command's own
		// What libraries log is masked too, and a reader of the log that goes away does not end the gateway.
		slog.SetDefault(g.Log)
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		go memory.TrimWhenQuiet(ctx)
	}
	if err = g.Serve(ctx, listener); err == nil {
		<-ctx.Done()
		g.Log.Info("the gateway is stopping")
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	g.Close(drain)
	return err
}

// isServed compares folders, since a copy of one has the contact of the original's gateway.
func (a *app) isServed(ctx context.Context, folder string) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	var status methods.Status
	answer, err := (&client{app: a}).callRunning(ctx, rpc.Request{Method: "status"})
	if err != nil || json.Unmarshal(answer.Payload, &status) != nil {
		return false
	}
	ours, _ := os.Stat(folder)
	theirs, _ := os.Stat(status.Sessions.Path)
	return os.SameFile(ours, theirs)
}

// address holds the flags that replace gateway.port and gateway.bind.
type address struct{ port, bind string }

func (at *address) addFlags(command *cobra.Command) {
	command.PersistentFlags().StringVar(&at.port, "port", "", "listen on this `port`; 0 picks a free one")
	command.PersistentFlags().StringVar(&at.bind, "bind", "", "listen on `loopback`, or with lan on every interface")
}

func (at *address) listen(g *gateway.Gateway) (net.Listener, error) {
	config := &g.Settings.Config.Gateway
	asked := cmp.Or(at.port, g.Settings.Getenv("OPENCLAW_GATEWAY_PORT"), strconv.Itoa(config.Port))
	port, err := strconv.ParseUint(asked, 10, 16)
	if err != nil {
		return nil, fmt.Errorf("the port %q is not a number from 0 to 65535", asked)
	}
	if at.bind != "" && at.bind != "loopback" && at.bind != "lan" {
		return nil, fmt.Errorf("--bind is loopback or lan, not %q", at.bind)
	}
	config.Bind = cmp.Or(at.bind, config.Bind)
	return g.Listen(int(port))
}
