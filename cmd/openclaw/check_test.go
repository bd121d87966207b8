package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openclaw-go/openclaw"
)

func TestCheckExitCodesAndFormats(t *testing.T) {
	p := newTestProject(t, map[string]string{"openclaw.json": `{gateway: {auth: {token: "${TOKEN}"}}, tools: {deny: ["exce"]}}`})
	p.run("check").want(t, exitOK, `there is no tool "exce"`, "OK: 1 agent", "TOKEN  for gateway.auth.token", "OPENAI_API_KEY  for the provider openai")
	p.run("check", "--strict").want(t, exitFailed, "Under --strict")
	p.run("check", "--json").want(t, exitOK, `"ok": true`, `"code": "unknown-tool"`)
	p.run("check", "--strict", "--format", "json").want(t, exitFailed, `"ok": false`)
	p.run("check", "--format", "sarif").want(t, exitOK, `"2.1.0"`)
	p.run("check", "--format", "xml").want(t, exitUsage)
	p.run("check", "--var", "lower=1").want(t, exitUsage, "--var takes NAME=VALUE")
	p.write("sub/openclaw.json", `{gateway: {prot: 1}}`)
	p.run("check", "-c", "sub", "--format", "github").want(t, exitFailed, "::error file=sub/openclaw.json,line=1")
}

func TestFindingTheProject(t *testing.T) {
	p := newTestProject(t, nil)
	p.run("check").want(t, exitFailed, "found no openclaw.json", "openclaw init")
	p.run("check", "--json").want(t, exitFailed, `"ok": false`, `"code": "unreadable"`)
	p.run("check", "-c", "nope.json").want(t, exitFailed, "cannot read the config nope.json: it does not exist")
	port := func(want string, args ...string) {
		t.Helper()
		p.run(append([]string{"explain", "key", "gateway.port"}, args...)...).want(t, exitOK, "gateway.port is "+want+"\n")
	}
	inHome := *p
	inHome.dir = filepath.Join(p.dir, "..", ".openclaw")
	inHome.run("check").want(t, exitFailed, " in "+inHome.dir+"; name one")
	p.write("../.openclaw/clawdbot.json", `{gateway: {port: 1}}`)
	port("1")
	p.write("openclaw.json", `{}`)
	p.write("openclaw.hcl", `gateway { port = 2 }`)
	port("2")
	port("18789", "-c", "openclaw.json")
	port("2", "-c", "openclaw.json", "-c", "openclaw.hcl")
	p.write("other/prod.json", `{}`)
	p.write("other/openclaw.cue", `gateway: port: 3`)
	p.environ = append(p.environ, "OPENCLAW_CONFIG_PATH=~/project/other/prod.json")
	port("3")
}

func TestConfigValidateAnswersAsOpenClaw(t *testing.T) {
	p := newTestProject(t, nil)
	validate := func(code int) (v validation) {
		t.Helper()
		if err := json.Unmarshal([]byte(p.run("config", "validate", "--json").want(t, code).stdout), &v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	if v := validate(exitFailed); v.Error.Type != "cli_error" {
		t.Errorf("with no config: %+v", v)
	}
	p.write("openclaw.json", `{}`)
	if v := validate(exitOK); !v.Valid || v.Warnings == nil || v.OK != nil || v.Path != filepath.Join(p.dir, "openclaw.json") {
		t.Errorf("with a sound config: %+v", v)
	}
	p.write("openclaw.json", `{gateway: {bind: "wan"}}`)
	if v := validate(exitFailed); v.Valid || *v.OK || v.Issues[0].Path != "gateway.bind" || v.Issues[0].AllowedValues[0] != "loopback" {
		t.Errorf("with a faulty config: %+v", v)
	}
}

func TestInit(t *testing.T) {
	plans := map[string]bool{}
	for _, syntax := range []string{"json", "hcl", "cue"} {
		p := newTestProject(t, map[string]string{"new/.gitignore": "mine"})
		p.run("init", "new", "--syntax", syntax).want(t, exitOK, "openclaw."+syntax, "kept")
		p.run("check", "--strict", "-c", "new").want(t, exitOK)
		p.run("explain", "-c", "new").want(t, exitOK, "/v1/chat/completions", "AGENTS.md")
		plans[p.run("explain", "plan", "-c", "new").stdout] = true
		p.run("init", "new").want(t, exitFailed, "is already a project")
		if p.read("new/.gitignore") != "mine" {
			t.Error("init replaced a file")
		}
	}
	if len(plans) != 1 {
		t.Errorf("the three syntaxes give %d Plans", len(plans))
	}
	newTestProject(t, nil).run("init", "--syntax", "yaml").want(t, exitUsage, "json, hcl or cue")
}

// writeQueue lets a test read what a command that is still running has written.
type writeQueue chan string

func (q writeQueue) Write(data []byte) (int, error) {
	q <- string(data)
	return len(data), nil
}

func TestWatchChecksAgainAfterAChange(t *testing.T) {
	p := newTestProject(t, map[string]string{"openclaw.json": `{}`})
	synctest.Test(t, func(t *testing.T) {
		out := make(writeQueue, 1000)
		ctx, stop := context.WithCancel(t.Context())
		a := &app{stdout: out, stderr: out, environ: p.environ, dir: p.dir, bundled: openclaw.Sources}
		code := make(chan int)
		go func() { code <- a.run(ctx, []string{"check", "--watch"}) }()
		after := func(change func(), want string) {
			t.Helper()
			change()
			time.Sleep(watchInterval * 5 / 2)
			synctest.Wait()
			said := ""
			for len(out) > 0 {
				said += <-out
			}
			if !strings.Contains(said, want) || want == "" && said != "" {
				t.Errorf("it said %q, want %q", said, want)
			}
		}
		after(func() {}, "OK: 1 agent")
		after(func() { p.write("unrelated.txt", "") }, "")
		after(func() { p.write("workspace/skills/new/SKILL.md", "no frontmatter") }, "new/SKILL.md")
		after(func() { _ = os.Remove(filepath.Join(p.dir, "openclaw.json")) }, "found no openclaw.json")
		after(func() { p.write("openclaw.cue", "gateway: prot: 1") }, "gateway.prot")
		stop()
		if got := <-code; got != exitOK {
			t.Errorf("exit code %d", got)
		}
	})
}
