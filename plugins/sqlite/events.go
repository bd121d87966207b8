package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	selectEvents = `SELECT id, queue, lane, ifnull(key, ''), state, attempts, due, created, result, payload FROM events `
	pendingOnly  = `INDEXED BY events_pending WHERE state = 'pending' `
	// pruneStep bounds how long pruning keeps other writes waiting.
	pruneStep         = 100
	longestPrunePause = 200 * time.Millisecond
)

func scanEvent(rows *sql.Rows) (e plugin.Event, err error) {
	var due, created int64
	err = rows.Scan(&e.ID, &e.Queue, &e.Lane, &e.Key, (*string)(&e.State), &e.Attempts, &due, &created, (*[]byte)(&e.Result), (*[]byte)(&e.Payload))
	e.Due, e.Created = unixms.Time(due), unixms.Time(created)
	return e, err
}

func scanHead(rows *sql.Rows) (h head, err error) {
	err = rows.Scan(&h.queue, &h.lane, &h.id, &h.due)
	return h, err
}

func scanLane(rows *sql.Rows) (name laneName, err error) {
	err = rows.Scan(&name.queue, &name.lane)
	return name, err
}

func (s *store) Enqueue(ctx context.Context, event plugin.Event) (stored plugin.Event, fresh bool, err error) {
	err = s.write(ctx, false, func(tx *transaction) (err error) {
		if stored, fresh, err = tx.enqueue(event); err == nil && !fresh {
			stored, err = first(list(tx.connection, scanEvent, selectEvents+`WHERE key = ?`, event.Key))
		}
		return err
	})
	if err != nil {
		return plugin.Event{}, false, err
	}
	return stored, fresh, nil
}

// enqueue never counts an event without a key as a repeat.
func (tx *transaction) enqueue(e plugin.Event) (_ plugin.Event, fresh bool, err error) {
	if e.Created.IsZero() {
		e.Created = time.Now()
	}
	due, created := unixms.Of(e.Due), unixms.Of(e.Created)
	// Unlike ON CONFLICT, the WHERE leaves the counter of IDs alone, so a repeat writes nothing.
	result, err := tx.change(`INSERT INTO events (queue, lane, key, state, attempts, due, created, result, payload)
		SELECT ?1, ?2, nullif(?3, ''), 'pending', ?4, ?5, ?6, ?7, ?8 WHERE NOT EXISTS (SELECT 1 FROM events WHERE key = ?3)`,
		e.Queue, e.Lane, e.Key, e.Attempts, due, created, []byte(e.Result), []byte(e.Payload))
	if err != nil {
		return e, false, err
	}
	if added, err := result.RowsAffected(); err != nil || added == 0 {
		return e, false, err
	}
	tx.lanes[laneName{e.Queue, e.Lane}] = struct{}{}
	e.State, e.Due, e.Created = plugin.EventPending, unixms.Time(due), unixms.Time(created)
	e.ID, err = result.LastInsertId()
	return e, true, err
}

func (tx *transaction) writeEvents(change plugin.Change) error {
	for _, e := range change.Updates {
		if err := tx.update(e); err != nil {
			return fmt.Errorf("event %d: %w", e.ID, err)
		}
	}
	for _, e := range change.Enqueue {
		if _, _, err := tx.enqueue(e); err != nil {
			return err
		}
	}
	return nil
}

func (tx *transaction) update(e plugin.Event) error {
	switch e.State {
	case plugin.EventPending, plugin.EventDone, plugin.EventFailed, plugin.EventParked:
	default:
		return fmt.Errorf("%q is not a state", e.State)
	}
	name, err := first(list(tx.connection, scanLane, `SELECT queue, lane FROM events WHERE id = ?`, e.ID))
	if err != nil {
		return err
	}
	tx.lanes[name] = struct{}{}
	return tx.exec(`UPDATE events SET state = ?, attempts = ?, due = ?, result = ? WHERE id = ?`,
		string(e.State), e.Attempts, unixms.Of(e.Due), []byte(e.Result), e.ID)
}

func (tx *transaction) heads() ([]head, error) {
	heads := make([]head, 0, len(tx.lanes))
	for name := range tx.lanes {
		h, err := first(list(tx.connection, scanHead,
			`SELECT queue, lane, id, due FROM events `+pendingOnly+`AND queue = ? AND lane = ? ORDER BY id LIMIT 1`, name.queue, name.lane))
		if err != nil && !errors.Is(err, plugin.ErrNotFound) {
			return nil, err
		}
		h.laneName = name
		heads = append(heads, h)
	}
	return heads, nil
}

func (s *store) Claim(ctx context.Context, queue string, now time.Time, _ time.Duration) (plugin.Claim, error) {
	if err := ctx.Err(); err != nil {
		return plugin.Claim{}, err
	}
	for {
		lease, lane, nextDue := s.leases.claim(queue, now.UnixMilli())
		if lease == (plugin.Lease{}) {
			return plugin.Claim{NextDue: unixms.Time(nextDue)}, nil
		}
		events, err := read(ctx, s, scanEvent, selectEvents+pendingOnly+`AND queue = ? AND lane = ? ORDER BY id`, queue, lane)
		if err == nil && len(events) > 0 && !events[0].Due.After(now) {
			return plugin.Claim{Lease: lease, Events: events}, nil
		}
		if err == nil {
			// A commit has overtaken the lane's head in memory. Writing after it corrects the head.
			err = s.write(ctx, true, func(tx *transaction) error {
				tx.lanes[laneName{queue, lane}] = struct{}{}
				return nil
			})
		}
		s.leases.release(lease)
		if err != nil {
			return plugin.Claim{}, err
		}
	}
}

func (s *store) Event(ctx context.Context, key string) (plugin.Event, error) {
	return first(read(ctx, s, scanEvent, selectEvents+`WHERE key = ?`, key))
}

func (s *store) Events(ctx context.Context, filter plugin.EventFilter) ([]plugin.Event, error) {
	var query string
	var args []any
	switch filter.State {
	case "":
		query = `WHERE true `
	case plugin.EventPending:
		query = pendingOnly
	default:
		query, args = `INDEXED BY events_finished WHERE state <> 'pending' AND state = ? `, append(args, string(filter.State))
	}
	if filter.Queue != "" {
		query, args = query+`AND queue = ? `, append(args, filter.Queue)
	}
	if filter.Lane != "" {
		query, args = query+`AND lane = ? `, append(args, filter.Lane)
	}
	query, args = selectEvents+query+`ORDER BY id LIMIT ?`, append(args, rowLimit(filter.Limit))
	if filter.State == plugin.EventPending && filter.Queue != "" && filter.Lane != "" {
		return read(ctx, s, scanEvent, query, args...)
	}
	return survey(ctx, s, scanEvent, query, args...)
}

// CountPending implements [plugin.PendingCounter].
func (s *store) CountPending(ctx context.Context) ([]plugin.LaneSize, error) {
	scan := func(rows *sql.Rows) (size plugin.LaneSize, err error) {
		err = rows.Scan(&size.Queue, &size.Lane, &size.Pending)
		return size, err
	}
	return survey(ctx, s, scan, `SELECT queue, lane, count(*) FROM events `+pendingOnly+`GROUP BY queue, lane`)
}

func (s *store) Prune(ctx context.Context, before time.Time) error {
	var took time.Duration
	for deleted := int64(pruneStep); deleted == pruneStep; {
		// Pruning leaves the writer to the turns for most of the time.
		time.Sleep(min(4*took, longestPrunePause))
		began := time.Now()
		err := s.write(ctx, true, func(tx *transaction) (err error) {
			deleted, err = tx.count(`DELETE FROM events WHERE id IN (SELECT id FROM events INDEXED BY events_finished
				WHERE state <> 'pending' AND state IN ('done', 'failed') AND created < ? LIMIT ?)`, unixms.Of(before), pruneStep)
			return err
		})
		if err != nil {
			return err
		}
		took = time.Since(began)
	}
	return nil
}
