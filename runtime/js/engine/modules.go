package engine

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"strings"

	lib "modernc.org/libquickjs"
)

//go:embed js
var ownModules embed.FS

// A module is wrapped without a line break, so that its lines keep their numbers.
const (
	modulePrefix = "(function (exports, require, module, __filename, __dirname) {"
	moduleSuffix = "\n})"
)

func wrap(source string) string {
	source = strings.TrimPrefix(source, "\ufeff")
	if strings.HasPrefix(source, "#!") {
		source = "//" + source[2:]
	}
	return modulePrefix + source + moduleSuffix
}

// boot runs the loader, which loads the rest.
func (vm *VM) boot() error {
	r := vm.js
	r.hookStacks()
	r.trackRejections()
	vm.watchdog.start()
	loader, _, _ := vm.findModule("internal/loader")
	exports := lib.XJS_NewObject(r.tls, r.ctx)
	r.free(r.call(r.eval(wrap(loader), runtimePrefix+"internal/loader", 0), r.dup(exports)))
	r.hooks = exports
	r.hooks = r.hook("boot", r.object(vm.natives()))
	for _, name := range vm.options.Preload {
		if !r.threw() {
			r.free(r.hook("preload", r.string(name)))
		}
	}
	vm.watchdog.pause()
	if r.threw() {
		return fmt.Errorf("starting JavaScript: %s", r.toString(r.catch()))
	}
	return nil
}

// findModule looks in the folders. id is the name with "/index" if that is what it found.
func (vm *VM) findModule(name string) (source, id string, found bool) {
	if data, err := ownModules.ReadFile("js/" + name + ".js"); err == nil {
		return string(data), name, true
	}
	for _, folder := range vm.options.Modules {
		for _, id := range []string{name, name + "/index"} {
			file, inside := strings.CutPrefix(id, folder.Prefix+"/")
			if !inside && folder.Prefix != "" {
				continue
			}
			if data, err := fs.ReadFile(folder.FS, file+".js"); err == nil {
				return string(data), id, true
			}
		}
	}
	return "", "", false
}

// loadModule gives [function, id] for a module of a folder, [function, id, file] for a script, and otherwise undefined.
func (vm *VM) loadModule(name string) value {
	r := vm.js
	if script, ok := vm.options.Scripts[name]; ok {
		file := cmp.Or(script.File, name)
		vm.watchdog.pause() // Parsing a large bundle on a small board is slow, but it ends.
		function := r.eval(wrap(script.Source), file, 0)
		vm.watchdog.resume()
		if r.threw() {
			return function
		}
		return r.array(function, r.string(name), r.string(file))
	}
	source, id, found := vm.findModule(name)
	if !found {
		return r.undefined
	}
	function := r.eval(wrap(source), runtimePrefix+id, 0)
	if r.threw() {
		return function
	}
	return r.array(function, r.string(id))
}
