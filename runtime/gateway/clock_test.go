package gateway_test

import (
	"context"
	"errors"
	"testing"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const year = 365 * 24 * time.Hour

// step sets the clock, and lets time pass.
type step struct{ set, pass time.Duration }

func TestSchedulesFollowAClockThatJumps(t *testing.T) {
	const minute = time.Minute
	for name, c := range map[string]struct {
		steps []step
		want  []string
	}{
		"forward: one run stands for all that were jumped": {
			[]step{{0, 70 * minute}, {48 * time.Hour, 60 * minute}},
			[]string{"01-01 01:00", "01-03 01:11", "01-03 02:00"},
		},
		"back: the hours that repeat fire nothing": {
			[]step{{0, 310 * minute}, {-5*time.Hour - 5*minute, 365 * minute}},
			[]string{"01-01 01:00", "01-01 02:00", "01-01 03:00", "01-01 04:00", "01-01 05:00", "01-01 06:00"},
		},
		"a year ahead for a moment: no year of silence": {
			[]step{{0, 70 * minute}, {year, 35 * minute}, {-year + 30*minute, 110 * minute}},
			[]string{"01-01 01:00", "12-31 01:11", "01-01 03:00", "01-01 04:00"},
		},
	} {
		for kind, heartbeat := range map[string]string{"cron": "0m", "heartbeat": "1h"} {
			t.Run(kind+" "+name, func(t *testing.T) {
				onFakeClock(t, config(chatConfig+`agents: {defaults: {heartbeat: {every: "`+heartbeat+`"}}}`), func(t *testing.T, g *gt.Gateway) {
					g.Model.Script(func(context.Context, plugin.ModelRequest) (plugin.Message, error) {
						return gt.Say(g.Now().UTC().Format("01-02 15:04")), nil
					})
					if kind == "cron" {
						addJob(t, g, `{"kind":"cron","expr":"0 * * * *"}`)
					}
					for _, s := range c.steps {
						g.SetClock(s.set)
						pass(s.pass)
					}
					wantList(t, g.Chat.Replies("ann"), c.want...)
				})
			})
		}
	}
}

func TestAClockThatIsPutRightWhileTheGatewayIsDownHoldsNothingUp(t *testing.T) {
	onFakeClock(t, config(chatConfig+`messages: {inbound: {debounceMs: 30000}}, agents: {defaults: {heartbeat: {every: "0m"}}}`), func(t *testing.T, g *gt.Gateway) {
		addJob(t, g, `{"kind":"cron","expr":"0 * * * *"}`)
		g.Model.Script(gt.Always("report"))
		g.Chat.Fail(errors.New("the service is down"))
		g.SetClock(year)
		pass(10 * time.Minute)
		say(t, g, "bob", "hi")
		g.Stop()
		g.SetClock(-year)
		g.Chat.Fail(nil)
		g.Start()
		pass(time.Second)
		wantList(t, g.Chat.Replies("ann"), "report")
		wantList(t, g.Chat.Replies("bob"), "report")
		pass(2 * time.Hour) // the slot at 01:00 has fired already
		wantList(t, g.Chat.Replies("ann"), "report", "report")
	})
}

func TestAClockFromBeforeAJobWasMadeAddsNoRun(t *testing.T) {
	onFakeClock(t, config(chatConfig+`agents: {defaults: {heartbeat: {every: "0m"}}}`), func(t *testing.T, g *gt.Gateway) {
		addJob(t, g, `{"kind":"cron","expr":"0 9 * * *"}`)
		g.Model.Script(tellTime)
		g.Stop()
		g.SetClock(-20 * year)
		g.Start()
		pass(5 * time.Minute)
		g.SetClock(20 * year)
		pass(10 * time.Hour)
		wantList(t, g.Chat.Replies("ann"), "01-01 09:00")
	})
}

func TestARetryDoesNotWaitForAClockThatWentBack(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Chat.Fail(errors.New("the service is down"))
		say(t, g, "ann", "hi")
		pass(3 * time.Hour)
		g.SetClock(-2 * time.Hour)
		g.Chat.Fail(nil)
		pass(2 * time.Minute)
		want(t, "the first reply", append(g.Chat.Replies("ann"), "none")[0], "re: hi")
	})
}

func TestALeapOfTheClockDoesNotMakeRepeatsNew(t *testing.T) {
	onFakeClock(t, config(chatConfig+`agents: {defaults: {heartbeat: {every: "0m"}}}`), func(t *testing.T, g *gt.Gateway) {
		message := plugin.Inbound{ID: "same", Sender: plugin.Sender{ID: "ann"}, Text: "hi"}
		want(t, "error", g.Chat.Write(message), nil)
		g.SetClock(year)
		for _, c := range []struct {
			wait    time.Duration
			replies int
		}{{3 * time.Hour, 1}, {24 * time.Hour, 2}} {
			pass(c.wait)
			want(t, "error", g.Chat.Write(message), nil)
			pass(time.Second)
			want(t, "replies", len(g.Chat.Replies("ann")), c.replies)
		}
	})
}

func TestDailyResetsGoOnAfterTheClockWentBack(t *testing.T) {
	members := `channels: {chat: {allowFrom: ["ann"]}}, session: {reset: {mode: "daily", atHour: 6}}, agents: {defaults: {heartbeat: {every: "0m"}}}`
	onFakeClock(t, config(members), func(t *testing.T, g *gt.Gateway) {
		for _, c := range []struct {
			step
			messages int
		}{{step{}, 1}, {step{set: year}, 1}, {step{set: -year}, 3}, {step{pass: 7 * time.Hour}, 1}} {
			g.SetClock(c.set)
			pass(c.pass)
			say(t, g, "ann", "hi")
			want(t, "messages that the model reads", len(g.Model.Last().Messages), c.messages)
		}
	})
}
