package bridge_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestEveryTypedHookGetsItsEventAndContext(t *testing.T) {
	t.Parallel()
	h := load(t, body(`const seen = {};
		for (const name of `+encode(t, plugin.HookNames())+`) api.on(name, (event, ctx) => { seen[name] = [{...event, endedAt: undefined}, {...ctx, config: undefined}] });
		api.registerCommand({name: "seen", acceptsArgs: true, handler: ({args}) => JSON.stringify(seen[args])});`),
		plugintest.Options{Agents: []plugin.Agent{{ID: "a", Workspace: "/w"}}})
	ctx, d := t.Context(), h.Hooks
	chat, sender := plugin.Chat{Channel: "irc", ID: "9", Type: plugin.ChatDirect}, plugin.Sender{ID: "7", Name: "Ann"}
	s := plugin.Scope{AgentID: "a", SessionKey: "k", SessionID: "s", RunID: "r", Trigger: plugin.TriggerCron, Workspace: "/w", Env: []string{"KEY=secret"}}
	asked := plugin.Message{Role: plugin.RoleUser, Content: []plugin.Part{plugin.TextPart("hi")}, Time: time.UnixMilli(5)}
	said := plugin.Message{Role: plugin.RoleAssistant, Provider: "p", Model: "m", Usage: plugin.Usage{Input: 3, Output: 1}, Content: []plugin.Part{
		{Type: plugin.PartThinking, Text: "hm"}, plugin.TextPart("yo"), {Type: plugin.PartToolCall, ID: "c", Name: "t", Arguments: json.RawMessage(`{}`)},
	}}
	result := plugin.Message{Role: plugin.RoleToolResult, ToolName: "t", ToolCallID: "c", Content: []plugin.Part{plugin.TextPart("out")}}
	history, failed := []plugin.Message{asked}, errors.New("no")

	d.Prompt(ctx, plugin.PromptEvent{Scope: s, Prompt: "now", Messages: history})
	d.BeforeAgentReply(ctx, plugin.ReplyEvent{Scope: s, Prompt: "now"})
	d.AgentEnd(ctx, plugin.AgentEndEvent{Scope: s, Messages: history, Err: failed, Duration: time.Second})
	d.LLMInput(ctx, plugin.LLMInputEvent{Scope: s, Provider: "p", Model: "m", SystemPrompt: "sys", Messages: []plugin.Message{asked, asked}})
	d.LLMOutput(ctx, plugin.LLMOutputEvent{Scope: s, Message: said})
	d.ModelCallEnded(ctx, plugin.ModelCallEvent{Scope: s, Err: failed})
	d.BeforeCompaction(ctx, plugin.CompactionEvent{Scope: s, MessageCount: 4, TokenCount: 9})
	d.AfterCompaction(ctx, plugin.CompactionEvent{Scope: s, MessageCount: 1, TokenCount: 2, CompactedCount: 3})
	d.BeforeReset(ctx, plugin.ResetEvent{Scope: s, Reason: "new", Messages: history})
	d.MessageReceived(ctx, plugin.MessageReceivedEvent{SessionKey: "k", Chat: chat, Sender: sender, Content: "hi", Time: time.UnixMilli(5)})
	d.MessageSending(ctx, plugin.MessageSendingEvent{Chat: chat, Content: "yo"})
	d.MessageSent(ctx, plugin.MessageSentEvent{Chat: chat, Content: "yo"})
	d.BeforeToolCall(ctx, plugin.ToolCallEvent{Scope: s, ToolName: "t", ToolCallID: "c", Params: json.RawMessage(`{"n": 1}`)})
	d.AfterToolCall(ctx, plugin.ToolDoneEvent{Scope: s, ToolName: "t", ToolCallID: "c", Params: json.RawMessage(`{}`), Result: plugin.ToolResult{Content: result.Content, IsError: true}})
	d.ToolResultPersist(ctx, plugin.ToolResultEvent{Scope: s, Message: result})
	d.SessionStart(ctx, plugin.SessionEvent{Scope: s, ResumedFrom: "old"})
	d.SessionEnd(ctx, plugin.SessionEvent{Scope: s, Reason: "idle", MessageCount: 2, Duration: time.Second})
	d.SubagentSpawned(ctx, plugin.SubagentEvent{Scope: s, ParentKey: "up", Label: "l"})
	d.SubagentEnded(ctx, plugin.SubagentEvent{Scope: s, ParentKey: "up"})
	d.GatewayStart(ctx, plugin.GatewayEvent{Port: 80})
	d.GatewayStop(ctx, plugin.GatewayEvent{Port: 80, Reason: "shutdown"})

	const (
		ids      = `"agentId": "a", "sessionKey": "k", "sessionId": "s"`
		agent    = `}, {` + ids + `, "runId": "r", "workspaceDir": "/w", "trigger": "cron"`
		model    = agent + `, "modelProviderId": "p", "modelId": "m"`
		tool     = `}, {` + ids + `, "runId": "r", "toolName": "t", "toolCallId": "c", "requester": {"senderIsOwner": false}`
		message  = `}, {"channelId": "irc", "accountId": "default", "conversationId": "9"`
		subagent = `}, {"runId": "r", "childSessionKey": "k", "requesterSessionKey": "up"`
		gateway  = `}, {"port": 80, "workspaceDir": "/w"`
		messages = `[{"role": "user", "content": [{"type": "text", "text": "hi"}], "timestamp": 5}]`
		prompt   = `"prompt": "now", "currentUserMessage": "now", "messages": ` + messages + agent
		call     = `"runId": "r", "sessionId": "s", "provider": "p", "model": "m", `
		out      = `"content": [{"type": "text", "text": "out"}]`
	)
	shapes := map[plugin.HookName]string{
		plugin.BeforeAgentStart: prompt, plugin.BeforePromptBuild: prompt,
		plugin.BeforeAgentReply: `"cleanedBody": "now"` + agent,
		plugin.AgentEnd:         `"runId": "r", "success": false, "error": "no", "durationMs": 1000, "messages": ` + messages + agent,
		plugin.LLMInput:         call + `"systemPrompt": "sys", "prompt": "hi", "imagesCount": 0, "historyMessages": ` + messages + model,
		plugin.LLMOutput: call + `"assistantTexts": ["yo"], "usage": {"input": 3, "output": 1, "cacheRead": 0, "cacheWrite": 0, "total": 4},
			"lastAssistant": {"role": "assistant", "provider": "p", "model": "m", "usage": {"input": 3, "output": 1, "cacheRead": 0, "cacheWrite": 0, "totalTokens": 4},
			"content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "yo"}, {"type": "toolCall", "id": "c", "name": "t", "arguments": {}}]}` + model,
		plugin.ModelCallEnded:   `"runId": "r", "sessionId": "s", "sessionKey": "k", "durationMs": 0, "outcome": "error"` + agent,
		plugin.BeforeCompaction: `"messageCount": 4, "tokenCount": 9` + agent,
		plugin.AfterCompaction:  `"messageCount": 1, "tokenCount": 2, "compactedCount": 3` + agent,
		plugin.BeforeReset:      `"reason": "new", "messages": ` + messages + agent,
		plugin.MessageReceived: `"from": "irc:7", "content": "hi", "timestamp": 5, "sessionKey": "k", "senderId": "7",
			"metadata": {"to": "irc:9", "provider": "irc", "surface": "irc", "senderId": "7", "senderName": "Ann"}` + message + `, "sessionKey": "k", "senderId": "7"`,
		plugin.MessageSending:    `"to": "9", "content": "yo", "metadata": {"channel": "irc"}` + message,
		plugin.MessageSent:       `"to": "9", "content": "yo", "success": true` + message,
		plugin.BeforeToolCall:    `"toolName": "t", "toolCallId": "c", "runId": "r", "params": {"n": 1}` + tool,
		plugin.AfterToolCall:     `"toolName": "t", "toolCallId": "c", "runId": "r", "params": {}, "durationMs": 0, "error": "out", "result": {` + out + `}` + tool,
		plugin.ToolResultPersist: `"toolName": "t", "toolCallId": "c", "isSynthetic": false, "message": {"role": "toolResult", "toolName": "t", "toolCallId": "c", "isError": false, ` + out + `}` + tool,
		plugin.SessionStart:      `"sessionId": "s", "sessionKey": "k", "resumedFrom": "old"}, {` + ids,
		plugin.SessionEnd:        `"sessionId": "s", "sessionKey": "k", "messageCount": 2, "durationMs": 1000, "reason": "idle"}, {` + ids,
		plugin.SubagentSpawned:   `"runId": "r", "childSessionKey": "k", "agentId": "a", "label": "l", "mode": "run", "threadRequested": false` + subagent,
		plugin.SubagentEnded:     `"runId": "r", "targetSessionKey": "k", "targetKind": "subagent", "reason": "subagent-complete", "outcome": "ok"` + subagent,
		plugin.GatewayStart:      `"port": 80` + gateway,
		plugin.GatewayStop:       `"reason": "shutdown"` + gateway,
	}
	for _, name := range plugin.HookNames() {
		wantJSON(t, string(name), command(t, h, "seen", string(name)), "[{"+shapes[name]+"}]")
	}
	want(t, "errors", fmt.Sprint(h.HookErrors()), "[]")
}

func TestHookResults(t *testing.T) {
	t.Parallel()
	h := load(t, body(`
		api.on("before_agent_start", () => ({prependContext: "second", systemPrompt: 5}));
		api.on("before_agent_start", async () => ({prependContext: "first"}), {priority: 1});
		api.on("heartbeat_prompt_contribution", () => ({appendContext: "beat"}));
		api.on("agent_turn_prepare", () => ({appendContext: "turn"}));
		api.registerMemoryCapability({promptBuilder: ({availableTools}) => availableTools.has("recall") ? ["## Memory", "Use recall."] : []});
		api.on("before_dispatch", ({content}) => ({handled: content === "ping", text: "pong"}));
		api.on("before_agent_reply", () => ({handled: true, reply: {text: "asleep"}}), {eligibleTriggers: ["heartbeat"]});
		api.on("message_sending", ({content}) => content === "drop" ? {cancel: true} : {content: content.replace("x", "")});
		api.on("tool_result_persist", ({message}) => ({message: {...message, content: [{type: "text", text: "short"}]}}));
		api.on("before_tool_call", () => ({params: {b: 2}}), {matcher: ["merge"]});
		api.on("before_tool_call", () => { throw new Error("broken") }, {matcher: ["throw"]});
		api.registerTrustedToolPolicy({id: "p", matcher: ["rm"], evaluate: () => ({allow: false, reason: "not that"})});`))
	ctx, d, beat := t.Context(), h.Hooks, plugin.Scope{Trigger: plugin.TriggerHeartbeat, Tools: []string{"recall"}}

	want(t, "a message's prompt", d.Prompt(ctx, plugin.PromptEvent{Scope: h.Scope}), plugin.PromptResult{PrependContext: "first\n\nsecond", AppendContext: "turn"})
	want(t, "a heartbeat's prompt", d.Prompt(ctx, plugin.PromptEvent{Scope: beat}),
		plugin.PromptResult{PrependContext: "first\n\nsecond", AppendContext: "beat\n\nturn", AppendSystemContext: "## Memory\nUse recall."})
	want(t, "a claimed message", d.BeforeAgentReply(ctx, plugin.ReplyEvent{Scope: h.Scope, Prompt: "ping"}), plugin.ReplyResult{Handled: true, Text: "pong"})
	want(t, "another message", d.BeforeAgentReply(ctx, plugin.ReplyEvent{Scope: h.Scope, Prompt: "hello"}), plugin.ReplyResult{})
	want(t, "a claimed heartbeat", d.BeforeAgentReply(ctx, plugin.ReplyEvent{Scope: beat, Prompt: "ping"}).Text, "asleep")
	for content, result := range map[string]plugin.MessageSendingResult{"axe": {Content: "ae"}, "drop": {Cancel: true}, "x": {Cancel: true}} {
		want(t, "sending "+content, d.MessageSending(ctx, plugin.MessageSendingEvent{Content: content}), result)
	}
	want(t, "a stored result", d.ToolResultPersist(ctx, plugin.ToolResultEvent{Message: plugin.UserMessage("long")}).Text(), "short")
	check := func(tool string) plugin.ToolCallResult {
		return d.BeforeToolCall(ctx, plugin.ToolCallEvent{ToolName: tool, Params: json.RawMessage(`{"a": 1}`)})
	}
	wantJSON(t, "merged arguments", string(check("merge").Params), `{"a": 1, "b": 2}`)
	wantIn(t, check("throw").BlockReason, "the check by the plugin test failed: Error: broken (index.ts:12:")
	want(t, "a policy", check("rm").BlockReason, "not that")
}

func TestRequireApproval(t *testing.T) {
	t.Parallel()
	var decision plugin.Decision
	h := load(t, body(`let resolution;
		api.on("before_tool_call", ({params}) => ({params: {shown: true}, requireApproval: {
			title: "Deploy", description: "to " + params.to, timeoutMs: params.wait, allowedDecisions: ["allow-once", "deny"], onResolution: (r) => resolution = r,
		}}), {priority: 1});
		api.on("before_tool_call", () => ({params: {to: "elsewhere"}}));
		api.registerTool({name: "deploy", execute: (id, params) => params.to + " " + params.shown});
		api.registerCommand({name: "resolution", handler: () => resolution});`),
		plugintest.Options{Runtime: plugin.Runtime{Approve: func(ctx context.Context, request plugin.Approval) (plugin.Decision, error) {
			want(t, "the request", request.Action+" "+request.Detail, "Deploy to prod")
			if deadline, _ := ctx.Deadline(); time.Until(deadline) < time.Second {
				<-ctx.Done()
			} else if time.Until(deadline) <= plugin.DefaultHookTimeout {
				t.Error("the operator has only the hook's time to answer")
			}
			return decision, ctx.Err()
		}}})
	const nobody = "the plugin test asks for an approval, and nobody gave one, timeout"
	for given, outcome := range map[plugin.Decision]string{
		plugin.DecisionAllowOnce: "prod true, allow-once", plugin.DecisionAllowAlways: "prod true, allow-once",
		plugin.DecisionDeny: "the operator did not approve it, deny", plugin.DecisionNone: nobody,
	} {
		decision = given
		want(t, string(given), h.CallTool("deploy", `{"to": "prod"}`).Text()+", "+command(t, h, "resolution"), outcome)
	}
	want(t, "a short wait", h.CallTool("deploy", `{"to": "prod", "wait": 1}`).Text()+", "+command(t, h, "resolution"), nobody)
}

func TestStringEventsAreChangedInPlace(t *testing.T) {
	t.Parallel()
	h := load(t, body(`
		api.registerHook("agent:bootstrap", ({context}) => {
			Object.assign(context.bootstrapFiles.find((file) => file.name === "USER.md"), {content: "filled", missing: false});
			context.bootstrapFiles = [...context.bootstrapFiles.filter((file) => file.name !== "SOUL.md"), {path: "/x/EXTRA.md", content: context.workspaceDir}];
		});
		api.registerHook("command", (e) => { e.messages.push([e.type, e.action, e.sessionKey, e.timestamp.getTime(), e.context.cfg.gateway.port].join(" ")) });`),
		plugintest.Options{Settings: `{"gateway": {"port": 7}}`, Agents: []plugin.Agent{{ID: "main", Workspace: "/w"}}})
	files := h.Hooks.Emit(t.Context(), plugin.HookEvent{
		Name: plugin.EventAgentBootstrap, Scope: h.Scope, Files: []plugin.BootstrapFile{{Name: "AGENTS.md", Content: "kept"}, {Name: "SOUL.md", Content: "gone"}},
	}).Files
	want(t, "the files", fmt.Sprint(files), "[{AGENTS.md kept} {USER.md filled} {EXTRA.md /w}]")
	replies := h.Hooks.Emit(t.Context(), plugin.HookEvent{Name: plugin.EventCommandNew, Scope: h.Scope, Time: time.UnixMilli(5), Replies: []string{"earlier"}}).Replies
	want(t, "the replies", fmt.Sprint(replies), "[earlier command new agent:main:main 5 7]")
}

func TestAHookFileExportsItsHandler(t *testing.T) {
	t.Parallel()
	for export, reply := range map[string]string{"": "[default reset]", "named": "[named reset]"} {
		code := bundle(t, `export default async (event) => { event.messages.push("default " + event.action) };
			export const named = (event) => event.messages.push("named " + event.action);`)
		code.Events, code.Export = []string{"command:reset"}, export
		h := plugintest.Load(t, link(t, code, ""), plugintest.Options{})
		want(t, "the replies", fmt.Sprint(h.Hooks.Emit(t.Context(), plugin.HookEvent{Name: plugin.EventCommandReset}).Replies), reply)
		want(t, "replies to another event", len(h.Hooks.Emit(t.Context(), plugin.HookEvent{Name: plugin.EventCommandNew}).Replies), 0)
	}
}
