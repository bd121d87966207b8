package sqlite

import (
	"context"
	"database/sql"
	"sync"
)

// reader is a connection for queries, which so never wait for a flush. It is opened at its first use.
type reader struct {
	// setup runs once, on the new connection.
	setup string

	mu     sync.Mutex
	conn   *connection
	closed bool
}

// use gives work the connection for itself.
func (r *reader) use(ctx context.Context, s *store, work func(*connection) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return s.explain(errClosed)
	}
	if r.conn == nil {
		if r.conn, err = connect(s.db, r.setup); err != nil {
			return s.explain(err)
		}
	}
	err = work(r.conn)
	r.conn.forgetDamage(err)
	return s.explain(err)
}

func (r *reader) close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed = true; r.conn == nil {
		return nil
	}
	return r.conn.close()
}

// read runs one of the queries that a turn waits for.
func read[T any](ctx context.Context, s *store, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	return readOn(ctx, s, &s.reader, scan, query, args)
}

// survey runs a query whose time grows with the store, where it holds up no turn.
func survey[T any](ctx context.Context, s *store, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	return readOn(ctx, s, &s.surveyor, scan, query, args)
}

func readOn[T any](ctx context.Context, s *store, r *reader, scan func(*sql.Rows) (T, error), query string, args []any) (rows []T, err error) {
	err = r.use(ctx, s, func(c *connection) (err error) {
		rows, err = list(c, scan, query, args...)
		return err
	})
	return rows, err
}
