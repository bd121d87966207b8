package prometheus

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// start returns an exporter, its meter and a scrape, which must parse.
func start(t *testing.T) (*exporter, *plugin.Meter, func() string) {
	meter, e := &plugin.Meter{}, &exporter{series: newSeries()}
	_, err := plugin.Load(plugin.Host{Meter: meter, Logger: slog.New(slog.DiscardHandler)}, func(api *plugin.API) error {
		e.api = api
		return e.start(t.Context())
	})
	if err != nil {
		t.Fatal(err)
	}
	return e, meter, func() string {
		answer := httptest.NewRecorder()
		e.serve(answer, httptest.NewRequest(http.MethodGet, "/", nil))
		text, parser := answer.Body.String(), expfmt.NewTextParser(model.LegacyValidation)
		if _, err := parser.TextToMetricFamilies(answer.Body); err != nil {
			t.Fatal(err)
		}
		return text
	}
}

func wantLines(t *testing.T, scrape string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(scrape, "\n"+line) {
			t.Errorf("the scrape lacks %s", line)
		}
	}
}

func TestMetricsHaveOpenClawsNames(t *testing.T) {
	e, meter, scrape := start(t)
	meter.SetLevels(func(context.Context) (plugin.Levels, error) {
		return plugin.Levels{Pending: map[string]int{"turns": 4, "spawned": 0}, Running: 2, Sockets: 3}, nil
	})
	for _, m := range []plugin.Measurement{
		{Activity: plugin.ActivityWait, Name: "turns", Agent: "ops", Trigger: plugin.TriggerCron, Duration: 2 * time.Second},
		{Activity: plugin.ActivityRun, Outcome: "ok", Channel: "slack", Trigger: plugin.TriggerMessage, Provider: "p", Model: "org/m"},
		{Activity: plugin.ActivityModel, Name: "ollama", Outcome: "error", Reason: "rate-limit", Provider: "p", Model: "a \"model\"\n", Usage: plugin.Usage{Input: 5}},
		{Activity: plugin.ActivityFailover, Provider: "p", Model: "m", Name: "q/n", Reason: "auth"},
		{Activity: plugin.ActivityMethod, Name: "chat.send", Outcome: "ok"},
		{Activity: plugin.ActivityWebhook, Name: "deploy", Outcome: "error"},
	} {
		meter.Record(m)
	}
	ctx, slack := t.Context(), plugin.Chat{Channel: "slack"}
	if err := errors.Join(
		e.messageReceived(ctx, plugin.MessageReceivedEvent{Chat: slack}),
		e.messageSent(ctx, plugin.MessageSentEvent{Chat: slack}),
		e.toolCalled(ctx, plugin.ToolDoneEvent{ToolName: "exec", Result: plugin.ToolResult{IsError: true}}),
		e.modelAnswered(ctx, plugin.LLMOutputEvent{
			Scope: plugin.Scope{AgentID: "ops", Chat: slack}, Message: plugin.Message{Provider: "p", Model: "m", Usage: plugin.Usage{Input: 5, CacheRead: 4, CacheWrite: -1}},
		}),
	); err != nil {
		t.Fatal(err)
	}
	wantLines(t, scrape(),
		`openclaw_queue_lane_wait_seconds_bucket{lane="main",le="1"} 0`, `openclaw_queue_lane_wait_seconds_bucket{lane="main",le="2.5"} 1`,
		`openclaw_session_turn_created_total{agent="ops",channel="unknown",trigger="cron"} 1`,
		`openclaw_run_completed_total{channel="slack",model="org/m",outcome="completed",provider="p",trigger="user"} 1`,
		`openclaw_message_processed_total{channel="slack",outcome="completed",reason="none"} 1`,
		`openclaw_model_call_total{api="ollama",error_category="rate_limit",model="unknown",observation_unit="request",outcome="error",provider="p"} 1`,
		`openclaw_gen_ai_client_token_usage_sum{model="unknown",provider="p",token_type="input"} 5`,
		`openclaw_model_failover_total{from_model="m",from_provider="p",reason="auth",to_model="n",to_provider="q"} 1`,
		`openclaw_gateway_rpc_requests_total{method="chat.send"} 1`, `openclaw_webhook_error_total{channel="webhook",webhook="deploy"} 1`,
		`openclaw_message_received_total{channel="slack"} 1`, `openclaw_message_delivery_total{channel="slack",outcome="completed"} 1`,
		`openclaw_tool_execution_total{outcome="error",tool="exec"} 1`,
		`openclaw_model_tokens_total{agent="ops",channel="slack",model="m",provider="p",token_type="cache_read"} 4`,
		`openclaw_queue_lane_size{lane="main"} 4`, `openclaw_queue_lane_size{lane="subagent"} 0`, `openclaw_liveness_sessions{state="active"} 2`,
		`openclaw_gateway_sockets 3`, `openclaw_memory_bytes{kind="heap_used"} `, `go_goroutines `, `openclaw_gateway_build_info{process_instance_id=`,
	)
}

func TestSeriesAreBounded(t *testing.T) {
	e, _, scrape := start(t)
	for number := range maxSeries + 7 {
		e.series.count("calls_total", "Calls.", labels{"model": fmt.Sprint(number)})
	}
	e.series.count("calls_total", "Calls.", labels{"model": "0"})
	text := scrape()
	wantLines(t, text, "openclaw_prometheus_series_dropped_total 7", `calls_total{model="0"} 2`)
	if count := strings.Count(text, "\ncalls_total"); count != maxSeries {
		t.Errorf("there are %d series", count)
	}
}
