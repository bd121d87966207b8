package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// lockedPause is when to ask again for a lane that another transaction had locked.
const lockedPause = 20 * time.Millisecond

// grant passes a new token to take, and keeps it if take says that it got a lease. One that the server
// granted while its answer was lost is not kept, and so the next round of the watch releases it.
func (s *store) grant(take func(token int64) bool) {
	token := newID()
	s.held.Store(token, true)
	if !take(token) {
		s.held.Delete(token)
	}
}

func (s *store) Claim(ctx context.Context, queue string, now time.Time, ttl time.Duration) (claim plugin.Claim, err error) {
	s.grant(func(token int64) bool {
		var lane text
		var lapsed bool
		err = s.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
			batch := &pgx.Batch{}
			batch.Queue(`SELECT * FROM openclaw_claim($1, $2, $3, $4, $5)`, []byte(queue), now.UnixMilli(), ttl, token, s.id).
				QueryRow(func(row pgx.Row) error { return row.Scan(&lane, (*millis)(&claim.NextDue), &lapsed) })
			batch.Queue(selectEvents+`WHERE state = 'pending' AND queue = $1
				AND sha256(lane) = (SELECT sha256(name) FROM openclaw_leases WHERE token = $2)`+byID, []byte(queue), token).
				Query(func(rows pgx.Rows) (err error) {
					claim.Events, err = pgx.AppendRows([]plugin.Event(nil), rows, scanEvent)
					return err
				})
			return conn.SendBatch(ctx, batch).Close()
		})
		if lapsed {
			s.announce(plugin.Signal{Topic: plugin.TopicWork, Data: []byte(queue)})
		}
		switch {
		case err != nil:
			claim = plugin.Claim{}
		case len(claim.Events) > 0:
			claim.Lease = plugin.Lease{Name: queue + "/" + string(lane), Token: token}
		case !claim.NextDue.IsZero() && !claim.NextDue.After(now):
			claim.NextDue = now.Add(lockedPause)
		}
		return len(claim.Events) > 0
	})
	return claim, err
}

// Acquire waits for the disk, unlike Claim: the holder of a name may act for long before it next writes.
func (s *store) Acquire(ctx context.Context, name string, ttl time.Duration) (lease plugin.Lease, ok bool, err error) {
	s.grant(func(token int64) bool {
		var granted []int64
		// The first condition spares those who keep asking for a held name a lock and a flush.
		granted, err = read(ctx, s.database, pgx.RowTo[int64], `
			INSERT INTO openclaw_leases AS l (named, queue, name, token, holder, expires)
			SELECT true, '', $1, $2, $3, clock_timestamp() + $4 WHERE NOT EXISTS (SELECT FROM openclaw_leases
				WHERE openclaw_digest(queue, name) = openclaw_digest('', $1) AND named AND token <> $2::bigint AND expires > now())
			ON CONFLICT (openclaw_digest(queue, name), named) DO UPDATE SET token = $2, holder = $3, expires = excluded.expires
			WHERE l.token = $2 OR l.expires <= now() RETURNING token`, []byte(name), token, s.id, ttl)
		if ok = len(granted) > 0; ok {
			lease = plugin.Lease{Name: name, Token: token}
		}
		return ok
	})
	return lease, ok, err
}

func (s *store) Renew(ctx context.Context, lease plugin.Lease, ttl time.Duration) error {
	renewed, err := read(ctx, s.database, pgx.RowTo[int64], `UPDATE openclaw_leases SET expires = clock_timestamp() + $2
		WHERE token = $1 AND expires > clock_timestamp() RETURNING token`, lease.Token, ttl)
	if err == nil && len(renewed) == 0 {
		s.held.Delete(lease.Token)
		return plugin.ErrLeaseLost
	}
	return err
}

// Release ignores a cancelled context, and does not wait for a server that is away: the watch finishes the job then.
func (s *store) Release(ctx context.Context, lease plugin.Lease) error {
	defer s.held.Delete(lease.Token)
	if lease == (plugin.Lease{}) || s.awaySince.Load() != nil {
		return nil
	}
	_, err := s.try(context.WithoutCancel(ctx), func(ctx context.Context, conn *pgx.Conn) error {
		freed, err := list(ctx, conn, scanFreed, `SELECT * FROM openclaw_release(ARRAY[$1::bigint])`, lease.Token)
		s.outgoing.add(freed...)
		return err
	})
	if isTransient(err) {
		return nil
	}
	return s.explain(err)
}

// scanFreed turns a row of openclaw_release into the signal that tells of it.
func scanFreed(row pgx.CollectableRow) (signal plugin.Signal, err error) {
	var named bool
	err = row.Scan(&named, &signal.Data)
	if signal.Topic = plugin.TopicWork; named {
		signal.Topic = plugin.TopicFree
	}
	return signal, err
}
