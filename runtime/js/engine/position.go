package engine

import (
	"encoding/binary"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// activeFrames reads the positions of the running functions from QuickJS's own structures. Unlike rawStack it runs no
// interpreter code, so it is safe in the middle of an allocation. The innermost position is that of the last call.
func (r *realm) activeFrames() []frame {
	if r.ctx == 0 {
		return nil
	}
	var frames []frame
	for next := at[lib.TJSRuntime](r.runtime).Fcurrent_stack_frame; next != 0; {
		active := at[lib.TJSStackFrame](next)
		next = active.Fprev_frame
		code := r.bytecodeOf(active.Fcur_func)
		if code == nil {
			continue
		}
		f := frame{File: libc.GoString(lib.XJS_AtomToCStringLen(r.tls, r.ctx, 0, code.Fdebug.Ffilename))}
		offset := active.Fcur_pc - code.Fbyte_code_buf - 1
		if offset >= uintptr(code.Fbyte_code_len) { // It has made no call yet.
			offset = 0
		}
		f.Line, f.Column = position(bytesAt(code.Fdebug.Fpc2line_buf, int(code.Fdebug.Fpc2line_len)), int(offset))
		frames = append(frames, f)
	}
	return frames
}

func (r *realm) bytecodeOf(function value) *lib.TJSFunctionBytecode {
	class := r.tls.Alloc(int(unsafe.Sizeof(lib.TJSClassID(0))))
	defer r.tls.Free(int(unsafe.Sizeof(lib.TJSClassID(0))))
	code := lib.XJS_GetAnyOpaque(r.tls, function, class) // A function's bytecode lies where other objects keep this.
	switch int(*at[lib.TJSClassID](class)) {
	case lib.EJS_CLASS_BYTECODE_FUNCTION, lib.EJS_CLASS_GENERATOR_FUNCTION, lib.EJS_CLASS_ASYNC_FUNCTION,
		lib.EJS_CLASS_ASYNC_GENERATOR_FUNCTION:
		return at[lib.TJSFunctionBytecode](code)
	}
	return nil
}

// position finds a bytecode offset in a function's table of lines: where the function begins, and then steps.
func position(table []byte, offset int) (line, column int) {
	unsigned := func() int {
		n, size := binary.Uvarint(table)
		table = table[max(size, min(1, len(table))):]
		return int(n)
	}
	signed := func() int {
		n := unsigned()
		return n>>1 ^ -(n & 1)
	}
	line, column = unsigned()+1, unsigned()+1
	for pc := 0; len(table) > 0; {
		op := int(table[0]) - lib.MPC2LINE_OP_FIRST
		table = table[1:]
		lines := op%lib.MPC2LINE_RANGE + lib.MPC2LINE_BASE
		if op < 0 {
			pc += unsigned()
			lines = signed()
		} else {
			pc += op / lib.MPC2LINE_RANGE
		}
		if offset < pc {
			break
		}
		line, column = line+lines, column+signed()
	}
	return line, column
}
