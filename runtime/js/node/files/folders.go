package files

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

type entry struct {
	Name string `json:"name"`
	// Type holds the S_IFMT bits of a mode.
	Type uint32 `json:"type"`
}

func readdir(_ context.Context, host *engine.Host, in request) ([]entry, error) {
	found, err := os.ReadDir(Locate(host, in.Path))
	entries := make([]entry, len(found))
	for i, item := range found {
		entries[i] = entry{item.Name(), typeBits(item.Type())}
	}
	return entries, failure(err, "scandir", in)
}

// mkdir returns the first folder that a recursive call had to make.
func mkdir(_ context.Context, host *engine.Host, in request) (first string, err error) {
	path := Locate(host, in.Path)
	if !in.Recursive {
		return "", failure(os.Mkdir(path, in.mode()), "mkdir", in)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", failure(os.Mkdir(path, in.mode()), "mkdir", in)
	}
	for folder := filepath.Clean(in.Path); folder != first; folder = filepath.Dir(folder) {
		if _, err := os.Stat(Locate(host, folder)); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		first = folder
	}
	return first, failure(os.MkdirAll(path, in.mode()), "mkdir", in)
}

func mkdtemp(_ context.Context, host *engine.Host, in request) (string, error) {
	for {
		name := in.Path + rand.Text()[:6]
		if err := os.Mkdir(Locate(host, name), 0o700); !errors.Is(err, fs.ErrExist) {
			return name, failure(err, "mkdtemp", request{Path: in.Path + "XXXXXX"})
		}
	}
}

func readlink(_ context.Context, host *engine.Host, in request) (string, error) {
	target, err := os.Readlink(Locate(host, in.Path))
	return target, failure(err, "readlink", in)
}

func realpath(_ context.Context, host *engine.Host, in request) (string, error) {
	path := Locate(host, in.Path)
	// EvalSymlinks has no error number for a loop.
	if _, err := os.Stat(path); err != nil {
		return "", failure(err, "realpath", in)
	}
	resolved, err := filepath.EvalSymlinks(path)
	return resolved, failure(err, "realpath", in)
}

// globRequest is a pattern, and the folder that a relative one starts in.
type globRequest struct{ Path, Pattern string }

// root is empty if the pattern may leave the folder.
func (g globRequest) root() string {
	if filepath.IsAbs(g.Pattern) || strings.Contains(g.Pattern, "..") {
		return ""
	}
	return g.Path
}

func glob(_ context.Context, host *engine.Host, in globRequest) ([]string, error) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(in.Pattern))
	folder := base
	if !filepath.IsAbs(base) {
		folder = filepath.Join(host.Abs(in.Path), base)
	}
	matches, err := doublestar.Glob(os.DirFS(folder), pattern, doublestar.WithNoFollow(), doublestar.WithNoHidden())
	paths := make([]string, len(matches))
	for i, match := range matches {
		paths[i] = filepath.Join(base, match)
	}
	slices.Sort(paths)
	return paths, err
}
