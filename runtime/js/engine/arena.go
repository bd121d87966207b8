package engine

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
	"modernc.org/memory"
)

// arena is the heap of one realm, apart from Go's. Having its own allocator, a realm shares no lock with another,
// and can be released in any state without running its finalizers.
type arena struct {
	allocator memory.Allocator
	large     map[uintptr]lib.Tsize_t // The sizes that were asked for.
	limit     int
	used      int
	exhausted func() // Does not return, so the interpreter never sees an allocation fail.
}

// A block above largeBlock gets a mapping of up to twice its size. The rest is never touched, so it is not counted.
const largeBlock = 32 << 10

// at is the C value at an address.
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// bytesAt is a view of C memory.
func bytesAt(address uintptr, length int) []byte {
	if length == 0 {
		return nil
	}
	return unsafe.Slice(at[byte](address), length)
}

// reserve checks that the heap may grow by size.
func (h *arena) reserve(size lib.Tsize_t) {
	if size > lib.Tsize_t(max(h.limit-h.used, 0)) {
		h.exhausted()
	}
}

// charge counts memory that is held for the realm elsewhere.
func (h *arena) charge(size int) {
	h.reserve(lib.Tsize_t(size))
	h.used += size
}

// account also tells QuickJS, which times its garbage collection by the size in state.
func (h *arena) account(state uintptr, change int) {
	h.used += change
	at[lib.TJSMallocState](state).Fmalloc_size += lib.Tsize_t(change)
}

func (h *arena) malloc(tls *libc.TLS, state uintptr, size lib.Tsize_t) uintptr {
	return h.realloc(tls, state, 0, size)
}

func (h *arena) free(tls *libc.TLS, state, block uintptr) { h.realloc(tls, state, block, 0) }

func (h *arena) realloc(tls *libc.TLS, state, block uintptr, size lib.Tsize_t) uintptr {
	before := h.usableSize(tls, block)
	if size > before {
		h.reserve(size - before)
	}
	moved, err := h.allocator.UintptrRealloc(block, int(size))
	if err != nil {
		h.exhausted()
	}
	delete(h.large, block)
	if memory.UintptrUsableSize(moved) > largeBlock {
		h.large[moved] = size
	}
	h.account(state, int(h.usableSize(tls, moved))-int(before))
	return moved
}

func (h *arena) usableSize(_ *libc.TLS, block uintptr) lib.Tsize_t {
	if size := memory.UintptrUsableSize(block); size <= largeBlock {
		return lib.Tsize_t(size)
	}
	return h.large[block]
}

// scratch is zeroed memory for Go's own use, which the limit does not count.
func (h *arena) scratch(size int) uintptr {
	block, err := h.allocator.UintptrCalloc(max(size, 1))
	if err != nil {
		h.exhausted()
	}
	return block
}

// copyIn copies data to scratch memory, with a NUL after it.
func copyIn[T string | []byte](h *arena, data T) uintptr {
	block := h.scratch(len(data) + 1)
	copy(bytesAt(block, len(data)), data)
	return block
}

func (h *arena) drop(block uintptr) {
	_ = h.allocator.UintptrFree(block) // If unmapping fails, releasing the heap tries again.
}
