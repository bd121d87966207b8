package bridge_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

// tools loads one plugin with a tool for each definition, named t0, t1 and so on.
func tools(t *testing.T, definitions ...string) *plugintest.Harness {
	t.Helper()
	var statements strings.Builder
	for i, definition := range definitions {
		fmt.Fprintf(&statements, "api.registerTool({name: 't%d', %s});\n", i, definition)
	}
	return load(t, body(statements.String()))
}

func TestToolResults(t *testing.T) {
	t.Parallel()
	cases := [][2]string{
		{`throw new TypeError("no luck")`, "TypeError: no luck (index.ts:1:"},
		{`return {content: [{type: "text", text: "a"}], details: {n: 1n}}`, `{"content": [{"type": "text", "text": "a"}], "details": {"n": "1"}}`},
		{`return {content: [{type: "image", data: "AQID", mimeType: "image/gif"}]}`, `{"content": [{"type": "image", "mimeType": "image/gif", "data": "AQID"}]}`},
		{`return {content: [{type: "image", data: new Uint8Array([1, 2, 3])}]}`, `{"content": [{"type": "image", "mimeType": "image/png", "data": "AQID"}]}`},
		{`return {content: "sorry", isError: true}`, `{"content": [{"type": "text", "text": "sorry"}], "isError": true}`},
		{`return {content: [{type: "link"}]}`, `{"content": [{"type": "text", "text": "{\n  \"type\": \"link\"\n}"}]}`},
		{`return "words"`, `{"content": [{"type": "text", "text": "words"}]}`},
		{`return 0`, `{"content": [{"type": "text", "text": "0"}]}`},
		{`return`, `{"content": []}`},
		{`return {content: "x", n: 1}`, `{"content": [{"type": "text", "text": "{\n  \"content\": \"x\",\n  \"n\": 1\n}"}], "details": {"content": "x", "n": 1}}`},
		{`const a: any = []; a.push(a); return a`, `{"content": [{"type": "text", "text": "[\n  \"[Circular]\"\n]"}], "details": ["[Circular]"]}`},
		{`const e: any = new Error("x"); e.self = e; return {content: [], details: e}`, `{"content": [], "details": {"name": "Error", "message": "x", "self": "[Circular]"}}`},
	}
	var definitions []string
	for _, c := range cases {
		definitions = append(definitions, "async execute() {"+c[0]+"}")
	}
	h := tools(t, definitions...)
	thrown := h.CallTool("t0", "{}")
	want(t, "a throw fails the call", thrown.IsError, true)
	wantIn(t, thrown.Text(), cases[0][1])
	for i, c := range cases[1:] {
		wantJSON(t, c[0], encode(t, h.CallTool(fmt.Sprint("t", i+1), "{}")), c[1])
	}
}

func TestToolSignatures(t *testing.T) {
	t.Parallel()
	const schema = `parameters: {type: "object", properties: {n: {type: "string"}}}, `
	definitions := []string{
		schema + `execute: (id, params) => id === "call-1" && params.n`,
		schema + `async execute(id, params = {n: "a, b"}) { return params.n }`,
		schema + `execute: (...args) => args[1].n`,
		schema + `execute: function (id) { return arguments[1].n }`,
		schema + `execute: (...args) => !args[2].aborted && args[1].n`,
		schema + `execute: ((id, params) => params.n).bind(null)`,
		schema + `execute: ({n, other}) => n`,
		schema + `execute: async args => args.n`,
		schema + `execute({n} = {}) { return n }`,
		`execute: (id) => id === "call-1" && "seen"`,
		`parameters: {n: {type: "string"}}, execute: (args) => args.n`,
		`parameters: {n: {type: "string"}}, execute: (id, args) => args.n`,
		schema + `prepareArguments: (given) => ({m: given.n}), execute: (id, params) => params.m`,
		schema + `execute: (id, params) => params.n.replace(/'/g, "").replace(/` + strings.Repeat(`\s`, 40) + `/, "")`,
	}
	h := tools(t, definitions...)
	for i, definition := range definitions {
		want(t, definition, h.CallTool(fmt.Sprint("t", i), `{"n": "seen"}`).Text(), "seen")
	}
}

func TestToolSchemas(t *testing.T) {
	t.Parallel()
	cases := [][2]string{
		{`undefined`, `{"type": "object", "properties": {}}`},
		{`{properties: {a: {type: "string"}}}`, `{"type": "object", "properties": {"a": {"type": "string"}}}`},
		{`{type: {type: "string"}, n: {type: "number", default: 1}, b: "boolean"}`,
			`{"type": "object", "properties": {"type": {"type": "string"}, "n": {"type": "number", "default": 1}, "b": {"type": "boolean"}}, "required": ["type", "b"]}`},
		{`{a: {type: "string", required: true}, b: {type: "string"}}`, `{"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string"}}, "required": ["a"]}`},
		{`{anyOf: [{properties: {do: {const: 1}, a: {}}, required: ["do", "a"]}, {properties: {do: {const: 2}}, required: ["do"]}]}`,
			`{"type": "object", "properties": {"do": {"anyOf": [{"const": 1}, {"const": 2}]}, "a": {}}, "required": ["do"]}`},
		{`{oneOf: [{properties: {constructor: {}}}]}`, `{"type": "object", "properties": {"constructor": {}}, "required": []}`},
	}
	var definitions []string
	for _, c := range cases {
		definitions = append(definitions, "execute() {}, parameters: "+c[0])
	}
	for i, tool := range tools(t, definitions...).Tools() {
		wantJSON(t, cases[i][0], string(tool.Schema()), cases[i][1])
	}
}

func TestACancelledCallAbortsItsSignal(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	h := load(t, body(`
		let told; const aborted = new Promise((resolve) => told = resolve);
		api.registerTool({name: "slow", execute(id, params, signal) {
			signal.addEventListener("abort", () => told(signal.reason.name));
			api.runtime.llm.complete({});
			return new Promise(() => {});
		}});
		api.registerCommand({name: "why", handler: () => aborted});`),
		plugintest.Options{Runtime: plugin.Runtime{Ask: func(context.Context, plugin.Question) (plugin.Message, error) {
			cancel()
			return plugin.Message{}, nil
		}}})
	_, err := h.Tools()[0].Handler.Run(ctx, plugin.ToolCall{Arguments: json.RawMessage("{}")})
	want(t, "the call's error", err, context.Canceled)
	want(t, "the signal's reason", command(t, h, "why"), "AbortError")
}

func TestACallThatWasGivenUpInTheQueueDoesNotStart(t *testing.T) {
	t.Parallel()
	register := link(t, bundle(t, body(`const ran = [];
		api.registerCommand({name: "busy", handler: () => void api.runtime.system.enqueueSystemEvent("slow", {sessionKey: "k"})});
		api.registerCommand({name: "send", handler: () => void ran.push("command")});
		api.registerTool({name: "send", execute: () => ran.push("tool")});
		api.on("agent_end", () => void ran.push("hook"));
		api.registerCommand({name: "ran", handler: () => ran.join()});`)), "")
	synctest.Test(t, func(t *testing.T) {
		h := plugintest.Load(t, register, plugintest.Options{Runtime: plugin.Runtime{Enqueue: func(context.Context, plugin.Input) (string, error) {
			time.Sleep(time.Minute)
			return "", nil
		}}})
		go command(t, h, "busy")
		synctest.Wait()
		for _, call := range []func(context.Context){
			func(ctx context.Context) { _, _ = h.Registered.Commands[1].Run(ctx, plugin.CommandCall{}) },
			func(ctx context.Context) {
				_, _ = h.Tools()[0].Handler.Run(ctx, plugin.ToolCall{Arguments: json.RawMessage("{}")})
			},
			func(ctx context.Context) { h.Hooks.AgentEnd(ctx, plugin.AgentEndEvent{}) },
		} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			call(ctx)
			cancel()
		}
		want(t, "what ran late", command(t, h, "ran"), "hook")
	})
}

func TestFactoriesMakeToolsForEachRun(t *testing.T) {
	t.Parallel()
	h := load(t, body(`api.registerTool((ctx) => {
		let calls = 0;
		const say = () => [++calls, ctx.sessionKey, ctx.messageChannel, ctx.agentAccountId, ctx.config.gateway.port].join(" ");
		return ctx.messageChannel && [{name: "in_" + ctx.messageChannel, execute: say}, {name: "guarded", ownerOnly: true, execute: say}];
	})`), plugintest.Options{Settings: `{"gateway": {"port": 7}}`})
	want(t, "tools outside a chat", len(h.Tools()), 0)

	h.Scope.Chat, h.Scope.Owner = plugin.Chat{Channel: "irc", ID: "1"}, false
	tool := h.Tools()[0]
	run := func() string {
		result, err := tool.Handler.Run(t.Context(), plugin.ToolCall{Arguments: json.RawMessage("{}"), Scope: h.Scope})
		must(t, err)
		return result.Text()
	}
	want(t, "the name", tool.Name, "in_irc")
	want(t, "two calls in one run", run()+", "+run(), "1 agent:main:main irc default 7, 2 agent:main:main irc default 7")
	want(t, "an owner's tool", h.CallTool("guarded", "{}").Text(), "Error: only the gateway's owner may use this tool")
	for range 64 {
		h.Tools()
	}
	want(t, "a call after its tool was dropped", run(), "1 agent:main:main irc default 7")
}

func TestDefineToolPlugin(t *testing.T) {
	t.Parallel()
	h := load(t, `import {defineToolPlugin} from "openclaw/plugin-sdk/tool-plugin";
		export default defineToolPlugin({tools: (tool) => [
			tool({name: "add", parameters: {type: "object"}, execute: ({n}, config) => ({sum: n + config.base})}),
			tool({name: "made", optional: true, factory: ({toolContext}) => ({name: "made", execute: () => toolContext.agentId})}),
		]})`, plugintest.Options{Config: `{"base": 40}`})
	wantJSON(t, "a tool", h.CallTool("add", `{"n": 2}`).Text(), `{"sum": 42}`)
	want(t, "a factory's tool", h.CallTool("made", "{}").Text(), "main")
	want(t, "whether it is optional", h.Registered.ToolFactories[0].Optional, true)
}
