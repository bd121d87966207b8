package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// migrationLimit bounds the wait for a migration, this replica's or another's.
	migrationLimit = 10 * time.Minute
	// heldLocks lists the advisory locks by the number that they were taken with.
	heldLocks = `SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND granted`
)

// watch owns the connection that listens for signals and holds the lock by which others know
// that this replica lives. It ends the leases that have lapsed or whose holder has died.
//
// A wrong verdict costs a repeated turn and never a wrong write, since every commit checks its lease.
type watch struct {
	*store
	conn   *pgx.Conn
	pieces assembler
	// reconnected is true when the server itself may have been away, and every lock with it.
	reconnected bool
	// others is what the present connection has seen of each replica.
	others    map[int64]sighting
	complaint string
}

type sighting struct {
	// alive is true once its lock has been seen.
	alive        bool
	missingSince time.Time
}

// join connects, and makes this replica known.
func (w *watch) join(ctx context.Context) (err error) {
	settings := w.pool.Config().ConnConfig
	settings.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) { w.incoming.add(w.pieces.accept(n.Payload)...) }
	if w.conn, err = pgx.ConnectConfig(ctx, settings); err != nil {
		return lostError{err}
	}
	w.others = nil
	if err = w.register(ctx); err != nil {
		w.disconnect()
	}
	return err
}

func (w *watch) register(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, w.attempt)
	defer cancel()
	if err := prepareSession(limited, w.conn); err != nil {
		return err
	}
	schema, err := identify(limited, w.conn)
	if err != nil {
		return err
	}
	if !w.reconnected {
		// Only at the start: tables that vanish under a running gateway must not come back empty without a word.
		limited, cancel = context.WithTimeout(ctx, migrationLimit)
		defer cancel()
		if err := migrate(limited, w.conn, schema, migrations()); err != nil {
			return err
		}
		if err := w.conn.QueryRow(limited, `SELECT name FROM openclaw_channel`).Scan(&w.channel); err != nil {
			return err
		}
	}
	// The lock is a shared one because the server may not yet have noticed the end of the last connection.
	_, err = w.conn.Exec(limited, fmt.Sprintf(`SELECT pg_advisory_lock_shared(%d); LISTEN %s;
		INSERT INTO openclaw_replicas VALUES (%[1]d) ON CONFLICT DO NOTHING`, w.id, pgx.Identifier{w.channel}.Sanitize()))
	return err
}

func (w *watch) disconnect() {
	ctx, cancel := context.WithTimeout(context.Background(), lastChance)
	defer cancel()
	_ = w.conn.Close(ctx) // the socket is closed either way
}

func (w *watch) run(life context.Context) {
	for {
		err := w.keepWatch(life)
		w.disconnect()
		if life.Err() == nil && !isNewer(err) {
			w.log.Warn("the connection to PostgreSQL was lost; reconnecting", "error", w.explain(err))
			err = w.rejoin(life)
		}
		if life.Err() != nil {
			return
		} else if err != nil {
			w.refuse(err)
			w.log.Error("this replica can no longer use the store", "error", w.explain(err))
			return
		}
	}
}

func isNewer(err error) bool { return errors.As(err, new(newerError)) }

// rejoin fails only when the store is closed, or a newer build has changed the tables.
func (w *watch) rejoin(life context.Context) error {
	lost := time.Now()
	w.awaySince.Store(&lost)
	w.reconnected = true
	w.pool.Reset()
	for pause := time.Duration(0); sleep(life, pause); pause = nextPause(pause) {
		refusal := w.join(life)
		if refusal == nil {
			w.awaySince.Store(nil)
			w.log.Info("PostgreSQL is back", "after", time.Since(lost).Round(time.Millisecond))
			w.incoming.add(plugin.Signal{Topic: plugin.TopicMissed})
			return nil
		}
		switch err := w.borrowRound(life); {
		case isNewer(err):
			return err
		case err == nil:
			w.awaySince.Store(nil)
			w.complain("cannot listen to the other replicas, so their news comes late", refusal)
		default:
			w.awaySince.CompareAndSwap(nil, new(time.Now()))
			if !isTransient(refusal) && life.Err() == nil {
				w.complain("cannot reconnect to PostgreSQL", refusal)
			}
		}
	}
	return life.Err()
}

// borrowRound makes a round on a connection of the pool, which may have some while a full server refuses the watch's own.
func (w *watch) borrowRound(life context.Context) error {
	if pool := w.pool.Stat(); pool.IdleConns()+pool.AcquiredConns() == 0 {
		return errors.New("the pool has no connection either")
	}
	// The server may have restarted between two such rounds, so they take nobody for dead.
	w.others = nil
	_, err := w.try(life, w.makeRound)
	return err
}

// complain logs a fault that repeats only once. No error ends the repetition.
func (w *watch) complain(message string, err error) {
	if err == nil {
		w.complaint = ""
	} else if cause := w.explain(err).Error(); cause != w.complaint {
		w.complaint = cause
		w.log.Error(message, "error", cause)
	}
}

// keepWatch alternates between listening and a round, until the connection fails.
func (w *watch) keepWatch(life context.Context) error {
	for {
		listening, cancel := context.WithTimeout(life, w.round)
		var err error
		for err == nil {
			err = w.conn.PgConn().WaitForNotification(listening)
		}
		timeIsUp := listening.Err() != nil
		cancel()
		if !timeIsUp || life.Err() != nil {
			return lostError{err}
		}
		switch err := w.makeRound(life, w.conn); {
		case w.conn.IsClosed():
			return lostError{cmp.Or(err, pgconn.ErrConnClosed)}
		case isNewer(err) || errorCode(err) == codeReadOnly:
			return err
		default:
			w.complain("cannot look for lapsed leases", err)
		}
	}
}

func (w *watch) makeRound(life context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(life, w.attempt)
	defer cancel()
	var version int
	var young bool
	var known, locked, own, lapsed []int64
	err := conn.QueryRow(ctx, `SELECT (SELECT max(version) FROM openclaw_format), now() - pg_postmaster_start_time() < $2,
		ARRAY(SELECT id FROM openclaw_replicas WHERE id <> $1), ARRAY(`+heldLocks+`),
		ARRAY(SELECT token FROM openclaw_leases WHERE token IS NOT NULL AND holder = $1),
		ARRAY(SELECT token FROM openclaw_leases WHERE expires <= now())`, w.id, w.comeback).
		Scan(&version, &young, &known, &locked, &own, &lapsed)
	if err != nil {
		return err
	} else if version > format {
		return newerError{version}
	}
	strays := slices.DeleteFunc(own, func(token int64) bool {
		_, held := w.held.Load(token)
		return held
	})
	dead := w.judge(known, locked, young || w.reconnected, time.Now())
	if len(strays)+len(lapsed)+len(dead) == 0 {
		return nil
	}
	return w.sweep(ctx, conn, strays, dead)
}

// judge returns the replicas whose lock has been missing for long enough. After a
// restart of the server all locks are missing, so one not yet seen gets more time.
func (w *watch) judge(known, locked []int64, maybeRestarted bool, now time.Time) (dead []int64) {
	sightings := make(map[int64]sighting, len(known))
	names := make(map[string]bool, len(known))
	for _, id := range known {
		seen, allowed := w.others[id], w.absence
		if maybeRestarted && !seen.alive {
			allowed = w.comeback
		}
		switch {
		case slices.Contains(locked, id):
			seen = sighting{alive: true}
		case seen.missingSince.IsZero():
			seen.missingSince = now
		case now.Sub(seen.missingSince) >= allowed:
			dead = append(dead, id)
		}
		sightings[id], names[replicaName(id)] = seen, true
	}
	w.others = sightings
	if len(w.pieces.last) > len(known)+formerSenders {
		maps.DeleteFunc(w.pieces.last, func(sender string, _ int64) bool { return !names[sender] })
	}
	return dead
}

// formerSenders is how many replicas that are gone stay in mind. One that was only cut off may yet repeat its last packet.
const formerSenders = 1000

// sweep waits for no lock: a lease that is in the middle of a commit is left to the next round.
func (w *watch) sweep(ctx context.Context, conn *pgx.Conn, strays, dead []int64) error {
	freed, err := list(ctx, conn, scanFreed, `SELECT * FROM openclaw_release(ARRAY(SELECT token FROM openclaw_leases
		WHERE token IS NOT NULL AND (expires <= now() OR token = ANY ($1) OR holder = ANY ($2)) FOR UPDATE SKIP LOCKED))`, strays, dead)
	if w.announce(freed...); err != nil || len(dead) == 0 {
		return err
	}
	// Of several replicas that have come to the same verdict, one deletes the row and tells the others.
	gone, err := list(ctx, conn, pgx.RowTo[int64], `DELETE FROM openclaw_replicas r WHERE id = ANY ($1) AND id NOT IN (`+heldLocks+`)
		AND NOT EXISTS (SELECT FROM openclaw_leases WHERE token IS NOT NULL AND holder = r.id) RETURNING id`, dead)
	for _, id := range gone {
		w.log.Warn("a replica has gone without a word; its work is taken over", "replica", replicaName(id))
		// It may have stored work and died before its wake-up went out.
		w.announce(goneSignal(id), plugin.Signal{Topic: plugin.TopicMissed})
	}
	return err
}
