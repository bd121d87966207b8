package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
)

// Ops are operations by name, such as "fs.read".
type Ops map[string]Op

// None is the input or output of an operation that has none.
type None struct{}

// Op is a Go function that JavaScript calls, synchronously with host.call or on a goroutine with host.start. Its
// context ends when it returns, when its signal is aborted and when the VM dies.
type Op struct {
	run   func(ctx context.Context, host *Host, input []byte) (any, error)
	reach reach
	path  func(input []byte) string
}

// reach is how far an operation goes beyond the VM.
type reach int

const (
	reachNothing reach = iota
	reachLooks
	reachOutside
)

// Pure wraps a function that neither changes nor learns anything outside the VM and its open handles.
func Pure[In, Out any](f func(context.Context, *Host, In) (Out, error)) Op {
	return Op{run: func(ctx context.Context, host *Host, input []byte) (any, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, &Error{Name: "TypeError", Code: "ERR_INVALID_ARG_TYPE", Message: "Invalid argument: " + err.Error()}
		}
		return f(ctx, host, in)
	}}
}

// Noted wraps a function that only looks at the machine, as for its name. A capture runs it and notes it.
func Noted[In, Out any](f func(context.Context, *Host, In) (Out, error)) Op {
	op := Pure(f)
	op.reach = reachLooks
	return op
}

// Outside wraps a function that uses files, processes or the network. A capture refuses it and notes it.
func Outside[In, Out any](f func(context.Context, *Host, In) (Out, error)) Op {
	op := Pure(f)
	op.reach = reachOutside
	return op
}

// Reads is Outside for a function that a capture allows within Options.Root. path gives the file that a call reads,
// or "" if the call would write.
func Reads[In, Out any](f func(context.Context, *Host, In) (Out, error), path func(In) string) Op {
	op := Outside(f)
	op.path = func(input []byte) string {
		var in In
		if json.Unmarshal(input, &in) != nil {
			return ""
		}
		return path(in)
	}
	return op
}

// Note records that a script reached for the outside during a capture.
type Note struct {
	// Op is the operation, or what was read, such as "process.env".
	Op string
	// Detail is the file or the variable's name, where there is one. It is never content.
	Detail string
	// Where is the place in the plugin's code, as file:line:column. It may be empty.
	Where string
	// Refused is false when the script got its answer.
	Refused bool
}

// maxNotes bounds what a script that tries again and again can make a capture hold.
const maxNotes = 1000

// Notes lists what a capture has noted so far, in order, and each once.
func (vm *VM) Notes() []Note {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	return slices.Clone(vm.notes)
}

func (vm *VM) note(note Note) {
	if !vm.options.Capture {
		return
	}
	note.Where = vm.where()
	vm.mu.Lock()
	defer vm.mu.Unlock()
	if len(vm.notes) < maxNotes && !slices.Contains(vm.notes, note) {
		vm.notes = append(vm.notes, note)
	}
}

// admit finds an operation. One that does not exist or that a capture refuses is replaced by one that fails.
func (vm *VM) admit(name string, input []byte) Op {
	op, ok := vm.options.Ops[name]
	if !ok {
		return failing(&Error{Code: "ERR_NOT_IMPLEMENTED", Message: "The host has no operation " + name})
	}
	if !vm.options.Capture || op.reach == reachNothing {
		return op
	}
	note := Note{Op: name, Refused: op.reach == reachOutside}
	if op.path != nil {
		if note.Detail = op.path(input); note.Detail != "" && vm.inRoot(note.Detail) {
			return op
		}
	}
	vm.note(note)
	if note.Refused {
		return failing(&Error{Code: "ERR_ACCESS_DENIED", Message: name + " is not available while the gateway is being built"})
	}
	return op
}

func (vm *VM) inRoot(path string) bool {
	relative, err := filepath.Rel(vm.options.Root, vm.host.Abs(path))
	return vm.options.Root != "" && err == nil && filepath.IsLocal(relative)
}

func failing(err error) Op {
	return Op{run: func(context.Context, *Host, []byte) (any, error) { return nil, err }}
}

// outcome is what JavaScript gets from an operation.
type outcome struct {
	Value any    `json:"value"`
	Error *Error `json:"error,omitempty"`
}

// perform runs an operation and encodes its outcome. A panic in it is an error of that call alone.
func (op Op) perform(ctx context.Context, host *Host, input []byte) (encoded []byte) {
	defer func() {
		if fault := recover(); fault != nil {
			encoded = encodeOutcome(nil, fmt.Errorf("the host failed: %v", fault))
		}
	}()
	return encodeOutcome(op.run(ctx, host, input))
}

func encodeOutcome(result any, err error) []byte {
	out := outcome{Value: result}
	if err != nil {
		out = outcome{Error: asError(err)}
	}
	encoded, err := json.Marshal(out)
	if err != nil {
		return encodeOutcome(nil, fmt.Errorf("the host's answer is not JSON: %w", err))
	}
	return encoded
}

// callOp runs an operation on the loop's goroutine, with the deadline's clock stopped.
func (vm *VM) callOp(name string, input []byte) []byte {
	op := vm.admit(name, input)
	ctx, cancel := context.WithCancel(vm.ctx)
	defer cancel()
	vm.watchdog.pause()
	encoded := op.perform(ctx, vm.host, input)
	if vm.ctx.Err() != nil {
		panic(unwind{})
	}
	vm.watchdog.resume()
	return encoded
}

// goroutineCost is charged to the heap for each operation in flight, so that starting them without end hits the limit.
const goroutineCost = 8 << 10

func (vm *VM) startOp(name string, input []byte) int32 {
	op := vm.admit(name, input)
	started := vm.tasks.add()
	started.cost = goroutineCost + len(input)
	vm.js.heap.charge(started.cost)
	ctx, cancel := context.WithCancel(vm.ctx)
	started.cancel = cancel
	vm.host.Go(func(context.Context) {
		encoded := op.perform(ctx, vm.host, input)
		vm.post(func() { vm.complete(started.id, encoded) })
	})
	return started.id
}
