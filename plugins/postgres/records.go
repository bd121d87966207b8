package postgres

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	selectRecords = `SELECT space, key, version, value FROM openclaw_records `
	// indexedBytes is how much of a key the index openclaw_records_prefix holds.
	indexedBytes = 256
)

func scanRecord(row pgx.CollectableRow) (record plugin.Record, err error) {
	err = row.Scan((*text)(&record.Space), (*text)(&record.Key), &record.Version, &record.Value)
	return record, err
}

func (s *store) Record(ctx context.Context, space, key string) (plugin.Record, error) {
	return readOne(ctx, s.database, scanRecord, selectRecords+`WHERE openclaw_digest(space, key) = openclaw_digest($1, $2)`, []byte(space), []byte(key))
}

func (s *store) Records(ctx context.Context, space, prefix string) ([]plugin.Record, error) {
	lowest := []byte(prefix[:min(len(prefix), indexedBytes)])
	highest := slices.Concat(lowest, bytes.Repeat([]byte{0xff}, indexedBytes))
	return read(ctx, s.database, scanRecord, selectRecords+`
		WHERE sha256(space) || substr(key, 1, 256) BETWEEN sha256($1) || $2 AND sha256($1) || $3
		AND substr(key, 1, length($4::bytea)) = $4 ORDER BY key`, []byte(space), lowest, highest, []byte(prefix))
}

// queueRecords writes in the order of the keys, so that two changes cannot deadlock.
func queueRecords(batch *pgx.Batch, writes []plugin.RecordWrite) {
	byKey := func(a, b plugin.RecordWrite) int {
		return cmp.Or(cmp.Compare(a.Space, b.Space), cmp.Compare(a.Key, b.Key))
	}
	for _, w := range slices.SortedStableFunc(slices.Values(writes), byKey) {
		batch.Queue(`SELECT openclaw_write_record($1, $2, $3, $4, $5)`, []byte(w.Space), []byte(w.Key), w.Value, w.Delete, w.IfVersion)
	}
}
