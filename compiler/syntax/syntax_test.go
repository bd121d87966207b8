package syntax_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/compiler/syntax"
	"github.com/openclaw-go/openclaw/compiler/tree"
)

const canary = "canary4be1d09c77"

type project map[string]string

// load unifies the project's configs, and tests the constraints with gateway.port defaulted if there is a gateway.
func (p project) load() (*tree.Node, []string) {
	fsys := fstest.MapFS{}
	for name, text := range p {
		file := &fstest.MapFile{Data: []byte(text)}
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			file = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
		fsys[strings.TrimPrefix("p/"+name, "p/../")] = file
	}
	files := source.New(fsys, nil, "/p", "")
	var diags diag.List
	var docs []*syntax.Document
	for _, name := range []string{"c.json", "c.hcl", "c.cue"} {
		if _, ok := p[name]; ok {
			docs = append(docs, syntax.Load(files, "/p/"+name, &diags))
		}
	}
	root := syntax.Unify(docs, &diags)
	final := root.Clone()
	if gateway := final.Get("gateway"); gateway.Is(tree.Object) && gateway.Get("port") == nil {
		gateway.Set("port", diag.Pos{}, &tree.Node{Kind: tree.Number, Text: "18789", Default: true})
	}
	syntax.CheckConstraints(docs, final, &diags)
	var messages []string
	for _, d := range diags.Sorted() {
		message := fmt.Sprintf("%s %s %s: %s", d.Pos, d.Severity, d.Code, d.Message)
		for _, related := range d.Related {
			message += " @" + related.String()
		}
		messages = append(messages, message)
	}
	return root, messages
}

type testCase struct {
	name  string
	files project
	// data is the unified tree, if it matters.
	data string
	// faults holds, for each diagnostic in order, the pieces it contains, separated by "…".
	faults []string
}

func run(t *testing.T, cases []testCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			root, messages := c.files.load()
			if got := string(root.JSON()); c.data != "" && got != c.data {
				t.Errorf("data:\n got %s\nwant %s", got, c.data)
			}
			all := strings.Join(messages, "\n")
			if len(messages) != len(c.faults) || strings.Contains(all, canary) {
				t.Fatalf("want %d diagnostics and no secret, got:\n%s", len(c.faults), all)
			}
			for i, want := range c.faults {
				for piece := range strings.SplitSeq(want, "…") {
					if !strings.Contains(messages[i], piece) {
						t.Errorf("%q lacks %q", messages[i], piece)
					}
				}
			}
		})
	}
}

// chain returns n files, each of which includes the next the given number of times.
func chain(n, times int) project {
	p := project{"c.json": `{$include: "1.json"}`, fmt.Sprint(n, ".json"): "{end: true}"}
	for i := 1; i < n; i++ {
		p[fmt.Sprint(i, ".json")] = "{$include: [" + strings.Repeat(fmt.Sprintf(`"%d.json",`, i+1), times) + "]}"
	}
	return p
}

func TestIncludes(t *testing.T) {
	run(t, []testCase{
		{"merge order", project{"c.json": `{$include: ["a.json", "d/b.json"], l: [3], o: {z: 3}}`, "a.json": `{l: [1], s: 1, o: {x: 1}}`,
			"d/b.json": `{l: {$include: "l.json"}, s: 2}`, "d/l.json": "[2]"}, `{"l":[1,2,3],"o":{"x":1,"z":3},"s":2}`, nil},
		{"in a list", project{"c.json": `{l: [{$include: "a.json"}]}`, "a.json": `"x"`}, `{"l":["x"]}`, nil},
		{"siblings need an object", project{"c.json": `{$include: "a.json", k: 1}`, "a.json": "[]"}, `{"k":1}`, []string{"c.json:1:12…must give an object, not a list"}},
		{"missing", project{"c.json": `{a: {$include: "no.json"}, b: {$include: 1}, c: 1}`}, `{"c":1}`, []string{"no.json: it does not exist", "not a number"}},
		{"cycle", project{"c.json": `{$include: "a.json"}`, "a.json": `{$include: "./c.json"}`}, "", []string{"a.json:1:12…c.json -> a.json -> c.json"}},
		{"outside", project{"c.json": `{$include: "../x.json"}`, "../x.json": "{}"}, "", []string{"outside the config's folder"}},
		{"link out", project{"c.json": `{$include: "a.json"}`, "a.json": "-> ../x.json", "../x.json": "{}"}, "", []string{"symlink"}},
		{"ten deep", chain(10, 1), `{"end":true}`, nil},
		{"eleven deep", chain(11, 1), "", []string{"more than 10 files deep"}},
		{"fan-out", chain(10, 10), "", []string{"more than 1000 includes"}},
		{"too large", project{"c.json": strings.Repeat(" ", syntax.MaxFileBytes+1)}, "", []string{"limit: cannot read c.json"}},
		{"widened", project{"c.json": `{$include: "a.json", tools: {allow: ["read"], deny: []}}`, "a.json": `{tools: {allow: ["exec"], deny: ["x"]}}`}, "",
			[]string{"c.json:1:37 warning include-widens…tools.allow…@a.json:1:18"}},
		{"not an object", project{"c.json": "[]"}, "", []string{"must be an object, not a list"}},
		{"UTF-16 with no mark", project{"c.json": "{\x00}\x00"}, "", []string{"UTF-16"}},
		{"from HCL", project{"c.hcl": "include \"a.json\" {}\nagents {\n  include \"b.hcl\" {}\n}", "a.json": "{a: 1}", "b.hcl": "b = 2"}, `{"a":1,"agents":{"b":2}}`, nil},
	})
}

func TestUnify(t *testing.T) {
	run(t, []testCase{
		{"three spellings agree", project{"c.json": `{a: {n: 1e3, f: .5, l: ["${X}"], j: 1}}`, "c.hcl": "a {\n n = 1000\n f = 0.50\n l = [env(\"X\")]\n h = -2\n}", "c.cue": `a: {n: 1K, f: 0.5, l: ["${X}"], c: null}`},
			`{"a":{"c":null,"f":0.5,"h":-2,"j":1,"l":["${X}"],"n":1000}}`, nil},
		{"conflicts", project{"c.json": `{token: "` + canary + `", l: [1]}`, "c.hcl": "l = [1, 2]", "c.cue": `token: "b"`}, "",
			[]string{"c.json:1:9 error conflict: token…@c.cue:1:8", "conflict: l…@c.hcl:1:5"}},
	})
}

func TestPositionsOfNestedValues(t *testing.T) {
	for name, want := range map[string]struct{ text, key, value string }{
		"c.json": {"{a: [{\n  '字': 1, b: 2}]}", "2:11", "2:14"},
		"c.hcl":  {"locals {\n  x = { \"字\" = 1, b = 2 }\n}\na = [local.x]", "2:18", "2:22"},
		"c.cue":  {"a: [...{b: int}]\na: [{\"字\": 1, b: 2}]", "2:14", "2:17"},
	} {
		root, _ := project{name: want.text}.load()
		field := root.Get("a", "0").Field("b")
		if field == nil || field.Pos.String() != name+":"+want.key || field.Value.Pos.String() != name+":"+want.value {
			t.Errorf("%s: b is %+v, want key at %s and value at %s", name, field, want.key, want.value)
		}
	}
}

// doubling returns forty definitions, each of which uses the one before it twice.
func doubling(format string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, format+"\n", i+1, i)
	}
	return text.String()
}

func TestHCL(t *testing.T) {
	hcl := func(text string) project { return project{"c.hcl": text} }
	run(t, []testCase{
		{"blocks and labels", hcl("agents {\n entries \"a\" { x = 1 }\n entries \"b\" {}\n}\nagents { y = null }"), `{"agents":{"entries":{"a":{"x":1},"b":{}},"y":null}}`, nil},
		{"list blocks", hcl("bindings { agentId = \"a\" }\nbindings { agentId = \"b\" }"), `{"bindings":[{"agentId":"a"},{"agentId":"b"}]}`, nil},
		{"expressions", hcl("locals {\n b = [for n in local.a : upper(n) if n != \"y\"]\n a = [\"x\", \"y\"]\n}\n" +
			"m = { for i, n in local.b : n => i + 1 }\nt = \"%{ for n in local.a }${n},%{ endfor }\"\ngone = false ? 1 : null\ns = [{k = 1}][*].k\nid = 123456789012345678901"),
			`{"id":123456789012345678901,"m":{"X":1},"s":[1],"t":"x,y,"}`, nil},
		{"symbolic values", hcl(`a = "Bearer ${env("T")}"` + "\n" + `b = concat([env("A")], [format("%s/v1", env("B"))])`), `{"a":"Bearer ${T}","b":["${A}","${B}/v1"]}`, nil},
		{"symbolic values need no text", hcl("a = lower(env(\"A\"))\nb = env(\"B\") == \"x\" ? 1 : 2\nc = { (env(\"C\")) = 1 }\nd = length(env(\"D\"))\ne = format(\"%.2s\", env(\"E\"))\nf = env(\"low\")\ng = sort([env(\"G\")])"), "",
			[]string{"c.hcl:1:11…A cannot be used in lower()", "B cannot be used in a comparison", "C cannot be used in a key", "no length", "only a plain %s", "capital letters", "sort()"}},
		{"local faults", hcl("locals {\n a = local.b\n b = local.a\n team = 1\n}\nx = local.a\ny = local.taem\nz = 1"), `{"z":1}`, []string{"cycle: a -> b -> a", `no local named "taem"`}},
		{"duplicates", hcl("a { x = 1 }\na { x = 2 }"), "", []string{"c.hcl:2:5…a.x is already set on line 1"}},
		{"secrets stay out", hcl("a = " + canary + "\nb = tonumber(\"" + canary + "\")"), "", []string{"not defined", "tonumber() fails: cannot convert"}},
		{"a wrong argument", hcl("a = upper([])\nb = [for x in [1] : abs(\"y\")]"), "", []string{"c.hcl:1:11…upper() fails: string required", "abs() fails: a number is required"}},
		{"fence", hcl("```hcl\na = 1\n```"), "", []string{"Markdown code fence"}},
		{"smart quotes", hcl("a = “x”"), "", []string{"smart quotes"}},
		{"empty", hcl(""), "{}", []string{"warning syntax: the file is empty"}},
		{"huge range", hcl("a = range(1000000000)"), "", []string{"error evaluation: range() fails: more than 1024"}},
		{"nested for", hcl("locals { r = range(1000) }\na = [for a in local.r : [for b in local.r : [for c in local.r : 1]]]"), "", []string{"error limit: evaluation"}},
		{"doubling text", hcl("locals {\na0 = \"xx\"\n" + doubling(`a%d = "${local.a%d}${local.a%[2]d}"`) + "}"), "", []string{"limit of 200000 values"}},
		{"doubling lists", hcl("locals {\na0 = 1\n" + doubling(`a%d = [local.a%d, local.a%[2]d]`) + "}\nx = local.a40"), "", []string{"error limit: evaluation"}},
		{"multiplying calls", hcl("a = setproduct(range(999), range(999), range(999))\nb = format(\"%999999999s\", 1)"), "", []string{"limit of 20000", "999 wide"}},
		{"huge number", hcl("a = 1e99999999"), "", []string{"64-bit"}},
		{"deep", hcl("a = " + strings.Repeat("[", 5000)), "", []string{"more than 200 deep"}},
	})
}

func TestCUE(t *testing.T) {
	cue := func(text string) project { return project{"c.cue": text} }
	with := func(config, policy string) project { return project{"c.json": config, "c.cue": policy} }
	run(t, []testCase{
		{"data", cue("package x\nimport (\"strings\", l \"list\")\n_t: [\"a\", \"b\"]\n#A: {n: string, on: *true | bool}\nlet P = \"p\" + \"q\"\n" +
			"for i, k in _t {m: \"\\(k)x\": #A & {n: strings.ToUpper(k) + \"\\(i*2)\"}}\nr: l.Range(0, 2, 1)\ne: {}\nz: []\np: P\nq: p + p"),
			`{"e":{},"m":{"ax":{"n":"A0","on":true},"bx":{"n":"B2","on":true}},"p":"pq","q":"pqpq","r":[0,1],"z":[]}`, nil},
		{"defaults yield", with(`{a: 5, ids: ["x"], url: "h:5"}`, "a: *1 | int\nb: *2 | int\nurl: \"h:\\(a)\"\nids: [...string]\ncopy: [for id in ids {id}]\nd: *[] | [...string]"),
			`{"a":5,"b":2,"copy":["x"],"d":[],"ids":["x"],"url":"h:5"}`, nil},
		{"patterns and conditions supply", with(`{c: {t: {}}, bind: "lan", l: [{}]}`, "c: [string]: dm: \"pairing\"\nbind: string\nif bind == \"lan\" {auth: \"token\"}\nl: [...{k: *1 | int}]\nown: 1"),
			`{"auth":"token","bind":"lan","c":{"t":{"dm":"pairing"}},"l":[{"k":1}],"own":1}`, nil},
		{"rules configure nothing", with("{}", "channels: telegram: dmPolicy?: !=\"open\"\nagents: [string]: x: 1\nskills: [...string]"), "{}", nil},
		{"one message a fault", with("{gateway: {\nbind: 'lan', port: 80},\ntools: {}}", "gateway: {\nbind: \"loopback\" | \"tailnet\"\nport: >1024\n}\ntools: profile!: string"), "",
			[]string{`c.json:2:7 error constraint: gateway.bind breaks the constraint "loopback" | "tailnet" in c.cue @c.cue:2:7`, "c.json:2:20…>1024…@c.cue:3:7", "c.json:3:8…tools.profile is not set…@c.cue:5:8"}},
		{"a default is tested", with("{gateway: {}}", "gateway: port: <100"), "", []string{"its default, 18789, breaks the constraint <100"}},
		{"closed", with("{gateway: {bind: 'lan', x: 1}}", "gateway: close({bind?: string})"), "", []string{"gateway.x is not allowed"}},
		{"forbidden", with("{a: 1}", "a?: _|_"), "", []string{"c.json:1:5…a breaks"}},
		{"a forbidding rule is quoted whole", with("{gateway: {port: 1}}", "gateway: port?: _|_"), "", []string{"gateway.port breaks the constraint _|_ in c.cue"}},
		{"a default is not forbidden", with("{gateway: {}}", "gateway: port?: _|_"), "", nil},
		{"an error of one's own", with("{gateway: {}}", `gateway: port: <100 | error("too high")`), "", []string{"18789…too high"}},
		{"a value that cannot be computed", with("{gateway: {}}", "_base: int\ngateway: port: _base + 1"), "", []string{"gateway.port…cannot be decided"}},
		{"CR line ends", cue("// c\ra: 1\rb: 2"), `{"a":1,"b":2}`, nil},
		{"list items", with("{l: ['a', 'exec']}", `l: [...!="exec"]`), "", []string{"c.json:1:11…l.1 breaks"}},
		{"validators", with("{l: ['a']}", "import \"list\"\nl: list.Contains(\"b\")"), "", []string{"c.json:1:5…l breaks"}},
		{"a hidden assertion", with("{l: [1, 2]}", "l: [...int]\n_few: len(l) & <2"), "", []string{"c.cue:2:…_few"}},
		{"undecided", with("{a: {}}", "a: {b?: int}\nif a.b > 1 {c: 1}"), "", []string{"c.cue:2:…cannot be decided"}},
		{"an absent section", with("{}", `channels: telegram: dmPolicy: !="open"`), "{}", []string{"warning constraint: channels.telegram.dmPolicy is not set"}},
		{"secrets stay out", with(`{gateway: {auth: {token: "`+canary+`"}}}`, `gateway: auth: token: =~"^\\$"`), "", []string{"gateway.auth.token breaks a constraint"}},
		{"own conflict", cue("a: \"" + canary + "\"\na: \"b\""), "", []string{"a: conflicting values…@c.cue:"}},
		{"syntax", cue("a: 1 \"" + canary + "\""), "", []string{"c.cue:1:6 error syntax"}},
		{"fence", cue("```cue\na: 1\n```"), "", []string{"Markdown code fence"}},
		{"no tools", cue("import \"tool/file\"\na: file.Read"), "", []string{`cannot import "tool/file"`}},
		{"huge range", cue("import \"list\"\na: list.Range(0, 1e12, 1)"), "", []string{"c.cue:2:…limit of 10000 items"}},
		{"repeat", cue("import \"list\"\na: list.Repeat(list.Repeat([1], 99), 999999)"), "", []string{"limit of 10000 items"}},
		{"doubling text", cue("a0: \"xx\"\n" + doubling(`a%d: a%d + a%[2]d`)), "", []string{"1000000 bytes"}},
	})
}
