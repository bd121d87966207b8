package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

type watcher struct {
	*fsnotify.Watcher
	root      string
	recursive bool
}

// event is empty once the watcher is closed.
type event struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

func watch(_ context.Context, host *engine.Host, in request) (int, error) {
	root := host.Abs(in.Path)
	if _, err := os.Stat(root); err != nil {
		return 0, failure(err, "watch", in)
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return 0, failure(err, "watch", in)
	}
	w := &watcher{events, root, in.Recursive}
	if err := errors.Join(w.Add(root), w.addFolders(root)); err != nil {
		w.Close()
		return 0, failure(err, "watch", in)
	}
	return host.Add(w), nil
}

// addFolders watches the folders of a tree, except those that have gone or cannot be read.
func (w *watcher) addFolders(root string) error {
	if !w.recursive {
		return nil
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			err = w.Add(path)
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	})
}

func nextEvent(ctx context.Context, host *engine.Host, in request) (event, error) {
	w, err := engine.Handle[*watcher](host, in.Handle)
	if err != nil {
		return event{}, err
	}
	select {
	case <-ctx.Done():
		return event{}, ctx.Err()
	case err := <-w.Errors:
		if errors.Is(err, fsnotify.ErrEventOverflow) {
			return event{Type: "change"}, nil
		}
		return event{}, failure(err, "watch", in)
	case change, open := <-w.Events:
		if !open {
			return event{}, nil
		}
		return w.translate(change)
	}
}

func (w *watcher) translate(change fsnotify.Event) (event, error) {
	name, err := filepath.Rel(w.root, change.Name)
	if name == "." {
		name = filepath.Base(w.root)
	}
	if change.Has(fsnotify.Create) {
		err = errors.Join(err, w.addFolders(change.Name))
	}
	if change.Has(fsnotify.Write | fsnotify.Chmod) {
		return event{"change", name}, err
	}
	return event{"rename", name}, err
}
