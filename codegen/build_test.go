package codegen

import (
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/joho/godotenv"

	"github.com/openclaw-go/openclaw/codegen/gomodule"
	"github.com/openclaw-go/openclaw/codegen/testdata/cli"
	"github.com/openclaw-go/openclaw/codegen/toolchain"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

var bundled = plan.Code{ID: "used", Bundled: "plugins/used"}

func awkwardText(random *rand.Rand) string {
	pieces := []string{
		"a", " ", "`", `"`, "'", `\`, "\n", "\r", "\t", "\x00", "\xff", "\ufeff", "\u2028", "é", "n",
		"$", "${HOME}", "$(id)", "#", "=", "%s", "*/", "//go:embed x", `"}; func init() { panic(1) }`,
	}
	var text string
	for range random.IntN(6) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

// fill sets everything below v. Unless full, lists, maps and pointers are nil or empty at random.
func fill(v reflect.Value, random *rand.Rand, full bool) {
	size := 2
	if !full {
		size = random.IntN(4) - 1
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		v.SetString(awkwardText(random))
	case kind == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.CanInt():
		v.SetInt([]int64{0, -1, 7, math.MaxInt32}[random.IntN(4)])
	case v.CanUint():
		v.SetUint(random.Uint64N(256))
	case v.CanFloat():
		v.SetFloat([]float64{0, 1, -0.1, 1e21, math.SmallestNonzeroFloat64}[random.IntN(5)])
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, random, full)
		}
	case size < 0:
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		quoted, _ := json.Marshal(awkwardText(random))
		v.SetBytes(quoted)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random, full)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), size, size))
		for i := range size {
			fill(v.Index(i), random, full && i == 0)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for i := range size {
			element := reflect.New(v.Type().Elem()).Elem()
			fill(element, random, full && i == 0)
			v.SetMapIndex(reflect.ValueOf(string(rune('a'+i))+awkwardText(random)).Convert(v.Type().Key()), element)
		}
	}
}

func TestTheGatewayHoldsExactlyThePlanAndFiles(t *testing.T) {
	f := newFixture(t, nil)
	f.Version = "v1\n`\""
	build := linking()
	target := build.Plan.Target
	fill(reflect.ValueOf(build.Plan).Elem(), rand.New(rand.NewPCG(1, 2)), true)
	build.Plan.Target = target
	build.Files = []plan.File{
		{Name: "skills/a/run é.sh", Executable: true, Data: []byte("#!/bin/sh\n")},
		{Name: "skills/a/.hidden", Data: []byte{0xff, 0}},
	}
	check(t, f.build(build))

	got, want := strings.Split(f.ask("plan"), "\n"), strings.Split(cli.Dump(build.Plan), "\n")
	for i, line := range want {
		if i >= len(got) || got[i] != line {
			t.Fatalf("the compiled Plan differs at %s", line)
		}
	}
	wantEqual(t, f.ask("version"), f.Version)
	description, files, _ := strings.Cut(f.ask("files"), "\n")
	wantEqual(t, strings.Fields(description)[0], "description.json")
	wantEqual(t, files, "skills/a/.hidden 644 \"\\xff\\x00\"\nskills/a/run é.sh 755 \"#!/bin/sh\\n\"\n")
}

func TestBytesDependOnNeitherFolderNorGoSettings(t *testing.T) {
	files := map[string]string{
		"bare/bare.go": pluginSource("bare", "", `"bare"`),
		"own/own.go":   pluginSource("own", "", `"own"`),
		"own/go.mod":   "module example.com/own\n\ngo 1.26\n",
	}
	first, second := newFixture(t, files), anotherFixture(t, files)
	second.write(map[string]string{"env": "GOFLAGS=-race\nGOAMD64=v3\nGOEXPERIMENT=jsonv2\n", "go.work": "go 1.26\n"})
	second.Environ = append(second.Environ, "GOENV="+second.Path("env"), "GOWORK="+second.Path("go.work"),
		"GOFLAGS=-modcacherw -gcflags=-N", "CGO_ENABLED=1", "GOOS=plan9", "GOARM64=v9.0", "GOFIPS140=latest", "GO111MODULE=off")
	for _, f := range []*fixture{first, second} {
		check(t, f.build(linking(bundled, f.local("bare"), f.local("own"))))
	}
	wantEqual(t, second.ask("tools"), "used: bundled\nbare: bare\nown: own\n")
	binary := readFile(t, first.binary())
	if binary != readFile(t, second.binary()) {
		t.Error("two builds of one project differ")
	}
	if strings.Contains(binary, "switched off") || strings.Contains(binary, first.root) {
		t.Error("the binary holds a plugin that was not chosen, or a path of this machine")
	}
}

func TestKeptModuleIsSmallHoldsNoSecretAndBuilds(t *testing.T) {
	f := newFixture(t, map[string]string{"bare/bare.go": pluginSource("bare", "", `"bare"`), "bare/.env": "KEY=planted"})
	output := Output{Binary: f.binary(), Keep: f.Path("kept")}
	build := linking(bundled, f.local("bare"))
	build.Secrets = map[string]string{"TOKEN": "planted"}
	check(t, f.Build(t.Context(), build, output))

	kept := gomodule.Files{}
	check(t, kept.Read(os.DirFS(output.Keep), "."))
	for name, data := range kept {
		if strings.HasSuffix(name, "_test.go") || strings.Contains(name, "unused") || strings.Contains(string(data), "planted") || strings.Contains(string(data), f.root) {
			t.Errorf("%s is not needed, or holds a secret or a path of this machine", name)
		}
	}
	wantEqual(t, strings.Replace(string(kept["main.go"]), runtime.GOOS+" GOARCH="+runtime.GOARCH, "linux GOARCH=amd64", 1), readFile(t, "testdata/main.go.golden"))
	// These settings only let the test reuse what Go has cached.
	plain := exec.Command("go", append([]string{"build", "-o", f.Path("plain")}, toolchain.CompileFlags(nil)...)...)
	plain.Dir, plain.Env = output.Keep, append(f.Environ, "CGO_ENABLED=0", "GOFLAGS=-buildvcs=false", "GOWORK=off")
	if out, err := plain.CombinedOutput(); err != nil {
		t.Fatalf("go build in the kept module: %v\n%s", err, out)
	}
	if info, err := os.Stat(SecretsFile(f.binary())); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the secrets file is %v, %v", info, err)
	}

	f.write(map[string]string{"kept/NOTES.md": "mine"})
	check(t, f.Build(t.Context(), linking(bundled), output))
	wantEqual(t, readFile(t, f.Path("kept/NOTES.md")), "mine")
	for _, stale := range []string{SecretsFile(f.binary()), f.Path("kept/modules")} {
		if _, err := os.Stat(stale); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is left from the earlier build", stale)
		}
	}
}

// cancelAt cancels a build when a step starts.
type cancelAt struct {
	step   string
	cancel func()
}

func (c cancelAt) Write(p []byte) (int, error) {
	if strings.Contains(string(p), c.step) {
		c.cancel()
	}
	return len(p), nil
}

func TestFailedOrInterruptedBuildChangesNothing(t *testing.T) {
	f := newFixture(t, map[string]string{"bad/bad.go": pluginSource("bad", "", `"é" + missing`)})
	good := linking(bundled)
	good.Secrets = map[string]string{"TOKEN": "first"}
	check(t, f.build(good))
	before := gomodule.Files{}
	check(t, before.Read(os.DirFS(f.root), "."))

	wantError(t, f.build(linking(f.local("bad"))), "bad/bad.go:15:27: undefined: missing", "go-compile")
	ctx, cancel := context.WithCancel(t.Context())
	f.Progress = cancelAt{"Compiling", cancel}
	if err := f.Build(ctx, linking(), Output{Binary: f.binary()}); !errors.Is(err, context.Canceled) {
		t.Errorf("the interrupted build gave %v", err)
	}
	if entries, _ := os.ReadDir(f.root); !before.AreIn(f.root) || len(entries) != 3 {
		t.Errorf("the folder changed: %v", entries)
	}
}

func TestOutputReplacesOnlyAnEarlierBuild(t *testing.T) {
	f := newFixture(t, map[string]string{"openclaw.json": "{}", "skills/a/SKILL.md": "", "mine/go.mod": "module mine\n", "odd.secrets.env/x": ""})
	self, err := os.Executable()
	check(t, err)
	for _, test := range []struct{ binary, keep, want string }{
		{"openclaw.json", "", "exists and is not a gateway"},
		{f.Display(self), "", "exists and is not a gateway"},
		{"skills", "", "is a folder"},
		{"odd", "", "odd.secrets.env is a folder"},
		{"openclaw.json/gateway", "", "cannot write"},
		{"gateway", "skills", "holds files that openclaw did not generate"},
		{"gateway", "mine", "holds files that openclaw did not generate"},
		{"gateway", "openclaw.json", "is not a folder"},
		{"new/gateway", "new", "must lie apart"},
	} {
		output := Output{Binary: f.Path(test.binary)}
		if test.keep != "" {
			output.Keep = f.Path(test.keep)
		}
		wantError(t, f.Build(t.Context(), linking(), output), test.want)
	}
}

func TestBuildTagsReachTheCompiler(t *testing.T) {
	f := newFixture(t, map[string]string{
		"tagged/tagged.go": pluginSource("tagged", "", "flavour"),
		"tagged/with.go":   "//go:build goolm\n\npackage tagged\n\nconst flavour = \"with the tag\"\n",
	})
	code := f.local("tagged")
	code.Tags = []string{"goolm"}
	check(t, f.build(linking(code)))
	wantEqual(t, f.ask("tools"), "tagged: with the tag\n")
	info, err := buildinfo.ReadFile(f.binary())
	check(t, err)
	for _, setting := range []string{"-tags=goolm", "-trimpath=true", "CGO_ENABLED=0"} {
		if !strings.Contains(info.String(), setting) {
			t.Errorf("the binary was not built with %s:\n%s", setting, info)
		}
	}

	code.Tags = []string{"two words"}
	wantError(t, f.build(linking(code)), `tagged/openclaw.plugin.json:1:1: "two words" cannot be a build tag`)
}

func TestMissingOrOldGoIsSaidAtOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the old go command is a shell script")
	}
	// Not parallel: a program cannot start while another test's child still has its file open.
	f := anotherFixture(t, map[string]string{"old/go": "#!/bin/sh\necho go version go1.21.5 linux/amd64\n"})
	check(t, os.Chmod(f.Path("old/go"), 0o755))
	f.Environ = []string{"PATH=" + f.root}
	wantError(t, f.build(linking()), "needs Go 1.26.0 or newer, and there is no go command on PATH")
	f.Environ = []string{"PATH=" + f.Path("old")}
	wantError(t, f.build(linking()), "needs Go 1.26.0 or newer, and "+filepath.Join(f.root, "old", "go")+" is go1.21.5", "GOTOOLCHAIN=go1.26.0")
}

func TestAnySecretSurvivesItsFile(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		secrets := map[string]string{"A": awkwardText(random), "HOME": awkwardText(random), "Z_9": awkwardText(random)}
		got, err := godotenv.UnmarshalBytes(encodeSecrets(secrets))
		if err != nil || !maps.Equal(got, secrets) {
			t.Fatalf("%q came back as %q, %v", secrets, got, err)
		}
	}
	plain := strings.Split(string(encodeSecrets(map[string]string{"B": "sk-1", "A": "x y"})), "\n")
	if want := []string{"A='x y'", "B='sk-1'", ""}; !slices.Equal(plain[1:], want) {
		t.Errorf("got %q, want %q", plain[1:], want)
	}
}
