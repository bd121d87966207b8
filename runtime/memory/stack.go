package memory

// A stack grows in powers of two, so this frame makes it 32 KiB.
const deepFrame = 20 << 10

// GrowStack gives the calling goroutine the stack that a query of SQLite or a turn needs, in one step.
// Go would get there by doubling, and each time walk and copy all the frames.
func GrowStack() { occupy(false) }

// occupy has a large frame whether or not it is used, and so need not clear it.
//
//go:noinline
func occupy(use bool) {
	if use {
		var frame [deepFrame]byte
		keep(frame[:])
	}
}

//go:noinline
func keep([]byte) {}
