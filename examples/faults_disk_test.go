package examples

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

func wantAnswer(t *testing.T, what string, got answer, status int, parts ...string) {
	t.Helper()
	if got.status != status {
		t.Errorf("%s: got %d %.500s, want %d", what, got.status, got.body, status)
		return
	}
	wantIn(t, got.body, parts...)
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		want(t, what+": Retry-After", got.header.Get("Retry-After"), "5")
	}
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the small disk is a Linux tmpfs")
	}
	// The mount ends with the process, and nobody else sees it.
	const mount = `mount -t tmpfs -o size=4m tmpfs "$0"`
	inside := []string{need(t, "unshare"), "--user", "--map-root-user", "--mount", "sh", "-c"}
	if output, err := exec.Command(inside[0], append(inside[1:], mount, t.TempDir())...).CombinedOutput(); err != nil {
		missing(t, fmt.Sprintf("cannot mount in a user namespace: %v: %s", err, output))
	}
	var calls atomic.Int32
	release := make(chan struct{})
	r := newRig(t, func(w modelWriter, last struct{ Role, Content string }) {
		calls.Add(1)
		select {
		case <-release:
			echoTag(w, last)
		case <-w.ctx.Done():
		}
	})
	r.launch(&r.log, append(inside, mount+` && exec "$@" 2>>"$0/log"`, r.state)...)
	r.root = fmt.Sprintf("/proc/%d/root", r.process.Process.Pid)
	r.await()
	wantAnswer(t, "before", r.write("ann", "#running"), http.StatusAccepted)
	wantAnswer(t, "before", r.write("ann", "#waiting"), http.StatusAccepted)
	eventually(t, "the model's call", func() bool { return calls.Load() == 1 })

	filler := r.root + filepath.Join(r.state, "filler")
	if err := os.WriteFile(filler, make([]byte, 4<<20), 0o600); err == nil {
		t.Fatal("the disk is not full")
	}
	close(release)
	// There are more lines of these than the log's last page has room for.
	for range 30 {
		wantAnswer(t, "a webhook", r.webhook("w", "#refused"), http.StatusServiceUnavailable)
	}
	wantAnswer(t, "a chat", r.ask("s", "#refused"), http.StatusServiceUnavailable, "gateway.sqlite cannot grow", "free some space")
	want(t, "a channel's message", r.write("ann", "#later").status, http.StatusServiceUnavailable)
	wantAnswer(t, "the liveness probe", r.send("/healthz", ""), http.StatusOK)

	check(t, os.Remove(filler))
	wantAnswer(t, "after", r.write("ann", "#later"), http.StatusAccepted)
	r.awaitReplies("ann", "#running", "#waiting", "#later")
	want(t, "calls of the model", calls.Load(), 3)
	r.send("/probe/panic", "")
	log, err := os.ReadFile(r.root + filepath.Join(r.state, "log"))
	check(t, err)
	wantIn(t, string(log), "free some space", "\n"+`{"time"`, "the log could not be written, and lines were lost")
}

func TestADamagedDatabase(t *testing.T) {
	t.Parallel()
	r := newRig(t, echoTag).run()
	wantAnswer(t, "before", r.ask("s", "#first"), http.StatusOK)
	backup := filepath.Join(t.TempDir(), "state.tar.gz")
	r.command("backup", backup)
	r.stop(syscall.SIGTERM)
	whole, err := os.ReadFile(r.database())
	check(t, err)
	const page = 4096
	spoilt := append(bytes.Clone(whole[:page]), bytes.Repeat([]byte("junk"), (len(whole)-page)/4)...)

	r.run()
	overwrite(t, r.database(), spoilt)
	wantAnswer(t, "while it is damaged", r.ask("s", "#refused"), http.StatusServiceUnavailable, "gateway.sqlite is damaged", "restore a backup")
	overwrite(t, r.database(), whole)
	wantAnswer(t, "when it is whole again", r.ask("s", "#second"), http.StatusOK)
	want(t, "history", strings.Join(r.history("s", "user"), " "), "#first #second")
	r.stop(syscall.SIGTERM)

	for _, content := range [][]byte{spoilt, whole[:page+100], {}} {
		check(t, os.WriteFile(r.database(), content, 0o600))
		wantIn(t, r.command("gateway", "--port", "0"), "gateway.sqlite is damaged", "restore a backup")
		after, err := os.ReadFile(r.database())
		check(t, err)
		want(t, "the file is as it was", bytes.Equal(after, content), true)
	}
	// A start does not read the sessions, and the doctor does.
	whole[bytes.LastIndex(whole, []byte("agent:main:s"))]++
	check(t, os.WriteFile(r.database(), whole, 0o600))
	wantIn(t, r.command("doctor", "--port", "0"), "failed   store: ", "is damaged")

	r.command("restore", "--force", backup)
	want(t, "history after the restore", strings.Join(r.run().history("s", "user"), " "), "#first")
}

// overwrite never shortens the file, as a fault of the disk would not.
func overwrite(t *testing.T, path string, content []byte) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	check(t, err)
	_, err = file.Write(content)
	check(t, err)
	check(t, file.Close())
}

func TestTwoGatewaysOnOneStateFolder(t *testing.T) {
	t.Parallel()
	r := newRig(t, echoTag).run()
	wantIn(t, r.command("gateway", "--port", "0"), "another gateway is already using "+r.state, "OPENCLAW_STATE_DIR")
	want(t, "the first one's reply to its own command", r.command("agent", "-m", "#hello"), "#hello")
	r.kill()
	want(t, "history in the next one", strings.Join(r.run().history("main", "assistant"), " "), "#hello")
}

func TestTheLogIsJSONWithoutSecrets(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(w modelWriter, _ struct{ Role, Content string }) {
		http.Error(w, `{"error":{"message":"what is `+hookToken+`?"}}`, http.StatusBadRequest)
	}).run()
	r.send("/probe/panic?card-4111", "")
	wantAnswer(t, "a chat", r.ask("s", "#card-4111"), http.StatusBadGateway, "what is [secret]?")
	want(t, "history", strings.Join(r.history("s", "user"), " "), "#[secret]")
	r.stop(syscall.SIGTERM)
	wantIn(t, r.log.String(), "a library says Bearer [secret]", "Bearer [secret] [secret]", "/plugin.go:", "what is [secret]?")
	for line := range strings.Lines(r.log.String()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, token) || strings.Contains(line, hookToken) || strings.Contains(line, "card-4111") {
			t.Errorf("the log has the line %s", line)
		}
	}
}

func TestTheLogsReaderGoesAway(t *testing.T) {
	t.Parallel()
	r := newRig(t, echoTag)
	reader, writer, err := os.Pipe()
	check(t, err)
	defer writer.Close()
	r.launch(writer)
	r.await()
	check(t, reader.Close())
	r.send("/probe/panic", "")
	wantAnswer(t, "a chat", r.ask("s", "#hello"), http.StatusOK, "#hello")
}
