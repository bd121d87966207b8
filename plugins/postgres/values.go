package postgres

import (
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
)

// text scans a bytea into a string.
type text string

// ScanBytes is how the driver hands over a bytea.
func (t *text) ScanBytes(value []byte) error {
	*t = text(value)
	return nil
}

// millis scans Unix milliseconds, of which 0 is the zero time.
type millis time.Time

// ScanInt64 is how the driver hands over a bigint.
func (m *millis) ScanInt64(value pgtype.Int8) error {
	*m = millis(unixms.Time(value.Int64))
	return nil
}

// column returns one field of each row, for an array parameter.
func column[Row, Field any](rows []Row, field func(Row) Field) []Field {
	values := make([]Field, len(rows))
	for i, row := range rows {
		values[i] = field(row)
	}
	return values
}

// parameters collects the arguments of a query that is put together from parts.
type parameters []any

// add returns the placeholder for a value.
func (p *parameters) add(value any) string {
	*p = append(*p, value)
	return "$" + strconv.Itoa(len(*p))
}

// limit returns the clause for a filter's limit, of which 0 is none.
func (p *parameters) limit(rows int) string {
	if rows <= 0 {
		return ""
	}
	return " LIMIT " + p.add(rows)
}
