package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// receipt names one write. The server keeps the last serial of each slot, in the write's own
// transaction: so a write that is sent again, because its answer was lost, is not made again.
type receipt struct {
	slot   int32
	serial int64
}

// slots gives each write a slot that no other is using.
type slots struct {
	mu   sync.Mutex
	free []receipt
	made int32
}

func (s *slots) take() receipt {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) == 0 {
		s.made++
		return receipt{slot: s.made, serial: 1}
	}
	last := s.free[len(s.free)-1]
	s.free = s.free[:len(s.free)-1]
	return receipt{slot: last.slot, serial: last.serial + 1}
}

func (s *slots) put(used receipt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free = append(s.free, used)
}

// Commit flushes also a volatile change. The gateway outlives a crash of the server, and would build on what was lost.
func (s *store) Commit(ctx context.Context, change plugin.Change) error {
	_, err := s.write(ctx, change)
	return err
}

// write makes a change in one round trip, and returns the ID of the last event that it added, or 0.
func (s *store) write(ctx context.Context, change plugin.Change) (added int64, err error) {
	for _, e := range change.Updates {
		if !isState(e.State) {
			return 0, fmt.Errorf("event %d: %q is not a state", e.ID, e.State)
		}
	}
	r := s.slots.take()
	defer s.slots.put(r)
	var woken [][]byte
	inDoubt, err := s.persist(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		// A batch is one transaction.
		batch := &pgx.Batch{}
		s.queueEvents(batch, r, change).QueryRow(func(row pgx.Row) error { return row.Scan(&added, &woken) })
		queueRecords(batch, change.Records)
		queueTranscripts(batch, change)
		return conn.SendBatch(ctx, batch).Close()
	})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == codeWrittenBefore {
		// Which queues that woke was lost with its answer.
		s.outgoing.add(plugin.Signal{Topic: plugin.TopicMissed})
		return strconv.ParseInt(refusal.Detail, 10, 64)
	}
	if err != nil && inDoubt {
		return 0, fmt.Errorf("%w; the change was stored whole or not at all", s.explain(err))
	} else if err != nil {
		return 0, s.explain(err)
	}
	for _, queue := range woken {
		s.outgoing.add(plugin.Signal{Topic: plugin.TopicWork, Data: queue})
	}
	return added, nil
}

func isState(state plugin.EventState) bool {
	return slices.Contains([]plugin.EventState{plugin.EventPending, plugin.EventDone, plugin.EventFailed, plugin.EventParked}, state)
}

func (s *store) queueEvents(batch *pgx.Batch, r receipt, change plugin.Change) *pgx.QueuedQuery {
	var token *int64
	if change.Lease != (plugin.Lease{}) {
		token = &change.Lease.Token
	}
	type event = plugin.Event
	attempts := func(e event) int64 { return int64(e.Attempts) }
	due := func(e event) int64 { return unixms.Of(e.Due) }
	result := func(e event) []byte { return e.Result }
	updated, added := change.Updates, change.Enqueue
	return batch.Queue(`SELECT * FROM openclaw_write($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)`,
		s.id, r.slot, r.serial, token,
		column(updated, func(e event) int64 { return e.ID }),
		column(updated, func(e event) string { return string(e.State) }),
		column(updated, attempts), column(updated, due), column(updated, result),
		column(added, func(e event) []byte { return []byte(e.Queue) }),
		column(added, func(e event) []byte { return []byte(e.Lane) }),
		column(added, func(e event) []byte { return []byte(e.Key) }),
		column(added, attempts), column(added, due), column(added, createdMillis), column(added, result),
		column(added, func(e event) []byte { return e.Payload }),
	)
}

func createdMillis(e plugin.Event) int64 {
	if e.Created.IsZero() {
		return time.Now().UnixMilli()
	}
	return e.Created.UnixMilli()
}
