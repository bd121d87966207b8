// Package sqlite keeps a gateway's state in one SQLite file. A lock makes one
// process its only owner, so leases live in memory and never lapse.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/openclaw-go/openclaw/plugins/internal/sqlitecopy"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	fileName = "gateway.sqlite"
	lockName = "gateway.lock"
)

var errClosed = errors.New("the store is closed")

// Register offers the store.
func Register(api *plugin.API) error {
	api.Store(func(context.Context) (plugin.Store, error) {
		dir, err := api.StateDir()
		if err != nil {
			return nil, err
		}
		s, err := open(dir, migrations())
		if err != nil {
			return nil, err
		}
		return s, nil
	})
	api.Snapshot(sqlitecopy.Snapshot(api, fileName))
	return nil
}

type store struct {
	path   string
	files  *files
	db     *sql.DB
	writer *writer
	leases *leases

	reader, surveyor reader
	closed           atomic.Bool
}

func open(dir string, steps []string) (*store, error) {
	path, err := filepath.Abs(filepath.Join(dir, fileName))
	if err != nil {
		return nil, err
	}
	// A survey reads each page once, so a cache would only hold memory.
	s := &store{path: path, files: &files{path: path}, leases: newLeases(), surveyor: reader{setup: `PRAGMA cache_size = 32`}}
	if err := s.files.takeLock(); err != nil {
		return nil, err
	}
	if err := s.start(steps); err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

func (s *store) start(steps []string) (err error) {
	if err := s.files.prepare(); err != nil {
		return err
	}
	if s.db, err = sql.Open("sqlite", fileURI(s.path)); err != nil {
		return err
	}
	c, err := connect(s.db, "")
	if err != nil {
		return err
	}
	s.writer = newWriter(c, s.files, s.leases)
	if err := migrate(c, steps); err != nil {
		return err
	}
	heads, err := list(c, scanHead, `SELECT queue, lane, min(id), due FROM events INDEXED BY events_pending
		WHERE state = 'pending' GROUP BY queue, lane`)
	if err != nil {
		return err
	}
	s.leases.moveHeads(heads)
	return s.files.opened()
}

// fileURI escapes the path, in which a ? would otherwise start the driver's options.
func fileURI(path string) string {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}

func (s *store) write(ctx context.Context, volatile bool, apply func(*transaction) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.explain(s.writer.submit(volatile, apply))
}

func (s *store) Commit(ctx context.Context, change plugin.Change) error {
	return s.write(ctx, change.Volatile, func(tx *transaction) error {
		if change.Lease != (plugin.Lease{}) && !s.leases.holds(change.Lease) {
			return plugin.ErrLeaseLost
		}
		if err := tx.writeRecords(change.Records); err != nil {
			return err
		}
		if err := tx.writeTranscripts(change); err != nil {
			return err
		}
		return tx.writeEvents(change)
	})
}

func (s *store) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	err := errors.Join(s.reader.close(), s.surveyor.close())
	if s.writer != nil {
		err = errors.Join(err, s.writer.close())
	}
	if s.db != nil {
		err = errors.Join(err, s.db.Close())
	}
	return s.explain(errors.Join(err, s.files.release()))
}
