package slack

import (
	"context"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestOnlyAWebhookListensOnEveryReplica(t *testing.T) {
	settings := `{"channels": {"slack": {"accounts": {"held": {}, "hooked": {"mode": "http"}}}}}`
	webhook := plugintest.Load(t, Register, plugintest.Options{Settings: settings}).Channel(channelID).Webhook
	if webhook("held") || !webhook("hooked") {
		t.Errorf("held: %t, hooked: %t", webhook("held"), webhook("hooked"))
	}
}

func TestAThreadThatAnotherReplicaJoinedCounts(t *testing.T) {
	kv := &plugintest.MemoryKV{}
	listener, sender := &threads{kv: kv, key: "threads"}, &threads{kv: kv, key: "threads"}
	for _, thread := range []string{"1.1", "2.2"} {
		before, _ := listener.joined(t.Context(), "C1", thread)
		if err := sender.join(t.Context(), "C1", thread); err != nil {
			t.Fatal(err)
		}
		if after, err := listener.joined(t.Context(), "C1", thread); before || !after || err != nil {
			t.Errorf("the thread %s was joined before: %t, and after: %t, with the error %v", thread, before, after, err)
		}
	}
}

// meddledKV lets another replica act just before the first write.
type meddledKV struct {
	plugin.KV
	meddle func()
}

func (kv *meddledKV) Set(ctx context.Context, key string, value []byte) error {
	if meddle := kv.meddle; meddle != nil {
		kv.meddle = nil
		meddle()
	}
	return kv.KV.Set(ctx, key, value)
}

func TestThreadsThatTwoReplicasJoinAtOnceBothCount(t *testing.T) {
	kv := &meddledKV{KV: &plugintest.MemoryKV{}}
	one, other := &threads{kv: kv, key: "threads"}, &threads{kv: kv, key: "threads"}
	kv.meddle = func() { want(t, "joining", other.join(t.Context(), "C1", "2.2"), nil) }
	want(t, "joining", one.join(t.Context(), "C1", "1.1"), nil)
	for _, thread := range []string{"1.1", "2.2"} {
		joined, _ := one.joined(t.Context(), "C1", thread)
		want(t, thread, joined, true)
	}
}
