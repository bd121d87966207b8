package modelapi_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/plugins/anthropic"
	"github.com/openclaw-go/openclaw/plugins/google"
	"github.com/openclaw-go/openclaw/plugins/ollama"
	"github.com/openclaw-go/openclaw/plugins/openai"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func eachProvider(t *testing.T, test func(t *testing.T, provider plugin.Provider)) {
	for _, register := range []func(*plugin.API) error{anthropic.Register, google.Register, ollama.Register, openai.Register} {
		for _, provider := range plugintest.Load(t, register, plugintest.Options{}).Registered.Providers {
			t.Run(provider.ID, func(t *testing.T) { test(t, provider) })
		}
	}
}

func conversation(server *httptest.Server, exchanges int) plugin.ModelRequest {
	request := plugin.ModelRequest{Model: plugin.Model{Provider: "p", ID: "m", BaseURL: server.URL, APIKey: "k", MaxTokens: 100, IdleTimeout: time.Minute}}
	text := strings.Repeat("word ", 40)
	for range exchanges {
		request.Messages = append(request.Messages, plugin.Message{Role: plugin.RoleAssistant, Content: []plugin.Part{plugin.TextPart(text)}}, plugin.UserMessage(text))
	}
	return request
}

func liveBytes() int {
	// What a pool holds lasts for two collections.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAWaitingCallKeepsNoCopyOfTheConversation(t *testing.T) {
	const exchanges = 5000
	eachProvider(t, func(t *testing.T, provider plugin.Provider) {
		ctx, cancel := context.WithCancel(t.Context())
		waiting := make(chan int, 1)
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			defer cancel()
			if size, _ := io.Copy(io.Discard, r.Body); size < 400*exchanges {
				t.Errorf("the request has only %d bytes", size)
			}
			waiting <- liveBytes()
		}))
		defer server.Close()
		request := conversation(server, exchanges)
		before := liveBytes()
		_, _ = provider.Complete(ctx, request, func(plugin.Delta) {})
		runtime.KeepAlive(request)
		if kept := (<-waiting - before) / exchanges; kept > 60 {
			t.Errorf("%d bytes are kept for each exchange", kept)
		}
	})
}

func TestARedirectGetsTheSameRequest(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider plugin.Provider) {
		bodies := make(chan string, 2)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if bodies <- string(body); r.URL.Path != "/moved" {
				http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
			}
		}))
		defer server.Close()
		_, _ = provider.Complete(t.Context(), conversation(server, 3), func(plugin.Delta) {})
		if len(bodies) != 2 {
			t.Fatalf("%d requests came", len(bodies))
		}
		if first, second := <-bodies, <-bodies; first != second || !strings.Contains(first, "word word") {
			t.Errorf("sent %s\nthen %s", first, second)
		}
	})
}
