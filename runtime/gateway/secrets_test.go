package gateway_test

import (
	"context"
	"strings"
	"testing"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func TestASecretThatIsStreamedInPiecesReachesNoClientOrSignal(t *testing.T) {
	inMemory(t, func(s site) {
		project := config(`models: {providers: {fake: {apiKey: "${MODEL_KEY}"}}}`)
		project.Env = []string{"MODEL_KEY=sk-51Hq7ZpX0vTn"}
		worker, other := s.pair(project)
		var signals journal
		s.bystander().Subscribe(func(signal plugin.Signal) { signals.add(string(signal.Data)) })
		worker.Model.Script(gt.Write(func(context.Context) error { return nil }, "It is s", "k-51H", "q7Z", "pX0vTn, not sk-5"))
		for _, g := range []*gt.Gateway{worker, other} {
			want(s.T, "streamed", askStreaming(g), "It is [secret], not sk-5")
		}
		worker.Model.Script(gt.CallThenEcho("unknown", `{"key":"sk-51Hq7ZpX0vTn"}`))
		other.Ask("call")
		heard := strings.Join(signals.all(), "\n")
		wantIn(s.T, heard, `"key":"[secret]"`)
		want(s.T, "a piece in the signals", strings.Contains(heard, "q7Z"), false)
	})
}
