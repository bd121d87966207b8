package sqlite

import (
	"context"
	"database/sql"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// waitForOthers is for outside readers, such as a backup.
const waitForOthers = `PRAGMA busy_timeout = 5000`

// connection keeps its prepared statements, and serves one goroutine at a time.
// No caller's context reaches it, so a cancellation cannot interrupt SQLite halfway.
type connection struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func connect(db *sql.DB, setup string) (*connection, error) {
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	c := &connection{conn: conn, statements: map[string]*sql.Stmt{}}
	if err := c.script(waitForOthers + `; PRAGMA temp_store = MEMORY;` + setup); err != nil {
		conn.Close()
		return nil, err
	}
	return c, nil
}

// script runs statements that are not worth keeping.
func (c *connection) script(text string) error {
	_, err := c.conn.ExecContext(context.Background(), text)
	return err
}

func (c *connection) prepare(query string) (_ *sql.Stmt, err error) {
	statement := c.statements[query]
	if statement == nil {
		if statement, err = c.conn.PrepareContext(context.Background(), query); err != nil {
			return nil, err
		}
		c.statements[query] = statement
	}
	return statement, nil
}

func (c *connection) change(query string, args ...any) (sql.Result, error) {
	statement, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Exec(args...)
}

func (c *connection) exec(query string, args ...any) error {
	_, err := c.change(query, args...)
	return err
}

// count runs a statement and returns how many rows it changed.
func (c *connection) count(query string, args ...any) (int64, error) {
	result, err := c.change(query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *connection) close() error {
	for _, statement := range c.statements {
		statement.Close()
	}
	return c.conn.Close()
}

func list[T any](c *connection, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	statement, err := c.prepare(query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		value, err := scan(rows)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// first turns an empty list into ErrNotFound.
func first[T any](values []T, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	if len(values) == 0 {
		return value, plugin.ErrNotFound
	}
	return values[0], nil
}

func scanNumber(rows *sql.Rows) (number int64, err error) {
	err = rows.Scan(&number)
	return number, err
}

// rowLimit turns a filter's "no limit" into SQLite's.
func rowLimit(limit int) int {
	if limit <= 0 {
		return -1
	}
	return limit
}
