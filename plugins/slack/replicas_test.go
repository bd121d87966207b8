package slack

import (
	"testing"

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
