package gateway_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// tellTime answers with the time in UTC.
func tellTime(context.Context, plugin.ModelRequest) (plugin.Message, error) {
	return gt.Say(time.Now().UTC().Format("01-02 15:04")), nil
}

func addJob(t *testing.T, g *gt.Gateway, schedule string) (id string) {
	t.Helper()
	var job struct{ ID string }
	result := g.Call("cron.add", `{"schedule": `+schedule+`, "payload": {"message": "report"}, "delivery": {"channel": "chat", "to": "ann"}}`)
	if err := json.Unmarshal([]byte(result), &job); err != nil {
		t.Fatal(result)
	}
	return job.ID
}

func TestCronAcrossDaylightSavingChanges(t *testing.T) {
	for name, c := range map[string]struct {
		start, expression string
		span              time.Duration
		want              []string
	}{
		"a skipped time fires as the gap ends": {"2000-04-01T12:00:00Z", "30 2 * * *", 48 * time.Hour, []string{"04-02 07:00", "04-03 06:30"}},
		"a repeated time fires once":           {"2000-10-28T12:00:00Z", "30 1 * * *", 48 * time.Hour, []string{"10-29 05:30", "10-30 06:30"}},
		"an hourly job fires in both hours":    {"2000-10-29T04:45:00Z", "30 * * * *", 3 * time.Hour, []string{"10-29 05:30", "10-29 06:30", "10-29 07:30"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start, _ := time.Parse(time.RFC3339, c.start)
				time.Sleep(time.Until(start))
				g := gt.Start(t, config(chatConfig))
				g.Model.Script(tellTime)
				addJob(t, g, `{"kind": "cron", "expr": "`+c.expression+`", "tz": "America/New_York"}`)
				// The restart falls between the two 01:30s in autumn, and before the gap in spring.
				pass(min(18*time.Hour, c.span/2))
				g.Crash()
				g.Start()
				pass(time.Until(start.Add(c.span)))
				wantList(t, g.Chat.Replies("ann"), c.want...)
			})
		})
	}
}

func TestCronAfterDowntime(t *testing.T) {
	for skip, fired := range map[string][]string{
		"false": {"01-01 01:00", "01-01 04:30", "01-01 05:00"},
		"true":  {"01-01 01:00", "01-01 05:00"},
	} {
		onFakeClock(t, config(chatConfig+`cron: {skipMissedJobs: `+skip+`}`), func(t *testing.T, g *gt.Gateway) {
			g.Model.Script(tellTime)
			id := addJob(t, g, `{"kind": "every", "everyMs": 3600000}`)
			pass(time.Hour)
			g.Crash()
			g.Start()
			pass(30 * time.Minute)
			g.Stop()
			pass(3 * time.Hour)
			g.Start()
			pass(45 * time.Minute)
			wantList(t, g.Chat.Replies("ann"), fired...)
			want(t, "messages of an isolated run", len(g.Model.Last().Messages), 1)
			runs := g.Call("cron.runs", `{"id": "`+id+`"}`)
			want(t, "runs in "+runs, strings.Count(runs, `"status":"ok"`), len(fired))
			want(t, "skips", strings.Count(runs, `"status":"skipped"`), 3-len(fired))
		})
	}
}

func TestASlowJobDoesNotPileUp(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(slowly(150*time.Second, tellTime))
		addJob(t, g, `{"kind": "every", "everyMs": 60000}`)
		pass(10 * time.Minute)
		wantList(t, g.Chat.Replies("ann"), "01-01 00:03", "01-01 00:06", "01-01 00:09")
	})
}

func TestTheCronToolRemindsTheChatThatAsked(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(gt.CallThenEcho("cron", `{"action": "add", "job": {"schedule": {"kind": "at", "at": "2000-01-01T00:20"}, "payload": {"message": "tea"}}}`))
		say(t, g, "ann", "remind me")
		say(t, g, "bob", "remind me")
		wantIn(t, lastReply(g, "bob"), "the owner policy removes it")
		g.Model.Script(gt.Echo)
		pass(time.Hour)
		wantList(t, g.Chat.Replies("ann")[1:], "re: The scheduled job \"tea\" is due:\ntea")
		wantIn(t, g.UseTool("cron", `{"action": "list"}`), `"enabled":false`)
	})
}

func TestTheCronCommandWorksWhileTheGatewayIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gt.New(t, config(chatConfig))
		for arguments, c := range map[string]struct {
			status int
			output string
		}{
			"--every 1h --message hourly --channel chat --to ann":                {0, "every 1h0m0s"},
			"--at 10m --message once --channel chat --to bob --delete-after-run": {0, "once"},
			"--cron 61 --message x":                    {1, `"61" is not a cron expression`},
			"--cron @daily --tz Mars/Base --message x": {1, "not a time zone"},
			"--at 1999-01-01 --message x":              {1, "no time left"},
			"--every 1h --message x --channel nowhere": {1, `no channel "nowhere"`},
			"--message x": {2, "[at every cron]"},
		} {
			status, output := g.Command(strings.Fields("cron add " + arguments)...)
			want(t, arguments, status, c.status)
			wantIn(t, output, c.output)
		}
		g.Start()
		pass(90 * time.Minute)
		want(t, "runs", len(g.Chat.Sent()), 2)
		g.Stop()
		_, list := g.Command("cron", "list")
		wantNotIn(t, list, "once")
		g.Command("cron", "disable", strings.Fields(list)[5])
		g.Start()
		pass(3 * time.Hour)
		want(t, "runs after disable", len(g.Chat.Sent()), 2)
		g.Stop()
		_, added := g.Command("cron", "add", "--at", "2100-01-01T10:00:00.123456789Z", "--message", "x")
		wantIn(t, added, "2100-01-01T10:00:00Z")
	})
}

func TestNoModelCallHappensUnasked(t *testing.T) {
	project := config(chatConfig + `cron: {enabled: false}`)
	project.Files = map[string]string{"workspace/HEARTBEAT.md": "- check the mail", "workspace/BOOT.md": "say hello"}
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		addJob(t, g, `{"kind": "every", "everyMs": 60000}`)
		pass(48 * time.Hour)
		want(t, "model calls", len(g.Model.Requests()), 0)
	})
}

func TestHeartbeatTimesAndTargets(t *testing.T) {
	for heartbeat, c := range map[string]struct {
		chat  string
		beats []string
	}{
		`every: "2h"`: {"ann", []string{"01-01 02:00", "01-01 04:00", "01-01 06:00"}},
		`every: "2h", target: "last", activeHours: {start: "23:00", end: "03:00"}`:                      {"bob", []string{"01-01 02:00"}},
		`every: "2h", target: "chat", to: "ops", activeHours: {start: "12:00", timezone: "Asia/Tokyo"}`: {"ops", []string{"01-01 04:00", "01-01 06:00"}},
		`every: "2h", target: "none"`: {},
		`every: "0m"`:                 {},
	} {
		onFakeClock(t, config(`channels: {chat: {allowFrom: ["ann", "bob"]}}, agents: {defaults: {heartbeat: {`+heartbeat+`}}}`), func(t *testing.T, g *gt.Gateway) {
			g.Model.Script(gt.Always("NO_REPLY"))
			say(t, g, "bob", "hi")
			g.Model.Script(tellTime)
			pass(7 * time.Hour)
			wantList(t, g.Chat.Replies(c.chat), c.beats...)
			want(t, heartbeat, len(g.Chat.Sent()), len(c.beats))
		})
	}
}

func TestHeartbeatChecklistAndAcknowledgements(t *testing.T) {
	project := config(chatConfig + `agents: {defaults: {heartbeat: {ackMaxChars: 10, model: "fake/cheap", isolatedSession: true, lightContext: true}}}`)
	project.Files = map[string]string{"workspace/HEARTBEAT.md": "# Tasks\n<!-- none\nyet -->\n- [ ]\n", "workspace/SOUL.md": "soul-text"}
	onFakeClock(t, project, func(t *testing.T, g *gt.Gateway) {
		pass(time.Hour)
		want(t, "model calls for an empty checklist", len(g.Model.Requests()), 0)
		want(t, "error", os.WriteFile(filepath.Join(g.StateDir, "workspace", "HEARTBEAT.md"), []byte("- check the disk"), 0o600), nil)
		for _, reply := range []string{"HEARTBEAT_OK", "All fine. **HEARTBEAT_OK**", "HEARTBEAT_OK but the disk is nearly full"} {
			g.Model.Script(gt.Always(reply))
			pass(30 * time.Minute)
		}
		wantList(t, g.Chat.Replies("ann"), "but the disk is nearly full")
		last := g.Model.Last()
		wantIn(t, gt.Transcript(last), "check the disk")
		wantNotIn(t, last.System, "soul-text")
		want(t, "model", last.Model.ID, "cheap")
		want(t, "messages", len(last.Messages), 1)
	})
}

func TestAGroupsJobsStayOutOfPrivateSessions(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Ask("private-fact")
		private := addJob(t, g, `{"kind": "at", "at": "2001-01-01"}`)
		fromGroup := func(arguments string) string {
			g.Model.Script(gt.CallThenEcho("cron", arguments))
			sayIn(t, g, "team", "ann", "go")
			return lastReply(g, "team")
		}
		const job = `"schedule": {"kind": "at", "at": "2000-01-01T00:20"}, "payload": {"text": "stand-up"}`
		wantIn(t, fromGroup(`{"action": "add", "job": {"sessionTarget": "main", `+job+`}}`), "only be isolated or current")
		wantIn(t, fromGroup(`{"action": "add", "job": {`+job+`}}`), `"sessionTarget":"isolated"`)
		wantNotIn(t, fromGroup(`{"action": "list"}`), private)
		wantIn(t, fromGroup(`{"action": "remove", "jobId": "`+private+`"}`), "has no job")
		g.Model.Script(gt.Echo)
		pass(time.Hour)
		wantIn(t, lastReply(g, "team"), "stand-up")
		wantNotIn(t, gt.Transcript(g.Model.Last()), "private-fact")
	})
}

func TestAJobInAGroupsSessionHasThatGroupsTools(t *testing.T) {
	onFakeClock(t, config(`channels: {chat: {groups: {team: {tools: {deny: ["exec"]}}}}}`), func(t *testing.T, g *gt.Gateway) {
		g.Call("cron.add", `{"schedule": {"kind": "every", "everyMs": 60000}, "payload": {"message": "m"}, "sessionTarget": "session:chat:group:team"}`)
		pass(time.Minute)
		wantIn(t, gt.ToolNames(g.Model.Last()), "read")
		wantNotIn(t, gt.ToolNames(g.Model.Last()), "exec")
	})
}

func TestAJobThatHasFiredCanBeGivenANewTime(t *testing.T) {
	onFakeClock(t, config(chatConfig), func(t *testing.T, g *gt.Gateway) {
		g.Model.Script(tellTime)
		id := addJob(t, g, `{"kind": "at", "at": "2000-01-01T00:20"}`)
		pass(time.Hour)
		g.Call("cron.update", `{"id": "`+id+`", "patch": {"schedule": {"kind": "at", "at": "2000-01-01T01:30"}}}`)
		pass(time.Hour)
		wantList(t, g.Chat.Replies("ann"), "01-01 00:20", "01-01 01:30")
	})
}
