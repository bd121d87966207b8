package gateway_test

import (
	"context"
	"database/sql"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/runtime/gateway"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
)

func wantCommand(t *testing.T, g *gt.Gateway, arguments string, status int, parts ...string) {
	t.Helper()
	got, output := g.Command(strings.Fields(arguments)...)
	want(t, "status of "+arguments+"\n"+output, got, status)
	wantIn(t, output, parts...)
}

func TestDoctor(t *testing.T) {
	g := gt.New(t, gt.Project{TCP: true})
	wantCommand(t, g, "doctor --port 0", 0, "ok       model fake/first: answers", "ok       port: free", "the first start makes it")
	entries, _ := os.ReadDir(g.StateDir)
	want(t, "files that doctor left", len(entries), 0)
	g.Start()
	wantCommand(t, g, "doctor --json", 0, "held by the running gateway")

	sick := gt.New(t, gt.Project{
		Config: `{hooks: {enabled: true, token: "${HOOK_TOKEN}"}}`,
		Files:  map[string]string{"skills/tides/SKILL.md": "---\ndescription: d\nmetadata:\n  openclaw: {requires: {bins: [absent-program]}}\n---\n"},
	})
	sick.Model.Script(func(context.Context, plugin.ModelRequest) (plugin.Message, error) {
		return plugin.Message{}, &plugin.ModelError{Kind: plugin.FailureUnreachable, Message: "nobody listens"}
	})
	want(t, "error", os.WriteFile(filepath.Join(sick.StateDir, "workspace"), nil, 0o600), nil)
	wantCommand(t, sick, "doctor --port "+portOf(g.URL), 1,
		"failed   secrets", "HOOK_TOKEN (hooks.token)", "failed   skill tides: it is left out for want of the program absent-program",
		"failed   workspace of main", "failed   model fake/first", "nobody listens", "failed   port")
}

func portOf(url string) string { return url[strings.LastIndex(url, ":")+1:] }

func TestAnotherServerOnAKilledGatewaysPortIsNotTakenForIt(t *testing.T) {
	for name, c := range map[string]struct {
		status      int
		body, start string
	}{
		"a page":        {http.StatusOK, "<html>", "http"},
		"no body":       {http.StatusNotImplemented, "", "http"},
		"other JSON":    {http.StatusNotFound, `{"detail": "Not Found"}`, "http"},
		"another API":   {http.StatusNotFound, `{"error": {"message": "no route"}}`, "http"},
		"a gateway":     {http.StatusUnauthorized, `{"error": {"message": "Unauthorized"}}`, "http"},
		"one of no TLS": {http.StatusOK, "", "https"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}))
			defer server.Close()
			g := gt.Start(t, gt.Project{})
			g.Ask("hello")
			g.Stop()
			leaveContact(t, g, c.start+strings.TrimPrefix(server.URL, "http"))
			wantCommand(t, g, "doctor --port "+portOf(server.URL), 1, "failed   port", "ok       store")
			wantCommand(t, g, "gateway --port "+portOf(server.URL), 1, "--port picks another")
			wantCommand(t, g, "sessions list", 0, "agent:main:main")
			archive := filepath.Join(t.TempDir(), "state.tar.gz")
			wantCommand(t, g, "backup "+archive, 0)
			wantCommand(t, g, "restore --force "+archive, 0, "Restored")
		})
	}
}

func leaveContact(t *testing.T, g *gt.Gateway, url string) {
	t.Helper()
	want(t, "error", os.WriteFile(filepath.Join(g.StateDir, "compiled", "gateway.json"), records.Encode(gateway.Contact{URL: url}), 0o600), nil)
}

func TestACallWhoseAnswerBreaksOffIsNotMadeAgain(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, `{"ok": tr`)
	}))
	defer server.Close()
	g := gt.Start(t, gt.Project{})
	g.Stop()
	leaveContact(t, g, server.URL)
	wantCommand(t, g, "agent -m hello", 1, "did not answer")
	want(t, "model calls", len(g.Model.Requests()), 0)
	wantCommand(t, g, "restore --force state.tar.gz", 1, "did not answer", "delete compiled/gateway.json")
	wantCommand(t, g, "doctor --port "+portOf(server.URL), 1, "failed   port")
}

func TestASecondGatewayOnTheSamePortNamesTheFolder(t *testing.T) {
	g := gt.Start(t, gt.Project{TCP: true})
	wantCommand(t, g, "gateway --port "+portOf(g.URL), 1, "another gateway is already using "+g.StateDir)

	copied := gt.New(t, gt.Project{})
	want(t, "error", os.CopyFS(copied.StateDir, os.DirFS(g.StateDir)), nil)
	wantCommand(t, copied, "gateway --port "+portOf(g.URL), 1, "--port picks another")
}

func TestAnEnvFileThatCannotBeReadIsNotPassedOver(t *testing.T) {
	g := gt.New(t, gt.Project{})
	absent := filepath.Join(t.TempDir(), "absent")
	for _, command := range []string{"backup " + absent + ".tar.gz", "sessions list", "store export -", "doctor", "gateway"} {
		wantCommand(t, g, command+" --env-file "+absent, 1, "cannot use --env-file", absent)
	}
}

func TestBackupWhileRunningAndRestoreElsewhere(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "state.tar.gz")
	g := gt.Start(t, gt.Project{TCP: true})
	g.Ask("before the backup")
	g.UseTool("write", `{"path": "memory/a.md", "content": "a note"}`)
	wantCommand(t, g, "backup "+archive, 0)
	wantCommand(t, g, "backup "+archive, 1, "file exists")
	wantCommand(t, g, "restore --force "+archive, 1, "stop it first")

	elsewhere := gt.New(t, gt.Project{})
	wantCommand(t, elsewhere, "restore "+archive, 0, "Restored")
	elsewhere.Start()
	wantIn(t, elsewhere.UseTool("read", `{"path": "memory/a.md"}`), "a note")
	wantIn(t, gt.Transcript(elsewhere.Model.Last()), "before the backup")

	g.UseTool("write", `{"path": "memory/a.md", "content": "a later note"}`)
	g.Stop()
	wantCommand(t, g, "restore "+archive, 1, "--force")
	wantCommand(t, g, "restore --force "+archive, 0, "compiled.before-restore-", "a.md.before-restore-")
	kept, _ := filepath.Glob(filepath.Join(g.StateDir, "workspace", "memory", "a.md.before-restore-*"))
	later, err := os.ReadFile(strings.Join(kept, ""))
	want(t, "error", err, nil)
	want(t, "the file that was in the way", string(later), "a later note")
}

func TestNewerOrDamagedStateIsRefusedUntouched(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "state.tar.gz")
	newer := gt.Start(t, gt.Project{})
	newer.Stop()
	database := filepath.Join(newer.StateDir, "compiled", "plugins", "sqlite", "gateway.sqlite")
	db, err := sql.Open("sqlite", database)
	want(t, "error", err, nil)
	_, err = db.Exec("PRAGMA user_version = 99")
	want(t, "error", err, nil)
	want(t, "error", db.Close(), nil)
	before, _ := os.ReadFile(database)
	if err := newer.TryStart(); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("the start gave %v", err)
	}
	after, _ := os.ReadFile(database)
	want(t, "the database is unchanged", string(before) == string(after), true)
	wantCommand(t, newer, "backup "+archive, 0)

	g := gt.Start(t, gt.Project{})
	g.Ask("precious")
	g.Stop()
	wantCommand(t, g, "restore --force "+archive, 1, "cannot use the state in it", "newer")
	whole, _ := os.ReadFile(archive)
	for text, cause := range map[string]string{string(whole[:len(whole)-4]): "damaged or cut short", "plain text": "not a gateway's backup"} {
		want(t, "error", os.WriteFile(archive, []byte(text), 0o600), nil)
		wantCommand(t, g, "restore --force "+archive, 1, cause)
	}
	wantCommand(t, g, "sessions history", 0, "precious")
	entries, _ := os.ReadDir(g.StateDir)
	want(t, "entries of the state folder", len(entries), 2)
}
