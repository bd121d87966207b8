package engine

import (
	"encoding/json"
	"log/slog"
	"maps"
	"strings"
	"time"

	lib "modernc.org/libquickjs"
)

// natives are what require("internal/native") gives. js/internal/native.d.ts describes them.
func (vm *VM) natives() map[string]native {
	all := vm.loopNatives()
	maps.Copy(all, vm.moduleNatives())
	maps.Copy(all, vm.stackNatives())
	maps.Copy(all, vm.js.textNatives())
	maps.Copy(all, vm.js.valueNatives())
	return all
}

// procedure is a native with no result.
func (r *realm) procedure(run func(args []value)) native {
	return func(args []value) value {
		run(args)
		return r.undefined
	}
}

// data is a Go value as a JavaScript one.
func (r *realm) data(v any) value {
	encoded, _ := json.Marshal(v) // Natives pass only types that encode.
	return r.parseJSON(encoded)
}

func (vm *VM) loopNatives() map[string]native {
	r := vm.js
	return map[string]native{
		"call": func(a []value) value {
			return r.parseJSON(vm.callOp(r.toString(a[0]), []byte(r.toString(a[1]))))
		},
		"start": func(a []value) value { return r.int(vm.startOp(r.toString(a[0]), []byte(r.toString(a[1])))) },
		"timer": func(a []value) value {
			return r.int(vm.tasks.addTimer(time.Duration(r.toFloat(a[0]) * float64(time.Millisecond))))
		},
		"cancel":    r.procedure(func(a []value) { vm.endTask(r.toInt(a[0])) }),
		"ref":       r.procedure(func(a []value) { vm.tasks.setReferenced(r.toInt(a[0]), r.toBool(a[1])) }),
		"wantTicks": r.procedure(func([]value) { vm.ticks = true }),
		"finish":    r.procedure(func(a []value) { vm.finishCall(r.toInt(a[0]), r.toBool(a[1]), r.toString(a[2])) }),
		"exit":      r.procedure(func(a []value) { vm.exit(int(r.toInt(a[0]))) }),
		"note":      r.procedure(func(a []value) { vm.note(Note{Op: r.toString(a[0]), Detail: r.toString(a[1])}) }),
		"log":       r.procedure(func(a []value) { vm.log(r.toString(a[0]), r.toString(a[1])) }),
		"report":    r.procedure(func(a []value) { vm.report(r.toString(a[0]), parseException(r.toString(a[1]))) }),
		"collect":   r.procedure(func([]value) { lib.XJS_RunGC(r.tls, r.runtime) }),
		"memory":    func([]value) value { return r.data([]int{r.heap.used, r.heap.limit}) },
	}
}

func (vm *VM) moduleNatives() map[string]native {
	r := vm.js
	return map[string]native{
		"load":    func(a []value) value { return vm.loadModule(r.toString(a[0])) },
		"compile": func(a []value) value { return r.eval(wrap(r.toString(a[0])), r.toString(a[1]), 0) },
		"intl": func(a []value) value {
			return r.parseJSON(encodeOutcome(vm.intl.call(r.toString(a[0]))))
		},
	}
}

func (vm *VM) stackNatives() map[string]native {
	r := vm.js
	return map[string]native{
		"rawStack": func(a []value) value {
			lines := strings.SplitAfterN(r.rawStack(), "\n", max(r.framesThrough(a[0]), 2)+1)
			return r.string(lines[len(lines)-1])
		},
		"setStack": r.procedure(func(a []value) { r.defineStack(a[0], a[1]) }),
		"frames":   func(a []value) value { return r.data(vm.maps.frames(r.toString(a[0]))) },
	}
}

// valueNatives tell what JavaScript cannot learn about a value, for util.inspect and util.types.
func (r *realm) valueNatives() map[string]native {
	return map[string]native{
		"classOf": func(a []value) value { return r.int(int32(lib.XJS_GetClassID(r.tls, a[0]))) },
		"promiseState": func(a []value) value {
			return r.array(r.int(lib.XJS_PromiseState(r.tls, r.ctx, a[0])), lib.XJS_PromiseResult(r.tls, r.ctx, a[0]))
		},
		"proxyParts": func(a []value) value {
			proxy := lib.XJS_GetOpaque(r.tls, a[0], uint32(lib.EJS_CLASS_PROXY))
			if proxy == 0 {
				return r.undefined
			}
			return r.array(r.dup(at[lib.TJSProxyData](proxy).Ftarget), r.dup(at[lib.TJSProxyData](proxy).Fhandler))
		},
	}
}

// exit names the place only in a gateway, where an exit is a fault. For a command it is the normal end.
func (vm *VM) exit(code int) {
	if vm.options.Stdout != nil {
		vm.kill(&ExitError{Code: code})
		panic(unwind{})
	}
	vm.die(&ExitError{Code: code})
}

func (vm *VM) log(levelName, message string) {
	var level slog.Level
	_ = level.UnmarshalText([]byte(levelName)) // An unknown name leaves it at info.
	vm.options.Logger.Log(vm.ctx, level, message)
}

// report logs what nothing caught.
func (vm *VM) report(kind string, exception *Exception) {
	vm.options.Logger.Error(kind + ": " + exception.Error())
	if exception.Stack != "" {
		vm.options.Logger.Debug(exception.Stack)
	}
}
