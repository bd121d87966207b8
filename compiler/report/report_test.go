package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/report"
	"github.com/openclaw-go/openclaw/compiler/syntax/json5"
)

func write(t *testing.T, format report.Format, options report.Options, diagnostics ...diag.Diagnostic) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, format, diagnostics, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func withSource(text string) report.Options {
	return report.Options{Source: func(string) (string, bool) { return text, true }}
}

func sample() []diag.Diagnostic {
	return []diag.Diagnostic{
		{
			Severity: diag.Error, Code: diag.BadValue, Message: "100% wrong", Pos: diag.Pos{File: "a, b.json", Line: 2, Column: 9}, Help: "fix it",
			Related: []diag.Related{{Pos: diag.Pos{File: "c.cue", Line: 3, Column: 3}, Message: "see here"}},
		},
		{Severity: diag.Note, Code: diag.Limit, Message: "one\n::error::two", Pos: diag.WholeFile("c.cue")},
	}
}

func TestText(t *testing.T) {
	got := write(t, report.Text, withSource("{\r\n  mode: 'tokken', token: 'hunter',\r\n  port: 1\r\n}"), sample()...)
	want := `a, b.json:2:9: error: 100% wrong [bad-value]
    2 |   mode: 'tokken', token: '****',
      |         ^~~~~~~~
  c.cue:3:3: see here
    3 |   port: 1
      |   ^~~~
  help: fix it

c.cue:1:1: note: one
    | ::error::two [limit]

1 error, 1 note
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if colored := write(t, report.Text, report.Options{Color: true}, sample()...); !strings.Contains(colored, "\x1b[1;31merror:\x1b[0m") {
		t.Errorf("no colour in %q", colored)
	}
}

func TestCaret(t *testing.T) {
	long := strings.Repeat("a ", 1000)
	for _, c := range []struct {
		source       string
		column       int
		line, marker string
	}{
		{"\tx\ty", 4, "    x   y", "        ^"},
		{"名字: 值", 5, "名字: 值", "      ^~"},
		{"\x1b[2J\u202e x", 7, "\ufffd[2J\ufffd x", "      ^"},
		{`token: "a-long-secret", x`, 25, `token: "****", x`, "               ^"},
		{"a: 1", 5, "a: 1", "    ^"},
		{long + "X " + long, 2001, "…" + long[:36] + "X " + long[:62] + "…", strings.Repeat(" ", 37) + "^"},
	} {
		got := write(t, report.Text, withSource(c.source), diag.Diagnostic{Pos: diag.Pos{File: "f", Line: 1, Column: c.column}})
		if want := "    1 | " + c.line + "\n      | " + c.marker + "\n"; !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestSecretsAreMasked(t *testing.T) {
	for _, text := range []string{
		`{"apiKey":"SEKRIT"}`, "botToken:\n  // old\n  'SEKRIT',", `token "SEKRIT"`, `tokn: "SEKRIT"`, `token: SEKRIT,`, `token: SEKRIT"`,
		`“password”: “SEKRIT”`, `token: "ab"SEKRIT"`, `token: "ab\"SEKRIT"`, "token: \"ab\nSEKRIT\",", "token: 'ab\\\nSEKRIT'", `token: "a" + "SEKRIT"`,
		"token: \"ab,\n\"password\": \"SEKRIT\"", "token: \"ab,\npassword: \"SEKRIT\"", "mode: \"ab,\npassword: \"SEKRIT\"", `token: "ab, SEKRIT"`,
		`apiKeys: ["a", "SEKRIT"]`, `headers: {"X-Any": "SEKRIT"}`, "env: {vars: {\n  ANY: 'SEKRIT'}}", `env: vars: ANY: "SEKRIT"`, "headers {\n Any = \"SEKRIT\"\n}",
		"secret = <<EOT\nSEKRIT\nEOT", `token = lower("SEKRIT")`, "key: \"\"\"\n\tSEKRIT\n\t\"\"\"", `token: *"SEKRIT" | string`, `token: "a" | "SEKRIT"`,
		"api_key: |\n  a\n  SEKRIT\nname: x", "password:\n  - SEKRIT", "GITHUB_TOKEN=SEKRIT", `args: ["--api-key", "SEKRIT"]`, "curl --token SEKRIT",
		`url: "https://me:SEKRIT@host/"`, `url: "https://host/?a=1&key=SEKRIT"`, `x: "Bearer abcdefSEKRITghi"`, "// was sk-ant-SEKRITabcdef",
		"x: 123456789:AAHSEKRITabcdefghijklmnopq", "x: a1b2SEKRITc3d4e5", `x: "prefix-known SEKRIT value"`,
		`token: =~"^S" & "SEKRIT"`, `token: =~"^a" | *"SEKRIT"`, `token: !="SEKRIT"`, `token: =~"^sk-ant-SEKRITabcdef$"`,
	} {
		secrets := []string{"known SEKRIT value"}
		options := withSource(text)
		options.Secrets = secrets
		var everyLine []diag.Diagnostic
		for line := range 4 {
			everyLine = append(everyLine, diag.Diagnostic{Pos: diag.Pos{File: "f", Line: line + 1, Column: 2}, Message: secrets[0]})
		}
		masked := report.Mask(text, secrets)
		if got := masked + "\n" + write(t, report.Text, options, everyLine...); strings.Contains(got, "SEKRIT") || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q shows as\n%s", text, got)
		}
	}
}

func TestWhatIsNoSecretStaysVisible(t *testing.T) {
	for _, text := range []string{
		`token: "${TOKEN}", mode: "token", port: 1`, `{"mode": "token", "bind": "lan"}`, `token = env("TOKEN")`, `Authorization: "Bearer ${KEY}"`,
		`apiKey: {source: "env", provider: "default", id: "KEY"}, next: "x"`, `maxTokens: 8192, sessionKey: "main", tokenFile: "/run/t"`,
		`model: "anthropic/claude-sonnet-4-5-20250929", includeCompiledDigestPrompt: true`, `requires: {env: ["API_KEY"], bins: ["gh"]}`,
		`gateway: auth: mode: "token"`, `allow: ["token", "read"]`,
		`gateway: auth: token!: =~"^\\$\\{" // a reference, never a literal`, `apiKey?: string & !=""`, `secret: string // from the JSON`,
	} {
		if got := report.Mask(text, []string{"mode"}); got != text {
			t.Errorf("%s shows as %s", text, got)
		}
	}
}

func TestJSON(t *testing.T) {
	if got := strings.Join(strings.Fields(write(t, report.JSON, report.Options{OK: true})), ""); got != `{"ok":true,"diagnostics":[]}` {
		t.Errorf("got %s", got)
	}
}

func TestGitHub(t *testing.T) {
	want := "::error file=sub/a%2C b.json,line=2,col=9,title=bad-value::100%25 wrong%0Ahelp: fix it%0Asub/c.cue:3:3: see here\n" +
		"::notice file=sub/c.cue,line=1,col=1,title=limit::one%0A::error::two\n"
	if got := write(t, report.GitHub, report.Options{Prefix: "sub"}, sample()...); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSARIF(t *testing.T) {
	text := write(t, report.SARIF, report.Options{Prefix: "sub", Version: "1.2"}, sample()...)
	run := json5.Parse("", text, &diag.List{}).Get("runs", "0")
	for path, want := range map[string]string{
		"tool.driver.version": "1.2", "tool.driver.rules.1.id": "limit", "results.1.ruleIndex": "1", "results.1.level": "note",
		"tool.driver.rules.1.shortDescription.text":                        "An input is larger, deeper or longer than a stated limit.",
		"results.0.locations.0.physicalLocation.artifactLocation.uri":      "sub/a,%20b.json",
		"results.0.relatedLocations.0.physicalLocation.region.startColumn": "3",
	} {
		if got := run.Get(strings.Split(path, ".")...); got == nil || got.Text != want {
			t.Errorf("%s is %s, want %s", path, got.JSON(), want)
		}
	}
	if empty := write(t, report.SARIF, report.Options{}); !json.Valid([]byte(text)) || strings.Contains(empty, "null") {
		t.Errorf("got %s", empty)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("token: \"a\nb\", headers: {a: [x('y')]}, key = <<E\n1\nE")
	f.Fuzz(func(t *testing.T, text string) {
		if masked := report.Mask(text, nil); strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("the lines of %q changed: %q", text, masked)
		}
		write(t, report.Text, withSource(text), diag.Diagnostic{Pos: diag.Pos{File: "f", Line: 1, Column: len(text) / 2}})
	})
}
