// Package postgres keeps a gateway's state in PostgreSQL, where several replicas
// can share it. The server does all coordination: row locks order each lane, leases
// lapse by its clock, an advisory lock shows that a replica lives, and NOTIFY carries signals.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/storefile"
)

type config struct {
	URL            string `json:"url"`
	MaxConnections int32  `json:"maxConnections"`
}

// Register offers the store.
func Register(api *plugin.API) error {
	var c config
	if err := api.Config(&c); err != nil {
		return err
	}
	api.Store(func(ctx context.Context) (plugin.Store, error) {
		s, err := open(ctx, c, usualTiming(), api.Logger)
		if err != nil {
			return nil, err
		}
		return s, nil
	})
	api.Snapshot(func(ctx context.Context, dir string) error {
		s, err := open(ctx, c, usualTiming(), api.Logger)
		if err != nil {
			return err
		}
		defer s.Close()
		file, err := os.OpenFile(filepath.Join(dir, storefile.BackupName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		_, err = storefile.Write(ctx, file, s)
		return errors.Join(err, file.Close())
	})
	return nil
}

// timing holds the store's waits, which tests shorten.
type timing struct {
	// round is the time between two looks at the other replicas and at lapsed leases.
	round time.Duration
	// absence is how long a replica's lock must be missing before its leases are ended.
	// comeback takes its place when the server itself may have been away.
	absence, comeback time.Duration
	// patience is how long calls wait for a server that has gone away.
	patience time.Duration
	// attempt bounds one exchange with the server.
	attempt time.Duration
}

func usualTiming() timing {
	return timing{
		round: 500 * time.Millisecond, absence: 1500 * time.Millisecond, comeback: 10 * time.Second,
		patience: 15 * time.Second, attempt: 10 * time.Second,
	}
}

// closeLimit bounds the farewell. Without one, the others notice that the lock is gone.
const closeLimit = 2 * time.Second

type store struct {
	*database
	id  int64
	log *slog.Logger
	// channel is the name for NOTIFY, which only the readers of the tables know.
	channel string

	slots slots
	// held has the token of each lease that a caller has, or is about to get.
	held sync.Map

	outgoing, incoming *backlog
	packets            atomic.Int64
	subscribers        subscribers

	stop    context.CancelFunc
	running sync.WaitGroup
	closing sync.Once
}

func open(ctx context.Context, c config, waits timing, log *slog.Logger) (*store, error) {
	db, err := newDatabase(c, waits)
	if err != nil {
		return nil, err
	}
	s := &store{database: db, id: newID(), log: log, outgoing: newBacklog(), incoming: newBacklog()}
	w := &watch{store: s, pieces: assembler{own: s.Replica(), last: map[string]int64{}}}
	if err := w.join(ctx); err != nil {
		db.close()
		return nil, db.explain(err)
	}
	life, stop := context.WithCancel(context.Background())
	s.stop = stop
	s.running.Go(func() { w.run(life) })
	s.running.Go(func() { s.sendSignals(life) })
	// Close does not wait for this one, so that a handler may be what calls it.
	go s.deliverSignals(life)
	return s, nil
}

// newID serves replicas and leases. Unlike a sequence's next value, it cannot come again after a crash or a failover.
func newID() int64 { return 1 + rand.Int64N(math.MaxInt64) }

func replicaName(id int64) string { return fmt.Sprintf("%016x", id) }

func (s *store) Replica() string { return replicaName(s.id) }

func (s *store) Ping(ctx context.Context) error {
	_, err := s.try(ctx, func(ctx context.Context, conn *pgx.Conn) error { return conn.Ping(ctx) })
	if isTransient(err) && ctx.Err() == nil {
		// That connection may only have been left over from before a restart.
		_, err = s.try(ctx, func(ctx context.Context, conn *pgx.Conn) error { return conn.Ping(ctx) })
	}
	return s.explain(err)
}

func (s *store) Close() error {
	s.closing.Do(func() {
		s.stop()
		s.running.Wait()
		ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
		defer cancel()
		if _, err := s.try(ctx, s.leave); err != nil {
			s.log.Debug("the other replicas were not told of this one's end", "error", s.explain(err))
		}
		s.close()
	})
	return nil
}

// leave ends this replica's leases, and sends its last signals.
func (s *store) leave(ctx context.Context, conn *pgx.Conn) error {
	freed, err := list(ctx, conn, scanFreed, `WITH gone AS (DELETE FROM openclaw_replicas WHERE id = $1)
		SELECT * FROM openclaw_release(ARRAY(SELECT token FROM openclaw_leases WHERE token IS NOT NULL AND holder = $1))`, s.id)
	if err != nil {
		return err
	}
	s.outgoing.add(append(freed, goneSignal(s.id))...)
	return s.notify(ctx, conn, s.pack(s.outgoing.take()))
}
