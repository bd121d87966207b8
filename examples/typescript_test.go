package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"syscall"
	"testing"
)

// programsIn returns the name of each program that a trace of execve shows, with its process.
func programsIn(t *testing.T, trace string) map[string]int {
	t.Helper()
	calls, err := os.ReadFile(trace)
	check(t, err)
	programs := map[string]int{}
	for _, call := range regexp.MustCompile(`(?m)^(\d+) +execve\("([^"]*)"`).FindAllStringSubmatch(string(calls), -1) {
		programs[filepath.Base(call[2])], _ = strconv.Atoi(call[1])
	}
	return programs
}

func TestTypeScriptNeedsNoNode(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("strace is for Linux")
	}
	trace := filepath.Join(t.TempDir(), "trace")
	strace := []string{need(t, "strace"), "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=execve", "-e", "signal=none"}

	p := example(t, "typescript")
	built := filepath.Join(t.TempDir(), "gateway")
	build := exec.Command(strace[0], append(strace[1:], cli, "build", "--sbom", "-o", built)...)
	build.Dir = p.dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("openclaw build: %v\n%s", err, output)
	}
	if programs := programsIn(t, trace); programs["go"] == 0 || programs["node"]+programs["npm"]+programs["npx"] != 0 {
		t.Errorf("the build started %v", programs)
	}
	sbom, err := os.ReadFile(built + ".cdx.json")
	check(t, err)
	wantIn(t, string(sbom), "pkg:npm/%40sinclair/typebox@", "pkg:npm/commander@", "pkg:golang/modernc.org/quickjs@")

	g := p.gatewayAt(built).start(strace...)
	wantIn(t, g.command("agent", "-m", `call define {"term": "slo"}`), "SLO: service level objective (Platform)")
	wantIn(t, g.command("agent", "-m", `call define {"term": "rpo"}`), "the glossary lacks rpo", "src/terms.ts:8")
	want(t, "the command", g.command("agent", "-m", "/define mttr"), "MTTR: mean time to recovery")
	wantIn(t, g.command("agent", "-m", "/new"), "Try /define SLO.")

	pid := programsIn(t, trace)["gateway"]
	if pid == 0 {
		t.Fatal("the trace lacks the gateway's own start")
	}
	traced, err := os.FindProcess(pid)
	check(t, err)
	check(t, traced.Signal(syscall.SIGTERM))
	g.stop(syscall.Signal(0))
	want(t, "programs that the gateway's process started, with itself", len(programsIn(t, trace)), 1)
}
