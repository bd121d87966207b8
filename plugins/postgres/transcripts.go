package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	selectSessions = `SELECT key, id, agent, updated, data FROM openclaw_sessions `
	selectEntries  = `SELECT session, seq, data FROM openclaw_entries `
)

func scanSession(row pgx.CollectableRow) (s plugin.Session, err error) {
	err = row.Scan((*text)(&s.Key), (*text)(&s.ID), (*text)(&s.AgentID), (*millis)(&s.Updated), (*[]byte)(&s.Data))
	return s, err
}

func scanEntry(row pgx.CollectableRow) (entry plugin.Entry, err error) {
	err = row.Scan((*text)(&entry.SessionID), &entry.Seq, (*[]byte)(&entry.Data))
	return entry, err
}

func (s *store) Session(ctx context.Context, key string) (plugin.Session, error) {
	return readOne(ctx, s.database, scanSession, selectSessions+`WHERE sha256(key) = sha256($1)`, []byte(key))
}

func (s *store) Sessions(ctx context.Context, filter plugin.SessionFilter) ([]plugin.Session, error) {
	var args parameters
	query := selectSessions + `WHERE updated >= ` + args.add(filter.Since.UnixMilli())
	if filter.AgentID != "" {
		query += ` AND sha256(agent) = sha256(` + args.add([]byte(filter.AgentID)) + `)`
	}
	query += ` ORDER BY updated DESC, place DESC OFFSET ` + args.add(max(filter.Offset, 0)) + args.limit(filter.Limit)
	return read(ctx, s.database, scanSession, query, args...)
}

func (s *store) CountSessions(ctx context.Context, agentID string) (int, error) {
	if agentID == "" {
		return readOne(ctx, s.database, pgx.RowTo[int], `SELECT count(*) FROM openclaw_sessions`)
	}
	return readOne(ctx, s.database, pgx.RowTo[int], `SELECT count(*) FROM openclaw_sessions WHERE sha256(agent) = sha256($1)`, []byte(agentID))
}

func (s *store) Transcript(ctx context.Context, sessionID string, from int64) ([]plugin.Entry, error) {
	return read(ctx, s.database, scanEntry, selectEntries+`WHERE sha256(session) = sha256($1) AND seq >= $2 ORDER BY seq`, []byte(sessionID), from)
}

// queueTranscripts deletes first, so that one change can replace a session and drop its old transcript.
func queueTranscripts(batch *pgx.Batch, change plugin.Change) {
	for _, key := range change.DeleteSessions {
		batch.Queue(`WITH gone AS (DELETE FROM openclaw_sessions WHERE sha256(key) = sha256($1) RETURNING id)
			DELETE FROM openclaw_entries WHERE sha256(session) = (SELECT sha256(id) FROM gone)`, []byte(key))
	}
	for _, s := range change.Sessions {
		batch.Queue(`INSERT INTO openclaw_sessions (key, id, agent, updated, data) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (sha256(key)) DO UPDATE SET id = $2, agent = $3, updated = $4, data = $5`, sessionValues(s)...)
	}
	for _, entry := range change.Entries {
		batch.Queue(`INSERT INTO openclaw_entries (session, seq, data) VALUES ($1, $2, $3)`, entryValues(entry)...)
	}
}

func sessionValues(s plugin.Session) []any {
	return []any{[]byte(s.Key), []byte(s.ID), []byte(s.AgentID), unixms.Of(s.Updated), []byte(s.Data)}
}

func entryValues(entry plugin.Entry) []any {
	return []any{[]byte(entry.SessionID), entry.Seq, []byte(entry.Data)}
}
