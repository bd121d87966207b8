package node_test

import (
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

// BenchmarkStart is from no VM to the end of a script that uses one module.
func BenchmarkStart(b *testing.B) {
	for _, module := range []string{"internal/host", "process", "buffer", "path", "os", "util", "internal/util/inspect", "fs", "stream", "crypto"} {
		b.Run(module, func(b *testing.B) {
			for b.Loop() {
				vm := startPlugin(b, "require('"+module+"')", engine.Options{})
				if err := vm.Call(b.Context(), "plugin", "", nil, nil); err != nil {
					b.Fatal(err)
				}
				vm.Close()
			}
		})
	}
}

func BenchmarkCall(b *testing.B) {
	vm := startPlugin(b, `const host = require('internal/host');
		exports.echo = (input) => input;
		exports.operation = () => host.call('process.clock');
		exports.asyncOperation = () => host.start('process.clock');
		exports.base64 = ({ text }) => Buffer.from(Buffer.from(text).toString('base64'), 'base64').toString()`, engine.Options{})
	for _, test := range []struct {
		name, function string
		size           int
	}{
		{"200B", "echo", 200}, {"100KB", "echo", 100_000}, {"operation", "operation", 0},
		{"asyncOperation", "asyncOperation", 0}, {"base64/100KB", "base64", 100_000},
	} {
		b.Run(test.name, func(b *testing.B) {
			in := map[string]string{"text": strings.Repeat("x", test.size)}
			var out any
			for b.Loop() {
				if err := vm.Call(b.Context(), "plugin", test.function, in, &out); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
