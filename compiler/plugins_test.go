package compiler_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/report"
)

// bare leaves out the core plugins, so that a test shows only its own.
const bare = `tools: {profile: "minimal", alsoAllow: ["group:plugins"]}, memory: {search: {enabled: false}}, gateway: {controlUi: {enabled: false}}, `

func TestWhatIsLinked(t *testing.T) {
	notes := global("notes", "")
	workspaceNotes := goPlugin("workspace/.openclaw/extensions/notes", "notes", "")
	ownStore := goPlugin("workspace/.openclaw/extensions/sqlite", "sqlite", `kind: "store"`)
	vendored := goPlugin("vendor/notes", "notes", "")
	tests := []struct {
		name, config string
		files        files
		want         string
	}{
		{"by default", `{}`, nil, "sqlite control-ui exec files memory-core openai web-fetch"},
		{"policy decides on core plugins", `{tools: {deny: ["group:runtime", "web_fetch"]}}`, nil, "sqlite control-ui files memory-core openai"},
		{"one agent is enough", `{agents: {entries: {a: {tools: {allow: ["read"]}}, b: {tools: {allow: ["exec"]}}}}}`, nil, "sqlite control-ui exec files memory-core openai"},
		{"a tool's own switch", `{tools: {web: {fetch: {enabled: false}}}}`, nil, "sqlite control-ui exec files memory-core openai"},
		{"the master switch", `{plugins: {enabled: false}}`, notes, "sqlite control-ui exec files openai web-fetch"},
		{"an allowlist", `{plugins: {allow: ["other"]}}`, notes.and(global("other", "")), "sqlite other@global control-ui exec files memory-core openai web-fetch"},
		{"deny beats enabled", `{` + bare + `plugins: {deny: ["notes"], entries: {notes: {enabled: true}}}}`, notes, "sqlite openai"},
		{"a preset and its protocol", `{` + bare + `agents: {defaults: {model: "groq/x"}}}`, nil, "sqlite groq openai"},
		{"a provider nobody uses", `{` + bare + `plugins: {entries: {anthropic: {enabled: true}}}}`, nil, "sqlite openai"},
		{"no memory", `{tools: {profile: "minimal"}, plugins: {slots: {memory: "none"}}}`, nil, "sqlite control-ui openai"},
		{"another memory", `{` + bare + `plugins: {slots: {memory: "box"}, allow: ["openai"]}}`, global("box", `kind: "memory"`), "sqlite box@global openai"},
		{"another store", `{` + bare + `plugins: {enabled: false, slots: {store: "pg"}}}`, global("pg", `kind: "store"`), "pg@global openai"},
		{"the chosen search", `{tools: {allow: ["web_search"], web: {search: {provider: "searxng"}}}}`, nil, "sqlite control-ui memory-core openai searxng"},
		{"the search that is set up", `{tools: {allow: ["web_search"]}, env: {vars: {BRAVE_API_KEY: "${K}"}}}`, nil, "sqlite brave control-ui memory-core openai"},
		{"search that is off", `{tools: {allow: ["cron"], web: {search: {provider: "brave", enabled: false}}}}`, nil, "sqlite control-ui memory-core openai"},
		{"an internal hook", `{` + bare + `plugins: {allow: ["openai"]}, hooks: {internal: {entries: {"boot-md": {}, "soul-evil": {enabled: false}}}}}`, nil, "sqlite boot-md openai"},
		{"internal hooks off", `{` + bare + `hooks: {internal: {enabled: false, entries: {"boot-md": {enabled: true}}}}}`, nil, "sqlite openai"},
		{"an MCP server", `{` + bare + `mcp: {servers: {a: {command: "a"}}}}`, nil, "sqlite mcp openai"},
		{"an MCP server that is off", `{` + bare + `mcp: {servers: {a: {command: "a", enabled: false}}}}`, nil, "sqlite openai"},
		{"a manifest's MCP server", `{` + bare + `}`, files{"extensions/py/openclaw.plugin.json": `{id: "py", mcpServers: {a: {command: "a"}}}`}, "sqlite py@global mcp openai"},
		{"a channel that is not configured", `{` + bare + `}`, chat(), "sqlite openai"},
		{"a configured channel", `{` + bare + `channels: {chat: {}}}`, chat(), "sqlite chat@global openai"},
		{"off by default", `{` + bare + `}`, global("notes", "enabledByDefault: false"), "sqlite openai"},
		{"the setting beats the manifest", `{` + bare + `}`, global("notes", "enabledByDefault: false").and(files{"plugins_settings.json": `{"notes@user": true}`}), "sqlite notes@global openai"},
		{"hidden by its requirements", `{` + bare + `build: {target: {bins: []}}}`, global("notes", `requires: {bins: ["black"]}`), "sqlite openai"},
		{"a workspace plugin waits", `{` + bare + `}`, workspaceNotes, "sqlite openai"},
		{"and does not shadow meanwhile", `{` + bare + `}`, workspaceNotes.and(notes), "sqlite notes@global openai"},
		{"until it is enabled", `{` + bare + `plugins: {entries: {notes: {enabled: true}}}}`, workspaceNotes.and(notes), "sqlite notes@workspace openai"},
		{"a dropped-in folder", `{` + bare + `plugins: {allow: ["sqlite"], slots: {store: "sqlite"}}}`, ownStore, "sqlite openai"},
		{"one that is meant", `{` + bare + `plugins: {slots: {store: "sqlite@project"}}}`, ownStore, "sqlite@workspace openai"},
		{"config comes first", `{` + bare + `plugins: {load: {paths: ["vendor"]}}}`, vendored.and(notes), "sqlite notes@config openai"},
		{"unless the order is changed", `{` + bare + `build: {plugins: ["./vendor/notes"], precedence: ["user"]}}`, vendored.and(notes), "sqlite notes@global openai"},
		{"or an origin is named", `{` + bare + `plugins: {load: {paths: ["vendor"]}, entries: {"notes@global": {enabled: true}}}}`, vendored.and(notes), "sqlite notes@global openai"},
		{"a port stands in", `{` + bare + `}`, files{"extensions/openai/index.ts": "", "extensions/openai/openclaw.plugin.json": `{id: "openai"}`}, "sqlite openai"},
		{"a single file", `{` + bare + `}`, files{"extensions/greet.ts": "", "extensions/greet.d.ts": ""}, "sqlite greet@global openai"},
		{"package.json as the manifest", `{` + bare + `}`, files{"extensions/x/package.json": `{"openclaw": {"id": "pkg", "extensions": ["a.ts"]}}`, "extensions/x/a.ts": ""}, "sqlite pkg@global openai"},
		{"a stored module", `{` + bare + `build: {plugins: ["example.com/n@v1.0.0"]}}`, files{".openclaw/modules/example.com/n@v1.0.0/openclaw.plugin.json": `{id: "n"}`}, "sqlite n@config openai"},
		{"requirements come first", `{` + bare + `}`, global("a", `requiresPlugins: ["z", "ollama"]`).and(global("z", "")), "sqlite z@global ollama a@global openai"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := linked(mustCompile(t, test.config, test.files)); got != test.want {
				t.Errorf("linked %s, want %s", got, test.want)
			}
		})
	}
}

func TestPluginVerdicts(t *testing.T) {
	notes := global("notes", "")
	checkVerdicts(t, []verdict{
		{"missing and enabled", `{plugins: {allow: ["ntoes"], entries: {ntoes: {enabled: true}}}}`, notes,
			`error: plugins.entries.ntoes: there is no plugin "ntoes" | did you mean "notes"?`},
		{"missing in a list", `{plugins: {deny: ["ntoes", "browser"]}}`, notes, `warning: plugins.deny: there is no plugin "ntoes" | did you mean "notes"?`},
		{"in another origin", `{plugins: {entries: {"notes@project": {}}}}`, notes, `warning: plugins.entries.notes@project: there is no plugin "notes@project" | did you mean "notes@global"?`},
		{"only OpenClaw has it", `{plugins: {entries: {browser: {enabled: true}, canvas: {enabled: false}}}}`, nil,
			`warning: OpenClaw's plugin "browser" is not part of this compiler, so a built gateway lacks it`},
		{"by its folder", `{plugins: {entries: {"pkg-notes": {enabled: true}}}}`, goPlugin("extensions/pkg-notes", "jot", ""),
			`error: plugins.entries.pkg-notes: there is no plugin "pkg-notes" | a plugin goes by the id in its manifest, not by its package or folder: write "jot"`},
		{"by an old id", `{plugins: {entries: {jot: {enabled: true}}}}`, global("notes", `legacyPluginIds: ["jot"]`), `warning: the plugin "jot" is now called "notes"`},
		{"two of one id", `{build: {plugins: ["./v"]}}`, notes.and(goPlugin("v", "notes", "")),
			`warning: two plugins have the id "notes": v (config) is used, and extensions/notes (global) is not, because the origin config comes before global | remove one, or choose by writing id@origin in plugins.entries`},
		{"one folder reached twice", `{plugins: {load: {paths: ["extensions", "alias"]}}}`, notes.and(files{"alias": "-> extensions/notes"}), ``},
		{"the allowlist turns it off", `{plugins: {allow: ["openai"], entries: {notes: {enabled: true}}}}`, notes,
			`warning: the plugin "notes" is off although plugins.entries.notes.enabled is true: plugins.allow does not name it | add "notes" to plugins.allow`},
		{"the allowlist turns a channel off", `{plugins: {allow: ["openai"]}, channels: {chat: {}}}`, chat(),
			`error: channels.chat is configured, but its plugin "chat" is off: plugins.allow does not name it | turn the plugin on, or set channels.chat.enabled to false`},
		{"the settings clash", `{plugins: {entries: {notes: {enabled: true}}}}`, notes.and(files{"plugins_settings.json": `{"notes@global": false}`}),
			`warning: the plugin "notes" is off although plugins.entries.notes.enabled is true: plugins_settings.json disables it`},
		{"newer settings", `{}`, files{"plugins_settings.json": `{"version": 2, "plugins": []}`},
			`error: plugins_settings.json has version 2, and this compiler reads version 1 | use a newer openclaw`},
		{"it loses its slot", `{}`, global("box", `kind: "memory"`),
			`warning: the plugin "box" is off although it is installed: plugins.slots.memory is "memory-core" | set plugins.slots.memory to "box", or disable the plugin`},
		{"a slot of another kind", `{plugins: {slots: {memory: "notes"}}}`, notes, `error: plugins.slots.memory names "notes", which is not a memory plugin`},
		{"a slot that is disabled", `{plugins: {slots: {memory: "box"}, entries: {box: {enabled: false}}}}`, global("box", `kind: "memory"`),
			`error: plugins.slots.memory names "box", which is off: plugins.entries.box.enabled is false`},
		{"a default slot that is disabled", `{plugins: {deny: ["memory-core"]}}`, nil, ``},
		{"one that OpenClaw publishes itself", `{plugins: {entries: {codex: {enabled: true}}}}`, nil,
			`warning: OpenClaw's plugin "codex" is not part of this compiler, so a built gateway lacks it`},
		{"a Python file", `{}`, files{"extensions/lint.py": ""},
			`warning: lint.py is left out: a gateway runs no Python plugin | serve its tools over MCP, and name that server under mcp.servers`},
		{"a channel that takes any key", `{channels: {"synology-chat": {accounts: {a: {incomingUrl: "x"}}}}}`, nil,
			`error: channels.synology-chat is configured, but no plugin serves that channel | add a plugin that does, or set channels.synology-chat.enabled to false`},
		{"no store", `{plugins: {deny: ["sqlite"]}}`, nil, `error: plugins.slots.store names "sqlite", which is off: plugins.deny names it`},
		{"a cycle", `{}`, global("a", `requiresPlugins: ["b"]`).and(global("b", `requiresPlugins: ["a"]`)),
			`error: plugins require each other: a -> b -> a | remove one of these from requiresPlugins`},
		{"a requirement that is off", `{plugins: {deny: ["notes"]}}`, notes.and(global("a", `requiresPlugins: ["notes"]`)),
			`error: the plugin "a" requires "notes", which is off: plugins.deny names it`},
		{"a newer API", `{}`, global("a", `go: {minApiLevel: 99}`),
			`error: the plugin "a" needs level 99 of the plugin API, and this compiler has level 1 | use a newer openclaw, or an older version of the plugin`},
		{"a fault in a plugin that is off", `{plugins: {deny: ["a"]}}`, global("a", `skills: ["../x"]`), `warning: the skills folder "../x" must lie inside the plugin's folder`},
		{"no code", `{}`, files{"extensions/a/openclaw.plugin.json": `{id: "a", contracts: {tools: ["t"]}}`},
			`error: the plugin "a" declares what only code can register, and its folder has no Go package, index.ts or index.js`},
		{"no manifest", `{build: {plugins: ["./a"]}}`, files{"a/a.go": "package a"}, "error: a holds plugin code and no openclaw.plugin.json | run `openclaw plugins sync` to write it"},
		{"a module that is not stored", `{build: {plugins: ["example.com/n@v1.0.0"]}}`, nil,
			"error: the manifest of example.com/n@v1.0.0 is not stored in this project | run `openclaw plugins sync`, and commit .openclaw/modules/example.com/n@v1.0.0"},
		{"a module with no version", `{build: {plugins: ["example.com/n@latest"]}}`, nil,
			`error: build.plugins.0: "example.com/n@latest" is neither a folder nor a module with an exact version | write it as in example.com/plugin@v1.2.3`},
		{"hooks", `{}`, global("a", `hooks: [{name: "PreToolUse"}, {name: "command"}, {name: "agent_end"}, {name: "sesion_end"}]`),
			`warning: the plugin "a" may not see conversations, so its hook agent_end will not run | set plugins.entries.a.hooks.allowConversationAccess to true, or to false if that is meant` + "\n" +
				`warning: the plugin "a" declares the hook "sesion_end", which a built gateway never fires | did you mean "session_end"?`},
		{"a permitted hook", `{plugins: {entries: {a: {hooks: {allowConversationAccess: true}}}}}`, global("a", `hooks: [{name: "agent_end"}]`), ``},
		{"an unknown internal hook", `{hooks: {internal: {entries: {"boot-mb": {}}}}}`, nil,
			`warning: hooks.internal.entries.boot-mb has no effect: a built gateway has no internal hook of that name | did you mean "boot-md"?`},
		{"a misspelt search", `{tools: {web: {search: {provider: "barve"}}}}`, nil,
			`error: tools.web.search.provider: no plugin searches with "barve", so agents get no web_search | did you mean "brave"?`},
		{"a server in the plugin's folder", `{}`, files{"extensions/a/s.py": "", "extensions/a/openclaw.plugin.json": `{id: "a", mcpServers: {s: {command: "python3", args: ["./s.py"]}}}`},
			`warning: the MCP server "s" uses ./s.py in the plugin's folder, which is not embedded in the binary | install it on the target, and name it by its path there`},
	})
}

func TestConflictsShowBothPlaces(t *testing.T) {
	for _, test := range []struct{ fields, want string }{
		{`contracts: {tools: ["x"]}`, `2:21: error: the plugins "a" and "b" both register the tool "x"`},
		{`httpRoutes: [{path: "/x", auth: "plugin"}]`, `2:14: error: the plugins "a" and "b" both register the route "/x"`},
		{`gatewayMethods: ["x.get"]`, `2:18: error: the plugins "a" and "b" both register the RPC method "x.get"`},
		{`commandAliases: [{name: "x"}]`, `2:18: error: the plugins "a" and "b" both register the command "x"`},
		{`cliCommands: [{name: "x"}]`, `2:15: error: the plugins "a" and "b" both register the CLI command "x"`},
		{`channels: ["x"]`, `2:12: error: the plugins "a" and "b" both register the channel "x"`},
		{`providers: ["x"]`, `2:13: error: the plugins "a" and "b" both register the provider "x"`},
		{`mcpServers: {x: {command: "x"}}`, `2:14: error: the plugins "a" and "b" both bring the MCP server "x"`},
	} {
		result := compile(`{plugins: {allow: ["a", "b"]}}`, global("a", test.fields), global("b", test.fields))
		var out strings.Builder
		if err := report.Write(&out, report.Text, result.Diagnostics, report.Options{}); err != nil {
			t.Fatal(err)
		}
		headline, rest, _ := strings.Cut(out.String(), "\n")
		place, _, _ := strings.Cut(test.want, ": ")
		if want := "extensions/b/openclaw.plugin.json:" + test.want + " [plugin-conflict]"; headline != want || len(result.Diagnostics) != 1 ||
			!strings.Contains(rest, "extensions/a/openclaw.plugin.json:"+place) {
			t.Errorf("got:\n%s\nwant this, and the same place in the other manifest:\n%s", out.String(), want)
		}
	}
}

func TestNamesThatTheCoreOwns(t *testing.T) {
	owned := func(what string) string {
		return `error: the plugin "a" registers the ` + what + ", which the gateway itself owns | give it another name"
	}
	route := global("a", `httpRoutes: [{path: "/in/x", auth: "plugin"}]`)
	checkVerdicts(t, []verdict{
		{"tool", `{}`, global("a", `contracts: {tools: ["automations"]}`), owned(`tool "automations"`)},
		{"route", `{}`, global("a", `httpRoutes: [{path: "/v1/x", auth: "gateway"}]`), owned(`route "/v1/x"`)},
		{"method", `{}`, global("a", `gatewayMethods: ["cron.mine", "cronies"]`), owned(`RPC method "cron.mine"`)},
		{"command", `{}`, global("a", `commandAliases: [{name: "help"}]`), owned(`command "help"`)},
		{"CLI command", `{}`, global("a", `cliCommands: [{name: "gateway"}]`), owned(`CLI command "gateway"`)},
		{"a bundled tool", `{}`, global("a", `contracts: {tools: ["read"]}`),
			`error: the plugins "files" and "a" both register the tool "read" | rename one, or turn one of the plugins off`},
		{"hooks.path", `{hooks: {enabled: true, token: "${T}", path: "/in/"}}`, route,
			`error: the plugin "a" registers the route "/in/x", which hooks.path takes | change one of the paths`},
		{"a webhook", `{webhooks: {x: {path: "/in/x", secret: "${S}"}}}`, route,
			`error: the plugin "a" registers the route "/in/x", which webhooks.x takes | change one of the paths`},
	})
}

func TestAPluginInThePlan(t *testing.T) {
	plugin := global("a", `version: "1.0", requires: {bins: ["jq"]}, hooks: [{name: "PostToolUse"}], go: {tags: ["fast"]},
		configSchema: {type: "object", properties: {size: {type: "integer", default: 3}, unit: {type: "string"}}}`)
	result := mustCompile(t, `{`+bare+`skills: {allowBundled: ["none"]},
		plugins: {entries: {"a@user": {config: {unit: "m"}}, a: {config: {unit: "ft"}}, ollama: {}}}}`, plugin)
	build, _ := result.Build()
	wantJSON(t, build.Plan.Plugins[1], `{'id':'a','version':'1.0','origin':'global','needs':[0],'contract':{'hooks':[{'name':'after_tool_call','priority':0}]}}`)
	wantJSON(t, build.Plan.Tests, `[{'kind':'bin','anyOf':['jq']}]`)
	wantJSON(t, build.Plan.Config.Plugins.Entries, `{'a':{'config':{'size':3,'unit':'m'}}}`)
	if store, own := build.Code[0], build.Code[1]; store.Bundled != "plugins/sqlite" || !strings.HasSuffix(own.Dir, "a") || own.Tags[0] != "fast" {
		t.Errorf("the code is %+v", build.Code)
	}
}

func TestAPluginsConfigIsHeldAgainstItsSchema(t *testing.T) {
	plugin := global("a", `configSchema: {type: "object", required: ["unit"]}`)
	for config, want := range map[string]string{
		`{}`: "plugins.entries.a.config",
		`{plugins: {deny: ["a"]}, hooks: {internal: {entries: {"soul-evil": {chance: 2}}}}}`: "hooks.internal.entries.soul-evil.chance",
	} {
		result := compile(config, plugin)
		if len(result.Diagnostics) != 1 || result.OK() || !strings.HasPrefix(result.Diagnostics[0].Path, want) {
			t.Errorf("%s gives:\n%s\nwant one error at %s", config, said(result.Diagnostics), want)
		}
	}
}

func TestTheBundledPluginsAreSoundAndDoNotShadowThemselves(t *testing.T) {
	same, changed := files{}, files{}
	err := fs.WalkDir(openclaw.Sources, "plugins", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(openclaw.Sources, name)
		same[name], changed[name] = string(data), string(data)+"\n"
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	const config = `{plugins: {load: {paths: ["plugins"]}}}`
	if result := compile(config, same); len(result.Diagnostics) > 0 || strings.Contains(linked(result), "@") {
		t.Errorf("linked %s, and said:\n%s", linked(result), said(result.Diagnostics))
	}
	// As the user's own plugins, their faults are shown.
	for _, d := range compile(config, changed).Diagnostics {
		if !slices.Contains([]diag.Code{diag.PluginShadowed, diag.PluginConflict, diag.PluginOff, diag.HookIgnored}, d.Code) {
			t.Errorf("%s: %s", d.Pos, d.Message)
		}
	}
}
