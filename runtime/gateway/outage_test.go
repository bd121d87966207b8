package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

func TestReplicasGetByWithoutSignals(t *testing.T) {
	inMemory(t, func(s site) {
		var ran journal
		worker, other := s.pair(asksFirst(&ran))
		worker.LoseSignals(true)
		other.LoseSignals(true)
		client := other.Connect(rpc.Admin)
		worker.Model.Script(gt.CallThenEcho("risky", "{}"))
		answer := later(func() string { return other.Ask("go") })
		s.await("the request", func() bool { return other.Call("exec.approval.list", "{}") != "[]" })
		other.Call("exec.approval.resolve", `{"id":"`+field(other.Call("exec.approval.list", "{}"), "0.id")+`","decision":"allow-once"}`)
		want(s.T, "answer", <-answer, "allow-once")
		want(s.T, "final", field(chatEvent(client, "final"), "message.content.0.text"), "allow-once")

		worker.Model.Script(make(gate).then(gt.Echo))
		client.Call("chat.send", `{"sessionKey":"main","message":"for ever"}`)
		pass(10 * time.Second)
		client.Call("chat.abort", `{"sessionKey":"main"}`)
		chatEvent(client, "aborted")
	})
}

func TestAStreamWithAGapOrAnotherEndingStaysReadable(t *testing.T) {
	inMemory(t, func(s site) {
		worker, other := s.pair(config(""))
		written := 0
		worker.Model.Script(gt.Write(func(context.Context) error {
			time.Sleep(time.Second)
			written++
			other.LoseSignals(written == 1)
			return nil
		}, "one ", "two ", "three ", "four"))
		want(s.T, "with a gap", askStreaming(other), "one two three four")

		worker.Model.Script(gt.Write(make(gate).wait, "one ", "two"))
		other.Model.Script(gt.Always("1, 2"))
		streamed := later(func() string { return askStreaming(other) })
		synctest.Wait()
		worker.Crash()
		other.TakeWork(true)
		want(s.T, "with another ending", <-streamed, "one \n\n1, 2")
	})
}

func TestOutagesNeverParkAnInput(t *testing.T) {
	inMemory(t, func(s site) {
		all, proceed := s.start(2, config(followups)), make(gate)
		var running journal
		for _, g := range all {
			g.Model.Script(func(ctx context.Context, request plugin.ModelRequest) (plugin.Message, error) {
				running.add("begins")
				defer running.add("ends")
				return proceed.then(gt.Echo)(ctx, request)
			})
		}
		say(s.T, all[0], "ann", "hi")
		for round := 1; round <= 7; round++ {
			s.data.Outage(true)
			pass(29 * time.Second) // before another replica could have the lease
			want(s.T, "the model's calls", strings.Join(running.all(), " "), strings.TrimSpace(strings.Repeat("begins ends ", round)))
			status, body := all[1].Request("/readyz", "")
			wantIn(s.T, fmt.Sprint(status, body), "503", `"failing":["sqlite"]`)
			status, _ = all[1].Request("/startupz", "")
			want(s.T, "started", status, http.StatusOK)
			pass(time.Minute)
			s.data.Outage(false)
			pass(10 * time.Second)
			want(s.T, "ready", readiness(all[1]), http.StatusOK)
		}
		close(proceed)
		s.awaitReplies(all[0], "ann", "re: hi")
		pass(2 * time.Hour)
		excuses, err := all[0].Store().Records(s.Context(), "excuses", "")
		want(s.T, "notes that are left", fmt.Sprint(len(excuses), err), "0 <nil>")
	})
}

func TestAnOutageDeniesNoApprovalAndRepeatsNoDelivery(t *testing.T) {
	inMemory(t, func(s site) {
		var ran journal
		project := asksFirst(&ran)
		project.Config = "{" + chatConfig + "}"
		g := s.build(1, project)[0]
		g.Chat.Shape = func(channel *plugin.Channel) {
			send := channel.Send
			channel.Send = func(ctx context.Context, message plugin.Outbound) error {
				s.data.Outage(true)
				time.AfterFunc(10*time.Second, func() { s.data.Outage(false) })
				return send(ctx, message)
			}
		}
		g.Start()
		g.Model.Script(gt.CallThenEcho("risky", "{}"))
		say(s.T, g, "ann", "go")
		pass(time.Minute)
		s.data.Outage(true)
		pass(time.Minute) // the run loses its lease
		s.data.Outage(false)
		pass(time.Minute)
		g.Call("exec.approval.resolve", `{"id":"`+field(g.Call("exec.approval.list", "{}"), "0.id")+`","decision":"allow-once"}`)
		pass(time.Minute)
		wantList(s.T, ran.all(), "it")
		wantList(s.T, g.Chat.Replies("ann")[1:], "allow-once")
	})
}

func TestAListenerThatIsCutOffStopsAndOneThatFailsGivesWay(t *testing.T) {
	inMemory(t, func(s site) {
		all := s.build(2, config(chatConfig))
		listening := listeners(all, func(replica int, channel *plugin.Channel) {
			if replica == 0 {
				channel.Listen = func(context.Context, string) error { return errors.New("no route from here") }
			}
		})
		all[0].Start()
		all[1].Start()
		pass(time.Minute)
		want(s.T, "listeners", fmt.Sprint(listening()), "[1]")
		want(s.T, "failing", field(all[0].Call("status", "{}"), "failing"), "{}")
		s.data.Outage(true)
		pass(29 * time.Second)
		want(s.T, "listeners when the lease may have lapsed", fmt.Sprint(listening()), "[]")
		s.data.Outage(false)
		pass(time.Minute)
		want(s.T, "listeners afterwards", fmt.Sprint(listening()), "[1]")
	})
}

func TestReplicasFireEachSlotOnceWhateverTheirClocks(t *testing.T) {
	inMemory(t, func(s site) {
		all := s.start(3, config(chatConfig+`agents: {defaults: {heartbeat: {every: "30m", target: "chat", to: "ops"}}}`))
		for _, g := range all {
			g.Model.Script(gt.Always("report"))
		}
		all[1].SetClock(3 * time.Second)
		all[2].SetClock(-5 * time.Minute)
		addJob(s.T, all[0], `{"kind":"cron","expr":"*/10 * * * *"}`)
		pass(65 * time.Minute)
		all[1].Crash()
		pass(time.Hour)
		want(s.T, "cron runs", len(all[0].Chat.Replies("ann")), 12)
		want(s.T, "heartbeats", len(all[0].Chat.Replies("ops")), 5) // the slow clock still reached midnight
	})
}

func TestACommandThatBeganAloneMakesWayForAGateway(t *testing.T) {
	inMemory(t, func(s site) {
		all, proceed := s.build(2, config(chatConfig)), make(gate)
		all[0].Start()
		all[0].TakeWork(false)
		say(s.T, all[0], "ann", "waiting")
		all[0].Stop()
		all[1].Model.Script(proceed.then(gt.Echo))
		output := later(func() string {
			_, output := all[1].Command("agent", "-m", "slow")
			return output
		})
		synctest.Wait()
		all[0].Start()
		synctest.Wait()
		wantList(s.T, all[0].Chat.Replies("ann"), "re: waiting")
		close(proceed)
		want(s.T, "reply", <-output, "re: slow\n")
	})
}

func TestANewReplicaUpdatesTheInstructionsInASharedWorkspace(t *testing.T) {
	inMemory(t, func(s site) {
		workspace := s.TempDir()
		for _, c := range []struct{ built, edit, want string }{{"first", "", "first"}, {"second", "", "second"}, {"third", "edited", "edited"}} {
			file := filepath.Join(workspace, "AGENTS.md")
			if c.edit != "" {
				want(s.T, "error", os.WriteFile(file, []byte(c.edit), 0o600), nil)
			}
			project := config(fmt.Sprintf(`agents: {defaults: {workspace: %q}}`, workspace))
			project.Files = map[string]string{"workspace/AGENTS.md": c.built}
			s.start(1, project)
			installed, _ := os.ReadFile(file)
			want(s.T, "AGENTS.md", string(installed), c.want)
		}
	})
}

func TestACommitWhoseAnswerIsLostIsNotMadeTwice(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Second, gt.Echo))
		say(t, g, "ann", "hi")
		g.LoseAnswer()
		pass(5 * time.Second)
		wantList(t, g.Chat.Replies("ann"), "re: hi")
		wantIn(t, g.Log(), "the store is failing")
		say(t, g, "ann", "next")
		pass(time.Second)
		wantList(t, g.Chat.Replies("ann"), "re: hi", "re: next")
		want(t, "messages that the model reads", len(g.Model.Last().Messages), 3)
	})
}

func TestABurstOfKillsParksNothing(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(2*time.Second, gt.Echo))
		say(t, g, "ann", "innocent")
		for range 20 {
			pass(time.Second)
			g.Crash()
			g.Start()
		}
		pass(time.Minute)
		wantList(t, g.Chat.Replies("ann"), "re: innocent")
	})
}

func TestAFullSessionRefusesInputsButNotRepeatsOrStop(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(make(gate).then(gt.Echo))
		send := func(id, session, text string) string {
			defer synctest.Wait()
			return g.Call("chat.send", fmt.Sprintf(`{"sessionKey":%q,"message":%q,"idempotencyKey":%q}`, session, text, id))
		}
		send("first", "main", "hi")
		event, err := g.Store().Event(t.Context(), "first")
		var backlog plugin.Change
		for i := range turns.MaxPendingInSession - 2 {
			event.Key, event.Attempts = fmt.Sprint("earlier-", i), 0
			backlog.Enqueue = append(backlog.Enqueue, event)
		}
		want(t, "error", errors.Join(err, g.Store().Commit(t.Context(), backlog)), nil)
		g.Stop()
		g.Start()
		synctest.Wait()
		wantIn(t, send("last", "main", "hi"), `"started"`)
		wantIn(t, send("more", "main", "hi"), "too many inputs are waiting: the session has 1000")
		wantIn(t, send("last", "main", "hi"), `"in_flight"`)
		wantIn(t, send("elsewhere", "other", "hi"), `"started"`)
		wantIn(t, send("stop", "main", "/stop"), `"started"`)
		wantIn(t, send("more", "main", "hi"), `"started"`)
	})
}

func TestALoneGatewayDeliversWhatACopiedStoreKeptForAListener(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gt.New(t, config(chatConfig))
		listeners([]*gt.Gateway{g}, func(_ int, channel *plugin.Channel) { channel.NeedsListener = true })
		g.Start()
		reply := plugin.Outbound{Key: "held", Chat: plugin.Chat{Channel: "chat", ID: "ann"}, Text: "from before the move"}
		_, _, err := g.Store().Enqueue(t.Context(), plugin.Event{Queue: "outbox/chat/default", Lane: "ann", Key: reply.Key, Payload: records.Encode(reply)})
		want(t, "error", err, nil)
		g.Stop()
		g.Start()
		pass(time.Minute)
		wantList(t, g.Chat.Replies("ann"), reply.Text)
	})
}
