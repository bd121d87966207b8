package engine

import (
	"cmp"
	"embed"
	"errors"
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
		function := r.load(script, file)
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

func (r *realm) load(script Script, file string) value {
	if script.Bytecode == nil {
		return r.eval(wrap(script.Source), file, 0)
	}
	data := copyIn(&r.heap, script.Bytecode)
	defer r.heap.drop(data)
	compiled := lib.XJS_ReadObject(r.tls, r.ctx, data, lib.Tsize_t(len(script.Bytecode)), lib.MJS_READ_OBJ_BYTECODE)
	if r.threw() {
		return compiled
	}
	return lib.XJS_EvalFunction(r.tls, r.ctx, compiled)
}

// Compile turns a script's Source into Bytecode, which loads several times faster. Bytecode holds the script's File,
// and is good only for the version of QuickJS that made it.
func Compile(script Script) (bytecode []byte, err error) {
	r := newRealm(4*DefaultMemoryLimit, func() {}, func() { panic(ErrMemory) })
	defer r.release()
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("compiling %s: %v", script.File, fault)
		}
	}()
	r.open()
	compiled := r.eval(wrap(script.Source), script.File, lib.MJS_EVAL_FLAG_COMPILE_ONLY)
	if r.threw() {
		thrown := r.catch()
		frames := newSourceMaps(map[string]Script{script.File: script}).frames(r.toString(lib.XGetProperty(r.tls, r.ctx, thrown, lib.EJS_ATOM_stack)))
		return nil, &Exception{Message: r.toString(thrown), Where: blame(frames)}
	}
	size := r.heap.scratch(8)
	data := lib.XJS_WriteObject(r.tls, r.ctx, size, compiled, lib.MJS_WRITE_OBJ_BYTECODE)
	if data == 0 {
		return nil, errors.New(r.toString(r.catch()))
	}
	return append(bytecode, bytesAt(data, int(*at[lib.Tsize_t](size)))...), nil
}
