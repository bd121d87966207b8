package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const ownModule = "github.com/openclaw-go/openclaw"

// importRule limits the packages under a folder. Lists hold path prefixes, relative to the module for its own packages.
type importRule struct {
	under string
	// own lists all of this module's packages that may be reached, beside those under the same folder.
	own []string
	// standardOnly forbids every other module; never forbids some.
	standardOnly bool
	never        []string
}

// heavy are the compiler's libraries, which must stay out of a gateway.
var heavy = []string{
	"cuelang.org", "github.com/hashicorp", "github.com/zclconf", "github.com/goccy/go-yaml", "go.yaml.in", "gopkg.in/yaml",
	"github.com/dave/jennifer", "golang.org/x/tools", "github.com/santhosh-tekuri", "github.com/evanw/esbuild",
}

// importRules is the table of docs/architecture.md. The first rule that fits a package applies.
var importRules = []importRule{
	{under: "schema/internal", own: []string{"schema"}},
	{under: "schema", standardOnly: true},
	{under: "runtime/plugin", standardOnly: true},
	{under: "runtime/plan", own: []string{"schema"}, standardOnly: true},
	{under: "runtime/js/thirdparty/generate", own: []string{"runtime/js/thirdparty"}},
	{under: "runtime/js", own: []string{"schema", "runtime"}, never: append([]string{ownModule + "/schema/keys"}, heavy...)},
	// Only generated code imports the engine, so a gateway with no TypeScript plugin is without it.
	{under: "runtime", own: []string{"schema"}, never: append([]string{ownModule + "/schema/keys", ownModule + "/runtime/js", "modernc.org/quickjs"}, heavy...)},
	{under: "plugins/*", own: []string{"runtime/plugin", "plugins/internal"}, never: heavy},
	{under: "compiler", own: []string{"schema", "runtime/plan", "runtime/plugin"}},
	// The bridge, with which the build runs a plugin's register, brings parts of the runtime with it.
	{under: "codegen/typescript", own: []string{"schema", "compiler/diag", "runtime"}},
	{under: "codegen", own: []string{"schema", "runtime/plan", "compiler/diag", "runtime/js/thirdparty"}},
	{under: "examples", own: []string{"runtime/plugin"}},
	{under: "cmd/openclaw", own: []string{""}},
}

func inside(prefix, name string) bool {
	return prefix == "" || name == prefix || strings.HasPrefix(name, prefix+"/")
}

func insideAny(prefixes []string, name string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return inside(prefix, name) })
}

// forbiddenImports returns the dependencies that a package of this module may not have.
func forbiddenImports(name string, dependencies []string) (forbidden []string) {
	for _, rule := range importRules {
		if parts := strings.Split(name, "/"); rule.under == "plugins/*" && len(parts) > 1 {
			rule.under = path.Join("plugins", parts[1])
		}
		if !inside(rule.under, name) {
			continue
		}
		for _, dependency := range dependencies {
			own, isOwn := strings.CutPrefix(dependency+"/", ownModule+"/")
			own = strings.TrimSuffix(own, "/")
			foreign := !isOwn && strings.Contains(strings.Split(dependency, "/")[0], ".")
			if isOwn && !inside(rule.under, own) && !insideAny(rule.own, own) || foreign && rule.standardOnly || insideAny(rule.never, dependency) {
				forbidden = append(forbidden, dependency)
			}
		}
		return forbidden
	}
	return []string{"anything: no rule covers it"}
}

func goList(t *testing.T, format string) map[string][]string {
	t.Helper()
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join `+format+` " "}}`, ownModule+"/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		if name, below := strings.CutPrefix(fields[0], ownModule+"/"); below {
			packages[name] = fields[1:]
		}
	}
	return packages
}

func TestImportRulesHold(t *testing.T) {
	for name, dependencies := range goList(t, ".Deps") {
		if forbidden := forbiddenImports(name, dependencies); len(forbidden) > 0 {
			t.Errorf("%s may not depend on %s", name, strings.Join(forbidden, ", "))
		}
		if path.Base(name) == "runtime" {
			t.Errorf("%s hides the standard library's package of that name", name)
		}
	}
}

func TestImportRulesCatchABreach(t *testing.T) {
	for name, dependency := range map[string]string{
		"runtime/turns": ownModule + "/plugins/sqlite", "runtime/agent": "cuelang.org/go/cue", "runtime/plugin": "github.com/spf13/cobra",
		"plugins/files": ownModule + "/plugins/exec", "plugins/exec": ownModule + "/runtime/plan", "codegen": ownModule + "/compiler", "tools": "fmt",
		"runtime/cli": ownModule + "/runtime/js/bridge", "runtime/js/bridge": "github.com/evanw/esbuild/pkg/api", "compiler/plugins": ownModule + "/runtime/js/engine",
	} {
		if len(forbiddenImports(name, []string{dependency})) == 0 {
			t.Errorf("%s was allowed to depend on %s", name, dependency)
		}
	}
}

func TestTheCompilerCannotReachTheOutsideWorld(t *testing.T) {
	for name, imports := range goList(t, ".Imports") {
		for _, imported := range imports {
			// compiler/source adapts the machine's file system to fs.FS, for the CLI to pass in.
			reaches := slices.Contains([]string{"net", "net/http", "os/exec", "os/user"}, imported) || imported == "os" && name != "compiler/source"
			if inside("compiler", name) && reaches {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}
