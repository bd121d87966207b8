package gateway_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func TestEveryReservedCommandAnswersWithNoModel(t *testing.T) {
	onFakeClock(t, config(""), func(t *testing.T, g *gt.Gateway) {
		for _, name := range plan.CoreCommands() {
			if reply := g.Ask("/" + name); reply == "" || strings.HasPrefix(reply, "failed") {
				t.Errorf("/%s: %q", name, reply)
			}
		}
		want(t, "model calls", len(g.Model.Requests()), 0)
		want(t, "a path", g.Ask("/etc/hosts is odd"), "re: /etc/hosts is odd")
		want(t, "arguments that /status does not take", g.Ask("/status of my order"), "re: /status of my order")
	})
	onFakeClock(t, config(`commands: {text: false}`), func(t *testing.T, g *gt.Gateway) {
		want(t, "with commands off", g.Ask("/help"), "re: /help")
	})
}

func TestResets(t *testing.T) {
	for _, c := range []struct {
		session, command string
		pause            time.Duration
		forgets          bool
	}{
		{pause: 100 * time.Hour},
		{command: "/new", forgets: true},
		{command: "/reset", forgets: true},
		{session: `resetTriggers: ["start over"]`, command: "Start over", forgets: true},
		{session: `reset: {mode: "daily", atHour: 6}`, pause: 5 * time.Hour},
		{session: `reset: {mode: "daily", atHour: 6}`, pause: 7 * time.Hour, forgets: true},
		{session: `reset: {idleMinutes: 30}`, pause: 29 * time.Minute},
		{session: `reset: {idleMinutes: 30}`, pause: 31 * time.Minute, forgets: true},
		{session: `resetByType: {group: {idleMinutes: 1}}`, pause: time.Hour},
		{session: `resetByType: {direct: {idleMinutes: 1}}`, pause: time.Hour, forgets: true},
		{session: `reset: {idleMinutes: 1}, resetByChannel: {chat: {mode: "none"}}`, pause: time.Hour},
	} {
		onFakeClock(t, config(`channels: {chat: {allowFrom: ["ann"]}}, session: {`+c.session+`}`), func(t *testing.T, g *gt.Gateway) {
			say(t, g, "ann", "old fact", c.command)
			pass(c.pause)
			say(t, g, "ann", "and?")
			if forgot := !strings.Contains(gt.Transcript(g.Model.Last()), "old fact"); forgot != c.forgets {
				t.Errorf("%+v: forgot is %t", c, forgot)
			}
		})
	}
}

func TestNewPassesItsMessageOn(t *testing.T) {
	onFakeClock(t, config(""), func(t *testing.T, g *gt.Gateway) {
		g.Ask("old")
		want(t, "reply", g.Ask("/new fresh topic"), "re: fresh topic")
		want(t, "messages", len(g.Model.Last().Messages), 1)
	})
}

func TestStopEndsTheRunAndKeepsTheTranscriptWhole(t *testing.T) {
	project := withPlugin(chatConfig, func(api *plugin.API) {
		api.Tool(tool("hang", func(ctx context.Context, _ plugin.ToolCall) (string, error) {
			<-ctx.Done()
			return "", ctx.Err()
		}))
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(gt.CallThenEcho("hang", "{}"))
		say(t, g, "ann", "work", "/status", "/stop")
		g.Model.Script(gt.Echo)
		say(t, g, "ann", "next")
		replies := g.Chat.Replies("ann")
		wantIn(t, replies[0], "Unfinished inputs: 1")
		wantList(t, replies[1:], "Stopped.", "re: next")
		want(t, "the message after the call", g.Model.Last().Messages[2].Role, plugin.RoleToolResult)
	})
}

func TestModelCommand(t *testing.T) {
	onFakeClock(t, config(`agents: {defaults: {models: {"fake/big": {alias: "Big", params: {temperature: 0.5}}}}}`), func(t *testing.T, g *gt.Gateway) {
		wantIn(t, g.Ask("/model"), "Model: fake/first", "- fake/big (Big)")
		wantIn(t, g.Ask("/model fake/other"), "not one of this agent's models")
		g.Ask("/model big")
		g.Ask("hi")
		want(t, "model", g.Model.Last().Model.ID, "big")
		want(t, "params", string(g.Model.Last().Model.Params), `{"temperature":0.5}`)
		g.Ask("hi", "elsewhere")
		want(t, "another session's model", g.Model.Last().Model.ID, "first")
		g.Ask("/model default")
		g.Ask("hi")
		want(t, "model after default", g.Model.Last().Model.ID, "first")
	})
}

func TestModelPolicy(t *testing.T) {
	const agents = `agents: {defaults: {models: {"fake/big": {alias: "Big"}, "fake/dear": {alias: "Dear"}}, modelPolicy: {allow: ["big", "fake/plain", "fake/lab/*"]}}}`
	onFakeClock(t, config(agents), func(t *testing.T, g *gt.Gateway) {
		wantIn(t, g.Ask("/model"), "- fake/big (Big)\n- fake/plain")
		for _, typed := range []string{"Dear", "fake/dear", "fake/labs", "fake/other"} {
			wantIn(t, g.Ask("/model "+typed), "is not allowed by modelPolicy.allow")
		}
		for typed, id := range map[string]string{"Big": "big", "fake/plain": "plain", "fake/lab/x": "lab/x", "fake/first": "first"} {
			g.Ask("/model " + typed)
			g.Ask("hi")
			want(t, "the model after "+typed, g.Model.Last().Model.ID, id)
		}
	})
}

func TestPluginCommands(t *testing.T) {
	echo := func(_ context.Context, call plugin.CommandCall) (string, error) { return "<" + call.Args + ">", nil }
	project := withPlugin(`channels: {chat: {allowFrom: ["ann", "bob"]}}, commands: {allowFrom: {"*": ["ann"]}}`, func(api *plugin.API) {
		api.Command(plugin.Command{Name: "echo", AcceptsArgs: true, Run: echo})
		api.Command(plugin.Command{Name: "ping", Public: true, Run: echo})
		api.Command(plugin.Command{Name: "fail", Run: func(context.Context, plugin.CommandCall) (string, error) { return "", errors.New("no luck") }})
		api.Command(plugin.Command{Name: "boom", Run: func(context.Context, plugin.CommandCall) (string, error) { panic("boom") }})
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		say(t, g, "ann", "/ECHO a\x00b\x1b", "/ping with args", "/fail", "/boom", "/echo "+strings.Repeat("é", 5000))
		wantList(t, g.Chat.Replies("ann"), "<ab>", "re: /ping with args", "That did not work: no luck",
			"That did not work: the plugin probe failed: boom", "<"+strings.Repeat("é", plugin.MaxCommandArgs)+">")
		wantIn(t, g.Log(), `"a plugin panicked" plugin=probe`)
		say(t, g, "bob", "/echo hi", "/new", "/ping")
		wantList(t, g.Chat.Replies("bob"), "You are not authorised to use that command.", "You are not authorised to use that command.", "<>")
	})
}

func TestSkillsAsCommands(t *testing.T) {
	project := withPlugin("", func(api *plugin.API) {
		api.Tool(tool("lookup", func(_ context.Context, call plugin.ToolCall) (string, error) { return string(call.Arguments), nil }))
	})
	project.Files = map[string]string{
		"skills/tide-table/SKILL.md": "---\ndescription: Tides.\n---\n",
		"skills/direct/SKILL.md":     "---\ndescription: Direct.\ncommand-dispatch: tool\ncommand-tool: lookup\n---\n",
		"skills/wordy/SKILL.md":      "---\ndescription: " + strings.Repeat("é", 101) + "\n---\n",
		"skills/quiet/SKILL.md":      "---\ndescription: Quiet.\nuser-invocable: false\n---\n",
	}
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		want(t, "dispatch", g.Ask("/direct a b"), `{"command":"a b","commandName":"direct","skillName":"direct"}`)
		want(t, "model calls", len(g.Model.Requests()), 0)
		for _, typed := range []string{"/tide_table Brest", "/skill tide-table Brest"} {
			wantIn(t, g.Ask(typed), `Use the skill "tide-table"`, "SKILL.md", "Brest")
		}
		want(t, "a skill with no command", g.Ask("/quiet"), "re: /quiet")
		wantIn(t, g.Ask("/skills"), "/tide_table: Tides.\n", "quiet: Quiet.", "/wordy: "+strings.Repeat("é", 100)+"…")
	})
}
