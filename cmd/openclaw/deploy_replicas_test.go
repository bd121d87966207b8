package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

func replicasProject(t *testing.T, more string) *testProject {
	return newTestProject(t, map[string]string{"openclaw.json": `{
		build: {target: {os: "linux"}},
		plugins: {slots: {store: "postgres"}, entries: {postgres: {config: {url: "postgres://bot:literal-password@db/bot"}}}},
		` + more + `}`})
}

// outline tells what a cluster would make of the manifests.
func outline(t *testing.T, manifests string) string {
	t.Helper()
	var parts []string
	for decoder := yaml.NewDecoder(strings.NewReader(manifests)); ; {
		var object struct {
			Kind string
			Spec struct {
				Replicas int
				Strategy struct{ Type string }
				Template struct {
					Spec struct {
						Containers []struct {
							Args         []string
							VolumeMounts []struct{ Name string } `yaml:"volumeMounts"`
						}
						Volumes []map[string]any
					}
				}
			}
		}
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return strings.Join(parts, ", ")
		} else if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, object.Kind)
		if spec := object.Spec; object.Kind == "Deployment" {
			parts = append(parts, fmt.Sprint(spec.Replicas, " ", spec.Strategy.Type, " ", spec.Template.Spec))
		}
	}
}

func TestKubernetesReplicas(t *testing.T) {
	const private = "map[emptyDir:map[] name:state] map[emptyDir:map[] name:tmp]"
	for flags, want := range map[string]string{
		"--replicas 3": "Deployment, 3 RollingUpdate {[{[gateway --bind lan] [{state} {tmp}]}] [" + private + "]}, Service, PodDisruptionBudget",
		"--replicas 2 --workspace-claim nfs.bot": "Deployment, 2 RollingUpdate {[{[gateway --bind lan --workspace-root /workspaces] [{state} {tmp} {workspaces}]}] [" +
			private + " map[name:workspaces persistentVolumeClaim:map[claimName:nfs.bot]]]}, Service, PodDisruptionBudget",
		"--replicas 1": "PersistentVolumeClaim, Deployment, 1 Recreate {[{[gateway --bind lan] [{state} {tmp}]}] [" +
			"map[name:state persistentVolumeClaim:map[claimName:openclaw]] map[emptyDir:map[] name:tmp]]}, Service",
	} {
		text := replicasProject(t, "").run(strings.Fields("deploy kubernetes "+flags)...).want(t, exitOK, `POSTGRES_CONFIG_URL", optional: false`).stdout
		if got := outline(t, text); got != want || strings.Contains(text, "literal-password") {
			t.Errorf("%s:\ngot  %s\nwant %s\n%s", flags, got, want, text)
		}
	}
}

func TestReplicasGetOneGatewaySecret(t *testing.T) {
	for auth, want := range map[string]string{
		`{}`:                                 "OPENCLAW_GATEWAY_TOKEN, PLUGINS",
		`{mode: "password"}`:                 "OPENCLAW_GATEWAY_PASSWORD, PLUGINS",
		`{token: "${A_TOKEN}"}`:              "A_TOKEN, PLUGINS",
		`{password: "${A_WORD}"}`:            "A_WORD, PLUGINS",
		`{mode: "token", password: "${PW}"}`: "OPENCLAW_GATEWAY_TOKEN, PLUGINS",
	} {
		replicasProject(t, "gateway: {auth: "+auth+"}").run("deploy", "kubernetes", "--replicas", "2").want(t, exitOK, "Required: "+want)
	}
}

func TestReplicasAreRefusedWhereTheyCouldNotWork(t *testing.T) {
	deployProject(t, "off").run("deploy", "kubernetes", "--replicas", "3").want(t, 1, `3 replicas cannot share the store "sqlite"`, `"postgres"`)
	p := replicasProject(t, "")
	p.run("deploy", "kubernetes", "--replicas", "0").want(t, 1, "from 1 on")
	p.run("deploy", "kubernetes", "--workspace-claim", "a\nkind: Injected").want(t, 1, "cannot be the name of a volume claim")
	replicasProject(t, `channels: {whatsapp: {allowFrom: ["+15550100"]}}`).run("deploy", "kubernetes", "--replicas", "2").want(t, 1, "WhatsApp's login")
	p.write("openclaw.json", `{build: {target: {os: "linux"}}, plugins: {slots: {store: "postgres"}}}`)
	p.run("deploy", "kubernetes", "--replicas", "2").want(t, 1, "url")
}
