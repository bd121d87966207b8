package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	var at address
	command := &cobra.Command{Use: "doctor", Short: "Test that this machine has all that the gateway needs", Args: cobra.NoArgs}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	at.addFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		findings := a.examine(command.Context(), at)
		var lines []string
		for i, finding := range findings {
			findings[i].Detail = a.mask(finding.Detail)
			lines = append(lines, fmt.Sprintf("%-8s %s: %s", finding.Status, finding.Subject, strings.ReplaceAll(findings[i].Detail, "\n", "\n         ")))
		}
		var err error
		if asJSON {
			err = printJSON(a, findings)
		} else {
			err = a.println(strings.Join(lines, "\n"))
		}
		if slices.ContainsFunc(findings, func(finding gateway.Finding) bool { return finding.Status == "failed" }) {
			return errors.New("the gateway would not work as it was built to")
		}
		return err
	}
	return command
}

func (a *app) examine(ctx context.Context, at address) []gateway.Finding {
	sources, err := a.sources()
	if err != nil {
		return []gateway.Finding{gateway.Found("state folder", "", err)}
	}
	_, err = settings.Resolve(ctx, a.built.Plan, sources)
	findings := []gateway.Finding{gateway.Found("secrets", fmt.Sprintf("all %d references have a value", len(a.built.Plan.References)), err)}
	if errors.Is(err, settings.ErrEnvFile) {
		return findings
	}
	g, err := a.load(ctx, loading{logLevel: slog.LevelError + 1})
	if err != nil {
		return append(findings, gateway.Found("plugins", "", err))
	}
	defer g.Close(ctx)
	findings = append(findings, g.Examine(ctx)...)
	if a.probe(ctx) == nil {
		return append(findings, gateway.Found("port and store", "held by the running gateway", nil))
	}
	listener, err := at.listen(g)
	if err == nil {
		err = listener.Close()
	}
	findings = append(findings, gateway.Found("port", "free", err))
	if _, err := os.Stat(g.Settings.Own()); err != nil && g.Settings.Config.Plugins.Slots.Store == "sqlite" {
		return append(findings, gateway.Found("store", "the first start makes it", nil))
	}
	return append(findings, gateway.Found("store", "opens, and shows no damage", g.CheckStore(ctx)))
}
