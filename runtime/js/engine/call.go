package engine

import (
	"context"
	"encoding/json"
	"fmt"
)

// Exception is a value that JavaScript threw.
type Exception struct {
	// Name is empty when the value is not an Error.
	Name    string `json:"name"`
	Message string `json:"message"`
	Code    string `json:"code"`
	// Stack has the positions of the original sources.
	Stack string `json:"stack"`
	// Where is the innermost position in the plugin's code, as file:line:column. It may be empty.
	Where string `json:"-"`
}

func (e *Exception) Error() string {
	text := e.Message
	switch {
	case e.Name != "" && text != "":
		text = e.Name + ": " + text
	case e.Name != "":
		text = e.Name
	}
	if e.Where != "" {
		text += " (" + e.Where + ")"
	}
	return text
}

func parseException(description string) *Exception {
	exception := &Exception{}
	if err := json.Unmarshal([]byte(description), exception); err != nil {
		exception.Message = description
	}
	exception.Where = blameStack(exception.Stack)
	return exception
}

type callResult struct {
	json string
	err  error
}

// Call runs require(module)[function](in, call) and awaits the result, which it decodes into out unless that is nil.
// An empty function only loads the module. When ctx ends, Call returns its cause at once and call.signal is aborted.
// What JavaScript throws comes back as an *Exception.
func (vm *VM) Call(ctx context.Context, module, function string, in, out any) error {
	input, err := json.Marshal(in)
	if err != nil {
		return fmt.Errorf("encoding the argument of %s.%s: %w", module, function, err)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	id, done := vm.callIDs.Add(1), make(chan callResult, 1)
	vm.post(func() {
		vm.calls[id] = done
		vm.turn("call", vm.js.int(id), vm.js.string(module), vm.js.string(function), vm.js.parseJSON(input), vm.js.string(abortName(ctx)))
	})
	result := vm.await(ctx, id, done)
	if result.err != nil || out == nil {
		return result.err
	}
	if err := json.Unmarshal([]byte(result.json), out); err != nil {
		return fmt.Errorf("decoding the result of %s.%s: %w", module, function, err)
	}
	return nil
}

func (vm *VM) await(ctx context.Context, id int32, done <-chan callResult) callResult {
	select {
	case result := <-done:
		return result
	case <-vm.Done():
		select {
		case result := <-done: // It had finished before the VM died.
			return result
		default:
			return callResult{err: vm.Err()}
		}
	case <-ctx.Done():
		vm.post(func() {
			delete(vm.calls, id)
			vm.turn("abort", vm.js.int(id), vm.js.string(abortName(ctx)))
		})
		return callResult{err: context.Cause(ctx)}
	}
}

// abortName is the name of the DOMException with which a signal is aborted, and empty while ctx lasts.
func abortName(ctx context.Context) string {
	switch ctx.Err() {
	case nil:
		return ""
	case context.DeadlineExceeded:
		return "TimeoutError"
	}
	return "AbortError"
}

func (vm *VM) finishCall(id int32, succeeded bool, text string) {
	done, ok := vm.calls[id]
	if !ok {
		return
	}
	delete(vm.calls, id)
	if succeeded {
		done <- callResult{json: text}
	} else {
		done <- callResult{err: parseException(text)}
	}
}
