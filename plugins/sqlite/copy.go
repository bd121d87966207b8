package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"iter"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func (s *store) Export(ctx context.Context, each func(plugin.StoreItem) error) error {
	// The other end's failure is none of this file's, and must not be explained as one.
	var refusal error
	pass := func(item plugin.StoreItem, err error) error {
		if err == nil {
			refusal = cmp.Or(ctx.Err(), each(item))
		}
		return cmp.Or(err, refusal)
	}
	err := s.surveyor.use(ctx, s, func(c *connection) error {
		if err := c.exec(`BEGIN`); err != nil {
			return err
		}
		return errors.Join(exportTables(c, pass), c.exec(`ROLLBACK`))
	})
	return cmp.Or(refusal, err)
}

func exportTables(c *connection, pass func(plugin.StoreItem, error) error) error {
	type item = plugin.StoreItem
	for _, table := range []struct {
		query string
		scan  func(*sql.Rows) (item, error)
	}{
		{`SELECT seq FROM sqlite_sequence WHERE name = 'events'`, asItem(scanNumber, func(id *int64) item { return item{LastEventID: *id} })},
		{selectEvents + `ORDER BY id`, asItem(scanEvent, func(e *plugin.Event) item { return item{Event: e} })},
		{selectSessions + `ORDER BY rowid`, asItem(scanSession, func(s *plugin.Session) item { return item{Session: s} })},
		{`SELECT session, seq, data FROM entries`, asItem(scanWholeEntry, func(e *plugin.Entry) item { return item{Entry: e} })},
		{`SELECT space, key, version, value FROM records`, asItem(scanRecord, func(r *plugin.Record) item { return item{Record: r} })},
	} {
		// A list of nothing takes no memory, however long it is.
		if _, err := list(c, func(rows *sql.Rows) (struct{}, error) { return struct{}{}, pass(table.scan(rows)) }, table.query); err != nil {
			return err
		}
	}
	return nil
}

func asItem[T any](scan func(*sql.Rows) (T, error), wrap func(*T) plugin.StoreItem) func(*sql.Rows) (plugin.StoreItem, error) {
	return func(rows *sql.Rows) (plugin.StoreItem, error) {
		value, err := scan(rows)
		return wrap(&value), err
	}
}

func scanWholeEntry(rows *sql.Rows) (entry plugin.Entry, err error) {
	err = rows.Scan(&entry.SessionID, &entry.Seq, (*[]byte)(&entry.Data))
	return entry, err
}

func (s *store) Import(ctx context.Context, items iter.Seq2[plugin.StoreItem, error]) error {
	var refusal error
	err := s.write(ctx, false, func(tx *transaction) error {
		filled, err := first(list(tx.connection, scanNumber, `SELECT EXISTS (SELECT 1 FROM events) OR EXISTS (SELECT 1 FROM sessions)
			OR EXISTS (SELECT 1 FROM entries) OR EXISTS (SELECT 1 FROM records)`))
		if err != nil || filled != 0 {
			return cmp.Or(err, plugin.ErrNotEmpty)
		}
		for item, err := range items {
			if refusal = cmp.Or(err, ctx.Err()); refusal != nil {
				return refusal
			}
			if err := tx.importItem(item); err != nil {
				return err
			}
		}
		return nil
	})
	return cmp.Or(refusal, err)
}

func (tx *transaction) importItem(item plugin.StoreItem) error {
	switch {
	case item.Event != nil:
		e := item.Event
		if e.State == plugin.EventPending {
			tx.lanes[laneName{e.Queue, e.Lane}] = struct{}{}
		}
		return tx.exec(`INSERT INTO events (id, queue, lane, key, state, attempts, due, created, result, payload) VALUES (?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?, ?)`,
			e.ID, e.Queue, e.Lane, e.Key, string(e.State), e.Attempts, unixms.Of(e.Due), unixms.Of(e.Created), []byte(e.Result), []byte(e.Payload))
	case item.Session != nil:
		return tx.writeTranscripts(plugin.Change{Sessions: []plugin.Session{*item.Session}})
	case item.Entry != nil:
		return tx.writeTranscripts(plugin.Change{Entries: []plugin.Entry{*item.Entry}})
	case item.Record != nil:
		r := item.Record
		return tx.exec(`INSERT INTO records (space, key, version, value) VALUES (?, ?, ?, ?)`, r.Space, r.Key, r.Version, r.Value)
	}
	return cmp.Or(
		tx.exec(`INSERT INTO sqlite_sequence (name, seq) SELECT 'events', 0 WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'events')`),
		tx.exec(`UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'events'`, item.LastEventID),
	)
}
