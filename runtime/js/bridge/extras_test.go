package bridge_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestAPluginThatChecksItsKeyKeepsItsCLI(t *testing.T) {
	t.Parallel()
	code := bundle(t, body(`
		if (!api.pluginConfig.key.startsWith("nk_")) throw new Error("that is no key");
		api.registerCli(({program}) => program.command("notes").action(() => console.log("listed")), {commands: ['notes', 'doctor']});
		api.registerCli(({program}) => program.command("jot"), {descriptors: [{name: "jot", description: "Jots"}]});`))
	record := capture(t, code, `{"key": "${KEY}"}`)
	wantJSON(t, "the commands", encode(t, record.Contract().CLICommands), `[{"name": "notes"}, {"name": "jot"}]`)
	output, err := plugintest.Load(t, bridge.Link(code, encode(t, record)), plugintest.Options{Config: `{"key": "nk_1"}`}).CLI("notes")
	must(t, err)
	want(t, "the output", output, "listed\n")
}

func TestTextsNumbersAndRunContext(t *testing.T) {
	t.Parallel()
	fenced := "\"```js\\naaaa\\nbbbb\\ncccc\\n```\""
	expect(t, plugintest.Options{}, [][2]string{
		{`[sdk.chunkText("one two\nthree four five", 10), sdk.chunkText("a😀😀", 2), sdk.chunkText("", 5)]`, `[["one two", "three four", "five"], ["a", "😀", "😀"], []]`},
		{`api.runtime.channel.text.chunkMarkdownText(` + fenced + `, 22)`, "[\"```js\\naaaa\\n```\", \"```js\\nbbbb\\ncccc\\n```\"]"},
		{`["a", "b"].map((id) => sdk.resolveTextChunkLimit({channels: {x: {textChunkLimit: 9, accounts: {a: {textChunkLimit: 7}}}}}, "x", id))`, `[7, 9]`},
		{`/"web_fetch".*\n<(untrusted-\w{16})>\nhi\n<\/\1>$/.test(sdk.wrapWebContent("hi", "web_fetch"))`, `true`},
		{`[sdk.readPositiveIntegerParam({top_k: "3"}, "topK"), sdk.readNonNegativeIntegerParam({n: 0}, "n"), sdk.readFiniteNumberParam({}, "n")]`, `[3, 0, null]`},
		{`sdk.readPositiveIntegerParam({n: 11}, "n", {max: 10})`, `"n must be a whole number above 0, at most 10"`},
		{`((n = 0, load = sdk.createLazyRuntimeModule(async () => ++n)) => Promise.all([load(), load()]))()`, `[1, 1]`},
		{`((at = {runId: "r", namespace: "n"}) => [api.setRunContext({...at, value: 1}), api.runContext.getRunContext(at), api.clearRunContext(at), api.getRunContext(at)])()`, `[true, 1, null, null]`},
		{`[api.runtime.tools.createMemorySearchTool({})]`, `[null]`},
	})
}

func TestReadingARequestWithinALimit(t *testing.T) {
	t.Parallel()
	h := load(t, `import {readJsonBodyWithLimit} from "openclaw/plugin-sdk/webhook-ingress";`+body(`
		api.registerHttpRoute({path: "/in", auth: "plugin", async handler(req, res) {
			const read = await readJsonBodyWithLimit(req, {maxBytes: 10});
			res.end(read.code ?? JSON.stringify(read.value));
		}});`))
	for sent, answer := range map[string]string{`{"a":1}`: `{"a":1}`, "": "{}", "{": "INVALID_JSON", `{"a":"long enough"}`: "PAYLOAD_TOO_LARGE"} {
		want(t, sent, h.Serve(httptest.NewRequest(http.MethodPost, "/in", strings.NewReader(sent))).Body.String(), answer)
	}
}

func TestAPluginRunsWakesAndCleansUp(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, project(t, `{plugins: {entries: {boss: {hooks: {allowConversationAccess: true}}}}}`, map[string]string{"boss": body(`
		const {agent, system} = api.runtime, sessionKey = "agent:main:work";
		let woken; const wake = new Promise((resolve) => (woken = resolve));
		api.on("agent_end", (_, ctx) => ctx.trigger === "heartbeat" && woken(ctx.sessionKey));
		api.lifecycle.registerRuntimeLifecycle({id: "tidy", cleanup: ({reason}) => api.logger.warn("tidied for " + reason)});
		api.registerCommand({name: "ask", acceptsArgs: true, handler: ({args}) => agent.runEmbeddedPiAgent({sessionId: "s", prompt: "hi", ...agent.defaults, ...JSON.parse(args)})
			.then(({payloads, meta}) => meta.agentMeta.model + ": " + payloads[0].text, (error) => error.message)});
		api.registerCommand({name: "brief", handler: () => api.runtime.llm.complete({messages: [{role: "user", content: "hi"}], maxTokens: 9, temperature: 0})});
		api.registerCommand({name: "news", async handler() {
			await api.enqueueNextTurnInjection({sessionKey, text: "the parcel came"});
			system.requestHeartbeat({sessionKey, reason: "parcel", coalesceMs: 1, heartbeat: {target: "none"}});
			return wake;
		}});`)}))
	g.Model.Script(gt.Always("done"))
	for options, tools := range map[string]bool{`{}`: true, `{"disableTools": true}`: false} {
		want(t, options, g.Ask("/ask "+options), "first: done")
		want(t, "tools with "+options, len(g.Model.Last().Tools) > 0, tools)
	}
	want(t, "a restriction", g.Ask(`/ask {"toolsAllow": ["read"]}`), "runEmbeddedAgent does not support toolsAllow in this gateway")
	want(t, "the woken session", g.Ask("/news"), "agent:main:work")
	wantIn(t, gt.Transcript(g.Model.Last()), "the parcel came", "asked for early: parcel")
	want(t, "completions with hints", g.Ask("/brief")+g.Ask("/brief"), "donedone")
	want(t, "warnings of the hints", strings.Count(g.Log(), "it gives a completion maxTokens, temperature, where"), 1)
	g.Ask("/new", "agent:main:work")
	g.Stop()
	wantIn(t, g.Log(), "tidied for reset", "tidied for restart")
}
