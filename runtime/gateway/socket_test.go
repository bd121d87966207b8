package gateway_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

func eventNames(frames []gt.Frame) string {
	var names []string
	for _, frame := range frames {
		names = append(names, frame.Event)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func TestTheHandshakeHasLimits(t *testing.T) {
	onFakeClock(t, config(""), func(t *testing.T, g *gt.Gateway) {
		s := g.Dial()
		wantIn(t, s.Call("health", "{}").String(), "first request must be connect")
		want(t, "close", websocket.CloseStatus(s.Closed()), websocket.StatusPolicyViolation)

		s = g.Dial()
		wantIn(t, s.Call("connect", `{"minProtocol":3,"maxProtocol":3,"client":{"id":"cli","mode":"cli"}}`).String(), "PROTOCOL_MISMATCH", `"expectedProtocol":4`)
		want(t, "close", websocket.CloseStatus(s.Closed()), websocket.StatusProtocolError)

		wantIn(t, g.Dial().Call("connect", `{"minProtocol":"4"}`).String(), "invalid connect params: minProtocol cannot be a JSON string")
		wantIn(t, g.Dial().Login(gt.Token, make([]string, 33)...).String(), "more than 32 scopes")

		s = g.Dial()
		go s.Conn.Write(context.Background(), websocket.MessageText, make([]byte, 65<<10)) //nolint:errcheck // the close is what counts
		want(t, "close", websocket.CloseStatus(s.Closed()), websocket.StatusMessageTooBig)

		began := time.Now()
		wantIn(t, g.Dial().Closed().Error(), "handshake timeout")
		want(t, "patience", time.Since(began), 15*time.Second)

		pass(time.Minute)
		for range 32 {
			g.Dial()
		}
		status, _ := g.Request("/", "", "Upgrade", "websocket", "Origin", "http://localhost")
		want(t, "one stranger too many", status, 429)
		want(t, "a program on this machine", g.Dial().Login(gt.Token).OK, true)
		g.Caller = elsewhere
		want(t, "from another address", g.Dial().Login(gt.Token).OK, true)
	})
}

func TestAConnectionOutlivesBadRequests(t *testing.T) {
	onFakeClock(t, config(""), func(t *testing.T, g *gt.Gateway) {
		s := g.Connect(rpc.Admin)
		_ = s.Conn.Write(context.Background(), websocket.MessageText, []byte("{"))
		wantIn(t, s.Response("invalid").String(), "invalid request frame")
		for _, c := range [][3]string{
			{"nope", "{}", "unknown method: nope"},
			{"connect", "{}", "only valid as the first request"},
			{"chat.send", `[]`, "expected a JSON object"},
			{"chat.send", `{"message":1}`, "message cannot be a JSON number"},
			{"chat.send", `{"message":" "}`, "the message is empty"},
			{"chat.send", `{"message":"a","thinking":"hard"}`, "is not one of"},
			{"chat.send", `{"message":"a","attachments":[{"content":"!"}]}`, "attachments.0: content must be"},
			{"agent", `{"message":"a","agentId":"x"}`, "there is no agent"},
			{"agent", `{"message":"a","deliver":true,"channel":"fax"}`, "has no channel"},
			{"sessions.patch", `{"key":"main","permissionMode":"read-only"}`, `does not take \"permissionMode\"`},
			{"cron.add", `{"schedule":{"kind":"every","everyMs":60000,"staggerMs":0},"payload":{"message":"a","toolsAllow":[]}}`, `does not take \"toolsAllow\"`},
			{"sessions.list", `{"includeGlobal":true,"search":"` + strings.Repeat("x", 100<<10) + `"}`, `"sessions":[]`},
		} {
			wantIn(t, s.Call(c[0], c[1]).String(), c[2])
		}
		want(t, "model calls", len(g.Model.Requests()), 0)
		began := time.Now()
		s.Event("tick")
		want(t, "tick", time.Since(began), 30*time.Second)
		wantIn(t, s.Event("health").String(), `"defaultAgentId":"main"`)

		go s.Conn.Write(context.Background(), websocket.MessageText, make([]byte, rpc.MaxRequestBytes+2)) //nolint:errcheck // the close is what counts
		want(t, "close", websocket.CloseStatus(s.Closed()), websocket.StatusMessageTooBig)
	})
}

func TestEveryMethodAndEventHasAScope(t *testing.T) {
	answer := func(context.Context, plugin.MethodCall) (json.RawMessage, error) {
		return json.RawMessage(`"` + gt.Token + `"`), nil
	}
	onFakeClock(t, withPlugin("", func(api *plugin.API) {
		api.Method(plugin.Method{Name: "probe.read", Scope: rpc.Read, Run: answer})
		api.Method(plugin.Method{Name: "probe.unstated", Run: answer})
	}), func(t *testing.T, g *gt.Gateway) {
		nobody, reader, admin := g.Dial(), g.Connect(rpc.Read), g.Connect(rpc.Admin)
		hello := nobody.Login(gt.Token).String()
		wantNotIn(t, field(hello, "snapshot"), "agents", "127.0.0.1")
		var names []string
		_ = json.Unmarshal([]byte(field(hello, "features.methods")), &names)
		var readable []string
		for _, name := range names {
			// No method takes this parameter, so none runs.
			const params = `{"?":1}`
			if name != "health" {
				wantIn(t, nobody.Call(name, params).String(), `"FORBIDDEN"`, "MISSING_SCOPE")
			}
			if !strings.Contains(reader.Call(name, params).String(), "MISSING_SCOPE") {
				readable = append(readable, name)
			}
			wantNotIn(t, admin.Call(name, params).String(), "MISSING_SCOPE", "unknown method")
			reserved := func(own string) bool {
				return own == name || strings.HasSuffix(own, ".") && strings.HasPrefix(name, own)
			}
			want(t, name+" is closed to plugins", slices.ContainsFunc(plan.CoreMethods(), reserved), !strings.HasPrefix(name, "probe."))
		}
		wantList(t, readable, strings.Fields(`health status channels.status gateway.inventory config.get agents.list models.list skills.status tools.catalog
			tools.effective chat.history sessions.list queue.list cron.get cron.list cron.runs cron.status system-presence probe.read`)...)
		want(t, "a plugin's method", reader.Call("probe.read", "{}").String(), `"[secret]"`)

		g.Ask("hello")
		g.Caller = elsewhere
		client{key: "a"}.connect(g.Dial())
		for s, events := range map[*gt.Socket]string{nobody: "", reader: "agent chat presence", admin: "agent chat device.pair.requested presence"} {
			s.Call("health", "{}")
			want(t, "events", eventNames(s.Skipped()), events)
		}
	})
}

func TestASlowReaderIsDroppedAndHoldsUpNobody(t *testing.T) {
	onFakeClock(t, config(""), func(t *testing.T, g *gt.Gateway) {
		g.Connect(rpc.Admin) // and never read again
		other, began := g.Connect(rpc.Admin), time.Now()
		other.Send("chat.send", `{"message":"hello"}`)
		other.Next(func(f gt.Frame) bool { return field(f.String(), "state") == "final" })
		want(t, "the wait", time.Since(began), 0)
		for range 5 {
			other.Event("tick")
		}
		want(t, "clients", strings.Count(other.Call("system-presence", "{}").String(), "clientId"), 1)
	})
}

func TestClientsAreToldOfAStop(t *testing.T) {
	onFakeClock(t, config(""), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Hour, gt.Echo))
		s := g.Connect(rpc.Admin)
		id := s.Send("agent", `{"message":"hello"}`)
		s.Response(id)
		stopped := make(chan struct{})
		go func() {
			g.Stop()
			close(stopped)
		}()
		wantIn(t, s.Response(id).String(), "UNAVAILABLE", "will be answered after its next start")
		s.Event("shutdown")
		want(t, "close", websocket.CloseStatus(s.Closed()), websocket.StatusServiceRestart)
		<-stopped
		synctest.Wait()
	})
}
