// Package engine runs JavaScript in QuickJS: one VM, one event loop and one heap for each plugin.
//
// A VM belongs to the goroutine that runs its loop. Go work runs elsewhere and posts its result, and data crosses as
// JSON. A VM that runs too long or grows too large dies as a whole, and its owner makes a new one.
package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// The causes of a VM's death, for errors.Is.
var (
	ErrClosed   = errors.New("the JavaScript engine was closed")
	ErrDeadline = errors.New("JavaScript ran too long without a pause")
	ErrMemory   = errors.New("JavaScript ran out of memory")
)

// ExitError is the cause of death of a VM whose script called process.exit.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("JavaScript called process.exit(%d)", e.Code) }

// closeGrace is how long Close waits for work that ignores its context.
const closeGrace = 5 * time.Second

// VM is a JavaScript realm with its event loop. Its methods are safe for any goroutine, but a synchronous operation
// must not wait for the VM that called it.
type VM struct {
	options Options
	host    *Host
	ctx     context.Context
	cancel  context.CancelCauseFunc
	dead    atomic.Bool   // Read by the interpreter, for which a context is too slow.
	stopped chan struct{} // Closed when the loop has ended and the heap is free.
	wake    chan struct{}
	callIDs atomic.Int32

	mu     sync.Mutex
	posted []func()
	notes  []Note

	// The rest belongs to the loop.
	js       *realm
	watchdog watchdog
	tasks    tasks
	calls    map[int32]chan<- callResult
	idlers   []chan<- struct{}
	maps     sourceMaps
	intl     intlRealm
	ticks    bool // Callbacks of process.nextTick wait.
}

// New starts a VM and loads the modules that options.Preload names.
func New(options Options) (*VM, error) {
	options = options.withDefaults()
	vm := &VM{
		options: options,
		stopped: make(chan struct{}),
		wake:    make(chan struct{}, 1),
		calls:   map[int32]chan<- callResult{},
		tasks:   tasks{pending: map[int32]*task{}},
		maps:    newSourceMaps(options.Scripts),
	}
	vm.ctx, vm.cancel = context.WithCancelCause(context.Background())
	vm.host = newHost(vm)
	booted := make(chan struct{})
	go vm.run(booted)
	select {
	case <-booted:
		return vm, nil
	case <-vm.Done():
		return nil, errors.Join(vm.Err(), vm.Close())
	}
}

// Done is closed when the VM has died or been closed.
func (vm *VM) Done() <-chan struct{} { return vm.ctx.Done() }

// Err is nil while the VM lives, and then why it ended.
func (vm *VM) Err() error { return context.Cause(vm.ctx) }

// Close ends the VM, and waits until its handles are closed and its goroutines have returned.
func (vm *VM) Close() error {
	vm.kill(ErrClosed)
	grace := time.NewTimer(closeGrace)
	defer grace.Stop()
	for _, done := range []<-chan struct{}{vm.stopped, vm.host.closed} {
		select {
		case <-done:
		case <-grace.C:
			return fmt.Errorf("work that JavaScript began was still running %s after its end", closeGrace)
		}
	}
	return nil
}

// kill marks the VM as dead. The first cause stays.
func (vm *VM) kill(cause error) {
	vm.cancel(cause)
	vm.dead.Store(true)
}

// unwind is the panic that takes the loop out of the interpreter. No JavaScript can catch it, and it is sound because
// the interpreter is never entered again and its heap is released whole.
type unwind struct{}

// die kills the VM from its own goroutine, naming the place that the script had reached. It does not return.
func (vm *VM) die(cause error) {
	if where := vm.whereNow(); where != "" {
		cause = fmt.Errorf("%w (at %s)", cause, where)
	}
	vm.kill(cause)
	panic(unwind{})
}

// checkpoint is called by the interpreter every few thousand steps, and around each call to Go.
func (vm *VM) checkpoint() {
	if vm.dead.Load() {
		panic(unwind{})
	}
	if vm.watchdog.expired.Load() {
		vm.die(vm.deadlineError())
	}
}

func (vm *VM) deadlineError() error {
	return fmt.Errorf("%w: the limit is %s", ErrDeadline, vm.options.Deadline)
}

func (vm *VM) outOfMemory() {
	vm.die(fmt.Errorf("%w: the limit is %d MB", ErrMemory, vm.options.MemoryLimit>>20))
}

func (vm *VM) run(booted chan<- struct{}) {
	defer close(vm.stopped)
	debug.SetPanicOnFault(true) // The interpreter is translated C: a bad address must end this VM, not the process.
	vm.js = newRealm(vm.options.MemoryLimit, vm.checkpoint, vm.outOfMemory)
	vm.watchdog.init(vm.options.Deadline, func() { vm.kill(vm.deadlineError()) })
	defer func() {
		if fault := recover(); fault != nil && fault != (unwind{}) {
			vm.kill(fmt.Errorf("the JavaScript engine failed: %v", fault))
		}
		vm.watchdog.pause()
		vm.intl.close()
		vm.js.release()
	}()
	vm.js.open()
	if err := vm.boot(); err != nil {
		vm.kill(err)
		return
	}
	close(booted)
	vm.loop()
}

// post has the loop run work. It never blocks, and a dead VM drops the work.
func (vm *VM) post(work func()) {
	if vm.dead.Load() {
		return
	}
	vm.mu.Lock()
	vm.posted = append(vm.posted, work)
	vm.mu.Unlock()
	select {
	case vm.wake <- struct{}{}:
	default:
	}
}
