package discord

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/openclaw-go/openclaw/plugins/internal/liveconn"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const sessionFormat = 1

// position is the stored form of a session: what Discord needs to send again all that came after it.
type position struct {
	Format int `json:"format"`
	// Owner is a digest of the token and intents, without which the session is no use.
	Owner  string `json:"owner"`
	ID     string `json:"id,omitempty"`
	URL    string `json:"url,omitempty"`
	UserID string `json:"userId,omitempty"`
	// Sequence is the last event that is stored or needs no storing, never merely the last one read.
	Sequence int64 `json:"sequence,omitempty"`
}

// session is a position that outlives connections and restarts.
type session struct {
	mu             sync.Mutex
	current, saved position
}

func (s *session) get() position {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *session) begin(id, url, userID string, sequence int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = position{Format: sessionFormat, Owner: s.current.Owner, ID: id, URL: url, UserID: userID, Sequence: sequence}
}

func (s *session) forget() { s.begin("", "", "", 0) }

func (s *session) advance(sequence int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.Sequence = sequence
}

func (b *bot) sessionKey() string { return "session/" + b.id }

// loadSession keeps the position in memory, unless another replica has listened since and stored its own.
func (b *bot) loadSession(ctx context.Context) error {
	s := &b.session
	s.mu.Lock()
	defer s.mu.Unlock()
	text, err := b.api.KV.Get(ctx, b.sessionKey())
	if err != nil && !errors.Is(err, plugin.ErrNotFound) {
		return err
	}
	var stored position
	_ = json.Unmarshal(text, &stored) // without a readable one, a new session begins
	if stored.Format > sessionFormat {
		return errors.New("the stored session was written by a newer release")
	}
	if s.current.Format != 0 && stored == s.saved {
		return nil
	}
	s.saved = stored
	owner := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%d %s", b.intents(), b.Token)))
	if s.current = s.saved; s.current.Owner != owner {
		s.current = position{Format: sessionFormat, Owner: owner}
	}
	return nil
}

// saveSession need not follow each message: the gateway drops those that come twice.
func (b *bot) saveSession(ctx context.Context) position {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), liveconn.Patience)
	defer cancel()
	s := &b.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == s.saved {
		return s.current
	}
	text, _ := json.Marshal(s.current) // plain data
	if err := b.api.KV.Set(ctx, b.sessionKey(), text); err != nil {
		b.log.Warn("the session is not saved, so a restart may miss messages", "error", err)
	} else {
		s.saved = s.current
	}
	return s.current
}
