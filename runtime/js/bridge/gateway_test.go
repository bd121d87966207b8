package bridge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
)

// The forms that articles about OpenClaw teach, and that none of its releases has.
func TestTheFormsOfTheArticles(t *testing.T) {
	t.Parallel()
	g := gatewaytest.Start(t, project(t, "", map[string]string{"weather": `
		import type { PluginApi } from '@openclaw/types';
		const measure = async (city: string) => city.length;
		export function register(api: PluginApi) {
			api.registerTool({
				name: 'city-heat',
				description: '城市气温',
				parameters: { city: { type: 'string', description: '城市' } },
				execute: async ({ city }) => ({ degrees: await measure(city), unit: 'C' }),
			});
			api.registerCommand({
				name: 'heat-table',
				description: 'Prints a table',
				action: async (args) => { console.log('%s: %d', args, await measure(args)); },
			});
			api.registerAutoReply({ command: '/status', description: 'The sky', handler: async () => "晴 | " + await measure('Oslo') });
		}`}))
	wantJSON(t, "the tool", g.UseTool("city-heat", `{"city": "Lima"}`), `{"degrees": 4, "unit": "C"}`)
	wantIn(t, g.UseTool("city-heat", `{}`), "invalid arguments", "city")
	want(t, "the action in a chat", g.Ask("/heat-table La Paz"), "La Paz: 6")
	status, output := g.Command("heat-table", "La", "Paz")
	want(t, "the action as a subcommand", fmt.Sprint(status, " ", output), "0 La Paz: 6\n")
	want(t, "the replaced command", g.Ask("/status"), "晴 | 4")
	help := g.Ask("/help")
	want(t, "/status in the help", fmt.Sprint(strings.Count(help, "/status"), strings.Contains(help, "/status: The sky")), "1 true")
}

func TestAPluginSeesOnlyTheSecretsThatItIsGiven(t *testing.T) {
	t.Parallel()
	source := func(name string) string {
		return body(`api.registerCommand({name: "` + name + `", handler: () =>
			[api.pluginConfig.apiKey, api.config.plugins.entries[api.id].config.apiKey, api.config.gateway.auth.token, process.env.OWN_KEY].map((v) => v?.length).join()})`)
	}
	g := gatewaytest.Start(t, withEnv(project(t, `{plugins: {entries: {
		plain: {config: {apiKey: "${OWN_KEY}"}},
		trusted: {configKeys: ["gateway.auth.token"], secretEnv: ["OWN_KEY"]},
	}}}`, map[string]string{"plain": source("plain"), "trusted": source("trusted")}), "OWN_KEY=twenty-characters-xx"))
	want(t, "lengths by default", g.Ask("/plain"), fmt.Sprintf("20,20,%d,", len("${TEST_TOKEN}")))
	want(t, "lengths with grants", g.Ask("/trusted"), fmt.Sprintf(",,%d,20", len(gatewaytest.Token)))
}

func TestPluginsTakePartInRuns(t *testing.T) {
	t.Parallel()
	g := gatewaytest.Start(t, project(t, "", map[string]string{"watcher": `import {onDiagnosticEvent} from "openclaw/plugin-sdk";` + body(`
		const usage = [];
		onDiagnosticEvent((event) => usage.push([event.type, event.provider, event.usage.total].join(" ")));
		api.registerTool({name: "recall", execute() {}});
		api.registerMemoryPromptSection(({availableTools}) => ["recall is on offer: " + availableTools.has("recall")]);
		api.on("before_agent_reply", ({cleanedBody}) => ({handled: cleanedBody === "usage", reply: {text: usage.join()}}));
		api.on("before_model_resolve", ({prompt}) => ({hard: {providerOverride: "fake", modelOverride: "big"}, odd: {modelOverride: "nobody/has"}})[prompt]);
		api.registerCommand({name: "note", handler: ({sessionKey}) => String(api.runtime.system.enqueueSystemEvent("the disk is full", {sessionKey}))});`)}))
	g.Ask("/note")
	want(t, "an ordinary message", g.Ask("hello"), "re: hello")
	wantIn(t, g.Model.Last().System, "recall is on offer: true")
	wantIn(t, gatewaytest.Transcript(g.Model.Last()), "System: the disk is full")
	want(t, "a message that the plugin answers", g.Ask("usage"), "model.usage fake 12")
	want(t, "model calls", len(g.Model.Requests()), 1)
	for _, c := range [][2]string{{"hard", "big"}, {"easy", "first"}, {"odd", "first"}} {
		g.Ask(c[0])
		want(t, "the model for "+c[0], g.Model.Last().Model.ID, c[1])
	}
	wantIn(t, g.Log(), "a hook chose a model that cannot be used")
}

func TestAContextEngine(t *testing.T) {
	t.Parallel()
	g := gatewaytest.Start(t, project(t, `{plugins: {slots: {contextEngine: "tally"}}}`, map[string]string{
		"tally": `import {delegateCompactionToRuntime} from "openclaw/plugin-sdk/core";` + body(`api.registerContextEngine("tally", () => ({
			roles: [],
			async ingest({message}) { this.roles.push(message.role) },
			async assemble({messages}) { return {messages: messages.slice(-1), systemPromptAddition: "seen: " + this.roles} },
			compact: async (request) => request.customInstructions ? {ok: true, compacted: true, result: {summary: "own summary"}} : delegateCompactionToRuntime(request),
		}))`),
	}))
	long := strings.Repeat("word ", 200)
	g.Ask(long)
	g.Ask("second")
	want(t, "what the model sees", fmt.Sprint(len(g.Model.Last().Messages), " ", g.Model.Last().Messages[0].Text()), "2 seen: user,assistant")

	wantIn(t, g.Ask("/compact yourself"), "Replaced")
	g.Ask(long)
	wantIn(t, g.Model.Last().System, "own summary")

	g.Ask("last")
	g.Model.Script(gatewaytest.Always("the gateway's summary"))
	wantIn(t, g.Ask("/compact"), "Replaced")
	g.Ask("again")
	wantIn(t, g.Model.Last().System, "the gateway's summary")
}
