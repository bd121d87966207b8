package bridge_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	h := load(t, body(`
		api.registerCommand({name: "who", acceptsArgs: true, requireAuth: false, handler: ({config, ...ctx}) => ({text: JSON.stringify(ctx)})});
		api.registerCommand({name: "chart", handler: () => ({text: "Here.", mediaUrl: "https://example.com/c.png"})});
		api.registerCommand({name: "quiet", handler() {}});
		api.registerCommand({name: "local", channels: ["slack"], handler: () => "ran"});
		api.registerCommand({name: "admin", requiredScopes: ["operator.admin"], handler: () => "ran"});`))
	h.Scope.Chat, h.Scope.Sender, h.Scope.Owner = plugin.Chat{Channel: "irc", ID: "9", Type: plugin.ChatGroup, ThreadID: "3"}, plugin.Sender{ID: "7"}, false
	wantJSON(t, "the context", command(t, h, "who", "am I"), `{
		"args": "am I", "commandBody": "/who am I", "channel": "irc", "channelId": "irc", "accountId": "default", "senderId": "7", "from": "irc:group:9", "to": "irc:9",
		"messageThreadId": "3", "isAuthorizedSender": true, "senderIsOwner": false, "agentId": "main", "sessionKey": "agent:main:main", "sessionId": "session-1"}`)
	want(t, "which are public", fmt.Sprint(h.Registered.Commands[0].Public, h.Registered.Commands[1].Public), "true false")
	for name, reply := range map[string]string{
		"chart": "Here.\nhttps://example.com/c.png", "quiet": "", "local": "/local does not work on irc.", "admin": "Only the gateway's owner may use /admin.",
	} {
		want(t, name, command(t, h, name), reply)
	}
}

func TestMethods(t *testing.T) {
	t.Parallel()
	h := load(t, body(`
		api.registerGatewayMethod("late", ({params, respond}) => { setTimeout(() => respond(true, {n: params.n + 1})) }, {scope: "operator.read"});
		api.registerGatewayMethod("returns", () => ({ok: true}));
		api.registerGatewayMethod("refuses", ({respond}) => respond(false, undefined, {code: "NOT_LINKED", message: "link first"}));
		api.registerGatewayMethod("throws", () => { throw new Error("oops") });
		api.registerGatewayMethod("unsendable", ({respond}) => respond(true, {toJSON() { throw new Error("no JSON") }}));`))
	for name, result := range map[string]string{"late": `{"n":2}`, "returns": `{"ok":true}`} {
		got, err := h.Method(name, `{"n": 1}`)
		must(t, err)
		want(t, name, got, result)
	}
	want(t, "the scope", h.Registered.Methods[0].Scope, "operator.read")
	for name, message := range map[string]string{"refuses": "NOT_LINKED link first", "throws": "UNAVAILABLE Error: oops (index.ts:5:", "unsendable": "no JSON"} {
		_, err := h.Method(name, "{}")
		failure, ok := errors.AsType[*rpc.Error](err)
		if !ok {
			t.Fatalf("%s: %v", name, err)
		}
		wantIn(t, failure.Code+" "+failure.Message, message)
	}
}

func TestRoutes(t *testing.T) {
	t.Parallel()
	h := load(t, body(`
		api.registerHttpRoute({path: "/echo", match: "prefix", auth: "gateway", async handler(req, res) {
			let text = "";
			for await (const chunk of req) text += chunk;
			res.writeHead(201).end([req.method, req.url, req.headers["x-mark"], text].join(" "));
		}});
		api.registerHttpRoute({path: "/later", handler(req, res) { req.on("end", () => res.end("later")).resume() }});
		api.registerHttpRoute({path: "/declines", auth: "plugin", handler: () => false});
		api.registerHttpRoute({path: "/throws", auth: "plugin", handler() { throw new Error("private") }});
		api.registerHttpHandler(async (req, res) => {
			if (req.url === "/broken") throw new Error("private");
			return req.url.endsWith(".txt") && res.end("caught");
		});`))
	for path, answer := range map[string]string{
		"/echo/a?b=c": "201 POST /echo/a?b=c mark hello", "/later": "200 later", "/declines": "404 404 page not found", "/throws": "500 the plugin test failed",
		"/any.txt": "200 caught", "/other": "404 404 page not found", "/broken": "404 404 page not found",
	} {
		request := httptest.NewRequest(http.MethodPost, path, strings.NewReader("hello"))
		request.Header.Set("X-Mark", "mark")
		response := h.Serve(request)
		want(t, path, fmt.Sprint(response.Code, " ", strings.TrimSpace(response.Body.String())), answer)
	}
	want(t, "auth, stated and not", fmt.Sprint(h.Registered.Routes[0].Auth, " ", h.Registered.Routes[1].Auth), "gateway plugin")
}

func TestCLI(t *testing.T) {
	t.Parallel()
	h := load(t, body(`setInterval(() => {}, 1000);
		api.registerCli(async ({program, logger}) => {
			const notes = program.command("notes").alias("n").description("Keeps notes");
			notes.command("add <text...>").option("-t, --times <n>", "how often", Number, 1).action(async (text, {times}) => {
				setTimeout(() => logger.info("done"), 1);
				console.log(text.join(" ").repeat(times));
			});
			notes.command("fail").action(async () => { throw new Error("full") });
			notes.command("quit").action(() => { process.exitCode = 3 });
		}, {commands: ["notes"]});`))
	for line, outcome := range map[string]string{
		"n add a b -t 2": "a ba b\ndone\n<nil>",
		"notes --help":   "add [options] <text...>",
		"notes add":      "error: missing required argument 'text'\nexit status 1",
		"notes fail":     "Error: full (index.ts:8:",
		"notes quit":     "exit status 3",
	} {
		words := strings.Fields(line)
		output, err := h.CLI(words[0], words[1:]...)
		wantIn(t, fmt.Sprint(output, err), outcome)
	}
}
