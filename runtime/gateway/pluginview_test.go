package gateway_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/cron"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func TestAContextEngineSeesOnlyWhatWasSaid(t *testing.T) {
	var seen []string
	project := withPlugin(`plugins: {slots: {contextEngine: "probe"}, entries: {probe: {hooks: {allowConversationAccess: true}}}}`, func(api *plugin.API) {
		api.OnBeforePromptBuild(func(context.Context, plugin.PromptEvent) (plugin.PromptResult, error) {
			return plugin.PromptResult{PrependContext: "house rules"}, nil
		})
		api.ContextEngine(plugin.ContextEngine{
			Compact: func(ctx context.Context, request plugin.CompactRequest) (plugin.Compaction, error) {
				return request.Builtin(ctx)
			},
			Assemble: func(_ context.Context, _ plugin.Scope, messages []plugin.Message) ([]plugin.Message, error) {
				first, last := messages[0], messages[len(messages)-1]
				seen = append(seen, first.Text()+"/"+last.Text())
				if last.Text() == "two" {
					return []plugin.Message{plugin.UserMessage("before"), last, plugin.UserMessage("after")}, nil
				}
				first.Content[0].Text = "reworded"
				return messages, nil
			},
		})
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		const added = "house rules\n\n[Sat 2000-01-01 00:00 UTC] "
		for _, turn := range [][2]string{{"one", added + "reworded"}, {"two", "before|" + added + "two|after"}} {
			g.Ask(turn[0])
			var sent []string
			for _, message := range g.Model.Last().Messages {
				sent = append(sent, message.Text())
			}
			want(t, "what the model saw", strings.Join(sent, "|"), turn[1])
		}
		want(t, "what the engine saw", strings.Join(seen, " "), "one/one one/two")
	})
}

func TestArgumentsKeepTheirOrder(t *testing.T) {
	project := withPlugin("", func(api *plugin.API) {
		api.Tool(plugin.Tool{
			Name: "show", Parameters: []byte(`{"type": "object", "properties": {"zone": {"type": "string"}, "count": {"type": "integer"}}}`),
			Handler: plugin.Func(func(_ context.Context, _ plugin.ToolCall, arguments json.RawMessage) (plugin.ToolResult, error) {
				return plugin.Text("got " + string(arguments)), nil
			}),
		})
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		for arguments, result := range map[string]string{
			`{"zone": "<a>", "more": {"z": 1, "a": {}}, "count": "3"}`: `{"zone":"<a>","more":{"z":1,"a":{}},"count":3}`,
			`{"ZONE": "a", "count": 1, "zone": "}\n{", "count": 2}`:    `{"zone":"}\n{","count":2}`,
			`{"zone": null}`: `{}`,
		} {
			wantIn(t, g.UseTool("show", arguments), "got "+result)
		}
		_, response := g.Request("/tools/invoke", `{"tool": "show", "args": {"zone": "a", "count": 1}}`)
		wantIn(t, response, `got {\"zone\":\"a\",\"count\":1}`)
	})
}

func TestGatewayCallTakesTheCommandLineThatPluginsRun(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Stop()
		const params = `{"idempotencyKey": "k", "sessionKey": "agent:main:subagent:w", "message": "dig", "lane": "subagent", "spawnedBy": "agent:main:main"}`
		status, output := g.Command("gateway", "call", "agent", "--params", params, "--expect-final", "--json", "--timeout", "60000")
		want(t, output, status, 0)
		wantIn(t, gt.LastText(g.Model.Last()), "dig")
		_, output = g.Command("gateway", "call", "status", "--json")
		wantIn(t, output, "agent:main:subagent:w")

		g.Model.Script(func(ctx context.Context, _ plugin.ModelRequest) (plugin.Message, error) {
			<-ctx.Done()
			return plugin.Message{}, ctx.Err()
		})
		began := time.Now()
		g.Command("gateway", "call", "agent", "--params", `{"idempotencyKey": "l", "message": "wait"}`, "--timeout", "5000")
		want(t, "seconds waited, in tens", time.Since(began).Round(10*time.Second), 10*time.Second)
	})
}

func TestCronTakesTheCommandLinesThatPluginsRun(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Stop()
		run := func(line string) (job cron.Job) {
			status, output := g.Command(strings.Fields("cron " + line)...)
			if err := json.Unmarshal([]byte(output), &job); status != 0 || err != nil {
				t.Fatalf("cron %s: status %d: %s", line, status, output)
			}
			return job
		}
		job := run("add --json --description why --cron @daily --tz Asia/Tokyo --disabled --message x --announce --channel chat --to ann --best-effort-deliver")
		want(t, "enabled", *job.Enabled, false)
		_, list := g.Command("cron", "list", "--all", "--json")
		wantIn(t, list, job.ID, `"description": "why"`)

		edit := "edit " + job.ID
		job = run(edit + " --cron @hourly --to bob --enable --agent main")
		want(t, "schedule", job.Schedule, cron.Schedule{Kind: "cron", Expr: "@hourly", TZ: "Asia/Tokyo"})
		want(t, "delivery", job.Delivery, cron.Delivery{Mode: "announce", Channel: "chat", To: "bob"})
		job = run(edit + " --tz UTC --no-deliver --message y")
		want(t, "schedule", job.Schedule, cron.Schedule{Kind: "cron", Expr: "@hourly", TZ: "UTC"})
		want(t, "delivery", job.Delivery, cron.Delivery{Mode: "none", Channel: "chat", To: "bob"})
		want(t, "message", job.Payload.Message, "y")
		want(t, "enabled", *job.Enabled, true)
		want(t, "enabled", *run(edit + " --disable").Enabled, false)
		_, refusal := g.Command("cron", "edit", job.ID, "--agent", "other")
		wantIn(t, refusal, `belongs to the agent "main"`)
	})
}
