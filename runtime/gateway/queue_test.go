package gateway_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func TestQueueModes(t *testing.T) {
	for queue, want := range map[string][]string{
		`mode: "followup"`: {"re: 1", "re: 2", "re: 3", "re: 4"},
		`mode: "collect"`:  {"re: 1", "re: 2\n\n3\n\n4"},
		`mode: "steer"`:    {"re: 1", "re: 2\n\n3\n\n4"},
		`mode: "collect", byChannel: {chat: "interrupt"}`: {"re: 4"},
		`mode: "followup", cap: 2, drop: "old"`:           {"re: 1", "re: 3", "re: 4"},
		`mode: "followup", cap: 2, drop: "new"`:           {"re: 1", "re: 2", "re: 3"},
	} {
		t.Run(queue, func(t *testing.T) {
			onFakeClock(t, config(chatConfig+`messages: {queue: {`+queue+`}}`), func(t *testing.T, g *gt.Gateway) {
				g.Model.Script(slowly(time.Second, gt.Echo))
				say(t, g, "ann", "1", "2", "3", "4")
				pass(time.Minute)
				wantList(t, g.Chat.Replies("ann"), want...)
			})
		})
	}
}

func TestMessagesBeyondTheCapAreSummarised(t *testing.T) {
	onFakeClock(t, config(chatConfig+`messages: {queue: {mode: "followup", cap: 1}}`), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Second, gt.Echo))
		say(t, g, "ann", "first", "second", "third")
		pass(time.Minute)
		wantList(t, g.Chat.Replies("ann"), "re: first", "re: third")
		wantIn(t, gt.Transcript(g.Model.Last()), "- second")
	})
}

func TestDebounceWaitsForTheEndOfABurst(t *testing.T) {
	for _, inbound := range []string{`debounceMs: 2000`, `debounceMs: 1, byChannel: {chat: 2000}`} {
		onFakeClock(t, config(chatConfig+`messages: {queue: {mode: "followup"}, inbound: {`+inbound+`}}`), func(t *testing.T, g *gt.Gateway) {
			for _, text := range []string{"a", "b", "c"} {
				say(t, g, "ann", text)
				pass(1500 * time.Millisecond)
			}
			wantList(t, g.Chat.Replies("ann"))
			pass(time.Second)
			wantList(t, g.Chat.Replies("ann"), "re: a\n\nb\n\nc")
		})
	}
}

func TestCollectWaitsForMoreAfterARun(t *testing.T) {
	onFakeClock(t, config(chatConfig+`messages: {queue: {mode: "collect", debounceMs: 5000}}`), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Second, gt.Echo))
		say(t, g, "ann", "a", "b")
		pass(3 * time.Second)
		say(t, g, "ann", "c")
		pass(time.Minute)
		wantList(t, g.Chat.Replies("ann"), "re: a", "re: b\n\nc")
	})
}

func TestSteeringJoinsARunBetweenToolCalls(t *testing.T) {
	project := withPlugin(chatConfig, func(api *plugin.API) {
		api.Tool(tool("nap", func(context.Context, plugin.ToolCall) (string, error) {
			time.Sleep(time.Second)
			return "rested", nil
		}))
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(func(ctx context.Context, request plugin.ModelRequest) (plugin.Message, error) {
			if len(request.Messages) == 1 {
				return gt.CallTool("nap", "{}"), nil
			}
			return gt.Echo(ctx, request)
		})
		say(t, g, "ann", "start", "also this")
		pass(time.Minute)
		wantList(t, g.Chat.Replies("ann"), "re: also this")
		want(t, "model calls", len(g.Model.Requests()), 2)
	})
}

func TestSessionsRunSideBySideUpToTheLimit(t *testing.T) {
	members := `channels: {chat: {dmPolicy: "open", allowFrom: ["*"]}}, session: {dmScope: "per-peer"}, agents: {defaults: {maxConcurrent: 3}}`
	onFakeClock(t, config(members), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Second, gt.Echo))
		for user := range 7 {
			say(t, g, fmt.Sprint("user", user), "hi")
		}
		for _, answered := range []int{3, 6, 7} {
			pass(time.Second)
			want(t, "replies", len(g.Chat.Sent()), answered)
		}
	})
}

func TestARepeatedMessageIsAnsweredOnce(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		for range 2 {
			want(t, "error", g.Chat.Write(plugin.Inbound{ID: "same", Sender: plugin.Sender{ID: "ann"}, Text: "hi"}), nil)
			synctest.Wait()
			g.Stop()
			g.Start()
		}
		wantList(t, g.Chat.Replies("ann"), "re: hi")
	})
}

func TestAMessageThatCannotBeStoredIsNotAcknowledged(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.FailWrites(true)
		if g.Chat.Say("ann", "hi") == nil {
			t.Error("the message was acknowledged")
		}
	})
}

func TestATurnSurvivesAStoreThatFailsForAWhile(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Second, gt.Echo))
		say(t, g, "ann", "hi")
		g.FailWrites(true)
		pass(time.Minute)
		g.FailWrites(false)
		pass(time.Minute)
		wantList(t, g.Chat.Replies("ann"), "re: hi")
		want(t, "model calls", len(g.Model.Requests()), 1)
	})
}

func TestACrashNeitherLosesATurnNorRepeatsAToolCall(t *testing.T) {
	var ran journal
	project := withPlugin(chatConfig+`messages: {queue: {mode: "followup"}}`, func(api *plugin.API) {
		for _, name := range []string{"one", "two", "three"} {
			api.Tool(tool(name, func(context.Context, plugin.ToolCall) (string, error) {
				ran.add(name)
				time.Sleep(2 * time.Second)
				return name + " done", nil
			}))
		}
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(func(ctx context.Context, request plugin.ModelRequest) (plugin.Message, error) {
			if len(request.Messages) == 1 {
				return gt.CallTool("one", "{}", "two", "{}", "three", "{}"), nil
			}
			return gt.Echo(ctx, request)
		})
		say(t, g, "ann", "work", "next")
		pass(3 * time.Second)
		g.Crash()
		g.Start()
		pass(time.Minute)
		wantList(t, ran.all(), "one", "two", "three")
		wantList(t, g.Chat.Replies("ann"), "re: three done", "re: next")
		wantIn(t, gt.Transcript(g.Model.Last()), "work\n\none done\nThe gateway restarted during this call")
	})
}

func TestAnInputThatKeepsCrashingIsParked(t *testing.T) {
	onFakeClock(t, config(chatConfig+`messages: {queue: {mode: "followup"}}`), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Minute, gt.Echo))
		want(t, "error", g.Chat.Write(plugin.Inbound{ID: "bad", Sender: plugin.Sender{ID: "ann"}, Text: "poison"}), nil)
		say(t, g, "ann", "innocent")
		for range 5 {
			pass(30 * time.Second)
			g.Crash()
			g.Start()
		}
		pass(2 * time.Minute)
		wantList(t, g.Chat.Replies("ann"), "I could not answer: the input was set aside: it was begun 5 times and never finished", "re: innocent")
		wantIn(t, g.Call("queue.list", "{}"), `"state":"parked"`, `"text":"poison"`)
		wantIn(t, g.Log(), "an input is parked")

		g.Call("queue.retry", `{"key": "message:chat::ann:bad"}`)
		pass(2 * time.Minute)
		want(t, "reply", lastReply(g, "ann"), "re: poison")
		want(t, "queue", g.Call("queue.list", "{}"), "[]")
	})
}

func TestOrderlyStopsNeverParkATurn(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Minute, gt.Echo))
		say(t, g, "ann", "slow")
		for range 7 {
			pass(time.Second)
			g.StopWithin(time.Second)
			g.Start()
		}
		pass(time.Second)
		g.StopWithin(time.Hour)
		wantList(t, g.Chat.Replies("ann"), "re: slow")
		want(t, "messages in the last request", len(g.Model.Last().Messages), 1)
	})
}

func TestTheOutboxRetriesInOrderAndAcrossARestart(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Chat.Fail(errors.New("the service is down"))
		say(t, g, "ann", "1", "2")
		pass(time.Minute)
		g.Crash()
		g.Chat.Fail(nil)
		g.Start()
		pass(5 * time.Minute)
		wantList(t, g.Chat.Replies("ann"), "re: 1", "re: 2")
		want(t, "model calls", len(g.Model.Requests()), 2)
	})
}

func TestTheOutboxHeedsTheService(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Chat.Fail(&plugin.SendError{Err: errors.New("slow down"), RetryAfter: time.Hour})
		say(t, g, "ann", "later")
		g.Chat.Fail(&plugin.SendError{Err: errors.New("no such chat"), Permanent: true})
		say(t, g, "bob", "never")
		g.Chat.Fail(nil)
		pass(59 * time.Minute)
		want(t, "deliveries before the hour", len(g.Chat.Sent()), 0)
		pass(2 * time.Minute)
		wantList(t, g.Chat.Replies("ann"), "re: later")
		wantIn(t, g.Call("queue.list", "{}"), `"state":"parked"`, "re: never", "no such chat")
	})
}

func TestARunEndsAtItsTimeLimit(t *testing.T) {
	for seconds, reply := range map[int]string{30: "I could not answer: the run took longer than its limit of 30s", 0: "re: hi"} {
		onFakeClock(t, config(chatConfig+fmt.Sprintf(`agents: {defaults: {timeoutSeconds: %d}}`, seconds)), func(t *testing.T, g *gt.Gateway) {
			g.Model.Script(slowly(2*time.Hour, gt.Echo))
			say(t, g, "ann", "hi")
			pass(3 * time.Hour)
			wantList(t, g.Chat.Replies("ann"), reply)
		})
	}
}

func TestACommandThatAStopCutsOffIsNotRunAgain(t *testing.T) {
	var ran journal
	project := withPlugin(chatConfig, func(api *plugin.API) {
		api.Command(plugin.Command{Name: "deploy", Run: func(ctx context.Context, _ plugin.CommandCall) (string, error) {
			ran.add("deploy")
			<-ctx.Done()
			return "", ctx.Err()
		}})
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		say(t, g, "ann", "/deploy")
		g.Stop()
		g.Start()
		pass(time.Minute)
		wantList(t, ran.all(), "deploy")
		wantIn(t, lastReply(g, "ann"), "it was not run again")
	})
}

func TestAnOldRequestForApprovalDoesNotMakeACallSafeToRepeat(t *testing.T) {
	var calls journal
	project := withPlugin(chatConfig, func(api *plugin.API) {
		api.Tool(tool("risky", func(ctx context.Context, call plugin.ToolCall) (string, error) {
			// Only the first call asks, as when the allowlist has grown during the restart.
			if calls.add("call"); len(calls.all()) == 1 {
				_, err := api.Runtime.Approve(ctx, plugin.Approval{Scope: call.Scope, Action: "it"})
				return "", err
			}
			<-ctx.Done()
			return "", ctx.Err()
		}))
	})
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(gt.CallThenEcho("risky", "{}"))
		say(t, g, "ann", "go")
		for range 2 {
			g.Crash()
			g.Start()
			synctest.Wait()
		}
		want(t, "calls", len(calls.all()), 2)
		wantIn(t, lastReply(g, "ann"), "it was not run again")
	})
}

func TestACommandOfTheBinaryLeavesOtherSessionsWaiting(t *testing.T) {
	onFakeClock(t, config(chatConfig+`agents: {defaults: {maxConcurrent: 1}}`), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(time.Minute, gt.Echo))
		say(t, g, "ann", "waiting")
		g.Stop()
		want(t, "error", os.WriteFile(filepath.Join(g.StateDir, "compiled", "token"), []byte("made-token-0123456789\n"), 0o600), nil)
		_, output := g.Command("agent", "-m", "is it made-token-0123456789?")
		want(t, "reply", output, "re: is it [secret]?\n")
		want(t, "model calls", len(g.Model.Requests()), 2)
		g.Start()
		pass(time.Hour)
		wantList(t, g.Chat.Replies("ann"), "re: waiting")
	})
}
