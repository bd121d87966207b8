package gateway_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

const followups = chatConfig + `messages: {queue: {mode: "followup", cap: 100}},`

// replicaSuite runs on both sites.
func replicaSuite() map[string]func(site) {
	return map[string]func(site){
		"a session keeps its order":                sessionsKeepTheirOrder,
		"a dead replica's turn is taken over":      aTurnIsTakenOver,
		"late writes are refused":                  lateWritesAreRefused,
		"a stream is not doubled by a takeover":    aStreamSurvivesATakeover,
		"a client sees another replica's run":      eventsReachEveryReplica,
		"stop reaches the running replica":         stopReachesTheRun,
		"abort withdraws what waits":               abortWithdrawsEverywhere,
		"interrupt and steer cross replicas":       queueModesCrossReplicas,
		"an approval reaches the running replica":  approvalsCrossReplicas,
		"a cron slot fires once":                   cronFiresOnce,
		"a polling channel has one holder":         oneReplicaListens,
		"a webhook channel listens everywhere":     webhooksListenEverywhere,
		"the holder sends for a live connection":   theHolderSends,
		"a revoked device is disconnected":         revocationCrossesReplicas,
		"a stranger gets one pairing code":         pairingGivesOneCode,
		"replicas agree on a token and one start":  replicasStartAsOne,
		"a stopping replica hands its turn over":   aStopHandsOver,
		"a command leaves the turn to the gateway": aCommandUsesTheReplicas,
	}
}

func TestReplicas(t *testing.T) {
	for name, test := range replicaSuite() {
		t.Run(name, func(t *testing.T) { inMemory(t, test) })
	}
}

func TestReplicasOnPostgreSQL(t *testing.T) {
	server := postgrestest.Start(t)
	t.Run("suite", func(t *testing.T) {
		for name, test := range replicaSuite() {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(site{T: t, url: server.Database(t)})
			})
		}
	})
	t.Run("the database restarts during a turn", func(t *testing.T) {
		s, proceed := site{T: t, url: server.Database(t)}, make(gate)
		worker, other := s.pair(config(""))
		worker.Model.Script(proceed.then(gt.Echo))
		answer := later(func() string { return other.Ask("hi") })
		s.awaitModel(worker)
		server.Crash()
		close(proceed)
		s.await("readiness to end", func() bool { return readiness(other) == http.StatusServiceUnavailable })
		server.Resume(t)
		want(t, "answer", <-answer, "re: hi")
		want(t, "model calls", len(worker.Model.Requests()), 1)
		s.await("readiness to return", func() bool { return readiness(other) == http.StatusOK })
	})
}

func readiness(g *gt.Gateway) int {
	status, _ := g.Request("/readyz", "")
	return status
}

func sessionsKeepTheirOrder(s site) {
	all := s.start(3, config(followups))
	var replies []string
	for i := range 12 {
		// Each replica in turn has to leave the work to the others.
		all[(i+2)%3].TakeWork(true)
		all[i%3].TakeWork(false)
		s.say(all[i%3], "ann", fmt.Sprint(i))
		s.say(all[(i+1)%3], "bob", fmt.Sprint(i))
		replies = append(replies, fmt.Sprint("re: ", i))
		if i%4 == 3 {
			s.awaitReplies(all[0], "bob", replies...)
		}
	}
	s.awaitReplies(all[0], "ann", replies...)
	calls := []int{len(all[0].Model.Requests()), len(all[1].Model.Requests()), len(all[2].Model.Requests())}
	want(s.T, "model calls", calls[0]+calls[1]+calls[2], 24)
	want(s.T, "messages", field(all[2].Call("chat.history", `{"sessionKey":"agent:main:chat:direct:ann"}`), "totalMessages"), "24")
}

func aTurnIsTakenOver(s site) {
	var calls journal
	worker, other := s.pair(withPlugin(followups, func(api *plugin.API) {
		api.Tool(tool("pay", func(ctx context.Context, _ plugin.ToolCall) (string, error) {
			calls.add("pay")
			return "", make(gate).wait(ctx)
		}))
	}))
	worker.Model.Script(gt.CallThenEcho("pay", "{}"))
	s.say(other, "ann", "first", "second")
	s.await("the tool", func() bool { return len(calls.all()) > 0 })
	worker.Crash()
	other.TakeWork(true)
	s.awaitReplies(other, "ann", "re: The gateway restarted during this call, and it was not run again. It may or may not have taken effect: check before you repeat it.", "re: second")
	wantList(s.T, calls.all(), "pay")
}

func lateWritesAreRefused(s site) {
	worker, other := s.pair(config(followups))
	wakeUp := make(gate)
	worker.Model.Script(wakeUp.then(gt.Always("late")))
	s.say(other, "ann", "hi")
	s.awaitModel(worker)
	worker.TakeWork(false)
	worker.LoseLeases()
	other.TakeWork(true)
	s.awaitReplies(other, "ann", "re: hi")
	close(wakeUp)
	s.await("the refusal", func() bool { return strings.Contains(worker.Log(), "a lane's lease has ended") })
	s.awaitReplies(other, "ann", "re: hi")
	wantNotIn(s.T, other.Call("chat.history", `{"sessionKey":"agent:main:chat:direct:ann"}`), "late")
}

func aStreamSurvivesATakeover(s site) {
	worker, other := s.pair(config(""))
	client := other.Connect(rpc.Read)
	worker.Model.Script(gt.Write(make(gate).wait, "one two ", "three"))
	other.Model.Script(gt.Always("one two three"))
	streamed := later(func() string { return askStreaming(other) })
	want(s.T, "first delta", field(chatEvent(client, "delta"), "deltaText"), "one two ")
	worker.Crash()
	other.TakeWork(true)
	want(s.T, "streamed", <-streamed, "one two three")
	want(s.T, "the next delta replaces the text", field(chatEvent(client, "delta"), "replace"), "true")
	want(s.T, "final", field(chatEvent(client, "final"), "message.content.0.text"), "one two three")
}

func eventsReachEveryReplica(s site) {
	worker, other := s.pair(withPlugin("", func(api *plugin.API) {
		api.Tool(tool("look", func(context.Context, plugin.ToolCall) (string, error) { return strings.Repeat("é", 9000), nil }))
	}))
	proceed := make(gate)
	worker.Model.Script(func(ctx context.Context, request plugin.ModelRequest) (plugin.Message, error) {
		if !gt.AfterTool(request) {
			return gt.CallTool("look", "{}"), nil
		}
		return gt.Write(proceed.wait, "it is ", "there")(ctx, request)
	})
	client := other.Connect(rpc.Admin)
	client.Call("chat.send", `{"sessionKey":"main","message":"hi","idempotencyKey":"run-1"}`)
	result := client.Next(func(f gt.Frame) bool { return field(f.String(), "data.phase") == "result" }).String()
	want(s.T, "the tool's result", field(result, "data.result.content.0.text"), strings.Repeat("é", 9000))
	want(s.T, "delta", field(chatEvent(client, "delta"), "deltaText"), "it is ")
	want(s.T, "running", field(other.Call("sessions.list", "{}"), "sessions.0.hasActiveRun"), "true")
	waited := client.Send("agent.wait", `{"runId":"run-1"}`)
	close(proceed)
	want(s.T, "final", field(chatEvent(client, "final"), "message.content.0.text"), "it is there")
	want(s.T, "wait", field(client.Response(waited).String(), "status"), "ok")
	want(s.T, "running", field(other.Call("sessions.list", "{}"), "sessions.0.hasActiveRun"), "false")
}

func stopReachesTheRun(s site) {
	all := s.start(2, config(followups))
	all[1].TakeWork(false)
	all[0].Model.Script(make(gate).then(gt.Echo))
	s.say(all[1], "ann", "for ever")
	s.awaitModel(all[0])
	all[0].TakeWork(false)
	all[1].TakeWork(true)
	s.say(all[1], "ann", "/stop")
	s.awaitReplies(all[1], "ann", "Stopped.")
	s.say(all[1], "ann", "/stop")
	s.awaitReplies(all[1], "ann", "Stopped.", "Nothing is running.")
}

func abortWithdrawsEverywhere(s site) {
	worker, other := s.pair(config(""))
	worker.Model.Script(make(gate).then(gt.Echo))
	for _, id := range []string{"running", "waiting"} {
		other.Call("chat.send", `{"sessionKey":"main","message":"hi","idempotencyKey":"`+id+`"}`)
	}
	s.awaitModel(worker)
	want(s.T, "stopped", field(other.Call("chat.abort", `{"sessionKey":"main"}`), "runIds"), `["running","waiting"]`)
	for _, id := range []string{"running", "waiting"} {
		want(s.T, id, field(other.Call("agent.wait", `{"runId":"`+id+`"}`), "error"), "the run was stopped")
	}
}

func queueModesCrossReplicas(s site) {
	worker, other := s.pair(config(chatConfig + `messages: {queue: {mode: "interrupt"}}`))
	worker.Model.Script(make(gate).then(gt.Echo))
	s.say(other, "ann", "overtaken")
	s.awaitModel(worker)
	worker.Model.Script(gt.Echo)
	s.say(other, "ann", "instead")
	s.awaitReplies(other, "ann", "re: instead")
	worker.Stop()
	other.Stop()

	proceed := make(gate)
	worker, other = s.pair(withPlugin(chatConfig+`messages: {queue: {mode: "steer"}}`, func(api *plugin.API) {
		api.Tool(tool("nap", func(ctx context.Context, _ plugin.ToolCall) (string, error) { return "", proceed.wait(ctx) }))
	}))
	worker.Model.Script(gt.CallThenEcho("nap", "{}"))
	want(s.T, "error", other.Chat.Write(plugin.Inbound{ID: "a", Sender: plugin.Sender{ID: "bob"}, Text: "start"}), nil)
	s.awaitModel(worker)
	worker.Model.Script(gt.Echo)
	want(s.T, "error", other.Chat.Write(plugin.Inbound{ID: "b", Sender: plugin.Sender{ID: "bob"}, Text: "also this"}), nil)
	close(proceed)
	s.awaitReplies(other, "bob", "re: also this")
}

func asksFirst(ran *journal) gt.Project {
	return withPlugin("", func(api *plugin.API) {
		api.Tool(tool("risky", func(ctx context.Context, call plugin.ToolCall) (string, error) {
			decision, err := api.Runtime.Approve(ctx, plugin.Approval{Scope: call.Scope, Action: "it"})
			if decision == plugin.DecisionAllowOnce {
				ran.add("it")
			}
			return string(decision), err
		}))
	})
}

func approvalsCrossReplicas(s site) {
	var ran journal
	worker, other := s.pair(asksFirst(&ran))
	client := other.Connect(rpc.Admin)
	worker.Model.Script(gt.CallThenEcho("risky", "{}"))
	answer := later(func() string { return other.Ask("go") })
	id := field(client.Event("exec.approval.requested").String(), "id")
	client.Call("exec.approval.resolve", `{"id":"`+id+`","decision":"allow-once"}`)
	want(s.T, "answer", <-answer, "allow-once")
	want(s.T, "event", field(client.Event("exec.approval.resolved").String(), "decision"), "allow-once")
	wantList(s.T, ran.all(), "it")
}

func cronFiresOnce(s site) {
	all := s.start(3, config(chatConfig))
	all[0].TakeWork(false)
	client := all[1].Connect(rpc.Read)
	at := time.Now().Add(500 * time.Millisecond).UTC().Format("2006-01-02T15:04:05.000Z")
	id := addJob(s.T, all[0], `{"kind":"at","at":"`+at+`"}`)
	client.Next(func(f gt.Frame) bool { return f.Event == "cron" && field(f.String(), "action") == "added" })
	all[0].Stop() // the others have only a signal to go by
	s.await("the run", func() bool { return len(all[1].Chat.Sent()) > 0 && all[1].Call("queue.list", "{}") == "[]" })
	want(s.T, "model calls", len(all[0].Model.Requests())+len(all[1].Model.Requests())+len(all[2].Model.Requests()), 1)
	want(s.T, "runs", strings.Count(all[2].Call("cron.runs", `{"id":"`+id+`"}`), `"runId"`), 1)
}

// listeners shapes the channel of each replica, and returns which of them listen.
func listeners(all []*gt.Gateway, shape func(replica int, channel *plugin.Channel)) (listening func() []int) {
	active := make([]atomic.Bool, len(all))
	for i, g := range all {
		g.Chat.Shape = func(channel *plugin.Channel) {
			channel.Listen = func(ctx context.Context, _ string) error {
				active[i].Store(true)
				defer active[i].Store(false)
				return make(gate).wait(ctx)
			}
			shape(i, channel)
		}
	}
	return func() (replicas []int) {
		for i := range active {
			if active[i].Load() {
				replicas = append(replicas, i)
			}
		}
		return replicas
	}
}

func oneReplicaListens(s site) {
	all := s.build(3, config(chatConfig))
	listening := listeners(all, func(int, *plugin.Channel) {})
	for _, g := range all {
		g.Start()
	}
	for _, end := range []func(*gt.Gateway){(*gt.Gateway).Crash, (*gt.Gateway).Stop, (*gt.Gateway).Stop} {
		s.await("a listener", func() bool { return len(listening()) > 0 })
		holder := all[listening()[0]]
		want(s.T, "answer", holder.Ask("hi"), "re: hi") // time for a second listener to show
		want(s.T, "listeners", len(listening()), 1)
		end(holder)
	}
}

func webhooksListenEverywhere(s site) {
	all := s.build(2, config(chatConfig))
	listening := listeners(all, func(_ int, channel *plugin.Channel) { channel.Webhook = func(string) bool { return true } })
	for _, g := range all {
		g.Start()
	}
	s.await("both to listen", func() bool { return len(listening()) == 2 })
}

func theHolderSends(s site) {
	var done journal
	all := s.build(2, config(followups))
	listening := listeners(all, func(replica int, channel *plugin.Channel) {
		channel.NeedsListener = true
		channel.Send = func(_ context.Context, message plugin.Outbound) error {
			done.add(fmt.Sprint(replica, " sends ", message.Text))
			return nil
		}
		channel.Typing = func(context.Context, plugin.Chat) error {
			done.add(fmt.Sprint(replica, " types"))
			return nil
		}
	})
	all[0].Start()
	s.await("a listener", func() bool { return len(listening()) > 0 })
	all[0].TakeWork(false)
	all[1].Start()
	proceed := make(gate)
	all[1].Model.Script(proceed.then(gt.Echo))
	s.say(all[0], "ann", "1", "2")
	s.await("the sign of typing", func() bool { return slices.Contains(done.all(), "0 types") })
	close(proceed)
	s.await("both replies to wait for the holder", func() bool { return strings.Count(all[1].Call("queue.list", "{}"), "outbox/chat/default") == 2 })
	all[0].TakeWork(true)
	s.await("delivery", func() bool { return all[1].Call("queue.list", "{}") == "[]" })
	all[0].Crash()
	s.say(all[1], "ann", "3")
	s.await("delivery", func() bool { return all[1].Call("queue.list", "{}") == "[]" })
	wantList(s.T, slices.DeleteFunc(done.all(), func(entry string) bool { return strings.HasSuffix(entry, "types") }), "0 sends re: 1", "0 sends re: 2", "1 sends re: 3")
}

func revocationCrossesReplicas(s site) {
	first, second := s.pair(config(""))
	operator := first.Connect(rpc.Admin)
	second.Caller = elsewhere
	phone := client{key: "phone", scopes: []string{rpc.Write}}
	phone.connect(second.Dial())
	request := operator.Event("device.pair.requested").String()
	operator.Call("device.pair.approve", `{"requestId":"`+field(request, "requestId")+`"}`)
	connection := second.Dial()
	want(s.T, "scopes", verdict(phone.connect(connection)), `["operator.write"]`)
	operator.Call("device.token.revoke", `{"deviceId":"`+field(request, "deviceId")+`"}`)
	wantIn(s.T, connection.Closed().Error(), "device access was withdrawn")
}

func pairingGivesOneCode(s site) {
	all := s.start(3, config(`channels: {chat: {dmPolicy: "pairing"}}`))
	var writing sync.WaitGroup
	for _, g := range all {
		writing.Go(func() { want(s.T, "error", g.Chat.Say("eve", "hello"), nil) })
	}
	writing.Wait()
	s.await("delivery", func() bool { return all[0].Call("queue.list", "{}") == "[]" })
	code := field(all[1].Call("pairing.list", "{}"), "0.code")
	greeting := lastReply(all[0], "eve")
	wantIn(s.T, greeting, "Your pairing code is "+code)
	all[2].Call("pairing.approve", `{"channel":"chat","code":"`+code+`"}`)
	s.say(all[0], "eve", "hi")
	s.awaitReplies(all[0], "eve", greeting, "re: hi")
}

func replicasStartAsOne(s site) {
	var starts, tokens journal
	project := withPlugin("", func(api *plugin.API) {
		api.OnEvent(plugin.EventGatewayStartup, func(ctx context.Context, _ *plugin.HookEvent) error {
			starts.add(fmt.Sprint("joined: ", plugin.Joined(ctx)))
			return nil
		})
	})
	project.Files = map[string]string{"base.json": `{models: {providers: {fake: {api: "fake"}}}, agents: {defaults: {model: "fake/first"}}, skills: {allowBundled: ["none"]}}`}
	all := s.start(2, project)
	for _, g := range all {
		token, err := os.ReadFile(filepath.Join(g.StateDir, "compiled", "token"))
		want(s.T, "error", err, nil)
		tokens.add(strings.TrimSpace(string(token)))
	}
	want(s.T, "token", tokens.all()[1], tokens.all()[0])
	wantIn(s.T, all[0].Log(), "the shared store holds that token too")
	want(s.T, "login", all[1].Dial().Login(tokens.all()[0], rpc.Read).OK, true)
	all[1].Stop()
	all[0].Stop()
	all[1].Start()
	wantList(s.T, starts.all(), "joined: false", "joined: true", "joined: false")
}

func aStopHandsOver(s site) {
	worker, other := s.pair(config(""))
	worker.Model.Script(make(gate).then(gt.Echo))
	answer := later(func() string { return other.Ask("hi") })
	s.awaitModel(worker)
	worker.Stop()
	other.TakeWork(true)
	want(s.T, "answer", <-answer, "re: hi")

	// A replica that stops still answers its callers whose turns run elsewhere.
	proceed := make(gate)
	other.Model.Script(proceed.then(gt.Echo))
	worker.Start()
	worker.TakeWork(false)
	answer = later(func() string { return worker.Ask("again") })
	s.await("the second turn", func() bool { return len(other.Model.Requests()) == 2 })
	stopped := later(func() string {
		worker.StopWithin(time.Minute)
		return ""
	})
	s.await("the stop to begin", func() bool { return readiness(worker) != http.StatusOK })
	close(proceed)
	want(s.T, "answer", <-answer, "re: again")
	<-stopped
}

func aCommandUsesTheReplicas(s site) {
	all := s.build(2, config(""))
	all[0].Start()
	_, output := all[1].Command("agent", "-m", "served")
	want(s.T, "reply", output, "re: served\n")
	all[0].Stop()
	_, output = all[1].Command("agent", "-m", "alone")
	want(s.T, "reply", output, "re: alone\n")
	want(s.T, "the gateway's model calls", len(all[0].Model.Requests()), 1)
	want(s.T, "the command's model calls", len(all[1].Model.Requests()), 1)
}
