package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/openclaw-go/openclaw/runtime/backup"
	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/storefile"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

func (a *app) backupCommand() *cobra.Command {
	command := &cobra.Command{Use: "backup FILE", Short: "Pack the state and the workspaces, also while the gateway runs", Args: cobra.ExactArgs(1)}
	command.RunE = func(command *cobra.Command, args []string) error {
		g, err := a.load(command.Context(), loading{logLevel: slog.LevelError})
		if err != nil {
			return err
		}
		if !storeIsInStateFolder(g) {
			// The state is in the database, also for a machine on which no gateway has run.
			if err := os.MkdirAll(g.Settings.Own(), 0o700); err != nil {
				return err
			}
		}
		heading := backup.Heading{Created: time.Now().UTC(), Version: a.built.Version}
		if err := backup.Write(command.Context(), args[0], heading, placesOf(g), g.Registry.Snapshots); err != nil {
			return err
		}
		return a.println("Wrote " + args[0] + ". It holds conversations and keys: keep it private.")
	}
	return command
}

func placesOf(g *gateway.Gateway) backup.Places {
	return backup.Places{Own: g.Settings.Own(), Workspaces: g.Workspaces()}
}

func (a *app) restoreCommand() *cobra.Command {
	var force, filesOnly bool
	command := &cobra.Command{Use: "restore FILE", Short: "Put a backup back, while the gateway is stopped", Args: cobra.ExactArgs(1)}
	command.Flags().BoolVar(&force, "force", false, "set the present state aside")
	command.Flags().BoolVar(&filesOnly, "files-only", false, "leave a store on a database server as it is")
	command.RunE = func(command *cobra.Command, args []string) error {
		return a.restore(command.Context(), args[0], force, filesOnly)
	}
	return command
}

func (a *app) restore(ctx context.Context, name string, force, filesOnly bool) error {
	if err := a.probe(ctx); err == nil {
		return errors.New("the gateway is running: stop it first")
	} else if !errors.Is(err, errNoGateway) {
		return fmt.Errorf("%w; if none runs, delete compiled/gateway.json in the state folder", err)
	}
	g, err := a.load(ctx, loading{logLevel: slog.LevelError})
	if err != nil {
		return err
	}
	if filesOnly && storeIsInStateFolder(g) {
		return errors.New("--files-only is for a store on a database server, and this gateway's store is one of the files")
	}
	places := placesOf(g)
	if _, err := os.Stat(places.Own); err == nil && !force {
		return fmt.Errorf("%s holds state already; --force sets it aside", places.Own)
	}
	var lines []string
	restored, err := backup.Restore(name, places, func(stateDir string) error {
		if err := checkSameStore(g, stateDir); err != nil && !filesOnly {
			return err
		}
		if err := tryStore(ctx, g, stateDir); err != nil {
			return err
		}
		note, err := restoreContents(ctx, g, stateDir, filesOnly)
		lines = append(lines, note...)
		return err
	})
	for _, path := range restored.SetAside {
		lines = append(lines, "Set aside: "+path)
	}
	for _, agent := range restored.Unplaced {
		lines = append(lines, "Left in the archive: the workspace of "+agent+", which is no agent of this gateway")
	}
	if err == nil {
		lines = append(lines, "Restored the backup of "+clock(restored.Created.UnixMilli())+".")
	}
	return errors.Join(err, a.println(strings.Join(lines, "\n")))
}

// checkSameStore refuses unpacked state that was made with another store, of which only the files would come back.
func checkSameStore(g *gateway.Gateway, stateDir string) error {
	maker := ""
	folders, _ := os.ReadDir(settings.OwnPath(stateDir, "plugins"))
	for _, folder := range folders {
		// Exported contents count for more than a SQLite file, which may be left from before a move.
		_, err := os.Stat(settings.OwnPath(stateDir, "plugins", folder.Name(), storefile.BackupName))
		if err == nil || maker == "" && folder.Name() == defaultStore {
			maker = folder.Name()
		}
	}
	own, _ := os.ReadDir(storeFolder(g, stateDir))
	if maker == "" || maker == g.Settings.Config.Plugins.Slots.Store || maker == defaultStore && len(own) > 0 {
		return nil
	}
	return fmt.Errorf("it was made with the store %s: restore it with such a gateway, and then use `store copy`", maker)
}

// restoreContents imports what a store that lives elsewhere has put into the backup, and takes it out of the unpacked state.
func restoreContents(ctx context.Context, g *gateway.Gateway, stateDir string, skip bool) (notes []string, err error) {
	name := filepath.Join(storeFolder(g, stateDir), storefile.BackupName)
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !skip {
		err = withStore(ctx, g, "import", func(into plugin.StoreImporter) error {
			summary, err := storefile.Import(ctx, file, into)
			if errors.Is(err, plugin.ErrNotEmpty) {
				return fmt.Errorf("%w: use an empty database, or --files-only to keep this one", err)
			} else if err == nil {
				notes = []string{fmt.Sprintf("Put %s into the store.", summary)}
			}
			return err
		})
	}
	return notes, errors.Join(err, file.Close(), os.Remove(name))
}

// tryStore opens the store in another state folder, which refuses one that is damaged or newer.
func tryStore(ctx context.Context, g *gateway.Gateway, stateDir string) error {
	options := g.Options
	options.Settings = new(settings.Settings)
	*options.Settings = *g.Settings
	options.Settings.StateDir = stateDir
	trial, err := gateway.Load(options)
	if err != nil {
		return err
	}
	defer trial.Close(ctx)
	return trial.Open(ctx)
}
