package postgres

import (
	"context"
	"errors"
	"iter"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// importBytes is how much an import gathers for one COPY.
const importBytes = 4 << 20

// transact runs work that has no time limit and cannot be repeated.
func (s *store) transact(ctx context.Context, options pgx.TxOptions, work func(pgx.Tx) error) error {
	conn, err := s.acquire(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer conn.Release()
	err = pgx.BeginTxFunc(ctx, conn, options, func(tx pgx.Tx) error {
		// The other end of a copy may be a slow pipe.
		_, err := tx.Exec(ctx, `SET LOCAL enable_seqscan = on; SET LOCAL statement_timeout = 0;
			SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_user_timeout = 0`)
		if err != nil {
			return err
		}
		return work(tx)
	})
	if caller, ok := errors.AsType[callerError](err); ok {
		return caller.error
	}
	return s.explain(err)
}

// callerError is a failure of the other end of a copy, for which the server is not to blame.
type callerError struct{ error }

func (s *store) Export(ctx context.Context, each func(plugin.StoreItem) error) error {
	type item = plugin.StoreItem
	return s.transact(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		for _, table := range []exportTable{
			exportAs(`SELECT last_value FROM openclaw_events_id_seq WHERE is_called`, pgx.RowTo[int64], func(id *int64) item { return item{LastEventID: *id} }),
			exportAs(selectEvents+`ORDER BY id`, scanEvent, func(e *plugin.Event) item { return item{Event: e} }),
			exportAs(selectSessions+`ORDER BY place`, scanSession, func(s *plugin.Session) item { return item{Session: s} }),
			exportAs(selectEntries, scanEntry, func(e *plugin.Entry) item { return item{Entry: e} }),
			exportAs(selectRecords, scanRecord, func(r *plugin.Record) item { return item{Record: r} }),
		} {
			if err := table(ctx, tx, each); err != nil {
				return err
			}
		}
		return nil
	})
}

type exportTable func(ctx context.Context, tx pgx.Tx, each func(plugin.StoreItem) error) error

func exportAs[T any](query string, scan pgx.RowToFunc[T], wrap func(*T) plugin.StoreItem) exportTable {
	return func(ctx context.Context, tx pgx.Tx, each func(plugin.StoreItem) error) error {
		rows, _ := tx.Query(ctx, query) // the rows carry the error
		defer rows.Close()
		for rows.Next() {
			value, err := scan(rows)
			if err != nil {
				return err
			}
			if err := each(wrap(&value)); err != nil {
				return callerError{err}
			}
		}
		return rows.Err()
	}
}

func (s *store) Import(ctx context.Context, items iter.Seq2[plugin.StoreItem, error]) error {
	return s.transact(ctx, pgx.TxOptions{}, func(tx pgx.Tx) error {
		if err := s.reserve(ctx, tx); err != nil {
			return err
		}
		in := &importer{tx: tx}
		for item, err := range items {
			if err != nil {
				return callerError{err}
			}
			if err := in.add(ctx, item); err != nil {
				return err
			}
		}
		return in.finish(ctx)
	})
}

// reserve keeps all other writers out of a store that is empty and has no other user.
func (s *store) reserve(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, `LOCK openclaw_leases, openclaw_events, openclaw_records, openclaw_sessions, openclaw_entries IN EXCLUSIVE MODE`); err != nil {
		return err
	}
	var filled, used bool
	err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM openclaw_events) OR EXISTS (SELECT FROM openclaw_sessions)
		OR EXISTS (SELECT FROM openclaw_entries) OR EXISTS (SELECT FROM openclaw_records),
		EXISTS (SELECT FROM openclaw_replicas WHERE id <> $1 AND id IN (`+heldLocks+`))`, s.id).Scan(&filled, &used)
	switch {
	case filled:
		return plugin.ErrNotEmpty
	case used:
		return errors.New("a gateway is running on this database: stop it first")
	}
	return err
}

// importer gathers the rows of one table at a time.
type importer struct {
	tx          pgx.Tx
	table       string
	columns     []string
	rows        [][]any
	bytes       int
	lastEventID int64
}

func (in *importer) add(ctx context.Context, item plugin.StoreItem) error {
	switch {
	case item.Event != nil:
		e := item.Event
		if !isState(e.State) {
			return callerError{errors.New("an event has the unknown state " + string(e.State))}
		}
		var key []byte
		if e.Key != "" {
			key = []byte(e.Key)
		}
		in.lastEventID = max(in.lastEventID, e.ID)
		return in.gather(ctx, "openclaw_events", []string{"id", "queue", "lane", "key", "state", "attempts", "due", "created", "result", "payload"},
			e.ID, []byte(e.Queue), []byte(e.Lane), key, string(e.State), e.Attempts, unixms.Of(e.Due), unixms.Of(e.Created), []byte(e.Result), []byte(e.Payload))
	case item.Session != nil:
		return in.gather(ctx, "openclaw_sessions", []string{"key", "id", "agent", "updated", "data"}, sessionValues(*item.Session)...)
	case item.Entry != nil:
		return in.gather(ctx, "openclaw_entries", []string{"session", "seq", "data"}, entryValues(*item.Entry)...)
	case item.Record != nil:
		r := item.Record
		return in.gather(ctx, "openclaw_records", []string{"space", "key", "version", "value"}, []byte(r.Space), []byte(r.Key), r.Version, r.Value)
	}
	in.lastEventID = max(in.lastEventID, item.LastEventID)
	return nil
}

func (in *importer) gather(ctx context.Context, table string, columns []string, row ...any) error {
	if table != in.table || in.bytes > importBytes {
		if err := in.flush(ctx); err != nil {
			return err
		}
	}
	in.table, in.columns, in.rows = table, columns, append(in.rows, row)
	for _, value := range row {
		data, _ := value.([]byte)
		in.bytes += len(data) + 40 // about what a value takes in memory
	}
	return nil
}

func (in *importer) flush(ctx context.Context) (err error) {
	if len(in.rows) > 0 {
		_, err = in.tx.CopyFrom(ctx, pgx.Identifier{in.table}, in.columns, pgx.CopyFromRows(in.rows))
	}
	in.rows, in.bytes = nil, 0
	return err
}

// finish makes the lanes of the pending events, and lets new IDs follow the old ones.
func (in *importer) finish(ctx context.Context) error {
	if err := in.flush(ctx); err != nil {
		return err
	}
	_, err := in.tx.Exec(ctx, `INSERT INTO openclaw_leases (named, queue, name, head, due, waiting)
		SELECT DISTINCT ON (queue, lane) false, queue, lane, id, due, due <> 0 FROM openclaw_events WHERE state = 'pending' ORDER BY queue, lane, id
		ON CONFLICT (openclaw_digest(queue, name), named) DO UPDATE SET head = excluded.head, due = excluded.due, waiting = excluded.waiting;
		ANALYZE openclaw_events, openclaw_sessions, openclaw_entries, openclaw_records`)
	if err == nil && in.lastEventID > 0 {
		_, err = in.tx.Exec(ctx, `SELECT setval('openclaw_events_id_seq', greatest($1, last_value)) FROM openclaw_events_id_seq`, in.lastEventID)
	}
	return err
}
