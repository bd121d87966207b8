package examples

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func TestEveryExamplePassesAStrictCheck(t *testing.T) {
	entries, err := os.ReadDir(".")
	check(t, err)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != "testdata" {
			example(t, entry.Name()).run("check", "--strict")
		}
	}
	project{t, ".."}.run("check", "--strict")
}

func TestThreeSyntaxesGiveOnePlan(t *testing.T) {
	t.Parallel()
	unified := example(t, "three-syntaxes").run("explain", "plan")
	wantIn(t, unified, "18800", `"handover"`)
	for _, file := range []string{"openclaw.json", "openclaw.hcl", "openclaw.cue"} {
		p := example(t, "three-syntaxes")
		want(t, "the Plan of "+file, p.run("explain", "plan", "-c", file), unified)

		p.edit(file, "18800", "18801")
		changed := p.run("explain", "plan", "-c", file)
		wantIn(t, changed, "18801")
		if output, err := p.try("check"); err == nil {
			t.Errorf("%s disagrees with the others, and check passed:\n%s", file, output)
		}
	}
	g := example(t, "three-syntaxes").build()
	want(t, "reply", g.command("agent", "--agent", "ops", "-m", "hi"), "re: hi")
	want(t, "model", g.model.last().Model, "small")
	wantIn(t, g.model.last().system(), "on-call engineer", "<name>handover</name>")
}

func TestStockPrice(t *testing.T) {
	t.Parallel()
	quotes := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("symbol") != "A&B" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `{"price": 12.5}`)
	}))
	defer quotes.Close()
	g := example(t, "stock-price").build("QUOTE_URL=" + quotes.URL).start()
	wantIn(t, g.command("agent", "-m", `call stock-price {"symbol": "A&B"}`), `{"price":12.5,"currency":"USD"`)
	wantIn(t, g.command("agent", "-m", `call stock-price {"symbol": "NONE"}`), "404 Not Found")
}

func TestDeployNotify(t *testing.T) {
	t.Parallel()
	const secret, payload = "github-secret-0123456789", `{"deployment_status":{"state":"success"},"repository":{"full_name":"my/repo"}}`
	// The skills require these programs, and the scripted model runs neither.
	programs := t.TempDir()
	for _, name := range []string{"jq", "curl"} {
		check(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\n"), 0o755))
	}
	g := example(t, "deploy-notify").build("PATH=" + programs)
	wantIn(t, g.command("gateway"), "DEPLOY_API_KEY (skills.entries.deploy-monitor.apiKey)", "GITHUB_WEBHOOK_SECRET (webhooks.github-deploy.secret)")
	g.env = append(g.env, "GITHUB_WEBHOOK_SECRET="+secret, "DEPLOY_API_KEY=deploy-key-0123456789")
	g.start()

	status, _ := g.request("/webhook/github", payload, "X-GitHub-Event", "deployment_status")
	want(t, "status of an unsigned delivery", status, http.StatusUnauthorized)

	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(payload))
	_, body := g.request("/webhook/github", payload, "X-GitHub-Event", "deployment_status", "X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	var receipt struct{ RunID string }
	check(t, json.Unmarshal([]byte(body), &receipt))
	g.command("call", "agent.wait", "--params", `{"runId": "`+receipt.RunID+`"}`)
	wantIn(t, g.command("sessions", "history", receipt.RunID), "assistant: re: ")
	wantIn(t, g.model.last().prompt(), payload)
	wantIn(t, g.model.last().system(), "<name>deploy-notify</name>", "<name>deploy-monitor</name>")
}

func TestTeamPolicy(t *testing.T) {
	t.Parallel()
	p := example(t, "team-policy")
	p.edit("openclaw.json", `"ask"`, `"full"`)
	output, err := p.try("check")
	if err == nil {
		t.Error("a config that breaks the policy passed")
	}
	wantIn(t, output, "openclaw.json:5:", "tools.exec.mode", "openclaw.cue:9:")

	g := example(t, "team-policy").build()
	outside := filepath.Join(g.state, "outside.txt")
	check(t, os.WriteFile(outside, []byte("private"), 0o600))
	wantIn(t, g.command("agent", "-m", `call read {"path": "`+outside+`"}`), "outside the workspace")
}
