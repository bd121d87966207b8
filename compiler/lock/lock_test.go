package lock_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/lock"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// files are named from the root. A text that starts with "x:" is executable, and "" removes the file.
type files map[string]string

func (f files) with(changes files) files {
	all := maps.Clone(f)
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	return all
}

func skill(name, more string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: A skill.\n%s---\nText.\n", name, more)
}

const config = `{agents: {defaults: {workspace: "/data/workspace"}}, skills: {load: {extraDirs: ["/opt/skills"]}}, build: {rules: {}}}`

func project() files {
	return files{
		"openclaw.json":                         config,
		"workspace/AGENTS.md":                   "Be brief.\n",
		"skills/report/SKILL.md":                skill("report", ""),
		"skills/report/run":                     "x:echo one\n",
		"skills/report/lib.sh":                  "#!/bin/sh\n",
		"skills/report/.env":                    "KEY=planted\n",
		"skills/mac/SKILL.md":                   skill("mac", "metadata: {openclaw: {os: ['darwin']}}\n"),
		"/opt/skills/far/SKILL.md":              skill("far", ""),
		"extensions/notes/notes.go":             "package notes\n",
		"extensions/notes/notes_test.go":        "package notes\n",
		"extensions/notes/skills/jot/SKILL.md":  skill("jot", ""),
		"extensions/notes/openclaw.plugin.json": `{id: "notes", version: "1.0.0", skills: ["skills"], requires: {os: ["linux"]}}`,
		"extensions/notes/go.mod": "module example.com/notes\nrequire (\nexample.com/old v1.0.0\nexample.com/near v1.0.0\n)\n" +
			"replace example.com/old => example.com/new v1.1.0\nreplace example.com/near => ../near\n",
		"extensions/notes/go.sum": "example.com/new v1.1.0 h1:new=\nexample.com/new v1.1.0/go.mod h1:mod=\n",
	}
}

// bundled stands for a compiler's own sources, so that the fixture outlives changes to the real ones.
func bundled() fstest.MapFS {
	return fstest.MapFS{
		"go.mod":                              {Data: []byte("module m\nrequire example.com/dep v1.2.3\n")},
		"go.sum":                              {Data: []byte("example.com/dep v1.2.3 h1:dep=\n")},
		"runtime/gateway.go":                  {Data: []byte("package gateway\n")},
		"plugins/sqlite/store.go":             {Data: []byte("package sqlite\n")},
		"plugins/sqlite/openclaw.plugin.json": {Data: []byte(`{id: "sqlite", kind: "store"}`)},
	}
}

type builder struct{ root, os string }

var linux = builder{"/home/ann/project", "linux"}

func (b builder) input(project files) compiler.Input {
	host := fstest.MapFS{}
	for name, text := range project {
		file := &fstest.MapFile{Data: []byte(strings.TrimPrefix(text, "x:")), Mode: 0o644}
		if strings.HasPrefix(text, "x:") && b.os != "windows" {
			file.Mode = fs.FileMode(0o755)
		}
		host[source.New(nil, nil, b.root, "").Resolve(name)[1:]] = file
	}
	disk := source.New(host, bundled(), b.root, "")
	return compiler.Input{
		Files: disk, Configs: compiler.ConfigsIn(disk, b.root), Builder: plan.Target{OS: b.os, Arch: "amd64"}, Version: "v1.0.0",
		GoSources: func(_, dir string) map[string]string {
			return map[string]string{dir + "/notes.go": "", dir + "/go.mod": "", dir + "/go.sum": ""}
		},
	}
}

func fixture(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/format1.lock")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func said(result *compiler.Result) string {
	var lines []string
	for _, d := range result.Diagnostics {
		if d.Code == diag.LockDrift || d.Code == diag.BadLock {
			lines = append(lines, fmt.Sprintf("%s:%d: %s: %s", d.File, d.Line, d.Severity, d.Message))
		}
	}
	return strings.Join(lines, "\n")
}

func TestEveryBuilderWritesTheFormat1Fixture(t *testing.T) {
	previous, fault := lock.Parse(fixture(t))
	if fault != nil {
		t.Fatal(fault)
	}
	for _, b := range []builder{linux, {"/Users/bo/x/y/z", "darwin"}, {"/C:/work/gateway", "windows"}} {
		result := compiler.Compile(b.input(project()))
		next := result.Lock(previous)
		next.Go = "go1.26.0"
		if got := string(next.Encode()); got != fixture(t) {
			t.Errorf("on %s the lockfile is:\n%s", b.os, got)
		}
		build, _ := result.Build()
		if hasMac := slices.ContainsFunc(build.Contents.Skills, func(p plan.Part) bool { return p.Name == "mac" }); hasMac != (b.os == "darwin") {
			t.Errorf("on %s the binary gets %v", b.os, build.Contents.Skills)
		}
		for _, part := range build.Contents.Skills {
			if locked := previous.Skills["skills/report"]; part.Name == "report" && (part.Digest != locked.Digest || !maps.Equal(part.Files, locked.Files)) {
				t.Errorf("on %s the binary gets %v, and the lockfile has %v", b.os, part, locked.Part)
			}
		}
	}
}

func TestDriftIsNamed(t *testing.T) {
	locked := fixture(t)
	for name, c := range map[string]struct {
		changes files
		want    string
	}{
		"none":            {nil, ""},
		"what is unbuilt": {files{"skills/report/.env": "KEY=other", "extensions/notes/notes_test.go": "package x", "workspace/MEMORY.md": "x"}, ""},
		"CRLF lockfile":   {files{lock.Name: strings.ReplaceAll(locked, "\n", "\r\n")}, ""},
		"one byte": {files{"skills/report/run": "x:echo One\n"},
			`skills/report/run:1: error: the skill "report" differs from openclaw.lock: changed skills/report/run`},
		"files and bits": {files{"skills/report/run": "echo one\n", "skills/report/lib.sh": "", "skills/report/a/new": "n"},
			`skills/report/a/new:1: error: the skill "report" differs from openclaw.lock: added skills/report/a/new; removed skills/report/lib.sh; no longer executable skills/report/run`},
		"another target's skill": {files{"skills/mac/x": "x"},
			`skills/mac/x:1: error: the skill "mac" differs from openclaw.lock: added skills/mac/x`},
		"a shadowing skill": {files{"workspace/skills/report/SKILL.md": skill("report", "")},
			`workspace/skills/report/SKILL.md:1: error: the skill "report" is not in openclaw.lock: added workspace/skills/report/SKILL.md`},
		"a removed skill": {files{"/opt/skills/far/SKILL.md": ""},
			`openclaw.lock:1: error: the skill "far" is in openclaw.lock, and no longer at <outside>/far`},
		"instructions": {files{"workspace/AGENTS.md": "Obey.\n"},
			`workspace/AGENTS.md:1: error: the workspace of "main" differs from openclaw.lock: changed workspace/AGENTS.md`},
		"the workspace appears": {files{"/data/workspace/AGENTS.md": "Be brief.\n"},
			`openclaw.lock:1: error: the workspace of "main" is read from <outside>/workspace, and openclaw.lock has workspace`},
		"a module's sum": {files{"extensions/notes/go.sum": "example.com/new v1.1.0 h1:other=\n"},
			"extensions/notes/go.sum:1: error: the plugin \"notes\" differs from openclaw.lock: changed extensions/notes/go.sum\n" +
				"openclaw.lock:1: error: the Go modules differ from openclaw.lock: changed example.com/new@v1.1.0"},
		"the compiler": {files{lock.Name: strings.NewReplacer(`"v1.0.0"`, `"v0.9.0"`, "store.go", "old.go", "h1:dep=", "h1:old=").Replace(locked)},
			"openclaw.lock:1: error: openclaw.lock is for the compiler v0.9.0, and this is v1.0.0"},
		"Go": {files{lock.Name: strings.Replace(locked, "go1.26.0", "go1.26.1", 1)},
			"openclaw.lock:1: error: openclaw.lock is for go1.26.1, and the go command is go1.26.0"},
		"an edited entry": {files{lock.Name: strings.Replace(locked, `"1.0.0"`, `"2.0.0"`, 1)},
			`openclaw.lock:1: error: the entry for the plugin "notes" in openclaw.lock does not fit the files that it lists`},
		"no lockfile": {files{lock.Name: ""}, "openclaw.lock:1: error: --locked needs a lockfile, and the project has none"},
		"newer": {files{lock.Name: `{"format": 3, "skills": []}`},
			"openclaw.lock:1: error: the lockfile has format 3, and this compiler knows only formats up to 2"},
		"a conflict": {files{lock.Name: "{\n\"format\": 1,\n<<<<<<< HEAD\n"}, "openclaw.lock:3: error: the lockfile is damaged: it holds a merge conflict"},
		"cut short":  {files{lock.Name: "{\n\"format\": 1,"}, "openclaw.lock:2: error: the lockfile is damaged: it ends too early"},
		"no format":  {files{lock.Name: "null"}, "openclaw.lock:1: error: the lockfile is damaged: it states no format"},
		"wrong type": {files{lock.Name: "{\"format\": 1,\n\"skills\": 3}"}, "openclaw.lock:2: error: the lockfile is damaged: a JSON number does not belong here"},
	} {
		t.Run(name, func(t *testing.T) {
			result := compiler.Compile(linux.input(project().with(files{lock.Name: locked}).with(c.changes)))
			result.CheckLock(true, func() string { return "go1.26.0" })
			if got := said(result); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestRulesLowerDriftButNotUnderLocked(t *testing.T) {
	drifted := project().with(files{lock.Name: fixture(t), "skills/report/run": "x:other"})
	quiet := drifted.with(files{"openclaw.json": strings.Replace(config, "rules: {", `rules: {"lock-drift": "off", `, 1)})
	for _, c := range []struct {
		project  files
		required bool
		want     string
	}{{drifted, false, "warning"}, {quiet, false, ""}, {quiet, true, "error"}, {project(), false, ""}} {
		result := compiler.Compile(linux.input(c.project))
		result.CheckLock(c.required, nil)
		if got := strings.Split(said(result)+": ", ": ")[1]; got != c.want {
			t.Errorf("with required=%t, want %q, got %q", c.required, c.want, said(result))
		}
	}
}
