//go:build unix

package node_test

import (
	"io"
	"os"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func TestChildrenEndWithTheirVMUnlessDetached(t *testing.T) {
	for detached, want := range map[bool]string{false: "", true: "still here"} {
		// The grandchild copies one pipe to the other, which ends once no process is left to write to it.
		childInput, input, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		output, childOutput, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		vm := startPlugin(t, `
			exports.run = ({stdio, detached}) => new Promise((started) => {
				require('child_process').spawn('(echo >&2; cat); true', {shell: true, detached, stdio: [...stdio, 'pipe']}).stderr.on('data', () => started());
			});`, engine.Options{})
		request := struct {
			Stdio    []int `json:"stdio"`
			Detached bool  `json:"detached"`
		}{[]int{vm.Host().Add(childInput), vm.Host().Add(childOutput)}, detached}
		if err := vm.Call(t.Context(), "plugin", "run", request, nil); err != nil {
			t.Fatal(err)
		}
		vm.Close()
		_, _ = input.WriteString("still here") // This fails if the reader has already gone.
		input.Close()
		if got, err := io.ReadAll(output); string(got) != want || err != nil {
			t.Errorf("with detached %v, got %q and %v, want %q", detached, got, err, want)
		}
		output.Close()
	}
}
