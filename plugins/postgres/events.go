package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	eventColumns = `e.id, e.queue, e.lane, e.key, e.state, e.attempts, e.due, e.created, e.result, e.payload`
	selectEvents = `SELECT ` + eventColumns + ` FROM openclaw_events e `
	// byID hides the primary key from the planner, which would walk all events to save a sort.
	byID = ` ORDER BY e.id + 0`
	// pruneStep bounds one transaction of pruning.
	pruneStep = 2000
)

func scanEvent(row pgx.CollectableRow) (e plugin.Event, err error) {
	err = row.Scan(&e.ID, (*text)(&e.Queue), (*text)(&e.Lane), (*text)(&e.Key), (*string)(&e.State), &e.Attempts,
		(*millis)(&e.Due), (*millis)(&e.Created), (*[]byte)(&e.Result), (*[]byte)(&e.Payload))
	return e, err
}

func (s *store) Enqueue(ctx context.Context, event plugin.Event) (stored plugin.Event, fresh bool, err error) {
	event.State, event.Due, event.Created = plugin.EventPending, unixms.Time(unixms.Of(event.Due)), unixms.Time(createdMillis(event))
	for {
		if event.ID, err = s.write(ctx, plugin.Change{Enqueue: []plugin.Event{event}}); err != nil {
			return plugin.Event{}, false, err
		} else if event.ID != 0 {
			return event, true, nil
		}
		// If the earlier event has been pruned meanwhile, this one is new after all.
		if stored, err = s.Event(ctx, event.Key); !errors.Is(err, plugin.ErrNotFound) {
			return stored, false, err
		}
	}
}

func (s *store) Event(ctx context.Context, key string) (plugin.Event, error) {
	return readOne(ctx, s.database, scanEvent, selectEvents+`WHERE sha256(key) = sha256($1)`, []byte(key))
}

func (s *store) Events(ctx context.Context, filter plugin.EventFilter) ([]plugin.Event, error) {
	var args parameters
	where, order := `WHERE true`, ` ORDER BY e.id`
	switch {
	case filter.State == "":
	case isState(filter.State):
		// The planner matches a partial index only with a constant.
		where, order = `WHERE state = '`+string(filter.State)+`'`, byID
	default:
		return nil, nil
	}
	if filter.Queue != "" {
		where += ` AND queue = ` + args.add([]byte(filter.Queue))
	}
	if filter.Lane != "" {
		where += ` AND sha256(lane) = sha256(` + args.add([]byte(filter.Lane)) + `)`
	}
	query := selectEvents + where + order + args.limit(filter.Limit)
	return read(ctx, s.database, scanEvent, query, args...)
}

func (s *store) CountPending(ctx context.Context) ([]plugin.LaneSize, error) {
	scan := func(row pgx.CollectableRow) (size plugin.LaneSize, err error) {
		err = row.Scan((*text)(&size.Queue), (*text)(&size.Lane), &size.Pending)
		return size, err
	}
	return read(ctx, s.database, scan, `SELECT queue, lane, count(*) FROM openclaw_events WHERE state = 'pending' GROUP BY queue, lane`)
}

func (s *store) Prune(ctx context.Context, before time.Time) error {
	for deleted := int64(pruneStep); deleted == pruneStep; {
		err := s.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
			tag, err := conn.Exec(ctx, `DELETE FROM openclaw_events WHERE id = ANY (ARRAY(SELECT id FROM openclaw_events
				WHERE state IN ('done', 'failed') AND created < $1 LIMIT $2 FOR UPDATE SKIP LOCKED))`, unixms.Of(before), pruneStep)
			deleted = tag.RowsAffected()
			return err
		})
		if err != nil {
			return err
		}
	}
	return s.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		// No write is repeated, and no packet arrives, a day after it was first sent.
		_, err := conn.Exec(ctx, `DELETE FROM openclaw_receipts WHERE written < now() - interval '1 day'`)
		return err
	})
}
