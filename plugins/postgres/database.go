package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	defaultConnections = 8
	connectLimit       = 5 * time.Second
	// longestPause keeps a reconnect well within the absence after which a replica counts as dead.
	longestPause = 400 * time.Millisecond
	// lastChance is how long an exchange may go on after its caller has given up. Most end
	// sooner, which saves their connection and tells a write's outcome.
	lastChance = time.Second
	// longIdle is the rest after which a connection is tested before its use.
	longIdle = 30 * time.Second
)

// sessionSettings are set after connecting, since poolers refuse unknown parameters at the start.
//
// Every query has an index made for it, but plans are kept from when the tables were empty: so the planner
// is left no other choice. The keepalives free the locks of a replica whose machine has vanished.
const sessionSettings = `SET default_transaction_isolation = 'read committed';
	SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;
	SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3; SET tcp_user_timeout = 15000;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// database runs exchanges with the server, and repeats those that a lost connection cut short.
type database struct {
	timing
	pool *pgxpool.Pool
	// address is all of the URL that errors show.
	address string
	// awaySince is when the server was lost. It is nil while the server answers.
	awaySince atomic.Pointer[time.Time]
	// refusal, once set, is the answer to every call.
	refusal atomic.Pointer[error]
}

// exchange is work on one connection. It must be safe to repeat.
type exchange func(ctx context.Context, conn *pgx.Conn) error

func newDatabase(c config, waits timing) (*database, error) {
	settings, err := parseURL(c.URL)
	if err != nil {
		return nil, fmt.Errorf("plugins.entries.postgres.config.url %w", err)
	}
	conn := settings.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectLimit)
	conn.DialFunc = (&net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 5 * time.Second, Interval: 2 * time.Second, Count: 3}}).DialContext
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "openclaw")
	// One more connection listens.
	settings.MaxConns = max(cmp.Or(c.MaxConnections, defaultConnections)-1, 1)
	settings.AfterConnect, settings.PingTimeout = prepareSession, connectLimit
	settings.ShouldPing = func(_ context.Context, about pgxpool.ShouldPingParams) bool { return about.IdleDuration > longIdle }
	db := &database{timing: waits, address: net.JoinHostPort(conn.Host, strconv.Itoa(int(conn.Port)))}
	db.pool, err = pgxpool.NewWithConfig(context.Background(), settings)
	return db, db.explain(err)
}

// parseURL passes on none of the parser's words, which quote the URL.
func parseURL(url string) (*pgxpool.Config, error) {
	if url = strings.TrimSpace(url); url == "" || strings.HasPrefix(url, "${") {
		return nil, errors.New("has no value")
	}
	settings, err := pgxpool.ParseConfig(url)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("names a file that cannot be read: %w", unreadable)
	}
	if err != nil || hasStrayPassword(url) {
		return nil, errors.New("is not a valid postgres://user:password@host:5432/name?option=value: check its options, " +
			"and write any of @ / ? # % in the password or an option as %40 %2F %3F %23 %25")
	}
	return settings, nil
}

// hasStrayPassword finds a password that would be split, and partly shown as a host or a database.
func hasStrayPassword(url string) bool {
	_, rest, isURL := strings.Cut(url, "://")
	last := strings.LastIndex(rest, "@")
	return isURL && last >= 0 && strings.ContainsAny(rest[:last], "@/?#")
}

func prepareSession(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	_, err := conn.Exec(ctx, sessionSettings)
	return err
}

func (db *database) refuse(reason error) { db.refusal.Store(&reason) }

// close does not wait for connections that hang on a silent server.
func (db *database) close() {
	db.refuse(errors.New("the store is closed"))
	closed := make(chan struct{})
	go func() {
		db.pool.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(closeLimit):
	}
}

func (db *database) acquire(ctx context.Context) (*pgxpool.Conn, error) {
	if reason := db.refusal.Load(); reason != nil {
		return nil, *reason
	}
	limited, cancel := context.WithTimeout(ctx, db.attempt)
	defer cancel()
	conn, err := db.pool.Acquire(limited)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), lostError{err})
	}
	return conn, nil
}

// try makes one attempt. It is in doubt when the connection broke before the answer.
func (db *database) try(ctx context.Context, work exchange) (inDoubt bool, err error) {
	conn, err := db.acquire(ctx)
	if err != nil {
		return false, err
	}
	defer conn.Release()
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), db.attempt)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastChance, cancel) })()
	if err = work(limited, conn.Conn()); err == nil {
		return false, nil
	}
	broken := conn.Conn().IsClosed()
	if broken && ctx.Err() == nil || errorCode(err) == codeReadOnly {
		// The pool's other connections lead to the same server, which has gone or has become a standby.
		db.pool.Reset()
	}
	if broken {
		return true, cmp.Or[error](ctx.Err(), lostError{err})
	}
	return false, err
}

// persist repeats an exchange until it has an answer, or patience ends. Once the server
// has been away for that long, a call gets one attempt. The doubt is that of all attempts.
func (db *database) persist(ctx context.Context, work exchange) (inDoubt bool, err error) {
	since := time.Now()
	for pause := time.Duration(0); ; pause = nextPause(pause) {
		doubt, err := db.try(ctx, work)
		if inDoubt = inDoubt || doubt; !isTransient(err) {
			// The schema's own refusals come after the receipt, and so settle the doubt.
			return inDoubt && !strings.HasPrefix(errorCode(err), "OC"), err
		}
		away := db.awaySince.Load()
		if longAway := away != nil && time.Since(*away) > db.patience; longAway && !inDoubt || time.Since(since) > db.patience {
			return inDoubt, err
		}
		if !sleep(ctx, pause) {
			return inDoubt, ctx.Err()
		}
	}
}

func (db *database) do(ctx context.Context, work exchange) error {
	_, err := db.persist(ctx, work)
	return db.explain(err)
}

func nextPause(last time.Duration) time.Duration {
	return min(2*last+10*time.Millisecond, longestPause)
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

func list[T any](ctx context.Context, conn *pgx.Conn, scan pgx.RowToFunc[T], query string, args ...any) ([]T, error) {
	rows, _ := conn.Query(ctx, query, args...) // the rows carry the error
	return pgx.AppendRows([]T(nil), rows, scan)
}

func read[T any](ctx context.Context, db *database, scan pgx.RowToFunc[T], query string, args ...any) (values []T, err error) {
	err = db.do(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
		values, err = list(ctx, conn, scan, query, args...)
		return err
	})
	return values, err
}

func readOne[T any](ctx context.Context, db *database, scan pgx.RowToFunc[T], query string, args ...any) (value T, err error) {
	values, err := read(ctx, db, scan, query, args...)
	if len(values) == 0 {
		return value, cmp.Or(err, plugin.ErrNotFound)
	}
	return values[0], err
}
