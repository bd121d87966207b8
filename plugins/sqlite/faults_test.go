package sqlite

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error that says %q", err, want)
	}
}

func TestRemainsAreNotTakenForANewDatabase(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	check(t, s.Close())
	dir, log := filepath.Dir(s.path), s.files.logPath()
	check(t, os.WriteFile(log, []byte("the last commits"), 0o600))
	check(t, os.Truncate(s.path, 0))
	wantRefusal(t, dir, migrations(), "is damaged (it is empty)")
	check(t, os.Remove(s.path))
	wantRefusal(t, dir, migrations(), "it is missing, and its write-ahead log is still there")
	check(t, os.Remove(log))
	mustOpen(t, dir)
}

func TestAFirstStartThatEndedEarlyIsNoDamage(t *testing.T) {
	early := &files{path: filepath.Join(t.TempDir(), fileName)}
	check(t, early.takeLock())
	check(t, early.prepare())
	check(t, early.release())
	mustOpen(t, filepath.Dir(early.path))
}

func TestFilesThatLostTheirNamesTakeNoWrites(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not move open files")
	}
	s := mustOpen(t, t.TempDir())
	dir := filepath.Dir(s.path)
	for _, path := range []string{s.path, s.files.logPath(), dir} {
		check(t, os.Rename(path, path+".away"))
		wantError(t, s.Commit(t.Context(), setRecord("k")), "was moved, replaced or deleted")
		check(t, os.Rename(path+".away", path))
		check(t, s.Commit(t.Context(), setRecord("k")))
	}

	check(t, os.Remove(filepath.Join(dir, lockName)))
	second, err := lockFolder(dir)
	check(t, err)
	wantError(t, s.Commit(t.Context(), setRecord("k")), "another gateway is already using")
	check(t, unlock(second))
	check(t, second.Close())
	check(t, s.Commit(t.Context(), setRecord("k")))
	wantRefusal(t, dir, migrations(), "another gateway is already using")
}

func TestDamageBeyondWhatAStartReads(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	check(t, s.Commit(t.Context(), setRecord("a-key-to-spoil")))
	check(t, s.Check(t.Context()))
	check(t, s.Close())
	whole, err := os.ReadFile(s.path)
	check(t, err)
	// The table and its index then disagree, on pages that are both well formed.
	check(t, os.WriteFile(s.path, bytes.Replace(whole, []byte("to-spoil"), []byte("now-gone"), 1), 0o600))
	wantError(t, mustOpen(t, filepath.Dir(s.path)).Check(t.Context()), "is damaged (row 1 missing from index")
}

func TestTheLogIsEmptiedAfterALongRead(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	big := plugin.Change{Volatile: true, Records: []plugin.RecordWrite{{Value: make([]byte, longLog)}}}
	check(t, s.surveyor.use(t.Context(), s, func(c *connection) error {
		check(t, c.script(`BEGIN; SELECT count(*) FROM records`))
		check(t, s.Commit(t.Context(), big))
		check(t, s.Commit(t.Context(), setRecord("during the read")))
		_, err := s.Record(t.Context(), "", "during the read")
		check(t, err)
		return c.script(`COMMIT`)
	}))
	s.writer.trimmed = time.Time{}
	check(t, s.Commit(t.Context(), setRecord("after it")))
	if size, err := s.files.inPlace(); err != nil || size > 1<<20 {
		t.Errorf("the log has %d bytes, %v", size, err)
	}
}

// The statements are those that the store has prepared, so a new one is checked as soon as this test reaches it.
func TestNoStepOfATurnReadsAWholeTable(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	turn(t, s, 1)
	ctx := t.Context()
	_, _ = s.Event(ctx, "1")
	_, _ = s.Records(ctx, "space", "prefix")
	_, _ = s.Events(ctx, plugin.EventFilter{Queue: "in", Lane: "1", State: plugin.EventPending})
	_, _ = s.Sessions(ctx, plugin.SessionFilter{Limit: 5})
	_, _ = s.Sessions(ctx, plugin.SessionFilter{Limit: 5, AgentID: "main"})
	check(t, s.Commit(ctx, plugin.Change{DeleteSessions: []string{"1"}, Records: []plugin.RecordWrite{{Key: "k", IfVersion: new(int64)}}}))
	check(t, s.Prune(ctx, time.Now()))
	db, err := sql.Open("sqlite", fileURI(s.path))
	check(t, err)
	defer db.Close()
	var searches int
	for _, c := range []*connection{s.writer.conn, s.reader.conn, s.surveyor.conn} {
		for query := range c.statements {
			for _, step := range planOf(t, db, query) {
				// The partial index holds only what is pending, and the schema table is read once.
				bounded := slices.ContainsFunc([]string{"events_pending", "sqlite_master", "CONSTANT ROW"}, func(name string) bool { return strings.Contains(step, name) })
				if strings.HasPrefix(step, "SCAN") && !bounded || strings.Contains(step, "TEMP B-TREE") {
					t.Errorf("%s\nhas the step %s", query, step)
				}
				searches += strings.Count(step, "SEARCH")
			}
		}
	}
	if searches < 10 {
		t.Errorf("only %d searches were seen", searches)
	}
}

func planOf(t *testing.T, db *sql.DB, query string) (steps []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), `EXPLAIN QUERY PLAN `+query, make([]any, 8)...)
	check(t, err)
	defer rows.Close()
	for rows.Next() {
		var id, parent, unused int
		var step string
		check(t, rows.Scan(&id, &parent, &unused, &step))
		steps = append(steps, step)
	}
	check(t, rows.Err())
	return steps
}

func TestCounts(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	fill(t, s, 3)
	check(t, s.Commit(t.Context(), plugin.Change{Enqueue: []plugin.Event{{Queue: "in", Lane: "a"}, {Queue: "in", Lane: "a"}, {Queue: "out", Lane: "a"}}}))
	if got := fmt.Sprint(s.CountPending(t.Context())); got != "[{in a 2} {out a 1}] <nil>" {
		t.Errorf("pending: %s", got)
	}
	check(t, s.Commit(t.Context(), plugin.Change{Sessions: []plugin.Session{{Key: "k", AgentID: "ops"}}}))
	for agentID, want := range map[string]string{"": "4 <nil>", "ops": "1 <nil>", "nobody": "0 <nil>"} {
		if got := fmt.Sprint(s.CountSessions(t.Context(), agentID)); got != want {
			t.Errorf("for %q: got %s, want %s", agentID, got, want)
		}
	}
}
