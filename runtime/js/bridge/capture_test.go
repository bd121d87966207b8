package bridge_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/js/bridge"
)

func TestCaptureRecordsTheContract(t *testing.T) {
	t.Parallel()
	record := capture(t, bundle(t, body(`
		api.registerTool({name: "plain", description: "Plain.", execute() {}}, {optional: true});
		api.registerTool((ctx) => [{name: "for_" + ctx.agentId, execute() {}}]);
		api.registerTool(() => null, {names: ["later"]});
		api.on("before_tool_call", () => {}, {priority: 7, matcher: ["exec", "write"]});
		api.registerHook(["command:new", "message"], () => {});
		api.registerCommand({name: "Hello", description: "Greets.", handler() {}});
		api.registerAutoReply({command: "/status", handler() {}});
		api.registerHttpRoute({path: "in", match: "prefix", auth: "gateway", handler() {}});
		api.registerHttpHandler(() => false);
		api.registerGatewayMethod("x.y", () => {});
		api.registerService({id: "pump", start() {}});
		api.registerCli(({program}) => program.command("pump <n>").description("Pumps."));`)), "")
	wantJSON(t, "the contract", encode(t, record.Contract()), `{
		"contracts": {"tools": ["plain", "for_main", "*", "later"]}, "toolMetadata": {"plain": {"optional": true}},
		"hooks": [{"name": "before_tool_call", "priority": 7, "matcher": "exec|write"}, {"name": "command:new", "priority": 0}, {"name": "message", "priority": 0}],
		"commandAliases": [{"name": "hello", "description": "Greets."}], "cliCommands": [{"name": "pump", "description": "Pumps."}],
		"httpRoutes": [{"path": "/in", "match": "prefix", "auth": "gateway"}, {"match": "fallback", "auth": "plugin"}],
		"gatewayMethods": ["x.y"], "services": ["pump"]}`)
	want(t, "the site of the hook", record.Registrations[3].Site.String(), "index.ts:5")
	want(t, "remarks", remarks(record.Dynamic)+remarks(record.Unhonoured), "")
}

func TestEveryFormOfExportRegisters(t *testing.T) {
	t.Parallel()
	const call = `api.registerGatewayMethod("found", () => {})`
	for name, source := range map[string]string{
		"an object":     `export default {id: "x", marker: "found", register(api) { api.registerGatewayMethod(this.marker, () => {}) }}`,
		"activate":      `export default {activate(api) {` + call + `}}`,
		"a named":       `export function register(api) {` + call + `}`,
		"asynchronous":  `export default async (api) => { await null; ` + call + `}`,
		"CommonJS":      `module.exports = function (api) {` + call + `}`,
		"several":       `module.exports = [{default() {}}, {register(api) {` + call + `}}]`,
		"the SDK's own": `import {definePluginEntry} from "openclaw/plugin-sdk/plugin-entry"; export default definePluginEntry({register(api) {` + call + `}})`,
	} {
		record, err := bridge.CaptureOnce(t.Context(), bridge.Subject{ID: "test", Bundle: bundle(t, source)})
		must(t, err)
		want(t, name, strings.Join(record.Contract().GatewayMethods, ","), "found")
	}
}

func TestCaptureSaysWhyAPluginIsDynamic(t *testing.T) {
	t.Parallel()
	const config = `{"plain": "text", "nested": {"key": "${KEY}"}}`
	for statements, reason := range map[string]string{
		`api.pluginConfig.plain; Date.now(); Math.random(); api.resolvePath("~/data")`: "",
		`api.registerTool(() => { process.env.MODE; api.pluginConfig.nested.key })`:    "",
		`require("fs").readFileSync(api.resolvePath("data/words.txt"))`:                "",
		`process.env.MODE`:                                                                    "index.ts:1 it reads the variable MODE",
		`const {key} = api.pluginConfig.nested`:                                               "index.ts:1 it reads plugins.entries.test.config.nested.key, whose value is only known at start",
		`api.config.plugins.entries.test.config.nested.key`:                                   "index.ts:1 it reads plugins.entries.test.config.nested.key, whose value is only known at start",
		`require("fs").mkdirSync("/made/by/a/plugin", {recursive: true})`:                     "index.ts:1 it uses fs.mkdir",
		`setInterval(() => {}, 1000)`:                                                         "index.ts:1 it starts a timer with setInterval",
		`require("node:timers").setInterval(() => {}, 1000)`:                                  "index.ts:1 it starts a timer with setInterval",
		`require("timers/promises").setTimeout(1000)`:                                         "index.ts:1 it starts a timer with setTimeout",
		`api.registerCommand({name: "day", description: new Date().toJSON(), handler() {}})`:  "index.ts:1 what it registers differs from run to run",
		`api.registerTool({name: "where", description: api.rootDir, execute() {}})`:           "index.ts:1 what it registers differs from run to run",
		`api.registerGatewayMethod(require("crypto").randomBytes(8).toString("hex"), Object)`: "what it registers differs from run to run",
	} {
		code := bundle(t, body(statements))
		code.Files = archive(t, map[string]string{"data/words.txt": "one"})
		record := capture(t, code, config)
		if got := remarks(record.Dynamic); !strings.HasSuffix(got, reason) || reason == "" && got != "" {
			t.Errorf("%s:\n got %s\nwant %s", statements, got, reason)
		}
		want(t, statements+", unhonoured", remarks(record.Unhonoured), "")
		if encoded := encode(t, record); strings.Contains(encoded, os.TempDir()) || strings.Contains(reason, "differs") && encoded != encode(t, capture(t, code, config)) {
			t.Errorf("%s: the record depends on the builder: %s", statements, encoded)
		}
	}
	if _, err := os.Stat("/made/by/a/plugin"); err == nil {
		t.Error("the capture made a folder")
	}
}

func TestCaptureSeesTheTarget(t *testing.T) {
	t.Parallel()
	record, err := bridge.Capture(t.Context(), bridge.Subject{
		ID: "test", OS: "windows", Arch: "amd64", Bundle: bundle(t, body(`api.registerGatewayMethod(process.platform + "." + process.arch, () => {})`)),
	})
	must(t, err)
	want(t, "the method", record.Registrations[0].Name, "win32.x64")
}

func TestCaptureReportsWhatItCannotHonour(t *testing.T) {
	t.Parallel()
	record := capture(t, bundle(t, body(`
		api.registerSpeechProvider({id: "voice"});
		api.on("inbound_claim", () => {});
		api.on("file_changed", () => {});
		api.registerTool({name: "idle"});
		api.registerTool({name: "twice", execute() {}}); api.registerTool({name: "twice", execute() {}});
		api.registerHttpRoute({path: "/x", auth: "none", handler() {}});
		api.session.controls.registerSessionAction({id: "act"});
		api.registerMemoryCapability({runtime: {}});
		api.registerContextEngine("idle", () => {}); api.registerChannel({plugin: {id: "pager"}});
		api.registerCli(({program}) => api.runtime.tools.registerMemoryCli(program), {commands: ["memory"]});
		api.registerTool({name: "has space", execute() {}});
		api.registerHook("tool_result_persist", () => {});
		api.registerHook("message:transcribed", () => {});
		api.registerAutoReply({command: "/stop", handler() {}});
		api.registerCommand({name: "doctor", action() {}});
		if (api.registerRpc || api.runtime.telepathy) throw new Error("no release has these");`)), "")
	want(t, "the remarks", remarks(record.Unhonoured), `index.ts:2 it calls api.registerSpeechProvider for "voice", which this gateway does not support
index.ts:3 it listens to "inbound_claim", which this gateway never fires
index.ts:4 it listens to "file_changed", which is not a typed hook of OpenClaw
index.ts:5 the tool "idle" has no execute function
index.ts:6 it registers the tool "twice" a second time, and the first one counts
index.ts:7 the route "/x" has the auth "none", which is neither "gateway" nor "plugin"
index.ts:8 it calls api.registerSessionAction for "act", which this gateway does not support
index.ts:9 its memory capability has runtime, which this gateway does not use
index.ts:10 its context engine "idle" is not used, since plugins.slots.contextEngine does not name the plugin
index.ts:10 it registers the channel "pager", and a channel must be written in Go
index.ts:11 its CLI registrar for "memory" fails: api.runtime.tools.registerMemoryCli is not available in this gateway
index.ts:12 the tool name "has space" must be 1 to 64 letters, digits, - and _
index.ts:13 it gives the typed hook "tool_result_persist" to api.registerHook, where OpenClaw does not fire it either; that takes api.on
index.ts:14 it listens to the event "message:transcribed", which this gateway never fires
index.ts:15 it would replace /stop, which must stay the gateway's own`)
	for _, remark := range record.Unhonoured {
		want(t, "whether this is fatal: "+remark.Message, remark.Fatal, strings.Contains(remark.Message, "channel"))
	}
	wantJSON(t, "what is left", encode(t, record.Contract()), `{"contracts": {"tools": ["twice"]}, "commandAliases": [{"name": "doctor"}]}`)
}

func TestMistakenRegistrationsAreNamed(t *testing.T) {
	t.Parallel()
	record := capture(t, bundle(t, body(`
		api.registerTool({label: "Search", execute() {}});
		api.registerTool("search", {execute() {}});
		api.registerCommand({command: "hello", handler() {}});
		api.registerHttpRoute({url: "/in", auth: "plugin", handler() {}});
		api.registerGatewayMethod({name: "x.y", handler() {}});
		api.registerGatewayMethod("x.z", () => {}, {scope: ["operator.read"]});
		api.on("before_tool_call", () => {}, {matcher: /exec/});
		api.registerTool({name: "odd", parameters: "text", execute() {}});
		api.registerTool(() => ({execute() {}}), {names: "made"});
		api.registerCli(() => {}, {commands: "notes"});`)), "")
	want(t, "the remarks", remarks(record.Unhonoured), `index.ts:2 it registers a tool with no name
index.ts:3 it registers a tool with no name
index.ts:4 it registers a command with no name
index.ts:5 it registers a route with no path
index.ts:6 it registers a method with no name
index.ts:7 the method "x.z" has a scope that is not a text
index.ts:8 the matcher of its hook "before_tool_call" is not a list of names, so the hook sees every tool
index.ts:9 the parameters of the tool "odd" are not a JSON Schema`)
	wantJSON(t, "what is left", encode(t, record.Contract()),
		`{"contracts": {"tools": ["made"]}, "hooks": [{"name": "before_tool_call", "priority": 0}], "cliCommands": [{"name": "notes"}]}`)
}

func TestCaptureFails(t *testing.T) {
	t.Parallel()
	for source, message := range map[string]string{
		body("\nthrow new RangeError(`no ${api.rootDir}/key`)"): "RangeError: no ./key (index.ts:2)",
		`export const nothing = 1`:                              "TypeError: it exports neither a function nor anything with a register function",
		body(`process.exit(3)`):                                 "process.exit",
		`import {rare} from "openclaw/plugin-sdk/odd"; process.env.X;` + "\n" + body(`rare()`): "Error: rare of openclaw/plugin-sdk/odd is not available in this gateway (index.ts:2)",
	} {
		_, err := bridge.Capture(t.Context(), bridge.Subject{ID: "test", Bundle: bundle(t, source)})
		if failure, ok := errors.AsType[*bridge.Failure](err); !ok || !strings.Contains(failure.Error(), message) {
			t.Errorf("%s:\n got %v\nwant %s", source, err, message)
		}
	}
}

func TestARouteWithNoAuthIsOpenWithAWarning(t *testing.T) {
	t.Parallel()
	record := capture(t, bundle(t, body(`api.registerHttpRoute({path: "/in", handler() {}})`)), "")
	want(t, "the auth", record.Registrations[0].Auth, "plugin")
	want(t, "the warning", remarks(record.Unhonoured), `index.ts:1 the route "/in" states no auth, so anybody who reaches the gateway can call it`)
}

func TestPlaceholdersStandInForReferences(t *testing.T) {
	t.Parallel()
	record := capture(t, bundle(t, body(`api.registerCommand({name: "c", handler() {}, description: Object.values(api.pluginConfig).join(" ")})`)),
		`{"baseUrl": "${HOST}/v1", "header": "Bearer ${KEY}"}`)
	want(t, "the values", record.Registrations[0].Description, "https://placeholder.invalid/v1 Bearer placeholder")
}

func TestARegisterThatNeedsItsSecretLinksWithAWarning(t *testing.T) {
	t.Parallel()
	record := capture(t, bundle(t, body(`if (!api.pluginConfig.key.startsWith("sk-")) throw new Error("a bad key")`)), `{"key": "${KEY}"}`)
	want(t, "the warning", remarks(record.Unhonoured), "index.ts:1 its register fails without the outside world, and must succeed at start: Error: a bad key")
}
