package cli

import (
	"cmp"
	"context"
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
)

// drainTime is how long running turns may take after a stop signal. It leaves
// room for the services within the 30 seconds that Kubernetes allows.
const drainTime = 15 * time.Second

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
