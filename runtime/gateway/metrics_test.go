package gateway_test

import (
	"context"
	"testing"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	prometheus "github.com/openclaw-go/openclaw/plugins/diagnostics-prometheus"
	"github.com/openclaw-go/openclaw/runtime/cli"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const metricsPath = "/api/diagnostics/prometheus"

func withMetrics(members string) gt.Project {
	project := config(`plugins: {entries: {"diagnostics-prometheus": {enabled: true}}},` + members)
	project.Bundled = cli.Plugins{"diagnostics-prometheus": prometheus.Register}
	return project
}

func TestMetricsFollowTheGatewaysWork(t *testing.T) {
	project := withMetrics(chatConfig + `agents: {defaults: {model: {fallbacks: ["fake/second"]}}}, hooks: {enabled: true, token: "hook-token-91c7"}`)
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(func(ctx context.Context, request plugin.ModelRequest) (plugin.Message, error) {
			if request.Model.ID == "first" {
				return plugin.Message{}, &plugin.ModelError{Kind: plugin.FailureAuth}
			}
			return gt.CallThenEcho("session_status", "{}")(ctx, request)
		})
		say(t, g, "ann", "hello")
		g.Request("/hooks/wake", "{}")
		g.Connect().Call("no such method", "{}")
		_, metrics := g.Request(metricsPath, "")
		wantIn(t, metrics,
			`openclaw_run_completed_total{channel="chat",model="second",outcome="completed",provider="fake",trigger="user"} 1`,
			`openclaw_model_call_total{api="fake",error_category="auth",model="first",observation_unit="request",outcome="error",provider="fake"} 1`,
			`openclaw_model_failover_total{from_model="first",from_provider="fake",reason="auth",to_model="second",to_provider="fake"} 1`,
			`openclaw_tool_execution_total{outcome="completed",tool="session_status"} 1`,
			`openclaw_message_received_total{channel="chat"} 1`, `openclaw_message_delivery_total{channel="chat",outcome="completed"} 1`,
			`openclaw_queue_lane_wait_seconds_count{lane="main"} 1`, `openclaw_webhook_error_total{channel="webhook",webhook="hooks"} 1`,
			`openclaw_gateway_rpc_requests_total{method="unknown"} 1`, "openclaw_gateway_sockets 1",
		)
		status, _ := g.Request(metricsPath, "", "Authorization", "")
		want(t, "status with no token", status, 401)
	})
}

func TestMetricsNeedTheirScopeAndDiagnostics(t *testing.T) {
	project := withMetrics(`diagnostics: {enabled: false},
		gateway: {trustedProxies: ["127.0.0.1"], auth: {mode: "trusted-proxy", trustedProxy: {userHeader: "X-User", allowLoopback: true}}}`)
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		scrape := func(scope string) (int, string) {
			return g.Request(metricsPath, "", "Authorization", "", "X-Forwarded-For", "203.0.113.9", "X-User", "ann", "X-Openclaw-Scopes", scope)
		}
		_, refusal := scrape("operator.pairing")
		wantIn(t, refusal, "missing scope: operator.read")
		status, metrics := scrape("operator.write")
		want(t, "status", status, 200)
		want(t, "metrics", metrics, "")
	})
}

func TestARedactionThatGoCannotReadDoesNotCompile(t *testing.T) {
	_, err := gt.TryNew(t, config(`logging: {redactPatterns: ["(?<=key=)\\w+"]}`))
	if err == nil {
		t.Fatal("it compiled")
	}
	wantIn(t, err.Error(), "logging.redactPatterns", "is not valid: error parsing regexp")
}
