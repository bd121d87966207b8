package bridge_test

import (
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

const echo = `api.registerTool({name: "echo", execute: async (id, params) => ({content: [{type: "text", text: params.text}]})})`

// BenchmarkFirstCall registers from the record, starts the VM, calls a tool, and closes the VM.
func BenchmarkFirstCall(b *testing.B) {
	register, options := link(b, bundle(b, body(echo)), ""), plugintest.Options{StateDir: b.TempDir()}
	for b.Loop() {
		once := &shortLived{TB: b}
		want(b, "the result", plugintest.Load(once, register, options).CallTool("echo", `{"text": "hi"}`).Text(), "hi")
		once.release()
	}
}

// shortLived lets a benchmark close a plugin before it ends.
type shortLived struct {
	testing.TB
	release func()
}

func (s *shortLived) Cleanup(release func()) { s.release = release }

func BenchmarkLaterCall(b *testing.B) {
	h := load(b, body(echo))
	h.CallTool("echo", `{"text": "hi"}`)
	for b.Loop() {
		want(b, "the result", h.CallTool("echo", `{"text": "hi"}`).Text(), "hi")
	}
}
