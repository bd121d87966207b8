package engine

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// maxStackSlots is about the call depth of Node.js, and far below what would overflow a goroutine's stack.
const maxStackSlots = 10000

// value is a counted reference to a JavaScript value. Who gets one as a result frees it; an argument is borrowed.
type value = lib.TJSValue

const valueSize = int(unsafe.Sizeof(*new(value)))

// realm is QuickJS's C interface in Go's terms. The wrapper modernc.org/quickjs is not used here: it has no rejection
// tracker, no file names in stacks and no allocator of the caller's.
type realm struct {
	heap       arena
	tls        *libc.TLS
	runtime    uintptr
	ctx        uintptr
	undefined  value
	checkpoint func()
	callbacks  []any // Keeps alive the functions whose addresses C holds.
	hooks      value // The functions of internal/hooks.
	stacks     stackHook
	rejections rejections
}

func newRealm(memoryLimit int, checkpoint, exhausted func()) *realm {
	heap := arena{limit: memoryLimit, exhausted: exhausted, large: map[uintptr]lib.Tsize_t{}}
	return &realm{heap: heap, tls: libc.NewTLS(), checkpoint: checkpoint}
}

func (r *realm) open() {
	allocator := r.heap.scratch(int(unsafe.Sizeof(lib.TJSMallocFunctions{})))
	*at[lib.TJSMallocFunctions](allocator) = lib.TJSMallocFunctions{
		Fjs_malloc:             r.callback(r.heap.malloc),
		Fjs_free:               r.callback(r.heap.free),
		Fjs_realloc:            r.callback(r.heap.realloc),
		Fjs_malloc_usable_size: r.callback(r.heap.usableSize),
	}
	r.runtime = lib.XJS_NewRuntime2(r.tls, allocator, 0)
	lib.XJS_SetMaxStackSize(r.tls, r.runtime, maxStackSlots)
	lib.XJS_SetInterruptHandler(r.tls, r.runtime, r.callback(func(*libc.TLS, uintptr, uintptr) int32 {
		r.checkpoint()
		r.collectInTime()
		return 0
	}), 0)
	r.ctx = lib.XJS_NewContext(r.tls, r.runtime)
	r.undefined = r.eval("undefined", "", 0)
}

// collectInTime brings forward a collection that is planned for after the limit, lest garbage alone exhaust the heap.
func (r *realm) collectInTime() {
	if planned := &at[lib.TJSRuntime](r.runtime).Fmalloc_gc_threshold; *planned > lib.Tsize_t(r.heap.limit-r.heap.limit/16) {
		*planned = min(*planned, lib.Tsize_t(max(r.heap.limit-r.heap.limit/16, r.heap.used+(r.heap.limit-r.heap.used)/2)))
	}
}

func (r *realm) release() {
	r.tls.Close()
	_ = r.heap.allocator.Close() // Nothing can be done about memory that the system will not take back.
}

// callback is a Go function as a C function pointer, which in translated C is the address of its closure.
func (r *realm) callback(function any) uintptr {
	r.callbacks = append(r.callbacks, function)
	return (*[2]uintptr)(unsafe.Pointer(&function))[1]
}

func (r *realm) free(v value)      { lib.XFreeValue(r.tls, r.ctx, v) }
func (r *realm) dup(v value) value { return lib.XDupValue(r.tls, r.ctx, v) }
func (r *realm) int(n int32) value { return lib.XNewInt32(r.tls, r.ctx, n) }
func (r *realm) threw() bool       { return lib.XJS_HasException(r.tls, r.ctx) != 0 }
func (r *realm) catch() value      { return lib.XJS_GetException(r.tls, r.ctx) }

func (r *realm) toBool(v value) bool { return lib.XJS_ToBool(r.tls, r.ctx, v) > 0 }

func (r *realm) toFloat(v value) float64 {
	out := r.tls.Alloc(8)
	defer r.tls.Free(8)
	lib.XJS_ToFloat64(r.tls, r.ctx, out, v)
	return *at[float64](out)
}

func (r *realm) toInt(v value) int32 { return int32(r.toFloat(v)) }

func (r *realm) string(text string) value {
	data := copyIn(&r.heap, text)
	defer r.heap.drop(data)
	return lib.XJS_NewStringLen(r.tls, r.ctx, data, lib.Tsize_t(len(text)))
}

// toString gives valid UTF-8: half a surrogate pair becomes U+FFFD.
func (r *realm) toString(v value) string {
	length := r.tls.Alloc(8)
	defer r.tls.Free(8)
	data := lib.XJS_ToCStringLen2(r.tls, r.ctx, length, v, 0)
	if data == 0 {
		r.free(r.catch())
		return ""
	}
	defer lib.XJS_FreeCString(r.tls, r.ctx, data)
	return wellFormed(bytesAt(data, int(*at[lib.Tsize_t](length))))
}

// wellFormed replaces the three bytes in which QuickJS writes a lone surrogate.
func wellFormed(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	var out strings.Builder
	for len(text) > 0 {
		char, size := utf8.DecodeRune(text)
		if char == utf8.RuneError {
			size = min(3, len(text))
		}
		out.WriteRune(char)
		text = text[size:]
	}
	return out.String()
}

// toBytes is a view of a typed array, valid until JavaScript next runs.
func (r *realm) toBytes(array value) []byte {
	out := r.tls.Alloc(24)
	defer r.tls.Free(24)
	buffer := lib.XJS_GetTypedArrayBuffer(r.tls, r.ctx, array, out, out+8, 0)
	defer r.free(buffer)
	if r.threw() {
		r.free(r.catch())
		return nil
	}
	data := lib.XJS_GetArrayBuffer(r.tls, r.ctx, out+16, buffer)
	return bytesAt(data+uintptr(*at[lib.Tsize_t](out)), int(*at[lib.Tsize_t](out + 8)))
}

func (r *realm) arrayBuffer(data string) value {
	block := copyIn(&r.heap, data)
	defer r.heap.drop(block)
	return lib.XJS_NewArrayBufferCopy(r.tls, r.ctx, block, lib.Tsize_t(len(data)))
}

func (r *realm) parseJSON(text []byte) value {
	if !utf8.Valid(text) { // Go passes on the bytes of a json.RawMessage, which QuickJS would refuse.
		text = []byte(decodeUTF8(text))
	}
	data := copyIn(&r.heap, text)
	defer r.heap.drop(data)
	return lib.XJS_ParseJSON(r.tls, r.ctx, data, lib.Tsize_t(len(text)), data+uintptr(len(text)))
}

// array takes over its elements.
func (r *realm) array(elements ...value) value {
	array := lib.XJS_NewArray(r.tls, r.ctx)
	for i, element := range elements {
		lib.XJS_SetPropertyUint32(r.tls, r.ctx, array, uint32(i), element)
	}
	return array
}

func (r *realm) eval(source, file string, flags int32) value {
	text, name := copyIn(&r.heap, source), copyIn(&r.heap, file)
	defer r.heap.drop(text)
	defer r.heap.drop(name)
	return lib.XJS_Eval(r.tls, r.ctx, text, lib.Tsize_t(len(source)), name, flags)
}

// call takes over its arguments.
func (r *realm) call(function value, args ...value) value {
	size := max(len(args), 1) * valueSize
	argv := r.tls.Alloc(size)
	defer r.tls.Free(size)
	copy(unsafe.Slice(at[value](argv), len(args)), args)
	result := lib.XJS_Call(r.tls, r.ctx, function, r.undefined, int32(len(args)), argv)
	for _, arg := range args {
		r.free(arg)
	}
	return result
}

// hook calls a function of internal/hooks, and takes over its arguments.
func (r *realm) hook(name string, args ...value) value {
	key := copyIn(&r.heap, name)
	defer r.heap.drop(key)
	function := lib.XJS_GetPropertyStr(r.tls, r.ctx, r.hooks, key)
	defer r.free(function)
	return r.call(function, args...)
}

// nativeArity is how many arguments a native may read: QuickJS fills what is left out with undefined.
const nativeArity = 4

// native is a Go function that JavaScript calls with values, not JSON.
type native func(args []value) value

// object makes the JavaScript object that holds natives.
func (r *realm) object(natives map[string]native) value {
	object := lib.XJS_NewObject(r.tls, r.ctx)
	for name, function := range natives {
		pointer := r.callback(func(_ *libc.TLS, _ uintptr, _ value, _ int32, argv uintptr) value {
			r.checkpoint()
			return function(unsafe.Slice(at[value](argv), nativeArity))
		})
		key := copyIn(&r.heap, name)
		wrapped := lib.XJS_NewCFunction2(r.tls, r.ctx, pointer, key, nativeArity, lib.EJS_CFUNC_generic, 0)
		lib.XJS_SetPropertyStr(r.tls, r.ctx, object, key, wrapped)
		r.heap.drop(key)
	}
	return object
}

// runJob runs one microtask, and reports whether there was one.
func (r *realm) runJob() bool { return lib.XJS_ExecutePendingJob(r.tls, r.runtime, 0) != 0 }
