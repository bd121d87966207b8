package slack

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	threadsFormat = 1
	threadsKept   = 1000
)

// threads remembers the latest threads in which the bot has written.
type threads struct {
	kv  plugin.KV
	key string

	mu     sync.Mutex
	stored struct {
		Format int `json:"format"`
		// Joined holds conversation/timestamp, oldest first.
		Joined []string `json:"joined"`
	}
}

// load reads the list each time, since the reply that joins a thread may leave from another replica.
func (t *threads) load(ctx context.Context) error {
	text, err := t.kv.Get(ctx, t.key)
	if err != nil && !errors.Is(err, plugin.ErrNotFound) {
		return err
	}
	t.stored.Joined = nil
	_ = json.Unmarshal(text, &t.stored) // without a readable list, the bot needs one more mention
	if t.stored.Format > threadsFormat {
		return errors.New("the list of threads was written by a newer release")
	}
	t.stored.Format = threadsFormat
	return nil
}

func (t *threads) joined(ctx context.Context, conversation, thread string) (bool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.load(ctx); err != nil {
		return false, err
	}
	return slices.Contains(t.stored.Joined, conversation+"/"+thread), nil
}

func (t *threads) join(ctx context.Context, conversation, thread string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	name := conversation + "/" + thread
	if err := t.load(ctx); err != nil || slices.Contains(t.stored.Joined, name) {
		return err
	}
	t.stored.Joined = append(t.stored.Joined[max(len(t.stored.Joined)+1-threadsKept, 0):], name)
	text, _ := json.Marshal(t.stored) // plain data
	return t.kv.Set(ctx, t.key, text)
}
