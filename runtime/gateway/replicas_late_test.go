package gateway_test

import (
	"strings"
	"testing"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// chatStates returns the states of the chat events that a client has been sent since it was last asked.
func chatStates(client *gt.Socket) string {
	client.Call("health", "{}")
	var states []string
	for _, frame := range client.Skipped() {
		if frame.Event == "chat" {
			states = append(states, field(frame.String(), "state"))
		}
	}
	return strings.Join(states, " ")
}

// listenFor keeps a client reading, so that it is not taken for dead, and returns its chatStates.
func listenFor(client *gt.Socket, duration time.Duration) string {
	for range duration / time.Second {
		pass(time.Second)
		client.Call("health", "{}")
	}
	return chatStates(client)
}

// record keeps the reports of runs, and returns a function that sends one again, as a replica does that was frozen with it.
func (s site) record() (resend func(stage string)) {
	var reports journal
	store := s.bystander()
	store.Subscribe(func(signal plugin.Signal) {
		if signal.Topic == "turns.progress" {
			reports.add(string(signal.Data))
		}
	})
	return func(stage string) {
		for _, report := range reports.all() {
			if field(report, "stage") == stage {
				store.Publish("turns.progress", []byte(report))
				return
			}
		}
		s.Fatalf("no report had the stage %s", stage)
	}
}

func TestAFormerHolderCannotEndARunAgain(t *testing.T) {
	for _, stage := range []string{"start", "text"} {
		for _, frozen := range []time.Duration{time.Second, 3 * time.Minute} {
			t.Run(stage+" after "+frozen.String(), func(t *testing.T) {
				inMemory(t, func(s site) {
					worker, other := s.pair(config(""))
					client, resend := other.Connect(rpc.Admin), s.record()
					worker.Model.Script(gt.Write(make(gate).wait, "one ", "two"))
					client.Call("chat.send", `{"sessionKey":"main","message":"hi"}`)
					chatEvent(client, "delta")
					worker.TakeWork(false)
					worker.LoseLeases()
					other.TakeWork(true)
					chatEvent(client, "final")
					listenFor(client, frozen)
					resend(stage)
					want(s.T, "events after the final one", listenFor(client, 15*time.Second), "")
				})
			})
		}
	}
}

func TestAnEndThatTheStoreToldOfIsNotRepeatedByItsLateReport(t *testing.T) {
	inMemory(t, func(s site) {
		_, other := s.pair(config(""))
		client, resend := other.Connect(rpc.Admin), s.record()
		other.LoseSignals(true)
		client.Call("chat.send", `{"sessionKey":"main","message":"hi"}`)
		chatEvent(client, "final")
		other.LoseSignals(false)
		listenFor(client, 3*time.Minute)
		resend("end")
		want(s.T, "events after the final one", listenFor(client, 15*time.Second), "")
	})
}

func TestARetriedInputIsFollowedAgain(t *testing.T) {
	for name, lost := range map[string]struct{ first, second bool }{
		"all signals": {}, "none of the first end": {first: true}, "none of the retry": {second: true}, "none": {true, true},
	} {
		t.Run(name, func(t *testing.T) {
			inMemory(t, func(s site) {
				worker, other := s.pair(config(""))
				client := other.Connect(rpc.Admin)
				worker.TakeWork(false)
				other.LoseSignals(lost.first)
				client.Call("chat.send", `{"sessionKey":"main","message":"hi","idempotencyKey":"run"}`)
				event, err := other.Store().Event(s.Context(), "run")
				want(s.T, "error", err, nil)
				event.Attempts = 5
				want(s.T, "error", other.Store().Commit(s.Context(), plugin.Change{Updates: []plugin.Event{event}}), nil)
				worker.TakeWork(true)
				chatEvent(client, "error")

				other.LoseSignals(lost.second)
				worker.Model.Script(slowly(time.Second, gt.Echo))
				worker.Call("queue.retry", `{"key":"run"}`)
				if lost.second {
					want(s.T, "wait", field(client.Call("agent.wait", `{"runId":"run"}`).String(), "status"), "ok")
				}
				want(s.T, "final events", strings.Count(listenFor(client, 15*time.Second), "final"), 1)
			})
		})
	}
}
