package postgres

import (
	"context"
	"crypto/sha256"
	_ "embed" // the schema
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

var (
	//go:embed schema/1_tables.sql
	firstTables string
	//go:embed schema/1_writes.sql
	firstWrites string
	//go:embed schema/1_leases.sql
	firstLeases string
)

// migrations lists the steps from each version of the schema to the next. A released step never changes.
func migrations() []string { return []string{firstTables + firstWrites + firstLeases} }

// format is the version that the last step leads to.
const format = 1

// newerError refuses a schema that this gateway does not know.
type newerError struct{ version int }

func (e newerError) Error() string {
	return fmt.Sprintf("a newer gateway wrote its tables (format %d, and this one knows %d): run that gateway, or restore a backup", e.version, format)
}

// identify returns a number for the schema that holds the tables. Advisory locks span the whole database.
func identify(ctx context.Context, conn *pgx.Conn) (int64, error) {
	var schema *string
	var readOnly bool
	err := conn.QueryRow(ctx, `SELECT current_schema()::text, current_setting('transaction_read_only')::boolean`).Scan(&schema, &readOnly)
	switch {
	case err != nil:
		return 0, err
	case readOnly:
		return 0, errors.New("it is read-only: the URL must lead to the primary server")
	case schema == nil:
		return 0, errors.New("the search_path names no schema that exists and that this user may use: create one, or grant USAGE and CREATE on it")
	}
	digest := sha256.Sum256([]byte("openclaw/" + *schema))
	return int64(binary.BigEndian.Uint64(digest[:]) >> 1), nil
}

// migrate brings the schema to the last version in one transaction. It writes nothing to one that it refuses.
func migrate(ctx context.Context, conn *pgx.Conn, lock int64, steps []string) error {
	if version, err := readVersion(ctx, conn, len(steps)); err != nil || version == len(steps) {
		return err
	}
	return pgx.BeginFunc(ctx, conn, func(pgx.Tx) error {
		// Of replicas that start together, one migrates, and the others then find nothing to do.
		if _, err := conn.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, lock); err != nil {
			return err
		}
		version, err := readVersion(ctx, conn, len(steps))
		if err != nil {
			return err
		}
		for ; version < len(steps); version++ {
			if _, err := conn.Exec(ctx, fmt.Sprintf("%s; UPDATE openclaw_format SET version = %d", steps[version], version+1)); err != nil {
				return err
			}
		}
		return nil
	})
}

func readVersion(ctx context.Context, conn *pgx.Conn, known int) (version int, err error) {
	var exists bool
	err = conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'openclaw_format')`).Scan(&exists)
	if err == nil && exists {
		err = conn.QueryRow(ctx, `SELECT greatest(max(version), 0) FROM openclaw_format`).Scan(&version)
	}
	if version > known {
		return version, newerError{version}
	}
	return version, err
}
