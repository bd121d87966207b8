package engine

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"reflect"
	"sync"
)

// Host is what the operations of one VM share. All that it holds is closed when the VM dies. It is safe for any
// goroutine.
type Host struct {
	// HTTP is Options.HTTP.
	HTTP *http.Client

	vm      *VM
	workers sync.WaitGroup
	closed  chan struct{}

	mu      sync.Mutex
	ended   bool
	dir     string
	handles map[int]io.Closer
	lastID  int
	states  map[reflect.Type]any
}

// firstHandle leaves 0, 1 and 2 to the standard streams, so that a handle can serve as a file descriptor.
const firstHandle = 3

func newHost(vm *VM) *Host {
	h := &Host{
		HTTP: vm.options.HTTP, vm: vm, closed: make(chan struct{}), dir: vm.options.Dir,
		handles: map[int]io.Closer{}, lastID: firstHandle - 1, states: map[reflect.Type]any{},
	}
	context.AfterFunc(vm.ctx, h.end)
	return h
}

// Host is for Go code that hands JavaScript a handle outside an operation.
func (vm *VM) Host() *Host { return vm.host }

// end closes handles side by side, since one may wait for another.
func (h *Host) end() {
	h.mu.Lock()
	h.ended = true
	for id, handle := range h.handles {
		h.workers.Go(func() { h.contain(func() { handle.Close() }) })
		delete(h.handles, id)
	}
	h.mu.Unlock()
	h.workers.Wait()
	close(h.closed)
}

// Context ends when the VM dies.
func (h *Host) Context() context.Context { return h.vm.ctx }

// Options are those of the VM, with defaults filled in.
func (h *Host) Options() *Options { return &h.vm.options }

// Go runs work on a goroutine that VM.Close waits for. The context ends when the VM dies.
func (h *Host) Go(work func(ctx context.Context)) {
	run := func() { h.contain(func() { work(h.vm.ctx) }) }
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ended {
		go run() // It may have something to clean up.
		return
	}
	h.workers.Go(run)
}

func (h *Host) contain(work func()) {
	defer func() {
		if fault := recover(); fault != nil {
			h.vm.options.Logger.Error("work begun by JavaScript failed", "error", fault)
		}
	}()
	work()
}

// Add keeps a handle and returns its number. A dead VM closes it at once.
func (h *Host) Add(handle io.Closer) int {
	h.mu.Lock()
	h.lastID++
	id, ended := h.lastID, h.ended
	if !ended {
		h.handles[id] = handle
	}
	h.mu.Unlock()
	if ended {
		handle.Close()
	}
	return id
}

// Handle finds a handle by its number. The error is EBADF if it is gone or is not a T.
func Handle[T any](h *Host, id int) (T, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	handle, ok := h.handles[id].(T)
	if !ok {
		return handle, errBadHandle
	}
	return handle, nil
}

// Release closes a handle and forgets it. Releasing one that is gone does nothing.
func (h *Host) Release(id int) error {
	h.mu.Lock()
	handle := h.handles[id]
	delete(h.handles, id)
	h.mu.Unlock()
	if handle == nil {
		return nil
	}
	return handle.Close()
}

// Forget drops a handle without closing it.
func (h *Host) Forget(id int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.handles, id)
}

// State is the VM's one value of a type, zero at first. If *T is an io.Closer, it is closed when the VM dies.
func State[T any](h *Host) *T {
	h.mu.Lock()
	state, found := h.states[reflect.TypeFor[T]()]
	if !found {
		state = new(T)
		h.states[reflect.TypeFor[T]()] = state
	}
	h.mu.Unlock()
	if closer, ok := state.(io.Closer); ok && !found {
		h.Add(stateCloser{closer})
	}
	return state.(*T)
}

// stateCloser keeps Handle from finding a state by its number.
type stateCloser struct{ io.Closer }

// Dir is the VM's working directory. The process's own is never changed.
func (h *Host) Dir() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.dir
}

// SetDir changes the VM's working directory.
func (h *Host) SetDir(dir string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.dir = dir
}

// Abs resolves a path against the VM's working directory. An empty path stays empty, so that using it fails.
func (h *Host) Abs(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(h.Dir(), path)
}
