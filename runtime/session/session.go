// Package session reads and writes conversations: a stored transcript, and what the gateway remembers beside it.
package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
)

// State is what is stored of a session beside its transcript.
type State struct {
	Started time.Time `json:"started"`
	// Active is when a person last wrote. Heartbeats do not keep a session from going idle.
	Active time.Time `json:"active,omitzero"`
	// Length counts the transcript's messages. Summary stands for the first Compacted of them.
	Length    int64  `json:"length"`
	Compacted int64  `json:"compacted,omitempty"`
	Summary   string `json:"summary,omitempty"`
	// CompactedAt is Length at the last compaction. Token counts before it are out of date.
	CompactedAt int64 `json:"compactedAt,omitempty"`
	// Previous is the transcript that the last reset ended.
	Previous string       `json:"previous,omitempty"`
	Usage    plugin.Usage `json:"usage,omitzero"`
	// Model is the choice made with /model.
	Model string `json:"model,omitempty"`
	// Thinking is the level that a client chose.
	Thinking string `json:"thinking,omitempty"`
	// LastChat is where a person last wrote from.
	LastChat plugin.Chat `json:"lastChat,omitzero"`
	// Parent is the key of the session that spawned this one, Depth spawns from a person.
	Parent string `json:"parent,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	Label  string `json:"label,omitempty"`
	// ReportTo and ReportToLast say where the parent's replies to this session's results go.
	ReportTo     plugin.Chat `json:"reportTo,omitzero"`
	ReportToLast bool        `json:"reportToLast,omitempty"`
	// Open is the run that has begun and not ended.
	Open *Run `json:"open,omitempty"`
}

// Run is what is needed to take up a run after a crash.
type Run struct {
	// Events are the IDs of the events whose text is in the transcript. The first names the run.
	Events []int64 `json:"events"`
	// Prompt is the transcript number of its input.
	Prompt int64 `json:"prompt"`
}

// Session is a conversation in memory. Changes are stored by committing [Session.Changes].
type Session struct {
	Key, ID, AgentID string
	Updated          time.Time
	State
	// Messages is the part of the transcript after the summary.
	Messages []plugin.Message

	unsaved []plugin.Entry
}

// Peek reads a session without its messages. It returns plugin.ErrNotFound for an unknown key.
func Peek(ctx context.Context, store plugin.Store, key string) (*Session, error) {
	stored, err := store.Session(ctx, key)
	if err != nil {
		return nil, err
	}
	return decode(stored)
}

func decode(stored plugin.Session) (*Session, error) {
	state, err := records.Decode[State](stored.Data)
	if err != nil {
		return nil, fmt.Errorf("the session %s: %w", stored.Key, err)
	}
	return &Session{Key: stored.Key, ID: stored.ID, AgentID: stored.AgentID, Updated: stored.Updated, State: state}, nil
}

// List reads sessions without their messages, the last updated first.
func List(ctx context.Context, store plugin.Store, filter plugin.SessionFilter) ([]*Session, error) {
	stored, err := store.Sessions(ctx, filter)
	sessions := make([]*Session, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		sessions[i], err = decode(stored[i])
	}
	return sessions, err
}

// Open reads a session with its messages, or makes an empty one.
func Open(ctx context.Context, store plugin.Store, key, agentID string) (*Session, error) {
	return new(Cache).Open(ctx, store, key, agentID)
}

// Open is the package's Open, reading from the store only the messages that the cache lacks.
func (c *Cache) Open(ctx context.Context, store plugin.Store, key, agentID string) (*Session, error) {
	s, err := Peek(ctx, store, key)
	if errors.Is(err, plugin.ErrNotFound) {
		return &Session{Key: key, ID: NewID(), AgentID: agentID, State: State{Started: time.Now()}}, nil
	}
	if err != nil {
		return nil, err
	}
	s.Messages, err = c.read(ctx, store, s.ID, s.Compacted+1)
	return s, err
}

// History returns the last messages of a session's whole transcript, compacted ones included. A limit of 0 means all.
func History(ctx context.Context, store plugin.Store, key string, limit int) ([]plugin.Message, error) {
	s, err := Peek(ctx, store, key)
	if err != nil {
		return nil, fmt.Errorf("the session %s: %w", key, err)
	}
	from := int64(1)
	if limit > 0 {
		from = max(1, s.Length-int64(limit)+1)
	}
	return read(ctx, store, s.ID, from)
}

// roomForATurn spares a conversation the doubling that its first Append would cause.
const roomForATurn = 4

func read(ctx context.Context, store plugin.Store, id string, from int64) ([]plugin.Message, error) {
	entries, err := store.Transcript(ctx, id, from)
	messages := make([]plugin.Message, len(entries), len(entries)+roomForATurn)
	for i := 0; i < len(entries) && err == nil; i++ {
		messages[i], err = records.Decode[plugin.Message](entries[i].Data)
	}
	return messages, err
}

// Append adds a message.
func (s *Session) Append(message plugin.Message) {
	if message.Time.IsZero() {
		message.Time = time.Now()
	}
	s.unsaved = append(s.unsaved, plugin.Entry{SessionID: s.ID, Seq: s.Length + 1, Data: records.Encode(message)})
	s.Length++
	s.Usage = s.Usage.Plus(message.Usage)
	s.Messages = append(s.Messages, message)
}

// Index returns where the message with a transcript number is in Messages. It is negative for a compacted one.
func (s *Session) Index(number int64) int { return int(number - s.Compacted - 1) }

// Compact replaces the first messages with a summary. They stay in the stored transcript.
func (s *Session) Compact(dropped int, summary string) {
	s.Messages = s.Messages[dropped:]
	s.Compacted, s.Summary, s.CompactedAt = s.Compacted+int64(dropped), summary, s.Length
}

// Reset starts a new transcript. The old one stays stored.
func (s *Session) Reset() {
	s.State = State{
		Started: time.Now(), Previous: s.ID,
		Model: s.Model, Thinking: s.Thinking, LastChat: s.LastChat, Parent: s.Parent, Depth: s.Depth, Label: s.Label,
	}
	s.ID, s.Messages = NewID(), nil
}

// Unanswered returns the tool calls at the end of the conversation that have no result yet.
func (s *Session) Unanswered() []plugin.Part {
	answered := 0
	for i := len(s.Messages) - 1; i >= 0; i-- {
		if s.Messages[i].Role != plugin.RoleToolResult {
			calls := s.Messages[i].ToolCalls()
			return calls[min(answered, len(calls)):]
		}
		answered++
	}
	return nil
}

// Changes returns the writes for all that has changed since the last call.
func (s *Session) Changes() plugin.Change {
	s.Updated = time.Now()
	change := plugin.Change{
		Sessions: []plugin.Session{{Key: s.Key, ID: s.ID, AgentID: s.AgentID, Updated: s.Updated, Data: records.Encode(s.State)}},
		Entries:  s.unsaved,
	}
	s.unsaved = nil
	return change
}

// NewID returns a random UUID.
func NewID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
