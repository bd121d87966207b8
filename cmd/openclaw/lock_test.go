package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/compiler/explain"
	"github.com/openclaw-go/openclaw/compiler/lock"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

func skillNamed(name string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Does %[1]s.\n---\nRun it.\n", name)
}

func TestOneChangedByteFailsLocked(t *testing.T) {
	p := newTestProject(t, map[string]string{"openclaw.json": "{}", "skills/report/SKILL.md": skillNamed("report"), "skills/report/run.sh": "echo 1"})
	p.run("check", "--locked").want(t, exitFailed, "--locked needs a lockfile")
	p.run("lock").want(t, exitOK, "Wrote openclaw.lock", "no usable go command")
	p.run("lock").want(t, exitOK, "openclaw.lock is up to date")
	p.run("check", "--locked", "--strict").want(t, exitOK)

	p.write("skills/report/run.sh", "echo 2")
	const drift = `the skill "report" differs from openclaw.lock: changed skills/report/run.sh`
	p.run("check").want(t, exitOK, "warning: "+drift)
	p.run("check", "--locked").want(t, exitFailed, "error: "+drift)
	p.run("build", "--locked").want(t, exitFailed, "error: "+drift)

	const newer = `{"format": 3}`
	p.write(lock.Name, newer)
	p.run("lock").want(t, exitFailed, "has format 3", "use the compiler that wrote it")
	p.run("skills", "add", "skills/report", "--force").want(t, exitFailed, "has format 3")
	if p.read(lock.Name) != newer {
		t.Error("a newer lockfile was changed")
	}
}

func TestTheLockCoversWhatAGoPluginImportsAndEmbeds(t *testing.T) {
	sources := map[string]string{
		"../go.mod":               "module example.com/all\n\ngo 1.26\n\nrequire example.com/near v1.0.0\n\nreplace example.com/near => ./near\n",
		"../near/go.mod":          "module example.com/near\n",
		"../near/near.go":         "package near\n",
		"../shared/shared.go":     "package shared\n",
		"extensions/x/x.go":       "package x\n\nimport (\n\t_ \"embed\"\n\t_ \"example.com/all/shared\"\n)\n\n//go:embed .page\nvar page string\n",
		"extensions/x/.page":      "page",
		"extensions/x/x_plan9.go": "package x\n",
	}
	p := newTestProject(t, sources)
	p.write("openclaw.json", "{}")
	p.write("extensions/x/openclaw.plugin.json", `{id: "x"}`)
	p.run("lock").want(t, exitOK)
	if text := p.read(lock.Name); strings.Contains(text, "../") || !strings.Contains(text, `"example.com/all/shared/shared.go"`) {
		t.Errorf("files outside the plugin are not named by their module:\n%s", text)
	}
	p.write("extensions/x/notes.txt", "not built")
	p.write("../unused/unused.go", "package unused\n")
	p.run("check", "--locked").want(t, exitOK)
	for name, text := range sources {
		p.write(name, text+"\n")
		p.run("check", "--locked").want(t, exitFailed, `the plugin "x" differs from openclaw.lock: changed `+name)
		p.write(name, text)
	}
}

func TestLockShowsWhatOnlyBundlingFinds(t *testing.T) {
	p := newTestProject(t, map[string]string{
		"openclaw.json":   "{}",
		"extensions/a.ts": `export default (api) => api.on("inbound_claim", () => {})`,
	})
	for range 2 {
		p.run("lock").want(t, exitOK, "extensions/a.ts:1:", `warning: the plugin "a": it listens to "inbound_claim"`)
	}
}

func TestAddKeepsWhatIsThere(t *testing.T) {
	p := newTestProject(t, map[string]string{
		"openclaw.json": "{}", "../v1/SKILL.md": skillNamed("report"), "../v1/old.txt": "old", "../v2/SKILL.md": skillNamed("report") + "More.\n",
		"../broken/SKILL.md": "---\nname: [\n---\n", "../twin/SKILL.md": skillNamed("task-list"), "../other/SKILL.md": skillNamed("other"),
	})
	holds := func(want ...string) {
		t.Helper()
		found, _ := filepath.Glob(filepath.Join(p.dir, "skills", "*", "*"))
		for i := range want {
			want[i] = filepath.Join(p.dir, "skills", want[i])
		}
		if !slices.Equal(found, want) {
			t.Errorf("the project holds %q, want %q", found, want)
		}
	}
	p.run("skills", "add", "../broken").want(t, exitFailed, "broken/SKILL.md:2:", "the skill was not added")
	if left, _ := os.ReadDir(p.dir); len(left) != 1 {
		t.Errorf("a failure left %v", left)
	}
	p.run("skills", "add", "../v1").want(t, exitOK, "Added report to skills/report, and locked it")
	locked := p.read(lock.Name)
	p.run("skills", "add", "../v2").want(t, exitFailed, "skills/report exists already; pass --force")
	p.run("skills", "add", "../v2", "--as", "second").want(t, exitFailed, `has a skill "report" already, in skills/report`)
	p.run("skills", "add", "../v2", "--as", "../up").want(t, exitUsage, "--as takes")
	p.run("skills", "add", "../twin").want(t, exitFailed, `has a skill "task-list" already, in <bundled>/skills/task-list`)
	p.write("openclaw.json", `{gateway: {port: "none"}}`)
	p.run("skills", "add", "../v2", "--force").want(t, exitFailed, "gateway.port", "the skill was not added")
	p.write("openclaw.json", "{}")
	if holds("report/SKILL.md", "report/old.txt"); p.read(lock.Name) != locked {
		t.Error("a failure changed the lockfile")
	}

	p.run("skills", "add", "../v2", "--force").want(t, exitOK)
	holds("report/SKILL.md")
	p.run("check", "--locked").want(t, exitOK)
	p.write("skills/report/slipped-in.sh", "true")
	p.run("skills", "add", "../other").want(t, exitOK)
	p.run("check", "--locked").want(t, exitFailed, "added skills/report/slipped-in.sh", "1 error")
}

// plantedConfig has secrets of each kind, which all hold "planted".
func plantedConfig(n string) string {
	return strings.ReplaceAll(`{
		gateway: {auth: {token: "planted-literal-#"}},
		env: {vars: {FROM_VARS: "planted-vars-#"}},
		agents: {defaults: {model: "local/m"}},
		models: {providers: {local: {baseUrl: "http://models#.example:8000/v1", apiKey: "${FROM_ENV}", headers: {"X-Api-Key": "${FROM_VARS}"}}}},
		webhooks: {w#: {secret: {source: "env", provider: "default", id: "FROM_OBJECT"}}},
		mcp: {servers: {m#: {url: "https://ann:planted-userinfo-#@mcp.example/"}, s: {command: "server", args: ["--token", "planted-argument-#"]}}},
		skills: {entries: {hub: {apiKey: "planted-skill-#"}}},
	}`, "#", n)
}

func mockClawHub(t *testing.T) *httptest.Server {
	routes := http.NewServeMux()
	routes.HandleFunc("/api/v1/skills/hub", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"latestVersion": {"version": "1.2.0"}}`))
	})
	routes.HandleFunc("/api/v1/download", func(w http.ResponseWriter, _ *http.Request) {
		archive := zip.NewWriter(w)
		file, _ := archive.Create("SKILL.md")
		_, _ = file.Write([]byte(skillNamed("hub")))
		_ = archive.Close()
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server
}

func TestAddedSkillsBuildAndNoOutputHoldsASecret(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this needs git")
	}
	p := newGoProject(t, map[string]string{
		"openclaw.json": plantedConfig("1"), "../next/openclaw.json": plantedConfig("2"), ".env": "FROM_OBJECT=planted-dotenv",
		"../repo/all/cloned/SKILL.md": skillNamed("cloned"), "../repo/all/cloned/.env": "KEY=planted-in-skill",
	})
	p.environ = append(p.environ, "FROM_ENV=planted-environment", "FROM_OBJECT=planted-object", "GIT_CONFIG_NOSYSTEM=1")
	for _, args := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com commit -m First", "tag v1"} {
		p.exec("git", append([]string{"-C", "../repo"}, strings.Fields(args)...)...)
	}
	var shown strings.Builder
	run := func(code int, args ...string) testOutput {
		t.Helper()
		output := p.run(args...).want(t, code)
		shown.WriteString(output.stdout + output.stderr)
		return output
	}
	registry := strings.Replace(mockClawHub(t).URL, "//", "//ann:planted-registry@", 1)
	repo := "file:///" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(p.dir, "../repo")), "/")
	run(exitOK, "skills", "add", repo, "--ref", "v1", "--path", "all/cloned")
	run(exitOK, "skills", "add", "clawhub:hub", "--registry", registry)
	run(exitFailed, "skills", "add", registry+"/none.zip?token=planted-query")
	run(exitOK, "lock").want(t, exitOK, "up to date")
	run(exitOK, "build", "--locked", "-o", "gateway.exe")

	var gateway explain.Gateway
	if err := json.Unmarshal([]byte(run(exitOK, "inspect", "gateway.exe", "--json").stdout), &gateway); err != nil {
		t.Fatal(err)
	}
	locked, fault := lock.Parse(p.read(lock.Name))
	if fault != nil {
		t.Fatal(fault)
	}
	for name, kind := range map[string]string{"cloned": "git", "hub": "clawhub"} {
		entry := locked.Skills["skills/"+name]
		if entry.From.Kind != kind || !slices.ContainsFunc(gateway.Skills, func(part plan.Part) bool { return part.Digest == entry.Digest }) {
			t.Errorf("the binary lacks %+v", entry)
		}
	}
	if store := gateway.Plugins[0]; store.Digest != locked.Plugins["<bundled>/plugins/sqlite"].Digest || gateway.Go != locked.Go || gateway.Target.OS != runtime.GOOS {
		t.Errorf("the binary, with %s and %+v, does not fit the lockfile", gateway.Go, store)
	}
	run(exitOK, "inspect", "gateway.exe").want(t, exitOK, "models1.example:8000", "FROM_ENV", "FROM_OBJECT", "GATEWAY_AUTH_TOKEN", "cloned", "sqlite")
	run(exitOK, "diff", "gateway.exe", ".", "--strict").want(t, exitOK, "No difference.")
	run(exitFailed, "diff", "gateway.exe", "../next", "--strict").want(t, exitFailed, "models2.example:8000: new", "webhooks.w2: new", "cloned: removed")
	run(exitOK, "diff", "../next/openclaw.json", ".", "--json")
	run(exitFailed, "inspect", "openclaw.json").want(t, exitFailed, "it is not a gateway")

	for name, text := range map[string]string{"the output": shown.String(), "the lockfile": p.read(lock.Name), "the binary": p.read("gateway.exe")} {
		if i := strings.Index(text, "planted-"); i >= 0 {
			t.Errorf("%s holds %q", name, text[max(i-40, 0):min(i+40, len(text))])
		}
	}
	if strings.Contains(p.read(lock.Name), filepath.Base(filepath.Dir(filepath.Dir(p.dir)))) {
		t.Error("the lockfile holds a path of this machine")
	}
}
