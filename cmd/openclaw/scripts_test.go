package main

import (
	"strings"
	"testing"
)

func scriptTool(name string) string {
	return `export default (api) => {
  api.registerTool({name: "` + name + `", description: "A tool.", parameters: {type: "object"}, execute() {}});
}`
}

func TestWhatScriptsRegisterIsCheckedBeforeAnythingIsCompiled(t *testing.T) {
	p := newTestProject(t, map[string]string{
		"openclaw.json":     `{}`,
		"extensions/one.ts": scriptTool("lookup"), "extensions/two.ts": scriptTool("lookup"), "extensions/three.ts": scriptTool("read"),
		"extensions/four.ts": `export default (api) => {
  api.registerGatewayMethod("health", () => {});
  api.registerAutoReply({command: "status", handler: () => ({text: "fine"})});
}`,
		"extensions/five.ts": `export default (api) => api.registerChannel({plugin: {id: "talk"}})`,
	})
	p.run("check", "--strict").want(t, exitOK)
	p.run("build").want(t, exitFailed,
		`extensions/two.ts:2:`, `the plugins "one" and "two" both register the tool "lookup"`,
		`the plugins "files" and "three" both register the tool "read"`,
		`the plugin "four" registers the RPC method "health", which the gateway itself owns`,
		`warning: the plugin "four" replaces the built-in command /status`,
		`the plugin "five" cannot be linked`, "4 errors")
}

func TestTheLockfileTellsCheckWhatAScriptRegisters(t *testing.T) {
	files := map[string]string{
		"openclaw.json":                                `{tools: {alsoAllow: ["forecast"]}}`,
		"extensions/a/package.json":                    `{"openclaw": {"id": "a"}, "dependencies": {"names": "1"}}`,
		"extensions/a/index.ts":                        `import name from "names";` + strings.Replace(scriptTool("x"), `"x"`, "name", 1),
		"extensions/a/node_modules/names/package.json": `{"name": "names", "version": "1.0.0"}`,
		"extensions/a/node_modules/names/index.js":     `module.exports = "lookup"`,
	}
	p := newTestProject(t, files)
	p.run("check").want(t, exitOK, `there is no tool "forecast", unless a TypeScript plugin registers it`)
	p.run("lock").want(t, exitOK)
	p.run("check", "--locked").want(t, exitOK, `warning: tools.alsoAllow: there is no tool "forecast"`)
	p.run("explain", "plugin", "a").want(t, exitOK, "lookup (execute)")

	next := newTestProject(t, files)
	next.write("openclaw.lock", p.read("openclaw.lock"))
	next.run("lock").want(t, exitOK, "up to date")
	next.write("extensions/a/node_modules/names/index.js", `module.exports = "forecast"`)
	next.run("check", "--locked").want(t, exitFailed, "changed extensions/a/node_modules/names/index.js")
	p.run("diff", ".", next.dir).want(t, exitOK, "gains forecast", "loses lookup", "changed node_modules/names/index.js")
}
