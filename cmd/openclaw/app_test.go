package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/openclaw-go/openclaw"
)

// testProject is a folder in which commands run in process, with a home folder of their own.
type testProject struct {
	t       *testing.T
	dir     string
	environ []string
}

type testOutput struct {
	code           int
	stdout, stderr string
}

func newTestProject(t *testing.T, files map[string]string) *testProject {
	t.Helper()
	home := t.TempDir()
	p := &testProject{t: t, dir: filepath.Join(home, "project"), environ: []string{"HOME=" + home}}
	if err := os.Mkdir(p.dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		p.write(name, text)
	}
	return p
}

func (p *testProject) write(name, text string) {
	p.t.Helper()
	name = filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p *testProject) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(data)
}

func (p *testProject) run(args ...string) testOutput {
	var stdout, stderr strings.Builder
	a := &app{stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr, environ: p.environ, dir: p.dir, bundled: openclaw.Sources}
	code := a.run(p.t.Context(), args)
	return testOutput{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

// want checks the exit code, and that each text is somewhere in the output.
func (o testOutput) want(t *testing.T, code int, texts ...string) testOutput {
	t.Helper()
	if o.code != code {
		t.Errorf("exit code %d, want %d\n%s%s", o.code, code, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("the output lacks %q:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	p := newTestProject(t, nil)
	p.run("version").want(t, exitOK, "openclaw ")
	p.run("vresion").want(t, exitUsage, `unknown command "vresion"`, "version")
	p.run("version", "--loud").want(t, exitUsage, "unknown flag: --loud", "Run 'openclaw version --help'")
	p.run("completion", "bash").want(t, exitOK, "bash completion")
	p.run("completion", "bsh").want(t, exitUsage, `unknown command "bsh" for "openclaw completion"; did you mean "bash"?`)
	p.run("plugins", "nothing").want(t, exitUsage, `unknown command "nothing" for "openclaw plugins"`)
}
