package engine

import (
	"context"
	"errors"
	"time"
)

// loop has the phases of Node's: timers, then completed work, then immediates.
func (vm *VM) loop() {
	alarm := time.NewTimer(time.Hour)
	defer alarm.Stop()
	for {
		vm.checkpoint()
		vm.runTimers()
		vm.runPosted()
		vm.runImmediates()
		if len(vm.tasks.immediates) > 0 {
			continue
		}
		vm.tellIdlers()
		alarm.Stop()
		if len(vm.tasks.timers) > 0 {
			alarm.Reset(time.Until(vm.tasks.timers[0].due))
		}
		select {
		case <-vm.wake:
		case <-alarm.C:
		case <-vm.Done():
			return
		}
	}
}

func (vm *VM) runTimers() {
	now := time.Now()
	for len(vm.tasks.timers) > 0 && !vm.tasks.timers[0].due.After(now) {
		vm.complete(vm.tasks.timers[0].id, nil)
	}
}

func (vm *VM) runPosted() {
	vm.mu.Lock()
	posted := vm.posted
	vm.posted = nil
	vm.mu.Unlock()
	for _, work := range posted {
		work()
	}
}

func (vm *VM) runImmediates() {
	immediates := vm.tasks.immediates
	vm.tasks.immediates = nil
	for _, id := range immediates {
		vm.complete(id, nil)
	}
}

// complete ends a task and runs its callback, unless it has been cancelled.
func (vm *VM) complete(id int32, outcome []byte) {
	if !vm.endTask(id) {
		return
	}
	result := vm.js.undefined
	if outcome != nil {
		result = vm.js.parseJSON(outcome)
	}
	vm.turn("complete", vm.js.int(id), result)
}

// turn runs a hook and all that follows from it without a wait: ticks, then microtasks, then unhandled rejections.
// The deadline covers the whole of it, so a loop of microtasks is stopped like any other.
func (vm *VM) turn(hook string, args ...value) {
	vm.watchdog.start()
	vm.runHook(hook, args...)
	for more := true; more; {
		if vm.ticks {
			vm.runHook("runTicks")
			vm.ticks = false
		}
		for vm.js.runJob() {
			vm.reportThrown()
		}
		more = vm.ticks || vm.js.reportRejections(vm.runHook)
	}
	vm.watchdog.pause()
	vm.checkpoint()
}

func (vm *VM) runHook(hook string, args ...value) {
	vm.js.free(vm.js.hook(hook, args...))
	vm.reportThrown()
}

func (vm *VM) reportThrown() {
	vm.checkpoint()
	if !vm.js.threw() {
		return
	}
	vm.js.free(vm.js.hook("uncaught", vm.js.catch()))
	if vm.js.threw() {
		vm.options.Logger.Error("an uncaught exception could not be shown")
		vm.js.free(vm.js.catch())
	}
}

func (vm *VM) tellIdlers() {
	if vm.tasks.referenced > 0 {
		return
	}
	for _, idler := range vm.idlers {
		close(idler)
	}
	vm.idlers = nil
}

// Idle waits until nothing is pending that would keep a Node.js process alive.
func (vm *VM) Idle(ctx context.Context) error {
	idle := make(chan struct{})
	vm.post(func() { vm.idlers = append(vm.idlers, idle) })
	select {
	case <-idle:
		return nil
	case <-vm.Done():
		return vm.Err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Exit ends the VM as Node.js ends a program: once it is idle, after the events beforeExit and exit. It returns the
// exit code, which is 1 if the script set none and left an error uncaught.
func (vm *VM) Exit(ctx context.Context) (int, error) {
	var err error
	for err == nil {
		if err = vm.Idle(ctx); err == nil {
			vm.post(vm.exitIfIdle)
		}
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return exit.Code, nil
	}
	return 1, err
}

func (vm *VM) exitIfIdle() {
	vm.turn("beforeExit")
	if vm.tasks.referenced == 0 {
		vm.turn("exit")
	}
}
