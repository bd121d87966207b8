package prometheus

import (
	"cmp"
	"context"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// spelled returns OpenClaw's word for an outcome, a trigger or a queue, which dashboards select by.
func spelled(word string) string {
	switch word {
	case "ok":
		return "completed"
	case string(plugin.TriggerMessage):
		return "user"
	case "turns":
		return "main"
	case "spawned":
		return "subagent"
	}
	return word
}

// channelOf names the gateway's own clients as the hooks do.
func channelOf(channel string, trigger plugin.Trigger) string {
	if trigger == plugin.TriggerMessage {
		return cmp.Or(channel, "webchat")
	}
	return channel
}

func (e *exporter) record(m plugin.Measurement) {
	s := e.series
	switch m.Activity {
	case plugin.ActivityWait:
		s.time("openclaw_queue_lane_wait_seconds", "Time from storing an input to its run.", labels{"lane": spelled(m.Name)}, m.Duration)
		s.count("openclaw_session_turn_created_total", "Turns begun.",
			labels{"agent": m.Agent, "channel": channelOf(m.Channel, m.Trigger), "trigger": spelled(string(m.Trigger))})
	case plugin.ActivityRun:
		e.recordRun(m)
	case plugin.ActivityModel:
		e.recordModel(m)
	case plugin.ActivityFailover:
		provider, model, _ := strings.Cut(m.Name, "/")
		s.count("openclaw_model_failover_total", "Moves to a fallback model.", labels{
			"from_provider": m.Provider, "from_model": m.Model, "to_provider": provider, "to_model": model, "reason": reasonOf(m),
		})
	case plugin.ActivityMethod:
		s.count("openclaw_gateway_rpc_requests_total", "RPC calls.", labels{"method": m.Name})
		s.time("openclaw_gateway_rpc_handler_seconds", "Time in an RPC method.", labels{"method": m.Name}, m.Duration)
		s.count("openclaw_gateway_rpc_outcomes_total", "RPC calls by outcome.", labels{"phase": "response", "outcome": m.Outcome})
	case plugin.ActivityWebhook:
		set := labels{"channel": "webhook", "webhook": m.Name}
		s.count("openclaw_webhook_received_total", "Webhook requests.", set)
		s.time("openclaw_webhook_duration_seconds", "Time to answer a webhook request.", set, m.Duration)
		if m.Outcome != "ok" {
			s.count("openclaw_webhook_error_total", "Webhook requests that were refused.", set)
		}
	}
}

func reasonOf(m plugin.Measurement) string {
	return strings.ReplaceAll(cmp.Or(m.Reason, "none"), "-", "_")
}

func (e *exporter) recordRun(m plugin.Measurement) {
	s, channel := e.series, channelOf(m.Channel, m.Trigger)
	if m.Provider != "" {
		set := labels{"channel": channel, "provider": m.Provider, "model": m.Model, "outcome": spelled(m.Outcome), "trigger": spelled(string(m.Trigger))}
		s.count("openclaw_run_completed_total", "Runs that have ended.", set)
		s.time("openclaw_run_duration_seconds", "Time of a run.", set, m.Duration)
	}
	if m.Trigger == plugin.TriggerMessage {
		set := labels{"channel": channel, "outcome": spelled(m.Outcome), "reason": reasonOf(m)}
		s.count("openclaw_message_processed_total", "Messages that were worked off.", set)
		s.time("openclaw_message_processed_duration_seconds", "Time of the work on a message.", set, m.Duration)
	}
}

func (e *exporter) recordModel(m plugin.Measurement) {
	set := labels{
		"api": m.Name, "provider": m.Provider, "model": m.Model, "outcome": spelled(m.Outcome), "error_category": reasonOf(m), "observation_unit": "request",
	}
	e.series.count("openclaw_model_call_total", "Requests to models.", set)
	e.series.time("openclaw_model_call_duration_seconds", "Time of a request to a model.", set, m.Duration)
	for kind, tokens := range map[string]int{"input": m.Usage.Input, "output": m.Usage.Output} {
		if tokens > 0 {
			e.series.observe("openclaw_gen_ai_client_token_usage", "Tokens of a request to a model.",
				labels{"provider": m.Provider, "model": m.Model, "token_type": kind}, float64(tokens), prometheus.ExponentialBuckets(1, 4, 11))
		}
	}
}

func (e *exporter) modelAnswered(_ context.Context, event plugin.LLMOutputEvent) error {
	scope, usage := event.Scope, event.Message.Usage
	for kind, tokens := range map[string]int{
		"input": usage.Input, "output": usage.Output, "cache_read": usage.CacheRead, "cache_write": usage.CacheWrite,
		"prompt": usage.Total() - usage.Output, "total": usage.Total(),
	} {
		e.series.add("openclaw_model_tokens_total", "Tokens of the agents' runs.", labels{
			"agent": scope.AgentID, "channel": channelOf(scope.Chat.Channel, scope.Trigger),
			"provider": event.Message.Provider, "model": event.Message.Model, "token_type": kind,
		}, tokens)
	}
	return nil
}

func (e *exporter) messageReceived(_ context.Context, event plugin.MessageReceivedEvent) error {
	e.series.count("openclaw_message_received_total", "Messages from people.", labels{"channel": event.Chat.Channel})
	return nil
}

func (e *exporter) messageSent(_ context.Context, event plugin.MessageSentEvent) error {
	e.series.count("openclaw_message_delivery_total", "Messages that were delivered, or given up.",
		labels{"channel": event.Chat.Channel, "outcome": spelled(plugin.OutcomeOf(event.Err))})
	return nil
}

func (e *exporter) toolCalled(_ context.Context, event plugin.ToolDoneEvent) error {
	set := labels{"tool": event.ToolName, "outcome": "completed"}
	if event.Result.IsError {
		set["outcome"] = "error"
	}
	e.series.count("openclaw_tool_execution_total", "Tool calls.", set)
	e.series.time("openclaw_tool_execution_duration_seconds", "Time of a tool call.", set, event.Duration)
	return nil
}
