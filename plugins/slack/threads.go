package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	threadsFormat = 1
	threadsKept   = 1000
	// threadsSpare more may gather, since finding the oldest reads them all.
	threadsSpare = 100
)

// threads remembers the latest threads in which the bot has written. Each has
// a value of its own below key, so that replicas never write over each other's.
type threads struct {
	kv  plugin.KV
	key string
}

type threadNote struct {
	Format     int   `json:"format"`
	JoinedAtMs int64 `json:"joinedAtMs"`
	// Joined is the list of conversation/timestamp that earlier releases kept under key itself.
	Joined []string `json:"joined,omitempty"`
}

func (t *threads) read(ctx context.Context, key string) (note threadNote, found bool, err error) {
	text, err := t.kv.Get(ctx, key)
	if errors.Is(err, plugin.ErrNotFound) {
		return note, false, nil
	} else if err != nil {
		return note, false, err
	}
	_ = json.Unmarshal(text, &note) // an unreadable one counts as the oldest
	if note.Format > threadsFormat {
		return note, false, errors.New("the list of threads was written by a newer release")
	}
	return note, true, nil
}

func (t *threads) joined(ctx context.Context, conversation, thread string) (bool, error) {
	name := conversation + "/" + thread
	if _, found, err := t.read(ctx, t.key+"/"+name); found || err != nil {
		return found, err
	}
	earlier, _, err := t.read(ctx, t.key)
	return err == nil && slices.Contains(earlier.Joined, name), err
}

func (t *threads) join(ctx context.Context, conversation, thread string) error {
	if joined, err := t.joined(ctx, conversation, thread); joined || err != nil {
		return err
	}
	text, _ := json.Marshal(threadNote{Format: threadsFormat, JoinedAtMs: time.Now().UnixMilli()}) // plain data
	if err := t.kv.Set(ctx, t.key+"/"+conversation+"/"+thread, text); err != nil {
		return err
	}
	return t.forgetOldest(ctx)
}

func (t *threads) forgetOldest(ctx context.Context) error {
	keys, err := t.kv.Keys(ctx, t.key+"/")
	if err != nil || len(keys) <= threadsKept+threadsSpare {
		return err
	}
	joinedAt := make(map[string]int64, len(keys))
	for _, key := range keys {
		note, _, err := t.read(ctx, key)
		if err != nil {
			return err
		}
		joinedAt[key] = note.JoinedAtMs
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(joinedAt[a], joinedAt[b]) })
	for _, key := range keys[:len(keys)-threadsKept] {
		if err := t.kv.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}
