package analysis

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw"
	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/schema"
)

// A case's body starts at line 4 of its file.
type readCase struct{ name, body, rest, want string }

var readCases = []readCase{
	{name: "every kind", body: `
		const prefix = "pre_"
		api.Tool(plugin.Tool{Name: prefix + "a", Optional: true, Permission: plugin.PermissionRead})
		api.ToolFactory(plugin.ToolFactory{Names: []string{"b", "c_*"}, Permission: "write"})
		api.OnLLMInput(nil, plugin.Priority(-2*5), plugin.Timeout(0))
		api.OnPreToolUse(nil, plugin.Matcher("exec|b"))
		api.OnEvent(plugin.EventCommandNew, nil)
		api.Command(plugin.Command{Name: "hi", Description: api.Name})
		api.CLICommand(plugin.CLICommand{Name: "hi"})
		api.Route(plugin.Route{Path: "/x", Auth: plugin.AuthPlugin})
		api.Route(plugin.Route{Path: "/x", Prefix: true, Auth: plugin.AuthGateway})
		api.Fallback(plugin.Fallback{Auth: plugin.AuthGateway})
		api.Method(plugin.Method{Name: "x.y"})
		api.Service(plugin.Service{ID: "s"})
		api.Channel(plugin.Channel{ID: "c"})
		api.Provider(plugin.Provider{ID: "p"})
		api.Skills("./skills")
		api.Store(nil)
		api.ContextEngine(plugin.ContextEngine{})
		api.ValidateConfig(nil)`,
		want: `
		5 the tool "pre_a" (optional, permission read)
		6 the tool "b" (permission write)
		6 the tool "c_*" (permission write)
		7 the hook "llm_input" (priority -10)
		8 the hook "before_tool_call" (matcher "exec|b")
		9 the hook "command:new"
		10 the command "hi"
		11 the CLI command "hi"
		12 the route "/x" (auth plugin)
		13 the prefix route "/x" (auth gateway)
		14 a fallback route (auth gateway)
		15 the RPC method "x.y"
		16 the service "s"
		17 the channel "c"
		18 the provider "p"
		19 the skills folder "./skills"
		20 the slot "store"
		21 the slot "context-engine"`},
	{name: "functions and methods", body: `(&parts{api}).add(); generic[int](api); helper.Add(api)`, rest: `
		type parts struct{ *plugin.API }
		func (p *parts) add() { p.Skills("method"); p.add() }
		func generic[T any](api *plugin.API) { defer func() { api.Skills("generic") }() }
		func unreached(api *plugin.API) { api.Skills("never") }`,
		want: `
		9 the skills folder "method"
		10 the skills folder "generic"
		3 the skills folder "helper"`},
	{name: "behind an interface", body: `add(api)`, rest: `func add(r interface{ Skills(string) }) { r.Skills("x") }`, want: `7 the skills folder "x"`},
	{name: "variables, results and lists", body: `
		t := plugin.Tool{Name: "variable"}
		t.Description = api.Name
		api.Tool(t)
		for _, each := range all() { api.Tool(each) }`, rest: `
		var global = plugin.Tool{Name: "global"}
		func all() []plugin.Tool { return []plugin.Tool{{Name: "listed"}, global, either(true)} }
		func either(b bool) plugin.Tool { if b { return plugin.Tool{Name: "yes"} }; return plugin.Tool{Name: "no"} }`,
		want: `
		4 the tool "variable"
		12 the tool "listed"
		11 the tool "global"
		13 the tool "yes"
		13 the tool "no"`},
	{name: "alternatives", body: `if api.ID == "" { api.Tool(plugin.Tool{Name: "a"}); return nil }; api.Tool(plugin.Tool{Name: "a"})`, want: `4 the tool "a"`},
	{name: "a handler may pass the api on", body: `api.ValidateConfig(nil); api.OnEvent("command", func(context.Context, *plugin.HookEvent) error { foreign.Add(api); return nil })`, want: `4 the hook "command"`},

	{name: "twice", body: "api.Tool(plugin.Tool{Name: `a`})\napi.ToolFactory(plugin.ToolFactory{Names: []string{`a`}})", want: `5:52 the tool "a" is registered twice`},
	{name: "alternatives that differ", body: `if api.ID == "" { api.Tool(plugin.Tool{Name: "a"}) } else { api.Tool(plugin.Tool{Name: "a", Optional: true}) }`,
		want: `4:88 this registers the tool "a" (optional), but a manifest can describe it in only one way`},
	{name: "all faults at once", body: "api.Tool(plugin.Tool{Name: api.ID, Permission: `root`})\napi.Route(plugin.Route{Path: ``})\napi.Service(plugin.Service{})", want: `
		4:28 the Name of a plugin.Tool must be a constant, because the manifest lists it
		4:48 the Permission of a plugin.Tool must be one of ["read" "write" "execute"]
		5:11 the Auth of a plugin.Route must be one of ["gateway" "plugin"]
		5:30 the Path of a plugin.Route is empty
		6:13 this plugin.Service has no ID`},
	{name: "a name set later", body: `t := plugin.Tool{Name: "a"}; t.Name = "b"; api.Tool(t)`, want: `4:6 the Name of a plugin.Tool is assigned outside this literal, so it cannot be read`},
	{name: "a list changed later", body: `l := []plugin.Tool{{Name: "a"}}; l[0].Optional = true; for _, t := range l { api.Tool(t) }`, want: `4:20 the Optional of a plugin.Tool is assigned outside this literal, so it cannot be read`},
	{name: "an address taken", body: `t := plugin.Tool{Name: "a"}; _ = api.Config(&t); api.Tool(t)`, want: `4:59 what api.Tool registers cannot be read from this expression`},
	{name: "a parameter", body: `add(api, plugin.Tool{Name: "a"})`, rest: `func add(api *plugin.API, t plugin.Tool) { api.Tool(t) }`, want: `7:53 what api.Tool registers cannot be read from this expression`},
	{name: "computed names", body: `api.ToolFactory(plugin.ToolFactory{Names: make([]string, 1)})`, want: `4:43 the Names of a plugin.ToolFactory must be a list of constants, because the manifest lists them`},
	{name: "no field names", body: `api.Fallback(plugin.Fallback{plugin.AuthPlugin, false, nil})`, want: `4:14 a plugin.Fallback must be written with field names, since it may gain fields`},
	{name: "options", body: "o := plugin.Priority(1)\napi.OnAgentEnd(nil, o, plugin.Priority(len(api.ID)))", want: `
		5:21 this option of a hook cannot be read
		5:40 the priority of a hook must be a constant, because the manifest lists it`},
	{name: "a method value", body: `add := api.Skills; add("x")`, want: `4:12 api.Skills is used as a value, so what it registers cannot be read`},
	{name: "a method expression", body: `(*plugin.API).Skills(api, "x")`, want: `4:15 api.Skills is used as a value, so what it registers cannot be read`},
	{name: "another module", body: "foreign.Add(api)\n_ = foreign.Keeper{API: api}", want: `
		4:1 the api goes to foreign.Add, whose code cannot be followed, so what it registers is unknown
		5:25 the api goes to Keeper, whose code cannot be followed, so what it registers is unknown`},
	{name: "a function value", body: `for _, add := range adders { add(api) }`, rest: `var adders []func(*plugin.API)`, want: `4:30 the api goes to add, whose code cannot be followed, so what it registers is unknown`},
	{name: "too late", body: `api.Service(plugin.Service{ID: "s", Start: func(context.Context) error { api.Skills("x"); return nil }})`, want: `4:74 api.Skills is called from a handler, which runs after Register has returned`},
}

func (c readCase) source() string {
	imports := `"` + apiPackage + `"`
	for name, path := range map[string]string{"context.": "context", "helper.": "cases/helper", "foreign.": "cases/foreign"} {
		if strings.Contains(c.body, name) {
			imports += `; "` + path + `"`
		}
	}
	return fmt.Sprintf("package p\nimport (%s)\nfunc Register(api *plugin.API) error {\n%s\nreturn nil\n}\n%s\n", imports, unindent(c.body), c.rest)
}

func unindent(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\n\t\t", "\n")) }

// everyHook calls each method of the API that takes hook options.
func everyHook() readCase {
	var c readCase
	for method := range reflect.TypeFor[*plugin.API]().Methods() {
		if method.Type.IsVariadic() {
			c.body += "api." + method.Name + "(nil)\n"
		}
	}
	return c
}

func loadCases(t *testing.T) *Program {
	files, err := gomodule.SDK(openclaw.Sources)
	if err != nil {
		t.Fatal(err)
	}
	const header = "\nimport \"" + apiPackage + "\"\n"
	module := gomodule.Files{
		"go.mod":             []byte("module cases\ngo 1.26.0\nrequire " + gomodule.RuntimePath + " v0.0.0\nreplace " + gomodule.RuntimePath + " => ./sdk\n"),
		"helper/helper.go":   []byte("package helper" + header + `func Add(api *plugin.API) { api.Skills("helper") }`),
		"foreign/foreign.go": []byte("package foreign" + header + "func Add(*plugin.API) {}\ntype Keeper struct{ API *plugin.API }"),
		"p/none/p.go":        []byte("package none"),
		"p/wrong/p.go":       []byte("package wrong" + header + "func Register(api plugin.API) {}"),
		"p/hooks/p.go":       []byte(everyHook().source()),
	}
	for i, c := range readCases {
		module[fmt.Sprintf("p/%d/p.go", i)] = []byte(c.source())
	}
	dir := t.TempDir()
	if err := errors.Join(module.Write(dir), files.Write(dir+"/sdk")); err != nil {
		t.Fatal(err)
	}
	program, err := Load(t.Context(), Config{Dir: dir, Environ: append(os.Environ(), "GOWORK=off")}, "./p/...", "./helper")
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// read returns a line for each fault, or else for each entry.
func read(program *Program, importPath string) string {
	result, faults := program.Read(importPath)
	var lines []string
	for _, fault := range faults {
		lines = append(lines, fmt.Sprintf("%d:%d %s", fault.Line, fault.Column, fault.Message))
	}
	for _, entry := range result.Entries {
		if len(faults) == 0 {
			lines = append(lines, fmt.Sprintf("%d %s", entry.Pos.Line, entry))
		}
	}
	return strings.Join(lines, "\n")
}

func TestRead(t *testing.T) {
	program := loadCases(t)
	want := func(name, importPath, text string) {
		if got := read(program, importPath); got != unindent(text) {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, unindent(text))
		}
	}
	for i, c := range readCases {
		want(c.name, fmt.Sprintf("cases/p/%d", i), c.want)
	}
	want("no Register", "cases/p/none", "1:9 the package none has no Register function")
	want("another signature", "cases/p/wrong", "3:6 Register must be declared as func Register(api *plugin.API) error")

	hooks, _ := program.Read("cases/p/hooks")
	for _, name := range plugin.HookNames() {
		if !slices.ContainsFunc(hooks.Entries, Entry{Kind: Hook, Name: string(name)}.Same) {
			t.Errorf("no method was read as the hook %s", name)
		}
	}
	every, _ := program.Read("cases/p/0")
	if differences := every.Compare(List(every.Contract())); len(differences) > 0 {
		t.Errorf("a result differs from its own contract: %v", differences)
	}
}

// A new way to register must not go unread.
func TestEveryMethodOfTheAPIIsKnown(t *testing.T) {
	// A method that registers returns nothing. The manifest has no place for a check of the config, or for a snapshot.
	for method := range reflect.TypeFor[*plugin.API]().Methods() {
		if !method.Type.IsVariadic() && method.Type.NumOut() == 0 && kindOf(method.Name) == "" && !slices.Contains([]string{"ValidateConfig", "Snapshot", "Defer"}, method.Name) {
			t.Errorf("the analysis does not know api.%s", method.Name)
		}
	}
}

func TestCompareAndMerge(t *testing.T) {
	result := Result{Entries: []Entry{
		{Kind: Tool, Name: "a"}, {Kind: Tool, Name: "b", Permission: "read"}, {Kind: Hook, Name: "after_tool_call", Priority: 5},
		{Kind: Skills, Name: "./skills"}, {Kind: Slot, Name: SlotStore}, {Kind: Command, Name: "c", Description: "new"},
	}}
	manifest := schema.Manifest{Kind: []string{"memory", SlotContextEngine}, Contract: schema.Contract{
		Contracts:      schema.ContractContracts{Tools: []string{"b", "a"}},
		ToolMetadata:   map[string]schema.ToolMetadata{"a": {Permission: "execute"}, "b": {Optional: true}},
		Hooks:          []schema.HookContract{{Name: "PostToolUse", Priority: 5}},
		Skills:         []string{"more", "skills"},
		CommandAliases: []schema.CommandContract{{Name: "c", Description: "old"}},
	}}
	want := `[Register adds the tool "b" (permission read), but the manifest lists the tool "b" (optional)` +
		` Register adds the slot "store", which the manifest does not list` +
		` the manifest lists the slot "context-engine", which Register does not add]`
	if got := fmt.Sprint(result.Compare(List(manifest.Contract, manifest.Kind))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	contract, kind, current := result.Merge(manifest)
	if current || !slices.Equal(kind, []string{"memory", SlotStore}) || !slices.Equal(contract.Skills, manifest.Skills) {
		t.Errorf("merged to kind %q and skills %q, current: %v", kind, contract.Skills, current)
	}
	merged := schema.Manifest{Kind: kind, Contract: contract}
	if _, _, current := result.Merge(merged); !current {
		t.Error("a merged manifest is not current")
	}
	merged.CommandAliases[0].Description = "old"
	if _, _, current := result.Merge(merged); current {
		t.Error("a manifest with an old description is current")
	}
}
