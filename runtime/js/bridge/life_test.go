package bridge_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

func TestOnlyADynamicPluginStartsWithTheGateway(t *testing.T) {
	t.Parallel()
	g := gatewaytest.Start(t, withEnv(project(t, "", map[string]string{
		"lazy": body(`api.logger.info("lazy registers"); console.log("lazy prints");
			api.registerTool({name: "lazy", execute: () => "lazy answers"});
			api.registerCli(({program}) => program.command("lazy").description("Does little").action(() => { process.exitCode = 4 }));`),
		"eager": body(`api.logger.error("eager registers");
			if (process.env.EXTRA) api.registerTool({name: process.env.EXTRA, execute: () => "extra answers"});
			api.registerService({id: "finder", start() { api.registerTool({name: "found", execute: () => "found answers"}); api.on("agent_end", () => {}) }});`),
	}), "EXTRA=extra"))
	want(t, "starts with the gateway", fmt.Sprint(strings.Count(g.Log(), "lazy registers"), strings.Count(g.Log(), "eager registers")), "0 1")
	for _, name := range []string{"extra", "found", "lazy", "lazy"} {
		want(t, name, g.UseTool(name, "{}"), name+" answers")
	}
	want(t, "starts after two calls", strings.Count(g.Log(), "lazy registers"), 1)
	wantIn(t, g.Log(), "lazy prints", `it registers the hook \"agent_end\" after register has returned`, "index.ts:3")

	g.Stop()
	for _, line := range []string{"--help", "sessions list", "doctor"} {
		if _, output := g.Command(strings.Fields(line)...); strings.Contains(output, "eager registers") || strings.Contains(output, "lazy prints") {
			t.Errorf("%s started a plugin:\n%s", line, output)
		}
	}
	_, output := g.Command("call", "tools.invoke", "--params", `{"name": "extra"}`)
	wantIn(t, output, "extra answers")
	status, output := g.Command("lazy")
	want(t, "its own command", fmt.Sprint(status, " ", output), "4 lazy prints\n")
}

func withEnv(p gatewaytest.Project, env ...string) gatewaytest.Project {
	p.Env = env
	return p
}

func TestADifferenceFromTheRecordIsReported(t *testing.T) {
	t.Parallel()
	g := gatewaytest.Start(t, project(t, `{plugins: {entries: {fickle: {config: {other: true}}}}}`, map[string]string{"fickle": body(`
		api.registerTool({name: api.pluginConfig.other ? "new" : "old", execute: () => "ran"});
		api.registerTool({name: "same", description: String(api.pluginConfig.other), execute: () => "ran"});`)}))
	want(t, "a tool that is still there", g.UseTool("same", "{}"), "ran")
	want(t, "a tool that is gone", g.UseTool("old", "{}"), "Error: the plugin has not registered its tool old this time")
	wantIn(t, g.Log(), `the tool \"old\" is gone`, `the tool \"same\" has changed`, `the tool \"new\" is new`)
}

func TestOwnFilesAreUnpackedOnceAndWhenNeeded(t *testing.T) {
	t.Parallel()
	code := bundle(t, body(`
		api.registerCommand({name: "idle", handler: () => "idle"});
		api.registerCommand({name: "read", handler: () => require("fs").readFileSync(new URL("../data/a.txt", __plugin.url("src/x.ts")), "utf8")});`))
	code.Files = archive(t, map[string]string{"data/a.txt": "packed"})
	register, options := link(t, code, ""), plugintest.Options{StateDir: t.TempDir()}
	unpacked := func() []string {
		files, _ := filepath.Glob(filepath.Join(options.StateDir, "plugin", "*", "data", "a.txt"))
		return files
	}
	h := plugintest.Load(t, register, options)
	want(t, "before a file is needed", fmt.Sprint(command(t, h, "idle"), unpacked()), "idle[]")
	want(t, "the file", command(t, h, "read"), "packed")
	must(t, os.WriteFile(unpacked()[0], []byte("kept"), 0o600))
	want(t, "the file after a restart", command(t, plugintest.Load(t, register, options), "read"), "kept")
}

func TestOnePluginsFaultsLeaveTheRestAnswering(t *testing.T) {
	t.Parallel()
	faulty := body(`let started = [];
		api.registerService({id: "s", start() { started.push("service") }, stop() { api.logger.info("stopped after " + started) }});
		api.on("gateway_start", () => { started.push("hook") });
		api.registerTool({name: api.id + "_state", execute: () => started.join()});
		api.registerTool({name: api.id + "_loop", execute() { for (;;); }});
		api.registerTool({name: api.id + "_hog", execute() { for (const all = []; ;) all.push(new ArrayBuffer(1 << 20)) }});
		api.registerTool({name: api.id + "_reject", execute() { Promise.reject(new Error("nobody catches")); started.push("same VM") }});
		api.registerTool({name: api.id + "_exit", execute: () => process.exit(2)});`)
	named := func(id string) string { return strings.ReplaceAll(faulty, "api.id", `"`+id+`"`) }
	g := gatewaytest.Start(t, project(t, `{plugins: {entries: {a: {limits: {busyMs: 2000}}, b: {limits: {memoryMb: 16, busyMs: 9999999999999}}}}}`, map[string]string{"a": named("a"), "b": named("b")}))

	looping := make(chan string)
	go func() {
		_, answer := g.Request("/tools/invoke", `{"tool": "a_loop"}`)
		looping <- answer
	}()
	want(t, "the other plugin", g.UseTool("b_state", "{}"), "service,hook")
	want(t, "the gateway", g.Ask("/whoami") != "", true)
	wantIn(t, <-looping, "JavaScript ran too long without a pause", "2s", "index.ts:5")
	want(t, "after a loop", g.UseTool("a_state", "{}"), "service,hook")

	wantIn(t, g.UseTool("b_hog", "{}"), "JavaScript ran out of memory", "16 M")
	wantIn(t, g.UseTool("b_exit", "{}"), "process.exit")
	g.UseTool("b_reject", "{}")
	want(t, "after a rejection", g.UseTool("b_state", "{}"), "service,hook,same VM")
	status, _ := g.Request("/readyz", "")
	want(t, "readiness", status, http.StatusOK)
	g.Stop()
	wantIn(t, g.Log(), "nobody catches", "index.ts:7", "stopped after service,hook,same VM")
}

func TestAPluginThatKeepsDyingPausesAndItsGuardBlocks(t *testing.T) {
	t.Parallel()
	register := link(t, bundle(t, body(`
		api.on("before_tool_call", () => {});
		api.registerTool({name: "tool", execute: () => "ran"});
		api.registerCommand({name: "die", handler: () => process.exit(1)});`)), "")
	synctest.Test(t, func(t *testing.T) {
		h := plugintest.Load(t, register, plugintest.Options{})
		for _, pause := range []int{0, 0, 0, 1, 2, 4, 8, 16, 30, 30} {
			command(t, h, "die")
			if pause > 0 {
				time.Sleep(time.Duration(pause)*time.Second - time.Millisecond)
				wantIn(t, h.CallTool("tool", "{}").Text(), "the check by the plugin test failed: the plugin has failed", "starts again in 1s")
				time.Sleep(time.Millisecond)
			}
			want(t, fmt.Sprint("after a pause of ", pause), h.CallTool("tool", "{}").Text(), "ran")
		}
		time.Sleep(2 * time.Minute)
		command(t, h, "die")
		want(t, "after a long life", h.CallTool("tool", "{}").Text(), "ran")
	})
}

func TestServicesComeBackUnasked(t *testing.T) {
	t.Parallel()
	register := link(t, bundle(t, body(`api.registerService({id: "s", start() {
		api.runtime.system.enqueueSystemEvent("up", {sessionKey: "k"});
		setTimeout(() => process.exit(1), 3600_000);
	}})`)), "")
	synctest.Test(t, func(t *testing.T) {
		h := plugintest.Load(t, register, plugintest.Options{})
		stop := h.Start()
		time.Sleep(150 * time.Minute)
		want(t, "starts", len(h.Enqueued()), 3)
		stop()
		time.Sleep(150 * time.Minute)
		want(t, "starts after the stop", len(h.Enqueued()), 3)
	})
}
