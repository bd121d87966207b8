package examples

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	token = "example-token-8c41f07d2b"
	// patience is only ever used up by a test that fails.
	patience = 2 * time.Minute
)

// cli is the compiler, alone in a folder of its own.
var cli string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "openclaw-cli-")
	if err != nil {
		panic(err)
	}
	cli = filepath.Join(dir, "openclaw")
	status := 1
	if output, err := exec.Command("go", "build", "-o", cli, "../cmd/openclaw").CombinedOutput(); err != nil {
		fmt.Printf("cannot build the CLI: %v\n%s", err, output)
	} else {
		status = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

// need returns a program that a test cannot do without.
func need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing(t, program+" is not installed")
	}
	return path
}

func missing(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// project is a scratch copy of an example.
type project struct {
	t   *testing.T
	dir string
}

// example copies the named folder; "" gives an empty project.
func example(t *testing.T, name string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	if name != "" {
		check(t, os.CopyFS(p.dir, os.DirFS(name)))
	}
	return p
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p project) write(name, text string) {
	p.t.Helper()
	check(p.t, os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
	check(p.t, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o644))
}

func (p project) edit(name, old, replacement string) {
	p.t.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	check(p.t, err)
	wantIn(p.t, string(text), old)
	p.write(name, strings.Replace(string(text), old, replacement, 1))
}

// try runs the CLI in the project.
func (p project) try(args ...string) (string, error) {
	command := exec.Command(cli, args...)
	command.Dir = p.dir
	output, err := command.CombinedOutput()
	return string(output), err
}

func (p project) run(args ...string) string {
	p.t.Helper()
	output, err := p.try(args...)
	if err != nil {
		p.t.Fatalf("openclaw %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return output
}

// build returns the project's gateway, and deletes the project.
func (p project) build(env ...string) *gateway {
	p.t.Helper()
	binary := filepath.Join(p.t.TempDir(), "gateway")
	p.run("build", "-o", binary)
	return p.gatewayAt(binary, env...)
}

// gatewayAt is build for a binary that has been built.
func (p project) gatewayAt(binary string, env ...string) *gateway {
	p.t.Helper()
	g := &gateway{t: p.t, binary: binary, state: p.t.TempDir(), model: newModel(p.t)}
	check(p.t, os.RemoveAll(p.dir))
	g.env = append([]string{
		"PATH=" + os.Getenv("PATH"), "OPENCLAW_STATE_DIR=" + g.state, "MODEL_URL=" + g.model.url,
		"GATEWAY_TOKEN=" + token, "OPENCLAW_GATEWAY_TOKEN=" + token,
	}, env...)
	p.t.Cleanup(func() {
		g.stop(syscall.SIGKILL)
		if p.t.Failed() {
			p.t.Logf("the gateway's log:\n%s", g.log.String())
		}
	})
	return g
}

// gateway is a built binary.
type gateway struct {
	t                  *testing.T
	binary, state, url string
	env                []string
	model              *model
	process            *exec.Cmd
	log                lockedBuffer
}

// start runs the gateway, under the wrapper command if one is given.
func (g *gateway) start(wrapper ...string) *gateway {
	g.t.Helper()
	earlier := len(g.log.String())
	args := append(wrapper, g.binary, "gateway", "--port", "0")
	g.process = exec.Command(args[0], args[1:]...)
	g.process.Env, g.process.Stderr = g.env, &g.log
	check(g.t, g.process.Start())
	ready := regexp.MustCompile(`the gateway is ready" url=(\S+) |(gateway: .*)`)
	var found []string
	eventually(g.t, "the start", func() bool {
		found = ready.FindStringSubmatch(g.log.String()[earlier:])
		return found != nil
	})
	if g.url = found[1]; g.url == "" {
		g.t.Fatal(found[2])
	}
	return g
}

// stop returns the exit status.
func (g *gateway) stop(signal syscall.Signal) int {
	if g.process == nil {
		return -1
	}
	_ = g.process.Process.Signal(signal)
	_ = g.process.Wait()
	defer func() { g.process = nil }()
	return g.process.ProcessState.ExitCode()
}

// command runs another command of the binary and returns all that it printed.
func (g *gateway) command(args ...string) string {
	command := exec.Command(g.binary, args...)
	command.Env = g.env
	output, _ := command.CombinedOutput()
	return strings.TrimSpace(string(output))
}

// request sends the token, then the headers given as name and value in turn. A body makes it a POST.
func (g *gateway) request(path, body string, headers ...string) (int, string) {
	g.t.Helper()
	request, err := http.NewRequest(map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""], g.url+path, strings.NewReader(body))
	check(g.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	check(g.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(g.t, err)
	return response.StatusCode, string(answer)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\ngot  %v\nwant %v", what, got, want)
	}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
