package gomodule

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
)

// Files is a folder's content, by names with forward slashes.
type Files map[string][]byte

// Write puts the files under dir.
func (f Files) Write(dir string) error {
	for name, data := range f {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Read adds the regular files in and below a folder of from.
func (f Files) Read(from fs.FS, top string) error {
	return fs.WalkDir(from, top, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			f[name], err = fs.ReadFile(from, name)
		}
		return err
	})
}

// AreIn reports whether dir holds exactly these files.
func (f Files) AreIn(dir string) bool {
	found := Files{}
	return found.Read(os.DirFS(dir), ".") == nil && maps.EqualFunc(found, f, bytes.Equal)
}

// CheckReplace reports why a module cannot be written to dir, which must be absent, empty or a generated module.
func CheckReplace(dir string) error {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.IsDir() {
		return fmt.Errorf("cannot write a module to %s: it is not a folder", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot write a module to %s: %w", dir, cause(err))
	}
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if len(entries) > 0 && !bytes.HasPrefix(goMod, []byte(marker)) {
		return fmt.Errorf("cannot write a module to %s: the folder holds files that openclaw did not generate", dir)
	}
	return nil
}

// Replace writes a module into dir, after removing the given folders of an earlier one. Other files there, such as .git, stay.
func (f Files) Replace(dir string, folders ...string) error {
	if err := CheckReplace(dir); err != nil {
		return err
	}
	for _, folder := range folders {
		if err := os.RemoveAll(filepath.Join(dir, folder)); err != nil {
			return err
		}
	}
	// The marker comes first, so that a folder that was left half written is still ours.
	if err := (Files{"go.mod": f["go.mod"]}).Write(dir); err != nil {
		return err
	}
	return f.Write(dir)
}

// Keep writes the module into dir, in place of an earlier one. folders are those that its main package may have.
func (m *Module) Keep(dir string, folders ...string) error {
	return m.Files.Replace(dir, append(folders, runtimeFolder, modulesFolder)...)
}

// SDK returns a small module that stands for the compiler's own while a plugin is edited and tested:
// the plugin API and its test packages, which need only the standard library.
func SDK(sources fs.FS) (Files, error) {
	needed, err := NeededGo(sources)
	if err != nil {
		return nil, err
	}
	files := Files{"go.mod": fmt.Appendf(nil, "%s\n\nmodule %s\n\ngo %s\n", marker, RuntimePath, needed)}
	t := &tree{path: RuntimePath, files: sources, packages: map[string]*sourcePackage{}}
	var diags diag.List
	for _, importPath := range t.packagesUnder(apiFolder) {
		maps.Copy(files, t.read(strings.TrimPrefix(importPath, RuntimePath+"/"), &diags).files)
	}
	if diags.HasErrors() {
		return nil, errors.New(diags.Sorted()[0].Message)
	}
	return files, nil
}
