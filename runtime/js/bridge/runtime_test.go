package bridge_test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

// expect evaluates expressions in one plugin, and compares the JSON of each value, or the message of what it throws.
func expect(t *testing.T, options plugintest.Options, cases [][2]string) *plugintest.Harness {
	t.Helper()
	var statements strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&statements, `api.registerCommand({name: "c%d", handler: () => (async () => (%s))().then(JSON.stringify, (e) => JSON.stringify(e.message))});`+"\n", i, c[0])
	}
	h := load(t, `import * as sdk from "openclaw/plugin-sdk/core";`+body(statements.String()), options)
	for i, c := range cases {
		wantJSON(t, c[0], command(t, h, fmt.Sprint("c", i)), c[1])
	}
	return h
}

func TestConfigAndPaths(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	expect(t, plugintest.Options{
		StateDir: state, Config: `{"n": 1}`, Settings: `{"agents": {"entries": {"ops": {"identity": {"name": "Ops"}}}}}`,
		Agents: []plugin.Agent{{ID: "ops", Workspace: "/w"}},
	}, [][2]string{
		{`[api.id, api.registrationMode, api.pluginConfig, api.runtime.version]`, `["test", "full", {"n": 1}, "2026.9.6"]`},
		{`api.runtime.config.loadConfig().plugins.entries.test.config`, `{"n": 1}`},
		{`api.runtime.config.current().agents.list`, `[{"id": "ops", "default": true, "workspace": "/w", "identity": {"name": "Ops"}}]`},
		{`[api.config.agents.defaults.workspace, api.runtime.agent.resolveAgentIdentity(null, "ops").name]`, `["/w", "Ops"]`},
		{`[api.runtime.state.resolveStateDir(), api.resolvePath("notes.db")]`, encode(t, []string{state, filepath.Join(state, "notes.db")})},
		{`api.runtime.config.writeConfigFile({})`, `"api.runtime.config.writeConfigFile cannot work here: the config is compiled into this binary. Change its source and build again"`},
		{`api.runtime.tts.textToSpeech()`, `"api.runtime.tts.textToSpeech is not available in this gateway"`},
		{`api.session.workflow.scheduleSessionTurn()`, `"api.scheduleSessionTurn is not available in this gateway"`},
	})
}

func TestCallsIntoTheGateway(t *testing.T) {
	t.Parallel()
	h := expect(t, plugintest.Options{Runtime: plugin.Runtime{
		Ask: func(ctx context.Context, q plugin.Question) (plugin.Message, error) {
			if q.Messages[0].Text() == "slow" {
				<-ctx.Done()
			}
			text := strings.Join([]string{q.Model, q.System, q.Messages[0].Text()}, "|")
			return plugin.Message{Content: []plugin.Part{plugin.TextPart(text)}, Provider: "p", Model: "m", Usage: plugin.Usage{Input: 3, Output: 1}}, nil
		},
		Wait: func(ctx context.Context, runID string) (string, error) {
			if runID == "slow" {
				<-ctx.Done()
			}
			return "", ctx.Err()
		},
		History: func(_ context.Context, key string, limit int) ([]plugin.Message, error) {
			return []plugin.Message{plugin.UserMessage(fmt.Sprint(key, limit))}, nil
		},
	}}, [][2]string{
		{`api.runtime.llm.complete({model: "fast", systemPrompt: "a", messages: [{role: "system", content: "b"}, {role: "user", content: "c"}]})`,
			`{"text": "fast|a\n\nb|c", "provider": "p", "model": "m", "agentId": "main",
			"usage": {"inputTokens": 3, "outputTokens": 1, "cacheReadTokens": 0, "cacheWriteTokens": 0, "totalTokens": 4}}`},
		{`api.runtime.llm.complete({messages: [{role: "system", content: [{type: "text", text: "b"}]}, {role: "user", content: "c"}]}).then((r) => r.text)`, `"|b|c"`},
		{`api.runtime.llm.complete({requiredAuthMode: "oauth"})`, `"api.runtime.llm.complete does not support requiredAuthMode in this gateway"`},
		{`api.runtime.subagent.complete({message: "slow", timeoutMs: 1})`, `"The operation was aborted"`},
		{`api.runtime.subagent.waitForRun({runId: "r", timeoutMs: Infinity})`, `{"status": "ok"}`},
		{`api.runtime.channel.telegram.sendMessageTelegram(undefined, "hi")`, `"a message to telegram needs the id of a chat"`},
		{`api.runtime.system.enqueueSystemEvent("disk is full", {sessionKey: "k", agentId: "ops"})`, `true`},
		{`api.runtime.subagent.run({sessionKey: "child", message: "work", idempotencyKey: "once"})`, `{"runId": "run-2", "sessionKey": "child"}`},
		{`api.runtime.subagent.run({message: "work", disableTools: true})`, `"api.runtime.subagent.run does not support disableTools in this gateway"`},
		{`Promise.all([{runId: "r"}, {runId: "slow", timeoutMs: 1}].map(api.runtime.subagent.waitForRun))`, `[{"status": "ok"}, {"status": "timeout"}]`},
		{`api.runtime.subagent.getSessionMessages({sessionKey: "k", limit: 2})`, `{"messages": [{"role": "user", "content": [{"type": "text", "text": "k2"}]}]}`},
		{`api.runtime.channel.telegram.sendMessageTelegram("telegram:-100:topic:5", "hi", {accountId: "work"}).then((sent) => sent.chatId)`, `"-100"`},
		{`api.runtime.channel.discord.sendMessageDiscord("channel:42", "yo").then((sent) => sent.channelId)`, `"42"`},
	})
	want(t, "a system event", h.Enqueued()[0], plugin.Input{AgentID: "ops", SessionKey: "k", Text: "System: disk is full", Note: true})
	want(t, "a run", h.Enqueued()[1], plugin.Input{SessionKey: "child", Text: "work", Key: "once"})
	wantJSON(t, "the messages", encode(t, h.Sent()), `[
		{"chat": {"channel": "telegram", "accountId": "work", "id": "-100", "threadId": "5"}, "text": "hi"},
		{"chat": {"channel": "discord", "type": "channel", "id": "42"}, "text": "yo"}]`)
}

func TestRunCommandWithTimeout(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("this needs sh")
	}
	const run, brief = `api.runtime.system.runCommandWithTimeout`, `.then((r) => [r.stdout, r.stderr, r.code, r.termination])`
	expect(t, plugintest.Options{}, [][2]string{
		{run + `(["sh", "-c", "cat; echo $WORD >&2; exit 3"], {timeoutMs: 60000, input: "in", env: {WORD: "err"}})` + brief, `["in", "err\n", 3, "exit"]`},
		{run + `(["sleep", "60"], 10)` + brief, `["", "", 124, "timeout"]`},
		{run + `(["sh", "-c", "(while echo; do sleep 0.6; done >&2) & echo started"], 1e12).then((r) => ({...r, stderr: ""}))` + brief, `["started\n", "", 0, "exit"]`},
		{run + `(["sh", "-c", "echo one; echo été"], {maxOutputBytes: 5}).then((r) => [r.stdout, r.stdoutTruncatedBytes])`, `["té\n", 6]`},
		{run + `(["no-such-program"], 60000)`, `"spawn no-such-program ENOENT"`},
	})
}

func TestKeyedStores(t *testing.T) {
	t.Parallel()
	const store = `api.runtime.state.openKeyedStore({namespace: "n", maxEntries: 2})`
	kv := expect(t, plugintest.Options{}, [][2]string{
		{`[await ` + store + `.registerIfAbsent("a", {n: 1}), await ` + store + `.registerIfAbsent("a", 2)]`, `[true, false]`},
		{`(await ` + store + `.register("old", 1, {ttlMs: -1}), [await ` + store + `.lookup("old")])`, `[null]`},
	}).KV
	expect(t, plugintest.Options{KV: kv}, [][2]string{
		{store + `.lookup("a")`, `{"n": 1}`},
		{`(await ` + store + `.register("b", 2), await ` + store + `.register("c", 3), (await ` + store + `.entries()).map((entry) => entry.key))`, `["b", "c"]`},
		{`(await ` + store + `.register("d", 1n).catch(() => {}), (await ` + store + `.entries()).map((entry) => entry.key))`, `["b", "c"]`},
		{`[await ` + store + `.consume("b"), await ` + store + `.delete("b"), await ` + store + `.delete("c")]`, `[2, false, true]`},
		{`((s = api.runtime.state.openSyncKeyedStore({namespace: "r", maxEntries: 1, overflowPolicy: "reject-new"})) =>
			(s.register("gone", 0, {ttlMs: -1}), s.register("a", 1), s.register("a", 2), s.register("b", 3)))()`, `"the store \"r\" is full"`},
		{`api.runtime.state.openSyncKeyedStore({namespace: "r"}).entries().map((entry) => [entry.key, entry.value])`, `[["a", 2]]`},
	})
}

func TestSDK(t *testing.T) {
	t.Parallel()
	expect(t, plugintest.Options{}, [][2]string{
		{`Object.keys(require("clawdbot/plugin-sdk")).sort()`, encode(t, bridge.SDKNames())},
		{`sdk.unheardOf()`, `"unheardOf of openclaw/plugin-sdk/core is not available in this gateway"`},
		{`sdk.jsonResult([1])`, `{"content": [{"type": "text", "text": "[\n  1\n]"}], "details": [1]}`},
		{`[sdk.readStringParam({user_name: " a "}, "userName"), sdk.readNumberParam({n: "2.5x"}, "n", {integer: true}), sdk.readStringArrayParam({l: "a"}, "l")]`, `["a", 2, ["a"]]`},
		{`sdk.readStringParam({name: " "}, "name", {required: true})`, `"name required"`},
		{`sdk.optionalStringEnum(["a", "b"], {description: "d"})`, `{"type": "string", "enum": ["a", "b"], "description": "d"}`},
		{`[{}, {a: 1}].map((config) => sdk.emptyPluginConfigSchema().safeParse(config).success)`, `[true, false]`},
		{`[sdk.parseAgentSessionKey("agent:Ops:cron:1"), sdk.parseAgentSessionKey("main"), sdk.normalizeAgentId(" My Bot! ")]`, `[{"agentId": "ops", "rest": "cron:1"}, null, "my-bot"]`},
		{`sdk.createPluginRuntimeStore("not yet").getRuntime()`, `"not yet"`},
		{`(await sdk.writeJsonFileAtomically(api.resolvePath("a/b.json"), {n: 1}), sdk.readJsonFileWithFallback(api.resolvePath("a/b.json"), 0))`, `{"value": {"n": 1}, "exists": true}`},
	})
}
