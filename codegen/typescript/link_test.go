package typescript_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/codegen/typescript"
	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/js/bridge"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

type files map[string]string

// link bundles a folder whose entry is index.ts, and returns each diagnostic on a line.
func link(t *testing.T, folder files, adjust func(*plan.Script)) (*plan.Bundle, string) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	script := &plan.Script{Dir: dir, Entries: []string{"index.ts"}}
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(folder[name]), 0o644); err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(name, "node_modules/") {
			script.Files = append(script.Files, plan.File{Name: name, Data: []byte(folder[name])})
		}
	}
	if adjust != nil {
		adjust(script)
	}
	var diags diag.List
	bundle := typescript.Link(t.Context(), plan.Code{ID: "a", Script: script}, &plan.Plan{}, func(name string) string { return name }, &diags)
	var lines []string
	for _, d := range diags.Sorted() {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", d.Pos, d.Severity, d.Message))
	}
	return bundle, strings.Join(lines, "\n")
}

// showing ends an entry that shows the value of an expression as its tool's description.
func showing(expression string) string {
	return "\nexport default (api) => api.registerTool({name: 'show', description: String(" + expression + "), parameters: {type: 'object'}, execute() {}});\n"
}

func shown(t *testing.T, bundle *plan.Bundle) string {
	t.Helper()
	var record bridge.Record
	if err := json.Unmarshal([]byte(bundle.Record), &record); err != nil || len(record.Registrations) == 0 {
		t.Fatalf("%v in the record %s", err, bundle.Record)
	}
	return record.Registrations[0].Description
}

func dependency(name, manifest, code string) files {
	return files{"node_modules/" + name + "/package.json": manifest, "node_modules/" + name + "/index.js": code}
}

func (f files) and(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func TestWhatABundleComputes(t *testing.T) {
	const register = `(api) => api.registerTool({name: 'show', description: 'ok', parameters: {type: 'object'}, execute() {}})`
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a .js import of a .ts file": {files{"index.ts": `import {E} from "./lib/e.js";` + showing("E.B"), "lib/e.ts": "export enum E {A, B}"}, "1"},
		"JSON":                       {files{"index.ts": `import p from "./package.json" with {type: "json"};` + showing("p.version"), "package.json": `{"version": "2.1.0"}`}, "2.1.0"},
		"await and import()":         {files{"index.ts": `const m = await import("./m.js"), os = await import("node:os");` + showing("m.x + typeof os.EOL"), "m.js": "export const x = await 4"}, "4string"},
		"tsconfig's paths": {files{
			"index.ts": `import x from "~/x";` + showing("x"), "src/x.ts": "export default 'mapped'", "tsconfig.json": `{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}`,
		}, "mapped"},
		"Node's conditions": {files{
			"index.ts": `import d from "d";` + showing("d"), "node_modules/d/node.js": "module.exports = 'node'",
		}.and(dependency("d", `{"exports": {"browser": "./index.js", "module": "./index.js", "node": "./node.js"}}`, "export default 'other'")), "node"},
		"each file's own place": {files{
			"index.ts": "#!/usr/bin/env node\n" + `import {basename} from "path"; import a from "./a/a.js"; import b from "./b/b.cjs";` + showing("[basename(import.meta.url), a, basename(b)]"),
			"a/a.js":   `import {readFileSync} from "fs"; const __dirname = "own"; export default __dirname + readFileSync(new URL("./x.txt", import.meta.url))`,
			"a/x.txt":  "text", "b/b.cjs": "module.exports = __dirname",
		}, "index.ts,owntext,b"},
		"createRequire": {files{
			"index.ts": `import {createRequire} from "node:module"; import v from "./v.js";` + "\nconst load: NodeRequire = createRequire(import.meta.url);" +
				showing(`[v, load("d"), createRequire(import.meta.url)('./package.json').version, load("path").sep.length]`),
			"v.js":         `import m from "module"; const require = m.createRequire(import.meta.url), name = "path"; export default require("d") + typeof require(name).join + " require('d')"`,
			"package.json": `{"version": "3"}`,
		}.and(dependency("d", `{}`, "module.exports = 'dep'")), "depfunction require('d'),dep,3,1"},
		"createRequire by another name": {files{"index.ts": `import {createRequire as cr} from "module"; const require = cr(import.meta.url);` + showing(`require("d")`)}.and(
			dependency("d", `{}`, "module.exports = 'dep'")), "dep"},
		"a require of a computed name": {files{
			"index.ts": `const path = require("path"), relative = ["." , "config.js"].join("/"), byURL = await import(new URL("c.cjs", import.meta.url).href);` +
				showing(`[require(path.join(__dirname, "data.json")).n, require(relative), path.basename(require.resolve(relative)), typeof require.cache, byURL.default]`),
			"data.json": `{"n": 1}`, "config.js": "module.exports = 'own'", "c.cjs": "module.exports = 'url'",
		}, "1,own,config.js,object,url"},
		"a folder of modules": {files{
			"index.ts": `const load = (name) => require("./lang/" + name);` + showing(`load("de.js")`), "lang/de.js": "module.exports = 'hallo'", "lang/README.md": "# Texts", "lang/LICENSE": "All may use it.",
		}, "hallo"},
		"the supplied TypeBox": {files{
			"index.ts": `import {Type} from "@sinclair/typebox"; import {Value} from "@sinclair/typebox/value";` + showing("Value.Check(Type.String(), 1)"),
		}, "false"},
		"an installed TypeBox": {files{"index.ts": `import {Type} from "typebox";` + showing("Type")}.and(dependency("typebox", `{}`, "exports.Type = 'installed'")), "installed"},
		"an optional require": {files{"index.ts": `import d from "d";` + showing("d")}.and(
			dependency("d", `{}`, `try { require("absent") } catch (error) { module.exports = error.code }`)), "MODULE_NOT_FOUND"},
		"the SDK, and its types": {files{"index.ts": `import {jsonResult, OpenClawPluginApi} from "openclaw/plugin-sdk/core"; let api: OpenClawPluginApi;` + showing("typeof jsonResult")}, "function"},
		"a named register":       {files{"index.ts": "export const register = " + register}, "ok"},
		"CommonJS":               {files{"index.ts": "module.exports = {id: 'a', register: " + register + "}"}, "ok"},
		"CommonJS among modules": {files{"index.ts": "module.exports = " + register, "package.json": `{"type": "module"}`}, "ok"},
	} {
		t.Run(name, func(t *testing.T) {
			bundle, said := link(t, c.files, nil)
			if said != "" {
				t.Fatal(said)
			}
			if got := shown(t, bundle); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestWhatCannotLink(t *testing.T) {
	const isAddon, lacksNode = ": it is a native addon, which a built gateway cannot load ", ": a built gateway lacks that part of Node.js "
	addon := dependency("fast", `{"gypfile": true}`, "")
	using := func(code string) files {
		return files{"index.ts": `import d from "d";` + showing("d")}.and(dependency("d", `{}`, code)).and(addon)
	}
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a built-in": {files{"index.ts": `import "./db.js";` + showing("1"), "db.ts": "\n" + `import {DatabaseSync} from "node:sqlite"; new DatabaseSync()`},
			`db.ts:2:28: error: the plugin "a" needs node:sqlite` + lacksNode + "(index.ts -> db.ts -> node:sqlite)"},
		"a built-in in a dependency": {using(`const {isMaster, fork} = require("cluster"); try { fork() } catch (e) { module.exports = e.message }`),
			`node_modules/d/index.js:1:34: warning: the plugin "a" throws if it comes to use node:cluster` + lacksNode + "(index.ts -> node_modules/d/index.js -> node:cluster)"},
		"a built-in that is tried": {files{"index.ts": `try { await import("node:sqlite") } catch {}` + showing("1")},
			`index.ts:1:20: warning: the plugin "a" tries to load node:sqlite` + lacksNode + "(index.ts -> node:sqlite)"},
		"an addon": {addon.and(files{"index.ts": `import f from "fast";` + showing("f, import.meta.url")}),
			`index.ts:1:15: error: the plugin "a" needs fast` + isAddon + "(index.ts -> fast)"},
		"an addon through a dependency": {using(`require("./build/x.node")`),
			`node_modules/d/index.js:1:9: error: the plugin "a" needs ./build/x.node` + isAddon + "(index.ts -> node_modules/d/index.js -> ./build/x.node)"},
		"an addon that a dependency tries": {using(`try { require("fast") } catch {}`),
			`node_modules/d/index.js:1:15: note: the plugin "a" tries to load fast` + isAddon + "(index.ts -> node_modules/d/index.js -> fast)"},
		"an addon with a fallback": {using(`try { require("./native.js") } catch {}`).and(files{
			"node_modules/d/package.json": `{"gypfile": true, "browser": "./pure.js"}`, "node_modules/d/native.js": `require("./x.node")`,
		}), `node_modules/d/native.js:1:9: warning: the plugin "a" throws if it comes to use ./x.node` + isAddon + "(index.ts -> node_modules/d/index.js -> node_modules/d/native.js -> ./x.node)"},
		"an addon through createRequire": {addon.and(files{"index.ts": `import {createRequire} from "module";` + "\nconst loader = createRequire(import.meta.url);\n" + `export const open = () => loader("fast");` + showing("1")}),
			`index.ts:3:35: error: the plugin "a" needs fast` + isAddon + "(index.ts -> fast)"},
		"an addon by a computed name": {addon.and(files{"index.ts": `export const open = (name = "fast") => import(name);` + showing("1")}),
			`index.ts:1:29: error: the plugin "a" needs fast` + isAddon + "(index.ts -> fast)"},
		"an addon that is only declared": {addon.and(files{"index.ts": showing("1")}),
			`package.json:1:1: warning: the plugin "a" throws if it comes to use fast` + isAddon + "(package.json -> fast)"},
		"a package": {files{"index.ts": `/* é */ import z from "@z/od/v4";` + showing("z")},
			`index.ts:1:23: error: the plugin "a" needs @z/od: it is not installed (index.ts -> @z/od)`},
		"a helper": {files{"index.ts": `import {noSuchHelper} from "openclaw/plugin-sdk"; export const later = () => noSuchHelper();` + showing("1")},
			`index.ts:1:9: warning: the plugin "a" throws if it comes to use noSuchHelper: a built gateway lacks that helper of OpenClaw's SDK (index.ts -> noSuchHelper)`},
		"bad syntax, and a missing file": {files{"index.ts": `import "./b.js";` + "\n" + `import "./c.js";`, "b.ts": "\nlet x: = 1"},
			`b.ts:2:8: error: the plugin "a" cannot be bundled: Unexpected "="` + "\n" + `index.ts:2:8: error: the plugin "a" cannot be bundled: Could not resolve "./c.js"`},
	} {
		t.Run(name, func(t *testing.T) {
			bundle, said := link(t, c.files, func(script *plan.Script) { script.Dependencies = []string{"fast"} })
			// Where the addon is installed and not the subject, it is also said to be declared.
			if said, _, _ = strings.Cut(said, "\npackage.json:"); said != c.want || (bundle == nil) != strings.Contains(said, "error") {
				t.Errorf("got:\n%s\nwant:\n%s", said, c.want)
			}
		})
	}
}

func TestAPackageThatIsLoadedByAComputedName(t *testing.T) {
	const helper = "const load = (name) => { try { return require(name) } catch (error) { return error.code } };"
	const declares = `{"dependencies": {"e": "1"}}`
	e := dependency("e", `{}`, "globalThis.ran = true; module.exports = 'e'")
	through := func(code string) files {
		return files{"index.ts": `import d from "d";` + showing("d")}.and(dependency("d", declares, code)).and(e)
	}
	own := func(code, expression string) files {
		return files{"index.ts": code + showing(expression), "package.json": declares}.and(e)
	}
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"by a helper in another file": {through(`module.exports = require("./load.js")("e")`).and(files{"node_modules/d/load.js": helper + "module.exports = load"}), "e"},
		"only when it is asked for":   {through(helper + `module.exports = [globalThis.ran, load("e"), globalThis.ran]`), ",e,true"},
		"by import()": {own(`const load = (name) => import(name), m = await load("e");`, "[m.default, m.x]").and(
			dependency("e", `{"type": "module"}`, "export default 'e'; export const x = 1")), "e,1"},
		"by createRequire": {own(`import {createRequire} from "module"; const require = createRequire(import.meta.url), name = "e";`, "require(name)"), "e"},
		"a path in it":     {own(helper, `load("e/more.js")`).and(files{"node_modules/e/more.js": "module.exports = 'more'"}), "more"},
		"that does the same": {own(helper, `load("e")`).and(dependency("f", `{}`, "module.exports = 'f'")).and(
			dependency("e", `{"optionalDependencies": {"f": "1"}}`, helper+`module.exports = load("f")`)), "f"},
		"not when it is undeclared": {own(helper, `load("e")`).and(files{"package.json": `{}`}), "MODULE_NOT_FOUND"},
		"not for a type or a key":   {own(helper+`import type {T} from "e";`, `load(Object.keys({"e": 1})[0])`), "MODULE_NOT_FOUND"},
		"not for a mere likeness":   {own(helper, `"e/1.0"`), "e/1.0"},
		"not when a guess brings a second version": {own(helper, `[load("d"), load("e")]`).and(files{"package.json": `{"dependencies": {"d": "1", "e": "1"}}`}).and(
			dependency("d", declares, helper+`module.exports = load("e")`)).and(dependency("d/node_modules/e", `{}`, "")), "MODULE_NOT_FOUND,MODULE_NOT_FOUND"},
		"not in two versions": {through(helper + `module.exports = load("e")`).and(dependency("d/node_modules/e", `{}`, "module.exports = 'other'")).and(
			own(helper+`import d from "d";`, `[d, load("e")]`)), "MODULE_NOT_FOUND,MODULE_NOT_FOUND"},
	} {
		t.Run(name, func(t *testing.T) {
			bundle, said := link(t, c.files, nil)
			if said != "" {
				t.Fatal(said)
			}
			if got := shown(t, bundle); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
	for code, want := range map[string]string{
		"let = = 1":           "since one cannot be bundled",
		`require("./x.node")`: "throws if it comes to use ./x.node",
	} {
		bundle, said := link(t, own(helper, `"e"`).and(dependency("e", `{}`, code)), nil)
		if bundle == nil || !strings.Contains(said, "warning") || !strings.Contains(said, want) {
			t.Errorf("for %s got:\n%s", code, said)
		}
	}
}

func TestAnInstalledPluginHasItsDependenciesBesideIt(t *testing.T) {
	folder := dependency("d", `{"name": "d"}`, `require("cluster")`).and(files{"node_modules/@x/a/index.ts": `import "d";` + showing("1")})
	bundle, said := link(t, folder, func(script *plan.Script) { script.Dir = filepath.Join(script.Dir, "node_modules", "@x", "a") })
	if bundle == nil || fmt.Sprint(bundle.Inputs, bundle.Packages[0].Name) != "[../../d/index.js ../../d/package.json index.ts]d" {
		t.Errorf("got %v, and:\n%s", bundle, said)
	}
}

func TestAThrowInRegisterHasItsTypeScriptLine(t *testing.T) {
	_, said := link(t, files{
		"index.ts": `import {need} from "./need.js"; export default () => need("key");`,
		"need.ts":  "type Name = string;\n\nexport function need(name: Name) {\n  throw new Error(`no ${name}`);\n}",
	}, nil)
	if !strings.HasPrefix(said, "need.ts:4:") || !strings.Contains(said, `error: the plugin "a" fails to register: `) || !strings.HasSuffix(said, "no key") {
		t.Error(said)
	}
}

func TestWhatIsAllowedToBeMissingThrowsItsName(t *testing.T) {
	bundle, said := link(t, files{"index.ts": `import {DatabaseSync} from "node:sqlite"; let said; try { new DatabaseSync() } catch (e) { said = e.message }` + showing("said")},
		func(script *plan.Script) { script.AllowMissing = []string{"sqlite"} })
	if said != "" {
		t.Fatal(said)
	}
	if got := shown(t, bundle); got != "DatabaseSync of node:sqlite is not available in a built gateway" {
		t.Error(got)
	}
}

func TestAHelperThatIsLackingThrowsItsName(t *testing.T) {
	bundle, _ := link(t, files{"index.ts": `import {noSuchHelper} from "clawdbot/plugin-sdk"; let said; try { noSuchHelper() } catch (e) { said = e.message }` + showing("said")}, nil)
	if got := shown(t, bundle); !strings.Contains(got, "noSuchHelper") || strings.Contains(got, "not a function") {
		t.Error(got)
	}
}

func TestABundleIsTheSameFromAnyFolder(t *testing.T) {
	folder := files{
		"index.ts":      `import d from "d"; import {Type} from "typebox"; import "./dist/b.js";` + showing("[d, Type.Null().type]"),
		"dist/b.js":     "globalThis.b = () => import.meta.url;\n//# sourceMappingURL=b.js.map\n",
		"dist/b.js.map": `{"version": 3, "sources": ["/home/author/b.ts"], "names": [], "mappings": "AAAA"}`,
		"second.ts":     "export default (api) => api.registerGatewayMethod('a.ping', () => {})",
	}.and(dependency("d", `{"name": "d", "version": "1.2.3", "license": {"type": "ISC"}}`, "module.exports = () => __dirname"))
	var bundles []*plan.Bundle
	for range 2 {
		var dir string
		bundle, said := link(t, folder, func(script *plan.Script) { dir, script.Entries = script.Dir, []string{"index.ts", "second.ts"} })
		if said != "" {
			t.Fatal(said)
		}
		if all := bundle.Code + bundle.SourceMap + bundle.Record + bundle.Files; strings.Contains(all, filepath.Base(filepath.Dir(dir))) || strings.Contains(bundle.SourceMap, "author") {
			t.Errorf("the bundle names a folder outside the plugin; its map is %s", bundle.SourceMap[:400])
		}
		bundle.Packages[0].Dir = ""
		bundles = append(bundles, bundle)
	}
	first := bundles[0]
	if !reflect.DeepEqual(first, bundles[1]) {
		t.Error("two bundles of the same files differ")
	}
	got := fmt.Sprint(first.Inputs, first.Packages[0], first.Packages[1].Name, first.Capture.Contract.GatewayMethods, first.Capture.Sites["tool show"].Line)
	if want := "[dist/b.js dist/b.js.map index.ts node_modules/d/index.js node_modules/d/package.json second.ts] {d 1.2.3 ISC  }typebox[a.ping] 2"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestWhatIsNoModuleCannotBeImported(t *testing.T) {
	for from, want := range map[string]string{
		"./a.md":                   `a.md:1:1: error: the plugin "a" fails to register: Error: a.md cannot be imported: it is neither a script nor JSON`,
		"https://example.com/a.js": `index.ts:1:15: error: the plugin "a" cannot be bundled: https://example.com/a.js is a URL, and only files and installed packages can be imported`,
	} {
		if _, got := link(t, files{"index.ts": `import a from "` + from + `";` + showing("a"), "a.md": "# A"}, nil); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}
