package compiler_test

import (
	"path"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/compiler"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/lock"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/schema"
)

// scripted is the TypeScript plugin "a" with a package.json, and empty files of the given names.
func scripted(pkg string, names ...string) files {
	all := files{"extensions/a/openclaw.plugin.json": `{id: "a"}`, "extensions/a/package.json": pkg}
	for _, name := range names {
		all[path.Join("extensions/a", name)] = ""
	}
	return all
}

func scriptOf(t *testing.T, result *compiler.Result, id string) *plan.Script {
	t.Helper()
	build, _ := result.Build()
	for _, code := range build.Code {
		if code.ID == id {
			return code.Script
		}
	}
	t.Fatalf("%s is not linked", id)
	return nil
}

func TestEntriesOfAScript(t *testing.T) {
	extensions := func(list string) string { return `{"openclaw": {"extensions": [` + list + `]}}` }
	const both = `{"openclaw": {"extensions": ["./src/main.ts"], "runtimeExtensions": ["./dist/main.js"]}}`
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"index.ts first":           {scripted(`{"main": "cli.js"}`, "index.ts", "index.js", "cli.js"), "index.ts"},
		"index.mjs":                {scripted(`{}`, "index.mjs", "other.js"), "index.mjs"},
		"main":                     {scripted(`{"main": "./lib/plugin"}`, "lib/plugin.js"), "lib/plugin.js"},
		"src":                      {scripted(`{}`, "src/index.ts"), "src/index.ts"},
		"the only script":          {scripted(`{}`, "plugin.ts", "plugin.test.ts"), "plugin.ts"},
		"several":                  {scripted(extensions(`"./one.ts", "two"`), "one.ts", "two/index.js", "index.ts"), "one.ts two/index.js"},
		"the built one":            {scripted(both, "src/main.ts", "dist/main.js"), "dist/main.js"},
		"not built yet":            {scripted(both, "src/main.ts"), "src/main.ts"},
		"dist to the top":          {scripted(extensions(`"./dist/index.js"`), "index.ts"), "index.ts"},
		"dist to src":              {scripted(extensions(`"./dist/x.js"`), "src/x.ts"), "src/x.ts"},
		"a source that is not out": {scripted(extensions(`"./src/x.ts"`), "dist/x.js"), "dist/x.js"},
		"a single file":            {files{"extensions/a.mts": ""}, "a.mts"},
		"package.json alone":       {files{"extensions/x/package.json": `{"openclaw": {"id": "a"}}`, "extensions/x/index.js": ""}, "index.js"},
	} {
		result := compile(`{}`, c.files)
		if got := strings.Join(scriptOf(t, result, "a").Entries, " "); got != c.want || len(result.Diagnostics) > 0 {
			t.Errorf("%s: got %s, want %s\n%s", name, got, c.want, said(result.Diagnostics))
		}
	}
}

func TestWhatKeepsAScriptFromLinking(t *testing.T) {
	const needs = `{"dependencies": {"yaml": "2", "@a/b": "1", "openclaw": "*", "@types/node": "1", "extra": "1"}, "optionalDependencies": {"extra": "1"}}`
	const port = " written in TypeScript, and this compiler has no Go port of it | port it to Go, or turn it off with `openclaw plugins disable a`"
	role := func(fields string) files {
		return files{"extensions/a/index.ts": "", "extensions/a/openclaw.plugin.json": `{id: "a", ` + fields + `}`}
	}
	checkVerdicts(t, []verdict{
		{"not installed", `{}`, scripted(needs, "index.ts"),
			"error: the plugin \"a\" needs yaml, @a/b, which are not installed | run `npm install --omit=dev --omit=peer --ignore-scripts` in extensions/a"},
		{"installed, one higher up", `{}`, scripted(needs, "index.ts", "node_modules/yaml/index.js", "../../node_modules/@a/b/index.js"), ""},
		{"allowed to be missing", `{build: {allowMissing: {a: ["yaml", "@a/b"]}}}`, scripted(needs, "index.ts"), ""},
		{"turned off", `{plugins: {deny: ["a"]}}`, scripted(needs, "index.ts"), ""},
		{"allowed for nobody", `{build: {allowMissing: {sqlit: ["x"]}}}`, nil, `warning: build.allowMissing: there is no plugin "sqlit" | did you mean "sqlite"?`},
		{"no such entry", `{}`, scripted(`{"openclaw": {"extensions": ["./dist/x.js"]}}`),
			`error: the plugin "a" has no file dist/x.js, nor a source from which that is built | build the plugin, or correct openclaw.extensions`},
		{"an entry outside", `{}`, scripted(`{"openclaw": {"extensions": ["../../x.ts"]}}`, "../../x.ts"),
			`error: an entry of the plugin "a" must be the path of a file inside its folder`},
		{"no entry", `{}`, scripted(`{}`, "one.ts", "two.ts"),
			`error: the plugin "a" has no entry file | add an index.ts, or name the file under openclaw.extensions in its package.json`},
		{"a package with no id", `{plugins: {entries: {notes: {enabled: true}}}}`,
			files{"extensions/x/package.json": `{"name": "@team/notes", "openclaw": {"extensions": ["a.ts"]}}`, "extensions/x/a.ts": ""},
			`warning: extensions/x has no openclaw.plugin.json and no openclaw.id, so it goes by the name "notes" | add "id": "notes" under openclaw; until then, a plugin outside plugins.load.paths is off unless the config enables it`},
		{"a channel", `{channels: {talk: {}}}`, role(`channels: ["talk"]`), `error: the plugin "a" is a channel` + port},
		{"a channel that nothing needs", `{}`, role(`channels: ["talk"]`), ""},
		{"a provider in use", `{agents: {defaults: {model: "far/one"}}}`, role(`providers: ["far"]`), `error: the plugin "a" is a model provider` + port},
	})
}

func TestOwnFilesOfAScript(t *testing.T) {
	names := func(script *plan.Script) (all []string) {
		for _, file := range script.Files {
			all = append(all, file.Name)
		}
		return all
	}
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("A", 64)
	result := mustCompile(t, `{}`, scripted(`{}`, "index.ts", "data/.keep", "data/prod.env", ".env", ".git/config", "node_modules/x/a.js", "test/a.txt", "index.d.ts", "a.test.ts"),
		files{"extensions/a/pem.txt": key, "extensions/a/same": "-> index.ts", "extensions/a/out": "-> ../../openclaw.json", "extensions/a/hidden": "-> .env"})
	wantJSON(t, names(scriptOf(t, result, "a")), `['data/.keep','index.ts','openclaw.plugin.json','package.json','same']`)
	const want = `note: "data/prod.env" of the plugin "a" is not embedded: such a file usually holds credentials
warning: "hidden" of the plugin "a" is not embedded: it is a link, and not to one of the plugin's own files
warning: "out" of the plugin "a" is not embedded: it is a link, and not to one of the plugin's own files
note: "pem.txt" of the plugin "a" is not embedded: it holds a private key`
	if _, diagnostics := result.Build(); said(diagnostics) != want {
		t.Errorf("the build says:\n%s", said(diagnostics))
	}

	inOwnFolder := mustCompile(t, `{plugins: {load: {paths: ["."]}}}`, files{
		"openclaw.plugin.json": `{id: "a"}`, "package.json": `{"files": ["./data/*.txt"]}`, "index.ts": "", "data/a.txt": "", "gateway": "", "workspace/MEMORY.md": "",
	})
	wantJSON(t, names(scriptOf(t, inOwnFolder, "a")), `['data/a.txt','index.ts','openclaw.plugin.json','package.json']`)
}

// registering stands for the bundler, with a plugin that imports the named files and registers one tool on its third line.
func registering(tool string, inputs ...string) compiler.Bundler {
	return func(plan.Code, *plan.Plan, func(string) string, *diag.List) *plan.Bundle {
		return &plan.Bundle{Inputs: inputs, Capture: plan.Capture{
			Contract: schema.Contract{Contracts: schema.ContractContracts{Tools: []string{tool}}},
			Sites:    map[string]plan.Site{"tool " + tool: {File: "index.ts", Line: 3, Column: 1}},
		}}
	}
}

func TestNoSecretGetsIntoABundle(t *testing.T) {
	const token = "canary-7d1e40c2b9f3"
	project := scripted(`{}`, "index.ts", "secrets.json").and(files{"extensions/a/notes.md": token, "extensions/a/node_modules/x/index.js": token})
	_, diagnostics := compile(`{build: {rules: {"literal-secret": "off", "plugin-file": "off"}}, gateway: {auth: {token: "`+token+`"}}}`, project).
		Bundled(registering("t", "index.ts", "node_modules/x/index.js", "secrets.json")).Build()
	for _, want := range []string{"is also in extensions/a/notes.md", "is also in extensions/a/node_modules/x/index.js", `the plugin "a" imports secrets.json, which cannot go`} {
		if !strings.Contains(said(diagnostics), want) || diag.Count(diagnostics, diag.Error) != 3 {
			t.Errorf("%q is missing from:\n%s", want, said(diagnostics))
		}
	}
}

func TestCheckTakesRegistrationsFromTheLockfile(t *testing.T) {
	const config = `{plugins: {entries: {a: {config: {unit: "m"}}}}}`
	project := scripted(`{}`, "index.ts", "node_modules/x/index.js")
	bundler := registering("lookup", "index.ts", "node_modules/x/index.js")
	locked := compile(config, project).Bundled(bundler).Lock(nil)
	unbundled := compile(config, project).Lock(nil)
	if locked.Format != 2 || unbundled.Format != 1 {
		t.Errorf("the formats are %d and %d", locked.Format, unbundled.Format)
	}
	project = project.and(files{lock.Name: string(locked.Encode())})
	const relock = " | if that is intended, run `openclaw lock`"
	for name, c := range map[string]struct {
		config  string
		changes files
		bundler compiler.Bundler
		tools   string
		want    string
	}{
		"check":          {config, nil, nil, `['lookup']`, ""},
		"build":          {config, nil, bundler, `['lookup']`, ""},
		"other settings": {`{}`, nil, nil, `null`, "note: plugins.entries.a.config has changed since openclaw.lock was written, so only the plugin's manifest is checked | run `openclaw lock`"},
		"other tools":    {`{}`, nil, registering("find", "index.ts", "node_modules/x/index.js"), `['find']`, `error: the plugin "a" does not register what openclaw.lock records` + relock},
		"a dependency": {config, files{"extensions/a/node_modules/x/index.js": "1"}, nil, `null`,
			`error: the plugin "a" differs from openclaw.lock: changed extensions/a/node_modules/x/index.js` + relock},
		"the older format": {config, files{lock.Name: string(unbundled.Encode())}, nil, `null`,
			`error: the plugin "a" is linked, and openclaw.lock lacks what it imports and registers` + relock},
	} {
		t.Run(name, func(t *testing.T) {
			result := compile(c.config, c.changes.and(project))
			if c.bundler != nil {
				result = result.Bundled(c.bundler)
			}
			if result.CheckLock(true, nil); said(result.Diagnostics) != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", said(result.Diagnostics), c.want)
			}
			wantJSON(t, result.Plugins.Find("a").Manifest.Contracts.Tools, c.tools)
		})
	}

	clash := compile(config, project, global("b", `contracts: {tools: ["lookup"]}`))
	if len(clash.Diagnostics) != 1 || clash.Diagnostics[0].Related[0].String() != "extensions/a/index.ts:3:1" {
		t.Errorf("a conflict with a locked tool gives %+v", clash.Diagnostics)
	}
}

func hookIn(dir, name, more string) files {
	return files{dir + "/handler.ts": "", dir + "/HOOK.md": "---\nname: " + name + "\nmetadata:\n  {openclaw: {events: [\"command:new\"], " + more + "}}\n---\n"}
}

func TestWhichHooksAreLinked(t *testing.T) {
	two := hookIn("hooks/one", "one", "").and(hookIn("hooks/b", "two", `hookKey: "second"`))
	pack := hookIn("lib/pack/hooks/p", "packed", "").and(hookIn("lib/pack/unlisted", "no", ""), files{"lib/pack/package.json": `{"openclaw": {"hooks": ["./hooks/p"]}}`})
	for name, c := range map[string]struct {
		internal string
		files    files
		want     string
	}{
		"nothing asks":        {``, two, ""},
		"the master switch":   {`enabled: true`, two, "hook/two hook/one"},
		"an entry narrows it": {`enabled: true, entries: {second: {}}`, two, "hook/two"},
		"an entry is off":     {`enabled: true, entries: {one: {enabled: false}}`, two, "hook/two"},
		"all are off":         {`enabled: false, entries: {one: {}}`, two, ""},
		"a pack opens all":    {`load: {extraDirs: ["lib/pack"]}`, pack.and(hookIn("hooks/one", "one", "")), "hook/one hook/packed"},
		"a folder of packs":   {`load: {extraDirs: ["lib"]}`, pack, "hook/packed"},
		"a workspace's waits": {`enabled: true`, hookIn("workspace/hooks/w", "w", ""), ""},
		"until it is enabled": {`entries: {w: {enabled: true}}`, hookIn("workspace/hooks/w", "w", ""), "hook/w"},
		"another system":      {`enabled: true`, hookIn("hooks/one", "one", `os: ["darwin"]`), ""},
		"for a bundled one":   {`entries: {"boot-md": {}}`, hookIn("hooks/b", "boot-md", ""), "hook/boot-md"},
		"a plugin's": {`enabled: true`, hookIn("extensions/a/hooks/h", "h", "").and(
			files{"extensions/a/openclaw.plugin.json": `{id: "a", hooks: ["./hooks"]}`}), "hook/h"},
	} {
		result := compile(`{plugins: {allow: ["a"]}, hooks: {internal: {`+c.internal+`}}}`, files{"extensions/a/openclaw.plugin.json": `{id: "a"}`}, c.files)
		var hooks []string
		for _, p := range result.Plan.Plugins {
			if strings.HasPrefix(p.ID, "hook/") || p.ID == "boot-md" {
				hooks = append(hooks, p.ID)
			}
		}
		if got := strings.Join(hooks, " "); got != c.want || len(result.Diagnostics) > 0 {
			t.Errorf("%s: linked %q, want %q\n%s", name, got, c.want, said(result.Diagnostics))
		}
	}

	result := mustCompile(t, `{hooks: {internal: {load: {extraDirs: ["lib"]}, entries: {second: {label: "x"}}}}}`, pack, hookIn("hooks/b", "two", `hookKey: "second", export: "run"`))
	wantJSON(t, result.Plan.Config.Hooks.Internal, `{'enabled':true,'entries':{'second':{'enabled':true,'label':'x'}}}`)
	packed, keyed := scriptOf(t, result, "hook/packed"), scriptOf(t, result, "hook/two")
	wantJSON(t, []any{packed.Entries, packed.Events, keyed.Export}, `[['hooks/p/handler.ts'],['command:new'],'run']`)
}

func TestFaultsOfHooks(t *testing.T) {
	const on = `{hooks: {internal: {enabled: true}}}`
	sound := hookIn("hooks/a", "a", "")
	checkVerdicts(t, []verdict{
		{"no handler", on, files{"hooks/a/HOOK.md": sound["hooks/a/HOOK.md"]}, `error: the hook "a" has no handler | add a handler.ts or handler.js beside its HOOK.md`},
		{"no event", on, files{"hooks/a/HOOK.md": "---\nname: a\n---\n"}.and(sound), `error: the hook "a" names no event | list them under metadata.openclaw.events`},
		{"no frontmatter", on, files{"hooks/a/HOOK.md": "# A"}.and(sound), "error: this HOOK.md cannot be read: it has no frontmatter: the file does not begin with ---"},
		{"one name twice", on, sound.and(hookIn("workspace/hooks/b", "a", "")), `warning: two hooks have the name "a", and this one is left out | rename or remove one`},
		{"no such folder", `{hooks: {internal: {load: {extraDirs: ["lib"]}}}}`, nil,
			"warning: hooks.internal.load.extraDirs.0: cannot read lib: it does not exist | a relative path starts at the config's folder"},
		{"asked for in vain", `{hooks: {internal: {entries: {a: {}}}}}`, hookIn("workspace/hooks/a", "a", ""),
			`warning: the plugin "hook/a" is off although hooks.internal.entries.a configures it: a workspace's hook is off until hooks.internal.entries.a.enabled is true`},
	})
}
