package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

const deployConfig = `{
	build: {target: {os: "linux"}},
	gateway: {port: 8080, auth: {token: "literal-token-0123456789abcdef"}},
	models: {providers: {local: {baseUrl: "${MODEL_URL}"}}},
	agents: {defaults: {model: "local/m", workspace: "/data/workspace", sandbox: {mode: "SANDBOX"}}},
}`

func deployProject(t *testing.T, sandbox string) *testProject {
	return newTestProject(t, map[string]string{"openclaw.json": strings.Replace(deployConfig, "SANDBOX", sandbox, 1)})
}

func TestSystemdAcceptsTheUnit(t *testing.T) {
	analyze, err := exec.LookPath("systemd-analyze")
	if err != nil && os.Getenv("CI") == "true" && runtime.GOOS == "linux" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	dir := t.TempDir()
	binary := filepath.Join(dir, "my $gateway 100%")
	if err := os.WriteFile(binary, []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	for sandbox, namespaces := range map[string]string{"off": "RestrictNamespaces=yes", "all": "RestrictNamespaces=user"} {
		unit := deployProject(t, sandbox).run("deploy", "systemd", "--name", "bot", "--binary", binary).
			want(t, exitOK, namespaces, "Required: GATEWAY_AUTH_TOKEN, MODEL_URL", "--workspace-root /var/lib/bot/workspaces",
				"install -D -m 755 gateway '"+binary+"'\n", "install -D -m 640 -g bot /dev/null /etc/bot/env").stdout
		if err := os.WriteFile(filepath.Join(dir, "bot.service"), []byte(unit), 0o644); err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command(analyze, "verify", filepath.Join(dir, "bot.service")).CombinedOutput()
		if err != nil || strings.Contains(string(output), "bot.service") || strings.Contains(unit, "literal-token") {
			t.Errorf("%v\n%s\n%s", err, output, unit)
		}
	}
}

func TestKubernetesManifests(t *testing.T) {
	const image = "example/bot:1\nkind: Injected"
	text := deployProject(t, "off").run("deploy", "kubernetes", "--image", image).
		want(t, exitOK, "path: /readyz", "containerPort: 8080", `key: "MODEL_URL", optional: false`, "--bind, lan, --workspace-root").stdout
	var kinds []string
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var object struct {
			Kind string
			Spec struct {
				Template struct {
					Spec struct{ Containers []struct{ Image string } }
				}
			}
		}
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		kinds = append(kinds, object.Kind)
		for _, container := range object.Spec.Template.Spec.Containers {
			kinds = append(kinds, container.Image)
		}
	}
	if got := strings.Join(kinds, ", "); got != "PersistentVolumeClaim, Deployment, "+image+", Service" || strings.Contains(text, "literal-token") {
		t.Errorf("got %q from:\n%s", got, text)
	}
}

func TestKubernetesManifestsSayWhatIsLeftToDo(t *testing.T) {
	const telegram = `channels: {telegram: {botToken: "${BOT}", accounts: {one: {%s}}}}`
	notes := []string{"or else 3978", "or else 8788", "or else 8787", "Pod Security"}
	for config, wanted := range map[string]string{
		`channels: {msteams: {appId: "a", appPassword: "${PASSWORD}", tenantId: "t"}}`:             notes[0],
		`channels: {"nextcloud-talk": {baseUrl: "https://cloud.example", botSecret: "${SECRET}"}}`: notes[1],
		fmt.Sprintf(telegram, `webhookUrl: "https://bot.example", webhookSecret: "${SECRET}"`):     notes[2],
		fmt.Sprintf(telegram, ""):                      "",
		`agents: {defaults: {sandbox: {mode: "all"}}}`: notes[3],
	} {
		p := newTestProject(t, map[string]string{"openclaw.json": `{build: {target: {os: "linux"}}, ` + config + `}`})
		text := p.run("deploy", "kubernetes").want(t, exitOK).stdout
		for _, note := range notes {
			if strings.Contains(text, note) != (note == wanted) {
				t.Errorf("%s: wrong about %q in:\n%s", config, note, text)
			}
		}
	}
}

func TestDeployRefusesWhatCouldNotRun(t *testing.T) {
	p := deployProject(t, "off")
	p.run("deploy", "systemd", "--name", "a b").want(t, 1, "lower-case letters")
	p.run("deploy", "systemd", "--binary", "/bin/x\nExecStartPre=y").want(t, 1, "control character")
	p.write("openclaw.json", `{build: {target: {os: "linux"}}, gateway: {auth: {mode: "none"}}}`)
	p.run("deploy", "kubernetes").want(t, 1, "beyond loopback")
	p.write("openclaw.json", `{build: {target: {os: "darwin"}}}`)
	p.run("deploy", "systemd").want(t, 1, "build.target.os")
}
