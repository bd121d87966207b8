package sqlite

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/openclaw-go/openclaw/plugins/internal/unixms"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const selectSessions = `SELECT key, id, agent, updated, data FROM sessions `

func scanSession(rows *sql.Rows) (session plugin.Session, err error) {
	var updated int64
	err = rows.Scan(&session.Key, &session.ID, &session.AgentID, &updated, (*[]byte)(&session.Data))
	session.Updated = unixms.Time(updated)
	return session, err
}

func (s *store) Session(ctx context.Context, key string) (plugin.Session, error) {
	return first(read(ctx, s, scanSession, selectSessions+`WHERE key = ?`, key))
}

func (s *store) Sessions(ctx context.Context, filter plugin.SessionFilter) ([]plugin.Session, error) {
	query, args := `WHERE updated >= ? `, []any{filter.Since.UnixMilli()}
	if filter.AgentID != "" {
		query, args = query+`AND agent = ? `, append(args, filter.AgentID)
	}
	return survey(ctx, s, scanSession, selectSessions+query+`ORDER BY updated DESC, rowid DESC LIMIT ? OFFSET ?`,
		append(args, rowLimit(filter.Limit), filter.Offset)...)
}

// CountSessions implements [plugin.SessionCounter].
func (s *store) CountSessions(ctx context.Context, agentID string) (int, error) {
	query, args := `SELECT count(*) FROM sessions`, []any{}
	if agentID != "" {
		query, args = query+` WHERE agent = ?`, append(args, agentID)
	}
	count, err := first(survey(ctx, s, scanNumber, query, args...))
	return int(count), err
}

func (s *store) Transcript(ctx context.Context, sessionID string, from int64) ([]plugin.Entry, error) {
	scan := func(rows *sql.Rows) (entry plugin.Entry, err error) {
		entry.SessionID = sessionID
		err = rows.Scan(&entry.Seq, (*[]byte)(&entry.Data))
		return entry, err
	}
	return read(ctx, s, scan, `SELECT seq, data FROM entries WHERE session = ? AND seq >= ? ORDER BY seq`, sessionID, from)
}

// writeTranscripts deletes first, so that one change can replace a session and drop its old transcript.
func (tx *transaction) writeTranscripts(change plugin.Change) error {
	for _, key := range change.DeleteSessions {
		if err := tx.exec(`DELETE FROM entries WHERE session = (SELECT id FROM sessions WHERE key = ?)`, key); err != nil {
			return err
		}
		if err := tx.exec(`DELETE FROM sessions WHERE key = ?`, key); err != nil {
			return err
		}
	}
	for _, session := range change.Sessions {
		err := tx.exec(`INSERT INTO sessions (key, id, agent, updated, data) VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT (key) DO UPDATE SET id = ?2, agent = ?3, updated = ?4, data = ?5`,
			session.Key, session.ID, session.AgentID, unixms.Of(session.Updated), []byte(session.Data))
		if err != nil {
			return err
		}
	}
	for _, entry := range change.Entries {
		err := tx.exec(`INSERT INTO entries (session, seq, data) VALUES (?, ?, ?)`, entry.SessionID, entry.Seq, []byte(entry.Data))
		if err != nil {
			return fmt.Errorf("entry %d of the transcript %s: %w", entry.Seq, entry.SessionID, err)
		}
	}
	return nil
}
