// Package postgrestest runs a private PostgreSQL server for tests.
//
//	cluster := postgrestest.Start(t)
//	url := cluster.Database(t)
package postgrestest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Password is that of the user in every URL.
const Password = "cluster-pass-7f3a"

const (
	user       = "gateway"
	startLimit = time.Minute
)

// Cluster is a server on a loopback port, with its files in a temporary folder.
type Cluster struct {
	programs, dir string
	port          int
	account       account
	settings      []string
	databases     atomic.Int64

	server *exec.Cmd
	exited chan struct{}
}

// Start makes and starts a cluster that ends with the test. Without PostgreSQL's
// programs it skips the test, or fails it when CI=true. Settings are name=value.
// The server does not flush to disk unless they say fsync=on, which only a crash of the machine would show.
func Start(t testing.TB, settings ...string) *Cluster {
	t.Helper()
	c := &Cluster{settings: settings}
	var missing, noAccount error
	c.programs, missing = findPrograms()
	c.account, noAccount = serverAccount()
	if err := errors.Join(missing, noAccount); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	// Unlike t.TempDir, this one has no parent that shuts the server's account out.
	dir, err := os.MkdirTemp("", "postgrestest-")
	must(t, err)
	c.dir = dir
	t.Cleanup(func() {
		c.end(immediately)
		_ = os.RemoveAll(dir)
	})
	must(t, c.initialize())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	c.port = listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	c.Resume(t)
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func findPrograms() (string, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return "", errors.New("this test needs PostgreSQL's initdb and postgres, on PATH or under /usr/lib/postgresql")
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	return filepath.Dir(initdb), err
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(c.programs, program), append([]string{"-D", filepath.Join(c.dir, "data")}, args...)...)
	command.Dir, command.Env = c.dir, []string{"LC_ALL=C", "TZ=UTC"}
	c.account.apply(command)
	return command
}

func (c *Cluster) initialize() error {
	passwordFile := filepath.Join(c.dir, "password")
	if err := errors.Join(os.WriteFile(passwordFile, []byte(Password), 0o600), c.account.own(c.dir, passwordFile)); err != nil {
		return err
	}
	// The password method spares each connection the thousands of hashes of SCRAM.
	output, err := c.command("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--auth=password", "--username="+user, "--pwfile="+passwordFile).CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return nil
}

// Address is the server's host:port.
func (c *Cluster) Address() string { return "127.0.0.1:" + strconv.Itoa(c.port) }

// URL leads to a database of the cluster. The one named postgres always exists.
func (c *Cluster) URL(database string) string {
	return "postgres://" + user + ":" + Password + "@" + c.Address() + "/" + database + "?sslmode=disable"
}

// Database returns the URL of a place that no other caller gets. It is a schema,
// named by the URL's search_path, since a whole database takes far longer to make.
func (c *Cluster) Database(t testing.TB) string {
	t.Helper()
	name := "test_" + strconv.FormatInt(c.databases.Add(1), 10)
	Exec(t, c.URL("postgres"), "CREATE SCHEMA "+name)
	return c.URL("postgres") + "&search_path=" + name
}

// Exec runs statements on a connection of their own.
func Exec(t testing.TB, url, statements string) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	must(t, err)
	_, err = conn.Exec(ctx, statements)
	must(t, errors.Join(err, conn.Close(ctx)))
}

// Stop shuts the server down as a service manager does: connections are cut, and open transactions undone.
func (c *Cluster) Stop() { c.end(fast) }

// Crash ends the server with no checkpoint, so that its next start recovers from the log.
func (c *Cluster) Crash() { c.end(immediately) }

// Restart is Stop and Resume.
func (c *Cluster) Restart(t testing.TB) {
	t.Helper()
	c.Stop()
	c.Resume(t)
}

func (c *Cluster) end(how os.Signal) {
	if c.server == nil {
		return
	}
	if c.server.Process.Signal(how) != nil {
		_ = c.server.Process.Kill()
	}
	<-c.exited
	c.server = nil
}

// Resume starts a stopped server on the same port, and waits until it answers.
func (c *Cluster) Resume(t testing.TB) {
	t.Helper()
	args := []string{"-h", "127.0.0.1", "-p", strconv.Itoa(c.port), "-k", ""}
	for _, setting := range slices.Concat([]string{"fsync=off", "shared_buffers=32MB", "max_connections=200"}, c.settings) {
		args = append(args, "-c", setting)
	}
	log, err := os.OpenFile(filepath.Join(c.dir, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err)
	defer log.Close()
	server, exited := c.command("postgres", args...), make(chan struct{})
	server.Stdout, server.Stderr = log, log
	must(t, server.Start())
	c.server, c.exited = server, exited
	go func() {
		_ = server.Wait() // its log says more than its status
		close(exited)
	}()
	if err := c.awaitAnswer(); err != nil {
		t.Fatalf("PostgreSQL did not start: %v\n%s", err, c.Log())
	}
}

func (c *Cluster) awaitAnswer() error {
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	for {
		conn, err := pgx.Connect(ctx, c.URL("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		select {
		case <-c.exited:
			return err
		case <-ctx.Done():
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Log returns all that the server has logged.
func (c *Cluster) Log() string {
	text, _ := os.ReadFile(filepath.Join(c.dir, "log"))
	return string(text)
}
