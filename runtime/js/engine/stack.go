package engine

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// stackHook turns the stack that QuickJS gives an error into an accessor. Its text then takes V8's form and the source
// map's positions, and costs nothing until it is read.
type stackHook struct {
	getter  uintptr
	setter  value
	thrower value  // A native that throws, since only then does QuickJS build the stack at once.
	taking  bool   // The next stack is for rawStack.
	taken   string // And here it is.
}

// The flags of a property that JavaScript defines with a getter and a setter, and of a stack that QuickJS defines.
const (
	accessorFlags = lib.MJS_PROP_HAS_GET | lib.MJS_PROP_HAS_SET | lib.MJS_PROP_HAS_CONFIGURABLE |
		lib.MJS_PROP_CONFIGURABLE | lib.MJS_PROP_HAS_ENUMERABLE
	backtraceFlags = lib.MJS_PROP_HAS_VALUE | lib.MJS_PROP_HAS_CONFIGURABLE | lib.MJS_PROP_CONFIGURABLE |
		lib.MJS_PROP_HAS_WRITABLE | lib.MJS_PROP_WRITABLE | lib.MJS_PROP_HAS_ENUMERABLE
)

// hookStacks makes errors exotic objects, which is the one way to learn of those that the interpreter itself throws.
func (r *realm) hookStacks() {
	r.stacks.getter = r.callback(func(_ *libc.TLS, _ uintptr, this value, _ int32, _ uintptr, _ int32, data uintptr) value {
		return r.hook("readStack", r.dup(this), r.dup(*at[value](data)))
	})
	setter := r.callback(func(_ *libc.TLS, _ uintptr, this value, _ int32, argv uintptr) value {
		return r.hook("writeStack", r.dup(this), r.dup(*at[value](argv)))
	})
	r.stacks.setter = lib.XJS_NewCFunction2(r.tls, r.ctx, setter, 0, 1, lib.EJS_CFUNC_generic, 0)
	noMessage := r.heap.scratch(1)
	thrower := r.callback(func(*libc.TLS, uintptr, value, int32, uintptr) value {
		return lib.XJS_ThrowTypeError(r.tls, r.ctx, noMessage, 0)
	})
	r.stacks.thrower = lib.XJS_NewCFunction2(r.tls, r.ctx, thrower, 0, 0, lib.EJS_CFUNC_generic, 0)

	methods := r.heap.scratch(int(unsafe.Sizeof(lib.TJSClassExoticMethods{})))
	at[lib.TJSClassExoticMethods](methods).Fdefine_own_property = r.callback(r.defineOnError)
	classes := at[lib.TJSRuntime](r.runtime).Fclass_array
	at[lib.TJSClass](classes + uintptr(lib.EJS_CLASS_ERROR)*unsafe.Sizeof(lib.TJSClass{})).Fexotic = methods
}

// defineOnError is called for each new property of an error.
func (r *realm) defineOnError(_ *libc.TLS, _ uintptr, object value, key lib.TJSAtom, v, get, set value, flags int32) int32 {
	if key != lib.EJS_ATOM_stack || flags != backtraceFlags {
		return lib.XJS_DefineProperty(r.tls, r.ctx, object, key, v, get, set, flags|lib.MJS_PROP_NO_EXOTIC)
	}
	if r.stacks.taking {
		r.stacks.taken = r.toString(v)
		return 1
	}
	return r.defineStack(object, v)
}

// defineStack gives an object a stack that is made from the raw one when it is read.
func (r *realm) defineStack(object, raw value) int32 {
	data := r.tls.Alloc(valueSize)
	defer r.tls.Free(valueSize)
	*at[value](data) = raw
	getter := lib.XJS_NewCFunctionData(r.tls, r.ctx, r.stacks.getter, 0, 0, 1, data)
	defer r.free(getter)
	return lib.XJS_DefineProperty(r.tls, r.ctx, object, lib.EJS_ATOM_stack, r.undefined, getter, r.stacks.setter,
		accessorFlags|lib.MJS_PROP_NO_EXOTIC)
}

// rawStack is the present stack as QuickJS writes it: a line for each frame, innermost first.
func (r *realm) rawStack() string {
	if r.stacks.getter == 0 || r.stacks.taking {
		return ""
	}
	r.stacks.taking, r.stacks.taken = true, ""
	defer func() { r.stacks.taking = false }()
	r.call(r.stacks.thrower)
	r.free(r.catch())
	return r.stacks.taken
}

// framesThrough counts the lines of rawStack up to and including the innermost call of a function; 0 if it has none.
func (r *realm) framesThrough(function value) int {
	count := 1 // The thrower's.
	for frame := at[lib.TJSRuntime](r.runtime).Fcurrent_stack_frame; frame != 0; {
		count++
		if at[lib.TJSStackFrame](frame).Fcur_func == function {
			return count
		}
		frame = at[lib.TJSStackFrame](frame).Fprev_frame
	}
	return 0
}
