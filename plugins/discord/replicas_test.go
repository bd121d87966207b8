package discord

import (
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestASessionGoesOnFromWhereAnotherReplicaLeftIt(t *testing.T) {
	kv := &plugintest.MemoryKV{}
	replica := func() *bot {
		b := &bot{id: "default"}
		plugintest.Load(t, func(api *plugin.API) error {
			b.api = api
			return nil
		}, plugintest.Options{KV: kv})
		return b
	}
	first, second := replica(), replica()
	for sequence, b := range []*bot{first, second, first, first, second} {
		if err := b.loadSession(t.Context()); err != nil || b.session.get().Sequence != int64(sequence) {
			t.Fatalf("after %d events the position is %+v, with the error %v", sequence, b.session.get(), err)
		}
		b.session.begin("id", "url", "user", int64(sequence+1))
		b.saveSession(t.Context())
	}
}
