package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/storefile"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

const defaultStore = "sqlite"

// storeCommand moves state between stores. A binary links one store, so two binaries share the work.
func (a *app) storeCommand() *cobra.Command {
	verb := func(use, short string, run func(ctx context.Context, g *gateway.Gateway, argument string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
			g, err := a.load(command.Context(), loading{logLevel: slog.LevelError})
			if err != nil {
				return err
			}
			return run(command.Context(), g, args[0])
		}}
	}
	command := &cobra.Command{
		Use: "store", Short: "Move all state from one store to another, as from SQLite to PostgreSQL", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(
		verb("copy BINARY", "Fill this gateway's empty store from that of another gateway's binary", a.copyStore),
		verb("export FILE", "Write all that the store holds to a new file, or to - for the standard output", a.exportStore),
		verb("import FILE", "Fill the empty store from an export, or from - for the standard input", a.importStore),
	)
	return command
}

// withStore opens the store alone, if it has the ability that a command needs.
func withStore[Ability any](ctx context.Context, g *gateway.Gateway, verb string, work func(Ability) error) error {
	id := g.Settings.Config.Plugins.Slots.Store
	return g.Registry.Guard(id, "its store", func() error {
		store, err := g.Registry.OpenStore(ctx)
		if err != nil {
			return err
		}
		able, ok := store.(Ability)
		if !ok {
			return errors.Join(fmt.Errorf("the store %s cannot %s", id, verb), store.Close())
		}
		return errors.Join(work(able), store.Close())
	})
}

// storeIsInStateFolder is true for the default store, which would be made anew by a look at the wrong folder.
func storeIsInStateFolder(g *gateway.Gateway) bool {
	return g.Settings.Config.Plugins.Slots.Store == defaultStore
}

func (a *app) exportStore(ctx context.Context, g *gateway.Gateway, name string) error {
	if _, err := os.Stat(storeFolder(g, g.Settings.StateDir)); err != nil && storeIsInStateFolder(g) {
		return fmt.Errorf("there is no state to export in %s: set OPENCLAW_STATE_DIR to the gateway's folder", g.Settings.StateDir)
	}
	return withStore(ctx, g, "export", func(from plugin.StoreExporter) error {
		if name == "-" {
			_, err := storefile.Write(ctx, a.Stdout, from)
			return err
		}
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		summary, err := storefile.Write(ctx, file, from)
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			_ = os.Remove(name)
			return err
		}
		return a.println(fmt.Sprintf("Wrote %s to %s. It holds conversations and keys: keep it private.", summary, name))
	})
}

func (a *app) importStore(ctx context.Context, g *gateway.Gateway, name string) error {
	if name == "-" {
		return a.fillStore(ctx, g, a.Stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := a.fillStore(ctx, g, file); err != nil {
		return fmt.Errorf("cannot import %s: %w", name, err)
	}
	return nil
}

func (a *app) fillStore(ctx context.Context, g *gateway.Gateway, export io.Reader) error {
	return withStore(ctx, g, "import", func(into plugin.StoreImporter) error {
		summary, err := storefile.Import(ctx, export, into)
		if errors.Is(err, plugin.ErrNotEmpty) {
			return fmt.Errorf("%w, and was left as it is: use one that no gateway has run on", err)
		} else if err != nil {
			return err
		}
		return a.println(fmt.Sprintf("Copied and verified %s.", summary))
	})
}

// copyStore has the other binary export its store, with this one's environment.
func (a *app) copyStore(ctx context.Context, g *gateway.Gateway, binary string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	args := []string{"store", "export", "-"}
	if a.envFile != "" {
		args = append(args, "--env-file", a.envFile)
	}
	if _, err := os.Stat(binary); err == nil && filepath.Base(binary) == binary {
		binary = "." + string(filepath.Separator) + binary
	}
	source := exec.CommandContext(ctx, binary, args...)
	source.Env, source.Stderr = a.Environ, a.Stderr
	pipe, err := source.StdoutPipe()
	if err == nil {
		err = source.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot run the other gateway's binary: %w", err)
	}
	export := bufio.NewReader(pipe)
	// A source that refuses does so before its first byte, and the target then stays untouched.
	if _, err := export.Peek(1); err != nil {
		return fmt.Errorf("%s exported nothing, so nothing was copied: %w", binary, cmp.Or(source.Wait(), err))
	}
	if err := a.fillStore(ctx, g, export); err != nil {
		cancel()
		_ = source.Wait() // it has said why, if it was the one to fail
		return err
	}
	return source.Wait()
}

// storeFolder is the store's own part of a state folder.
func storeFolder(g *gateway.Gateway, stateDir string) string {
	return settings.OwnPath(stateDir, "plugins", g.Settings.Config.Plugins.Slots.Store)
}
