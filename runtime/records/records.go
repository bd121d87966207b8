// Package records keeps the gateway's own values in the store, each inside an envelope that states its format.
package records

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Format is the version of everything that the gateway stores: events, sessions, transcripts and records.
const Format = 1

type envelope[T any] struct {
	Format int `json:"format"`
	Value  T   `json:"value"`
}

// Encode returns the stored form of one of the gateway's own types, all of which can be encoded.
func Encode[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(envelope[T]{Format, value})
	if err != nil {
		panic(fmt.Sprintf("cannot store a %T: %v", value, err))
	}
	return encoded
}

// Decode is the reverse of Encode. It refuses what a newer gateway wrote.
func Decode[T any](stored []byte) (T, error) {
	var read envelope[T]
	err := json.Unmarshal(stored, &read)
	if read.Format > Format {
		err = fmt.Errorf("it has format %d, and this gateway reads up to %d: run a newer build", read.Format, Format)
	}
	if err != nil {
		return read.Value, fmt.Errorf("cannot read a stored %T: %w", read.Value, err)
	}
	return read.Value, nil
}

// Table is a space of records of one type.
type Table[T any] struct {
	Store plugin.Store
	Space string
}

// Row is a value with the version that it was read at.
type Row[T any] struct {
	Key     string
	Value   T
	Version int64
}

// Get returns one row, or plugin.ErrNotFound.
func (t Table[T]) Get(ctx context.Context, key string) (Row[T], error) {
	record, err := t.Store.Record(ctx, t.Space, key)
	if err != nil {
		return Row[T]{Key: key}, err
	}
	value, err := Decode[T](record.Value)
	return Row[T]{key, value, record.Version}, err
}

// List returns the rows whose key starts with prefix, in key order.
func (t Table[T]) List(ctx context.Context, prefix string) ([]Row[T], error) {
	stored, err := t.Store.Records(ctx, t.Space, prefix)
	rows := make([]Row[T], len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		rows[i] = Row[T]{Key: stored[i].Key, Version: stored[i].Version}
		rows[i].Value, err = Decode[T](stored[i].Value)
	}
	return rows, err
}

// Put returns the write that sets a key.
func (t Table[T]) Put(key string, value T) plugin.RecordWrite {
	return plugin.RecordWrite{Space: t.Space, Key: key, Value: Encode(value)}
}

// Replace returns the write that stores a row only if nobody has changed it since it was read.
func (t Table[T]) Replace(row Row[T]) plugin.RecordWrite {
	write := t.Put(row.Key, row.Value)
	write.IfVersion = &row.Version
	return write
}

// Delete returns the write that removes a key.
func (t Table[T]) Delete(key string) plugin.RecordWrite {
	return plugin.RecordWrite{Space: t.Space, Key: key, Delete: true}
}

// Remove returns the write that deletes a row only if nobody has changed it since it was read.
func (t Table[T]) Remove(row Row[T]) plugin.RecordWrite {
	write := t.Delete(row.Key)
	write.IfVersion = &row.Version
	return write
}

// Retry repeats a read and its write for as long as somebody else's write comes between them.
func Retry[T any](edit func() (T, error)) (T, error) {
	for {
		if result, err := edit(); !errors.Is(err, plugin.ErrConflict) {
			return result, err
		}
	}
}

// Commit makes writes together.
func (t Table[T]) Commit(ctx context.Context, writes ...plugin.RecordWrite) error {
	return t.Store.Commit(ctx, plugin.Change{Records: writes})
}
