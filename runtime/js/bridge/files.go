package bridge

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// ownFiles are the files that came with a plugin's source.
type ownFiles struct {
	archive func() (*zip.Reader, error)
	// root unpacks them, unless an earlier run has, and returns their folder.
	root func() (string, error)
}

func newOwnFiles(api *plugin.API, data string) *ownFiles {
	f := &ownFiles{archive: sync.OnceValues(func() (*zip.Reader, error) {
		if data == "" {
			return &zip.Reader{}, nil
		}
		return zip.NewReader(strings.NewReader(data), int64(len(data)))
	})}
	f.root = sync.OnceValues(func() (string, error) {
		state, err := api.StateDir()
		if err != nil {
			return "", err
		}
		digest := sha256.New()
		_, _ = io.WriteString(digest, data) // a hash does not fail
		dir := filepath.Join(state, "files-"+hex.EncodeToString(digest.Sum(nil)[:8]))
		if err := f.unpack(dir); err != nil {
			return "", fmt.Errorf("cannot unpack the plugin's own files: %w", err)
		}
		return dir, nil
	})
	return f
}

// unpack makes the folder appear whole or not at all, also when a command and the gateway both try.
func (f *ownFiles) unpack(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	archive, err := f.archive()
	if err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), ".unpacking-")
	if err != nil {
		return err
	}
	if err = os.CopyFS(draft, archive); err == nil {
		err = os.Rename(draft, dir)
	}
	if _, statErr := os.Stat(dir); statErr == nil {
		err = nil
	}
	return errors.Join(err, os.RemoveAll(draft))
}

func (f *ownFiles) path(name string) (string, error) {
	root, err := f.root()
	return filepath.Join(root, filepath.FromSlash(name)), err
}

func (f *ownFiles) has(name string) bool {
	archive, err := f.archive()
	if err == nil {
		_, err = fs.Stat(archive, path.Clean(filepath.ToSlash(name)))
	}
	return err == nil
}
