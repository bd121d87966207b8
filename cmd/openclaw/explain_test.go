package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func explainedProject(t *testing.T) *testProject {
	const skill = "---\nname: tide\ndescription: %s\n---\n"
	return newTestProject(t, map[string]string{
		"openclaw.json": `{
  gateway: {auth: {token: "canary-0f3e9d1c7b5a4826"}},
  tools: {profile: "coding", deny: ["edit"], alsoAllow: ["notes"]},
  agents: {defaults: {timeoutSeconds: 9}, entries: {main: {}, desk: {skills: []}}},
  channels: {chat: {allowFrom: ["7"], groups: {g: {tools: {deny: ["exec"]}}}}},
  bindings: [
    {agentId: "main", match: {channel: "chat"}},
    {agentId: "desk", match: {channel: "chat", peer: {kind: "group", id: "g\"]"}}},
  ],
}`,
		"skills/tide/SKILL.md":                  strings.Replace(skill, "%s", "Managed.", 1),
		"workspace/skills/tide/SKILL.md":        strings.Replace(skill, "%s", "Mine.", 1),
		"workspace/SOUL.md":                     strings.Repeat("word", 100),
		"extensions/chat/chat.go":               "package chat",
		"extensions/chat/openclaw.plugin.json":  `{id: "chat", channels: ["chat"]}`,
		"extensions/notes/notes.go":             "package notes",
		"extensions/notes/openclaw.plugin.json": `{id: "notes", version: "1.2", contracts: {tools: ["jot"]}, hooks: [{name: "PreToolUse", matcher: "exec"}]}`,
		"extensions/fmt/fmt.go":                 "package fmt",
		"extensions/fmt/openclaw.plugin.json":   `{id: "fmt", requires: {bins: ["no-such-formatter"]}}`,
	})
}

func TestExplainKeyCreditsACUERule(t *testing.T) {
	p := newTestProject(t, map[string]string{
		"openclaw.json": `{gateway: {port: 8080}, agents: {entries: {ops: {}}}}`,
		"openclaw.cue":  "agents: entries: [string]: timeoutSeconds: *60 | int\ngateway: port: int\nagents: defaults: maxConcurrent: div(gateway.port, 1000)",
	})
	p.run("explain", "key", "agents.entries.ops.timeoutSeconds").want(t, exitOK, "is 60", "a CUE rule supplies it (openclaw.cue:1)")
	p.run("explain", "key", "agents.defaults.maxConcurrent").want(t, exitOK, "is 8", "a CUE rule supplies it (openclaw.cue:3)")
}

func TestExplain(t *testing.T) {
	p := explainedProject(t)
	for line, texts := range map[string][]string{
		"":                        {"notes@global", "Agent desk, from workspace-desk/", "100 of instructions", "writes 1 secret", "the program no-such-formatter"},
		"skill tide":              {"The agent main gets the skill tide", "workspace/skills/tide/SKILL.md:2", "loser", "The agent desk does not get"},
		"plugin notes":            {"notes@global is linked", "notes 1.2", "jot (execute)", "before_tool_call on exec"},
		"tool edit --agent main":  {"does not get it", `the global policy (tools) denies "edit" (openclaw.json:3)`},
		"tool message":            {"tools.profile is coding, which lacks it, counting alsoAllow (openclaw.json:3)"},
		"tool bash":               {"The agent main gets it"},
		"tool web_search":         {"the plugin brave is not linked"},
		"route --channel chat":    {"goes to the agent main", "bindings.0 matches by account (openclaw.json:7)", "bindings.1, to desk, is for another peer", "dmPolicy is pairing, and allowFrom does not list"},
		"key gateway.auth.token":  {`is "${GATEWAY_AUTH_TOKEN}"`, "openclaw.json:2"},
		"key gateway":             {`"token":"${GATEWAY_AUTH_TOKEN}"`},
		"key gateway.port":        {"is 18789", "it is a default"},
		"key browser.enabled":     {"is not a key that a built gateway honours"},
		"key bindings[1].agentId": {`is "desk"`},
		"graph":                   {"flowchart LR", `agent0["main"]`, `-->|"group g#34;#93;"|`},
		"plan":                    {`"skillsDigest"`},
		"literal-secret":          {"migrate --secrets"},

		"tool exec --channel chat --group g":     {"channels.chat.groups.g.tools", "(openclaw.json:5)"},
		"tool cron --channel chat --sender 8":    {`the owner policy denies "cron"`},
		"tool cron --channel chat --sender 7":    {"The agent main gets it"},
		`route --channel chat --peer group:g"]`:  {"goes to the agent desk", "bindings.0, to main, matches too"},
		"key agents.entries.desk.timeoutSeconds": {"is 9", "the agent inherits it (openclaw.json:4)"},
	} {
		args := strings.Fields("explain " + line)
		text, data := p.run(args...).want(t, exitOK, texts...), p.run(append(args, "--json")...).want(t, exitOK)
		if !json.Valid([]byte(data.stdout)) || strings.Contains(text.stdout+data.stdout, "canary") {
			t.Errorf("explain %s gives no JSON, or a secret:\n%s%s", line, text.stdout, data.stdout)
		}
	}
}

func TestExplainSuggestsTheNearestName(t *testing.T) {
	p := explainedProject(t)
	for line, want := range map[string]string{
		"skill tied": `"tide"`, "plugin ntoes": `"notes"`, "tool raed": `"read"`, "tool read --agent dsek": `"desk"`,
		"route --channel caht": `"chat"`, "key gateway.atuh.mode": "gateway.auth.mode",
	} {
		p.run(strings.Fields("explain "+line)...).want(t, exitFailed, "did you mean "+want+"?")
	}
	p.run("explain", "skil").want(t, exitUsage, `did you mean "skill"?`)
	p.run("explain", "route").want(t, exitUsage, "channel")
}

func TestPluginsListAndSwitch(t *testing.T) {
	p := explainedProject(t)
	listed := func(flags ...string) map[string]bool {
		t.Helper()
		var list struct {
			Plugins []struct {
				ID      string
				Enabled bool
			}
		}
		if err := json.Unmarshal([]byte(p.run(append([]string{"plugins", "list", "--json"}, flags...)...).want(t, exitOK).stdout), &list); err != nil {
			t.Fatal(err)
		}
		enabled := map[string]bool{}
		for _, plugin := range list.Plugins {
			enabled[plugin.ID] = plugin.Enabled
		}
		return enabled
	}
	has := func(list map[string]bool, id string) bool { _, ok := list[id]; return ok }
	if on, off := listed("--enabled"), listed("--disabled"); !on["notes"] || has(on, "ollama") || !has(off, "ollama") || has(on, "fmt") || has(off, "fmt") {
		t.Errorf("enabled: %v\ndisabled: %v", on, off)
	}
	p.run("plugins", "list", "--all").want(t, exitOK, "on this machine it lacks the program no-such-formatter")

	p.write("plugins_settings.json", `{"elsewhere@project": true, "notes@user": true}`)
	p.run("plugins", "disable", "notes").want(t, exitOK, "notes@global is disabled: plugins_settings.json disables it")
	if got := p.read("plugins_settings.json"); got != "{\n  \"version\": 1,\n  \"elsewhere@project\": true,\n  \"notes@global\": false\n}\n" || listed()["notes"] {
		t.Errorf("the settings are %s", got)
	}
	p.run("plugins", "enable", "notes@user").want(t, exitOK, "notes@global is linked")
	p.write("openclaw.hcl", `plugins { deny = ["notes"] }`)
	p.run("plugins", "enable", "notes").want(t, exitFailed, "off although plugins_settings.json enables it", "another rule keeps notes@global off")

	const newer = `{"version": 2}`
	p.write("plugins_settings.json", newer)
	p.run("plugins", "disable", "notes").want(t, exitFailed, "has version 2", "is left as it is")
	if p.read("plugins_settings.json") != newer {
		t.Error("newer settings were changed")
	}
}
