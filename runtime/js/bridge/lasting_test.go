package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/plugintest"
)

// heapCommand answers with the size of the VM's heap.
const heapCommand = `api.registerCommand({name: "heap", handler() { const native = require("internal/native"); native.collect(); return String(native.memory()[0]) }});`

func TestRepeatedWorkLeavesNothingInTheVM(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]string{
		"a tool that is registered again": `api.registerTool({name: "found", description: "x".repeat(500), execute() {}})`,
		"a run with no time limit":        `await api.runtime.agent.runEmbeddedAgent({prompt: "hi", disableTools: true})`,
		"a wait that ends early":          `await api.runtime.subagent.waitForRun({runId: "r", timeoutMs: 1e9})`,
	} {
		h := load(t, body(heapCommand+`api.registerService({id: "s", start() {}});
			api.registerCommand({name: "work", async handler() { for (let i = 0; i < 100; i++) `+work+` }})`),
			plugintest.Options{Runtime: plugin.Runtime{
				Ask:  func(context.Context, plugin.Question) (plugin.Message, error) { return plugin.Message{}, nil },
				Wait: func(context.Context, string) (string, error) { return "", nil },
			}})
		heapAfterWork := func() int {
			want(t, name, command(t, h, "work"), "")
			size, err := strconv.Atoi(command(t, h, "heap"))
			must(t, err)
			return size
		}
		if first, second := heapAfterWork(), heapAfterWork(); second-first > 10_000 {
			t.Errorf("%s: 100 times took %d bytes for good", name, second-first)
		}
	}
}

func TestAHandlerThatNeverReturnsHoldsNoGoroutine(t *testing.T) {
	register := link(t, bundle(t, body(`api.registerHttpRoute({path: "/in", auth: "plugin", handler: (req, res) => new Promise(() => res.end("taken"))})`)), "")
	synctest.Test(t, func(t *testing.T) {
		h := plugintest.Load(t, register, plugintest.Options{})
		want(t, "the answer", h.Serve(httptest.NewRequest(http.MethodGet, "/in", nil)).Body.String(), "taken")
		synctest.Wait()
		var stacks strings.Builder
		must(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
		want(t, "a goroutine waits for the handler", strings.Contains(stacks.String(), "(*linked).serve"), false)
	})
}

func TestARequestThatIsIgnoredEndsWhenItsClientGoes(t *testing.T) {
	t.Parallel()
	ctx, leave := context.WithCancel(t.Context())
	h := load(t, body(`api.registerHttpRoute({path: "/", auth: "plugin", handler() { api.runtime.system.enqueueSystemEvent("seen", {sessionKey: "k"}) }})`),
		plugintest.Options{Runtime: plugin.Runtime{Enqueue: func(context.Context, plugin.Input) (string, error) {
			leave()
			return "", nil
		}}})
	server := httptest.NewServer(h.Registered.Routes[0].Handler)
	defer server.Close() // waits for the handler
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader("unread"))
	must(t, err)
	response, err := server.Client().Do(request)
	if err == nil {
		response.Body.Close()
	}
	want(t, "whether the client left", errors.Is(err, context.Canceled), true)
}

func TestABodyIsKeptForAHandlerThatReadsLate(t *testing.T) {
	t.Parallel()
	register := link(t, bundle(t, body(`api.registerHttpRoute({path: "/in", auth: "plugin", handler(req, res) { setTimeout(() => req.pipe(res), 60_000) }})`)), "")
	synctest.Test(t, func(t *testing.T) {
		h, sent := plugintest.Load(t, register, plugintest.Options{}), strings.Repeat("abc", 100_000)
		want(t, "whether the body came back", h.Serve(httptest.NewRequest(http.MethodPost, "/in", strings.NewReader(sent))).Body.String() == sent, true)
	})
}

func TestAFailedHandlerIsLoggedAndADecliningOneLeavesTheBody(t *testing.T) {
	t.Parallel()
	g := gatewaytest.Start(t, project(t, "", map[string]string{
		"a": body(`api.registerHttpHandler(() => { throw new Error("broken") })`),
		"b": body(`api.registerHttpHandler((req, res) => req.pipe(res))`),
	}))
	_, answer := g.Request("/%25s?key=private", `"kept"`)
	want(t, "the answer", answer, `"kept"`)
	wantIn(t, g.Log(), "an HTTP handler failed for /%s: Error: broken", "index.ts:1")
	want(t, "whether the query is logged", strings.Contains(g.Log(), "private"), false)
}

func TestAnActionThatNeverEndsDoesNotHoldUpTheNext(t *testing.T) {
	t.Parallel()
	register := link(t, bundle(t, body(`api.registerCommand({name: "act", action: (text) => text ? console.log(text) : new Promise(() => {})})`)), "")
	synctest.Test(t, func(t *testing.T) {
		h := plugintest.Load(t, register, plugintest.Options{})
		run := func(args string) string {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			return fmt.Sprint(h.Registered.Commands[0].Run(ctx, plugin.CommandCall{Args: args}))
		}
		want(t, "the first", run(""), "context deadline exceeded")
		want(t, "the second", run("printed"), "printed<nil>")
	})
}

func TestAStartHookRunsInEachVMHoweverItEnded(t *testing.T) {
	t.Parallel()
	for _, ending := range []string{`await new Promise(() => {})`, `throw new Error("half done")`} {
		register := link(t, bundle(t, body(`api.on("gateway_start", async () => {
			api.runtime.system.enqueueSystemEvent("up", {sessionKey: "k"});
			setTimeout(() => process.exit(1), 3600_000);
			`+ending+`})`)), "")
		synctest.Test(t, func(t *testing.T) {
			h := plugintest.Load(t, register, plugintest.Options{})
			h.Hooks.GatewayStart(t.Context(), plugin.GatewayEvent{})
			time.Sleep(150 * time.Minute)
			want(t, ending, len(h.Enqueued()), 3)
		})
	}
}

func TestAContextEngineIsMadeAgainAfterAFailure(t *testing.T) {
	t.Parallel()
	code := bundle(t, body(`let tries = 0; process.env.DYNAMIC;
		api.registerContextEngine("e", async () => { if (++tries < 2) throw new Error("not yet"); return {assemble: ({messages}) => ({messages})} })`))
	h := plugintest.Load(t, link(t, code, ""), plugintest.Options{Settings: `{"plugins": {"slots": {"contextEngine": "test"}}}`})
	assemble := func() error {
		_, err := h.Registered.ContextEngine.Assemble(t.Context(), h.Scope, []plugin.Message{plugin.UserMessage("hi")})
		return err
	}
	wantIn(t, fmt.Sprint(assemble()), "not yet")
	must(t, assemble())
}

type countingKV struct {
	plugintest.MemoryKV
	reads atomic.Int64
}

func (kv *countingKV) Get(ctx context.Context, key string) ([]byte, error) {
	kv.reads.Add(1)
	return kv.MemoryKV.Get(ctx, key)
}

func TestAFullKeyedStoreIsNotReadWholeForEachWrite(t *testing.T) {
	t.Parallel()
	const store = `api.runtime.state.openSyncKeyedStore({namespace: "n", maxEntries: 50})`
	kv := &countingKV{}
	expect(t, plugintest.Options{KV: kv}, [][2]string{
		{`(Array.from({length: 100}, (_, i) => ` + store + `.register("k" + (100 + i), i)), ` + store + `.entries().map((entry) => entry.value).filter((n, i) => n === 50 + i).length)`, `50`},
	})
	if reads := kv.reads.Load(); reads > 300 {
		t.Errorf("100 writes took %d reads", reads)
	}
}
