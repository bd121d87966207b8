package examples

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// board follows the showcase plugin's journal.
type board struct {
	*gateway
	read int
}

func (b *board) journal() []string {
	text, _ := os.ReadFile(filepath.Join(b.state, "compiled", "plugins", "showcase", "journal.txt"))
	return strings.Split(string(text), "\n")
}

// until returns the new lines of the journal, once they include each of the given beginnings.
func (b *board) until(beginnings ...string) (lines []string) {
	b.t.Helper()
	eventually(b.t, strings.Join(beginnings, " and "), func() bool {
		all := b.journal()
		lines = all[b.read : len(all)-1]
		return !slices.ContainsFunc(beginnings, func(beginning string) bool {
			return !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, beginning) })
		})
	})
	b.read += len(lines)
	return lines
}

func (b *board) do(action, text string) string {
	b.t.Helper()
	status, body := b.request("/showcase/do/"+action+"?who=ann&text="+url.QueryEscape(text), "")
	want(b.t, "status of "+action+": "+body, status, http.StatusOK)
	return body
}

func joined(lines []string) string { return strings.Join(lines, " | ") }

func TestShowcaseSeesEveryRegistrationTakeEffect(t *testing.T) {
	t.Parallel()
	p := example(t, "showcase")
	p.run("plugins", "sync", "--check")
	b := &board{gateway: p.build().start()}
	want(t, "the start", joined(b.until("gateway:startup")), "start first | start second | gateway_start | gateway:startup")

	b.do("write", `call greet {"name": "Ada"}`)
	turn := b.until("agent_end", "message_sent")
	// agent_end runs beside the delivery.
	want(t, "a turn", joined(slices.DeleteFunc(turn, func(line string) bool { return line == "agent_end" })), joined([]string{
		"message_received", "session_start", "agent:bootstrap", "before_agent_start high", "before_agent_start low", "before_prompt_build",
		"llm_input", "model_call_ended", "llm_output", "before_tool_call", "tool greet", "after_tool_call", "tool_result_persist",
		"llm_input", "model_call_ended", "llm_output",
		"message_sending", `to ann: "Hello, ADA! (logged) ~"`, "message_sent",
	}))
	wantIn(t, b.model.last().system(), "<name>tour</name>", "Visitors are welcome.", "Mention the showcase.")
	wantIn(t, b.model.last().Messages[1].Content, "(first)\n\n(second)\n\n[")

	for message, reply := range map[string]string{
		`call greet {"name": "nobody"}`: "nobody is not greeted", `call shout {"text": "hey"}`: "HEY", `call where {}`: `\"channel\":\"board\"`,
	} {
		b.do("write", message)
		wantIn(t, joined(b.until("agent_end", "message_sent")), reply)
	}
	wantIn(t, b.command("agent", "--session-key", "other", "-m", `call where {}`), "no such tool")
	wantIn(t, b.command("agent", "--agent", "parrot", "-m", "polly"), "Squawk: ", "polly")
	want(t, "asking a model", b.do("ask", "cracker"), "Squawk: cracker")
	b.do("write", "knock knock")
	b.until("before_agent_reply", `to ann: "Who is there? ~"`, "message_sent")
	b.do("write", `call sessions_spawn {"task": "from-child"}`)
	// The child's result reaches its parent in the same turn or in another, so this waits until all is quiet.
	eventually(t, "the child and its parent to finish", func() bool {
		idle := strings.Contains(b.command("queue", "list"), "None.")
		count := map[string]int{}
		for _, line := range b.journal()[b.read:] {
			count[line]++
		}
		return idle && count["subagent_ended"] == 1 && count["agent_end"] == count["agent:bootstrap"] && count["message_sent"] == count["message_sending"]
	})
	b.read = len(b.journal()) - 1
	b.do("send", "direct")
	b.until(`to ann: "direct ~"`, "message_sent")

	b.do("write", "/visits")
	want(t, "a command", joined(b.until("to ann", "message_sent")), `message_received | message_sending | to ann: "Visitors: ADA ~" | message_sent`)
	want(t, "the RPC method", b.command("call", "showcase.visits"), `"Visitors: ADA"`)
	socket := gatewaytest.Dial(t, b.url, nil)
	socket.Login(token, "operator.read")
	want(t, "the RPC method over the socket", socket.Call("showcase.visits", "{}").String(), `"Visitors: ADA"`)
	want(t, "the CLI command", b.command("visits"), "Visitors: ADA")
	for path, answer := range map[string][2]int{"/showcase/journal": {200, 401}, "/showcase/do/send": {400, 401}, "/any.hello": {200, 200}, "/any": {404, 404}} {
		with, _ := b.request(path, "")
		without, _ := b.request(path, "", "Authorization", "")
		want(t, path+" with and without the token", [2]int{with, without}, answer)
	}

	b.do("write", "/compact")
	wantIn(t, joined(b.until("message_sent")), "before_compaction | after_compaction")
	b.do("write", "/new")
	wantIn(t, joined(b.until("message_sent")), "command:new | before_reset | session_end", "The showcase saw that.")

	archive := filepath.Join(t.TempDir(), "backup.tar.gz")
	wantIn(t, b.command("backup", archive), "Wrote")
	want(t, "exit status", b.stop(syscall.SIGTERM), 0)
	want(t, "the stop", joined(b.until("stop first")), "gateway:shutdown | gateway_stop | stop second | stop first")
	want(t, "the CLI command with no gateway running", b.command("visits"), "Visitors: ADA")
	for _, hook := range plugin.HookNames() {
		wantIn(t, joined(b.journal()), string(hook))
	}
	wantIn(t, b.command("restore", "--force", archive), "Restored")
	want(t, "the snapshot", b.journal()[0], "restored from a backup")
}

func TestEachOfTheSixInputsGetsAReply(t *testing.T) {
	t.Parallel()
	p := example(t, "showcase")
	p.write("openclaw.hcl", `
		hooks {
			enabled = true
			token   = env("HOOK_TOKEN")
			internal "entries" "boot-md" { enabled = true }
		}
		agents "entries" "main" "heartbeat" {
			every           = "1s"
			isolatedSession = true
			prompt          = "call shout {\"text\": \"from-heartbeat\"}"
		}`)
	p.write("workspace/BOOT.md", `call message {"channel": "board", "target": "ann", "message": "from-boot"}`)
	b := &board{gateway: p.build("HOOK_TOKEN=hook-token-0123456789").start()}

	b.do("write", "from-message")
	b.command("cron", "add", "--at", "1s", "--message", "from-cron", "--channel", "board", "--to", "ann")
	b.request("/hooks/agent", `{"message": "call shout {\"text\": \"from-webhook\"}", "channel": "board", "to": "ann"}`, "Authorization", "Bearer hook-token-0123456789")
	b.do("enqueue", `call sessions_send {"agentId": "parrot", "message": "from-agent"}`)
	for _, reply := range []string{"re: from-message", "FROM-HEARTBEAT", "re: from-cron", "from-boot", "FROM-WEBHOOK", `from-agent\"}`} {
		eventually(t, reply, func() bool {
			return slices.ContainsFunc(b.journal(), func(line string) bool { return strings.HasPrefix(line, "to ann") && strings.Contains(line, reply) })
		})
	}
}
