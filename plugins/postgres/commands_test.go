package postgres

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
	"github.com/openclaw-go/openclaw/runtime/cli"
)

// TestMain lets the test's binary stand for a gateway on SQLite, which `store copy` runs.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "store" {
		built, _, err := gt.Compile(gt.Project{Bare: true, Config: "{}"})
		if err != nil {
			panic(err)
		}
		cli.Main(built)
	}
	m.Run()
}

func onPostgres(url string) gt.Project {
	return gt.Project{
		Config:  `{plugins: {slots: {store: "postgres"}, entries: {postgres: {config: {url: "${DATABASE_URL}"}}}}}`,
		Bundled: cli.Plugins{"postgres": Register}, Env: []string{"DATABASE_URL=" + url}, TCP: true,
	}
}

func wantCommand(t *testing.T, g *gt.Gateway, line string, status int, parts ...string) {
	t.Helper()
	got, output := g.Command(strings.Fields(line)...)
	if got != status || strings.Contains(output, postgrestest.Password) {
		t.Fatalf("%s: got the status %d, want %d:\n%s", line, got, status, output)
	}
	for _, part := range parts {
		if !strings.Contains(output, part) {
			t.Errorf("%s: %q is missing from:\n%s", line, part, output)
		}
	}
}

func wantRemembered(t *testing.T, g *gt.Gateway, text string) {
	t.Helper()
	g.Start()
	defer g.Stop()
	g.Ask("and now?")
	if seen := gt.Transcript(g.Model.Last()); !strings.Contains(seen, text) {
		t.Errorf("%q is missing from:\n%s", text, seen)
	}
}

// commands follows a gateway from SQLite to PostgreSQL, through a backup, and back.
func commands(t *testing.T, c *cluster) {
	self, err := os.Executable()
	check(t, err)
	files := t.TempDir()
	old := gt.Start(t, gt.Project{TCP: true})
	old.Ask("said on SQLite")
	wantCommand(t, old, "backup "+files+"/sqlite.tar.gz", 0)

	url := c.Database(t)
	moving := onPostgres(url)
	wantCommand(t, gt.New(t, moving), "store copy "+self, 1, "there is no state to export", "nothing was copied")
	mover := gt.New(t, gt.Project{})
	mover.StateDir = old.StateDir
	check(t, mover.Rebuild(moving))
	wantCommand(t, mover, "store copy "+self, 1, "another gateway is already using", "nothing was copied")
	old.Stop()
	source := filepath.Join(old.StateDir, "compiled", "plugins", "sqlite", "gateway.sqlite")
	before, err := os.ReadFile(source)
	check(t, err)
	wantCommand(t, mover, "store copy "+self, 0, "Copied and verified 1 sessions, 2 transcript entries")
	wantCommand(t, mover, "store copy "+self, 1, "the store is not empty, and was left as it is")
	after, err := os.ReadFile(source)
	want(t, "the source is as it was", err == nil && string(before) == string(after), true)
	wantRemembered(t, gt.New(t, onPostgres(url)), "said on SQLite")

	replica := gt.Start(t, onPostgres(url))
	wantCommand(t, replica, "gateway --port 0", 1, "another gateway is already using "+replica.StateDir)
	wantCommand(t, replica, "status", 0, "The gateway has run for")
	replica.Stop()

	wantCommand(t, gt.New(t, onPostgres(url)), "backup "+files+"/postgres.tar.gz", 0)
	wantCommand(t, gt.New(t, onPostgres(url)), "restore "+files+"/postgres.tar.gz", 1, "use an empty database, or --files-only")
	wantCommand(t, gt.New(t, onPostgres(url)), "restore --files-only "+files+"/postgres.tar.gz", 0, "Restored")
	wantCommand(t, gt.New(t, gt.Project{}), "restore "+files+"/postgres.tar.gz", 1, "it was made with the store postgres")
	restored := gt.New(t, onPostgres(c.Database(t)))
	wantCommand(t, restored, "restore "+files+"/sqlite.tar.gz", 1, "it was made with the store sqlite")
	wantCommand(t, restored, "restore "+files+"/postgres.tar.gz", 0, "Put 1 sessions, 4 transcript entries")

	wantCommand(t, restored, "store export "+files+"/all", 0, "Wrote 1 sessions")
	wantCommand(t, restored, "store export "+files+"/all", 1, "file exists")
	back := gt.New(t, gt.Project{})
	wantCommand(t, back, "store import "+files+"/sqlite.tar.gz", 1, "it is not the export of a store")
	wantCommand(t, back, "store import "+files+"/all", 0, "Copied and verified")
	wantRemembered(t, back, "said on SQLite")

	wantCommand(t, gt.New(t, onPostgres(c.URL("absent"))), "doctor --port 0", 1, `database "absent" does not exist`)
	wantCommand(t, gt.New(t, onPostgres(url)), "doctor --port 0", 0, "store: opens")
}
