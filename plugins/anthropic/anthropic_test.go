package anthropic

import (
	"encoding/json"
	"strings"
	"testing"

	mock "github.com/openclaw-go/openclaw/plugins/internal/modelapitest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// stream wraps the events of blocks in those of a message.
func stream(reason string, blocks ...string) string {
	return "event: message_start\n" +
		mock.Events(`{"type":"message_start","message":{"content":[],"usage":{"input_tokens":3,"output_tokens":1,"cache_read_input_tokens":5,"cache_creation_input_tokens":7}}}`, `{"type":"ping"}`) +
		mock.Events(blocks...) +
		mock.Events(`{"type":"message_delta","delta":{"stop_reason":"`+reason+`"},"usage":{"output_tokens":9}}`, `{"type":"message_stop"}`)
}

const textBlock = `{"type":"content_block_start","index":0,"content_block":{"type":"text","text":"Hi"}}`

func thoughtfulCall() string {
	return stream("tool_use",
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"hidden"}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"Hi"}}`,
		`{"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"toolu_1","name":"ls","input":{}}}`,
		`{"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":"{\"x\""}}`,
		`{"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":":1}"}}`)
}

func start(t *testing.T, answers ...string) *mock.Server {
	return mock.Start(t, Register, "anthropic-messages", append(answers, stream("end_turn", textBlock))...)
}

func TestAnswers(t *testing.T) {
	for name, test := range map[string]struct{ answer, want string }{
		"stream":  {thoughtfulCall(), `thinking() thinking() text(Hi) toolCall(toolu_1 ls {"x":1}) -> toolUse {3 9 5 7}`},
		"cut off": {stream("max_tokens", textBlock), "text(Hi) -> length {3 9 5 7}"},
		"refusal": {stream("refusal"), "request: withheld its answer (refusal)"},
		"unknown block": {stream("end_turn", textBlock, `{"type":"content_block_start","index":1,"content_block":{"type":"server_tool_use","name":"x"}}`,
			`{"type":"content_block_delta","index":1,"delta":{"partial_json":"{}"}}`), "text(Hi) -> stop {3 9 5 7}"},
		"plain JSON": {`{"type":"message","content":[{"type":"thinking","thinking":"hm","signature":"s"},{"type":"tool_use","id":"a","name":"ls","input":{"x":1}}],
			"stop_reason":"tool_use","usage":{"input_tokens":1,"output_tokens":2}}`, `thinking(hm) toolCall(a ls {"x":1}) -> toolUse {1 2 0 0}`},
		"broken":     {mock.Events(textBlock), "server: broke off its answer: the stream ended early"},
		"overloaded": {mock.Events(textBlock, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), "server: failed: Overloaded"},
	} {
		t.Run(name, func(t *testing.T) { start(t, test.answer).WantOutcome(test.want) })
	}
}

func TestRequest(t *testing.T) {
	s := start(t)
	s.Model.Params = []byte(`{"temperature":0.2,"maxTokens":50,"stop":["x"]}`)
	_, sent := s.Send(plugin.ModelRequest{System: "Be brief.", Messages: mock.Foreign(), Tools: mock.Tools()})
	const mark, image = `"cache_control":{"type":"ephemeral"}`, `"type":"image","source":{"type":"base64","media_type":"image/png","data":"cG5n"}`
	sent.Want("", `{"model":"m","max_tokens":50,"stream":true,"temperature":0.2,"stop_sequences":["x"],
		"system":[{"type":"text","text":"Be brief.",`+mark+`}],
		"tools":[{"name":"read","description":"Reads.","input_schema":{"type":"object","properties":{}}}],
		"messages":[
			{"role":"user","content":[{"type":"text","text":"one"},{"type":"text","text":"two"},{`+image+`,`+mark+`}]},
			{"role":"assistant","content":[
				{"type":"tool_use","id":"`+mock.ForeignID+`","name":"read","input":{"path":"a"}},
				{"type":"tool_use","id":"call_2","name":"ls","input":{}}]},
			{"role":"user","content":[
				{"type":"tool_result","tool_use_id":"`+mock.ForeignID+`","content":[{`+image+`}]},
				{"type":"tool_result","tool_use_id":"call_2","is_error":true,"content":[{"type":"text","text":"(empty)"}],`+mark+`}]}]}`)
}

func TestAddressAndKey(t *testing.T) {
	for _, test := range []struct {
		suffix string
		bearer bool
		want   string
	}{
		{"", false, "/v1/messages|KEY||2023-06-01"},
		{"/v1/", false, "/v1/messages|KEY||2023-06-01"},
		{"/anthropic", true, "/anthropic/v1/messages||Bearer KEY|2023-06-01"},
	} {
		s := start(t)
		s.Model.BaseURL, s.Model.BearerAuth, s.Model.APIKey = s.Model.BaseURL+test.suffix, test.bearer, "KEY"
		_, sent := s.Send(plugin.ModelRequest{})
		if got := strings.Join([]string{sent.URI, sent.Header.Get("X-Api-Key"), sent.Header.Get("Authorization"), sent.Header.Get("Anthropic-Version")}, "|"); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestCacheRetention(t *testing.T) {
	const hour = `{"type":"ephemeral","ttl":"1h"}`
	for params, want := range map[string]string{`{"cacheRetention":"none"}`: "null", `{"cacheRetention":"long"}`: hour, `{"cacheControlTtl":"1h"}`: hour} {
		s := start(t)
		s.Model.Params = []byte(params)
		_, sent := s.Send(plugin.ModelRequest{System: "s"})
		sent.Want("system.0.cache_control", want)
		sent.Want("messages.0.content.0.cache_control", want)
	}
}

func TestThinkingLevels(t *testing.T) {
	const adaptive = `{"type":"adaptive"}`
	for _, test := range []struct{ model, level, thinking, effort, temperature string }{
		{"claude-3-5-haiku-20241022", "high", "null", "null", "0"},
		{"claude-sonnet-4-20250514", "low", `{"type":"enabled","budget_tokens":2048}`, "null", "null"},
		{"claude-haiku-4-5", "high", `{"type":"enabled","budget_tokens":6000}`, "null", "null"},
		{"claude-sonnet-4-6", "", "null", "null", "0"},
		{"claude-sonnet-4-6", "adaptive", adaptive, "null", "null"},
		{"claude-opus-4-6", "xhigh", adaptive, `"high"`, "null"},
		{"claude-opus-4-7", "xhigh", adaptive, `"xhigh"`, "null"},
		{"claude-opus-4-8", "off", "null", "null", "null"},
		{"claude-opus-5", "off", `{"type":"disabled"}`, "null", "null"},
		{"claude-opus-5", "ultra", adaptive, `"max"`, "null"},
		{"claude-opus-5-5", "off", adaptive, `"low"`, "null"},
		{"claude-fable-5-1", "", adaptive, "null", "null"},
		{"MiniMax-M3", "high", "null", "null", "0"},
	} {
		t.Run(test.model+" "+test.level, func(t *testing.T) {
			s := start(t)
			s.Model.ID, s.Model.Params = test.model, []byte(`{"temperature":0}`)
			_, sent := s.Send(plugin.ModelRequest{Thinking: test.level})
			sent.Want("thinking", test.thinking)
			sent.Want("output_config.effort", test.effort)
			sent.Want("temperature", test.temperature)
		})
	}
}

func TestOnlyAnthropicIsAskedToDropStaleThinking(t *testing.T) {
	for address, want := range map[string]bool{"https://api.anthropic.com": true, "https://api.anthropic.com.example": false} {
		call := client{}.call(plugin.ModelRequest{Model: plugin.Model{ID: "claude-opus-5-5", BaseURL: address}}, true)
		body, _ := json.Marshal(call.Body())
		if strings.Contains(string(body), "drop_block") != want || (call.Headers["Anthropic-Beta"] != "") != want {
			t.Errorf("%s gets %s with %v", address, body, call.Headers)
		}
	}
}

func TestThinkingGoesBackUntilItIsRefused(t *testing.T) {
	s := start(t, thoughtfulCall(), stream("end_turn"), `400 {"error":{"type":"invalid_request_error","message":"Invalid signature in thinking block"}}`)
	s.Model.ID = "claude-haiku-4-5"
	reply, _ := s.Send(plugin.ModelRequest{})
	request := plugin.ModelRequest{Messages: mock.Continue(reply), Thinking: "low"}
	_, sent := s.Send(request)
	sent.Want("thinking.type", `"enabled"`)
	sent.Want("messages.1.content.0", `{"type":"thinking","thinking":"","signature":"sig"}`)
	sent.Want("messages.1.content.1", `{"type":"redacted_thinking","data":"hidden"}`)
	_, sent = s.Send(request)
	sent.Want("thinking", "null")
	sent.Want("messages.1.content.0.type", `"text"`)
}

func TestTurnOfAnotherModelGoesOnWithoutABudget(t *testing.T) {
	s := start(t)
	s.Model.Reasoning = true
	_, sent := s.Send(plugin.ModelRequest{Messages: mock.Foreign()[3:], Thinking: "high"})
	sent.Want("thinking", "null")
	sent.Want("messages.0.role", `"user"`)
}
