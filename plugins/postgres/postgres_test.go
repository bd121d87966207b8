package postgres

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/storetest"
)

// waitLimit is only ever used up by a test that fails.
const waitLimit = 30 * time.Second

type cluster = postgrestest.Cluster

// TestWithAServer shares one cluster, since making it takes longer than most of the tests.
func TestWithAServer(t *testing.T) {
	c := postgrestest.Start(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *cluster)
	}{
		{"contract", contract},
		{"replicas that start together migrate once", startTogether},
		{"a later step runs whole or not at all", laterSteps},
		{"a newer schema is refused", newerSchema},
		{"errors say what is wrong and show no secret", clearErrors},
		{"a stranger cannot know the signals' channel", privateChannel},
		{"a turn reads few rows of large tables", fewRows},
		{"a claim passes a locked lane", lockedLane},
		{"an import refuses a database in use", importInUse},
		{"a write whose answer is lost counts once", lostAnswers},
		{"a write that never arrived is sent again", lostRequests},
		{"a lease that nobody got is released", strayLeases},
		{"leases end while the listener has no connection", noListener},
		{"a dead replica's leases end", deadReplica},
		{"an outage ends in a clear error, and then in recovery", outage},
		{"a restart keeps the leases of the living", restart},
		{"commands", commands},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, c) })
	}
}

// quickTiming makes rounds frequent, and takes nobody for dead unless a test says so.
func quickTiming() timing {
	waits := usualTiming()
	waits.round, waits.absence, waits.comeback = 20*time.Millisecond, time.Hour, time.Hour
	return waits
}

func tryOpen(t testing.TB, url string, waits timing) (*store, error) {
	s, err := open(t.Context(), config{URL: url}, waits, slog.New(slog.DiscardHandler))
	if err == nil {
		t.Cleanup(func() { check(t, s.Close()) })
	}
	return s, err
}

func mustOpen(t testing.TB, url string, waits timing) *store {
	t.Helper()
	s, err := tryOpen(t, url, waits)
	check(t, err)
	return s
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t testing.TB, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(waitLimit); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// expect subscribes, and returns a function that waits for a signal on the topic.
func expect(t *testing.T, s *store, topic string) (await func() plugin.Signal) {
	signals := make(chan plugin.Signal, 1000)
	s.Subscribe(func(signal plugin.Signal) {
		if signal.Topic == topic {
			signals <- signal
		}
	})
	return func() plugin.Signal {
		t.Helper()
		select {
		case signal := <-signals:
			return signal
		case <-time.After(waitLimit):
			t.Fatalf("no signal came on %s", topic)
			return plugin.Signal{}
		}
	}
}

func connect(t testing.TB, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { conn.PgConn().Conn().Close() })
	return conn
}

func enqueue(t testing.TB, s *store, lane string) plugin.Event {
	t.Helper()
	event, _, err := s.Enqueue(t.Context(), plugin.Event{Queue: "in", Lane: lane})
	check(t, err)
	return event
}

func claim(t testing.TB, s *store) plugin.Claim {
	t.Helper()
	claim, err := s.Claim(t.Context(), "in", time.Now(), time.Hour)
	check(t, err)
	return claim
}

func contract(t *testing.T, c *cluster) {
	urls := map[string]string{}
	storetest.Run(t, func(t *testing.T, dir string) plugin.Store {
		if urls[dir] == "" {
			urls[dir] = c.Database(t)
		}
		return mustOpen(t, urls[dir], quickTiming())
	})
}

func startTogether(t *testing.T, c *cluster) {
	// An operator's default must not change what a replica sees once it has the lock.
	url := c.Database(t) + "&default_transaction_isolation=serializable"
	var group sync.WaitGroup
	for range 5 {
		group.Go(func() {
			if _, err := tryOpen(t, url, quickTiming()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func laterSteps(t *testing.T, c *cluster) {
	conn := connect(t, c.Database(t))
	version := func() int {
		version, err := readVersion(t.Context(), conn, 9)
		check(t, err)
		return version
	}
	check(t, migrate(t.Context(), conn, 1, migrations()))
	want(t, "the format", version(), format)
	steps := append(migrations(), `CREATE TABLE later ()`, `SELECT 1/0`)
	wantError(t, migrate(t.Context(), conn, 1, steps), "division by zero")
	want(t, "the format after a failed step", version(), format)
	check(t, migrate(t.Context(), conn, 1, steps[:format+1]))
	want(t, "the format after the next step", version(), format+1)
}

func newerSchema(t *testing.T, c *cluster) {
	url := c.Database(t)
	running := mustOpen(t, url, quickTiming())
	postgrestest.Exec(t, url, `UPDATE openclaw_format SET version = 7`)
	_, err := tryOpen(t, url, quickTiming())
	wantError(t, err, "a newer gateway wrote its tables (format 7, and this one knows 1)")
	var version, replicas int
	check(t, connect(t, url).QueryRow(t.Context(), `SELECT version, (SELECT count(*) FROM openclaw_replicas) FROM openclaw_format`).Scan(&version, &replicas))
	want(t, "the format and the replicas", []int{version, replicas}, []int{7, 1})
	eventually(t, "the running replica to stop writing", func() bool { return running.Ping(t.Context()) != nil })
	wantError(t, running.Commit(t.Context(), plugin.Change{}), "a newer gateway")
}

func clearErrors(t *testing.T, c *cluster) {
	const secret = "s3cret"
	good := c.URL("postgres")
	postgrestest.Exec(t, good, `CREATE USER guest PASSWORD '`+secret+`'; REVOKE CREATE ON SCHEMA public FROM PUBLIC`)
	refusing := newProxy(t, c)
	refusing.listener.Close()
	for url, message := range map[string]string{
		strings.Replace(good, postgrestest.Password, secret, 1): "PostgreSQL at " + c.Address() + ": the user name or the password is wrong",
		c.URL("absent"):                                                            `database "absent" does not exist: create it`,
		good + "&search_path=absent":                                               "names no schema that exists",
		good + "&default_transaction_read_only=on":                                 "it is read-only",
		strings.Replace(good, "disable", "require", 1):                             "cannot be reached: " + c.Address() + " (127.0.0.1): tls error: server refused TLS connection",
		strings.Replace(good, "disable", "verify-full&sslrootcert=/absent.pem", 1): "names a file that cannot be read: open /absent.pem",
		refusing.url(good):                                                         "PostgreSQL at " + refusing.listener.Addr().String() + " cannot be reached: connect: connection refused",
		"postgres://guest:" + secret + "@" + c.Address() + "/postgres":             "must own the gateway's tables",
		"postgres://guest:a@" + secret + "@" + c.Address() + "/x":                  "is not a valid postgres://",
		"postgres://guest:1/" + secret + "@" + c.Address() + "/x":                  "is not a valid postgres://",
		"postgres://guest:" + secret + "%zz@" + c.Address() + "/x":                 "is not a valid postgres://",
		"mysql://guest:" + secret + "@" + c.Address() + "/x":                       "is not a valid postgres://",
		"host='" + secret:                                                          "is not a valid postgres://",
		"${UNSET}":                                                                 "plugins.entries.postgres.config.url has no value",
	} {
		_, err := tryOpen(t, url, quickTiming())
		wantError(t, err, message)
		if shown := fmt.Sprintf("%v %+v", err, err); strings.Contains(shown, secret) || strings.Contains(shown, postgrestest.Password) {
			t.Errorf("a secret shows in: %s", shown)
		}
	}
}

func importInUse(t *testing.T, c *cluster) {
	url := c.Database(t)
	mustOpen(t, url, quickTiming())
	wantError(t, mustOpen(t, url, quickTiming()).Import(t.Context(), func(func(plugin.StoreItem, error) bool) {}), "a gateway is running on this database")
}

// Any role that can connect may listen to any channel, so only its name keeps replies private.
func privateChannel(t *testing.T, c *cluster) {
	url := c.Database(t)
	_, schema, _ := strings.Cut(url, "search_path=")
	first, replica := mustOpen(t, url, quickTiming()), mustOpen(t, url, quickTiming())
	want(t, "a replica's channel", replica.channel, first.channel)
	check(t, errors.Join(first.Close(), replica.Close()))
	postgrestest.Exec(t, url, fmt.Sprintf(`DROP SCHEMA %s CASCADE; CREATE SCHEMA %[1]s; CREATE ROLE stranger; GRANT USAGE ON SCHEMA %[1]s TO stranger`, schema))
	want(t, "whether the schema's name gives the channel", mustOpen(t, url, quickTiming()).channel == first.channel, false)
	_, err := connect(t, url).Exec(t.Context(), `SET ROLE stranger; SELECT name FROM openclaw_channel`)
	want(t, "the refusal", errorCode(err), codeNoPrivilege)
}
