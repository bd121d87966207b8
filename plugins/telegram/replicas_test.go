package telegram

import (
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestOnlyAWebhookListensOnEveryReplica(t *testing.T) {
	settings := `{"channels": {"telegram": {"accounts": {"held": {}, "hooked": {"webhookUrl": "https://bot.example/hook"}}}}}`
	webhook := plugintest.Load(t, Register, plugintest.Options{Settings: settings}).Channel(channelID).Webhook
	if webhook("held") || !webhook("hooked") {
		t.Errorf("held: %t, hooked: %t", webhook("held"), webhook("hooked"))
	}
}
