package bridge

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// environ is a plugin's process.env. Plugins reach their gateway by running "openclaw", which on the
// machine's PATH is missing or is the compiler, so one that starts programs finds this binary under that name.
func (in *instance) environ(place placement) []string {
	env := in.api.Environ()
	mentions := func(word string) bool { return strings.Contains(in.bundle.Code, word) }
	if place.captureDir != "" || !slices.ContainsFunc([]string{"child_process", "CommandWithTimeout"}, mentions) {
		return env
	}
	dir, err := in.linkOwnCommand()
	if err != nil {
		in.api.Logger.Warn(`the plugin cannot run this gateway as "openclaw"`, "error", err)
		return env
	}
	env = slices.Clone(env)
	for i, entry := range env {
		if name, path, _ := strings.Cut(entry, "="); name == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(name, "PATH") {
			// An empty entry would stand for the working directory.
			env[i] = name + "=" + strings.TrimSuffix(dir+string(os.PathListSeparator)+path, string(os.PathListSeparator))
			return env
		}
	}
	return env // with no PATH, programs are looked for in the system's folders, which one of ours would hide
}

// linkOwnCommand returns a folder in which "openclaw" is this binary.
func (in *instance) linkOwnCommand() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	state, err := in.api.StateDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(state, "bin")
	link := filepath.Join(dir, "openclaw")
	if runtime.GOOS == "windows" {
		link += ".exe"
	}
	if target, _ := os.Readlink(link); target == binary {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// A rename replaces an earlier build's link while other processes may be using it.
	draft := link + "." + rand.Text()
	if err := os.Symlink(binary, draft); err != nil {
		return "", err
	}
	return dir, os.Rename(draft, link)
}
