package session

import (
	"context"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// countingStore keeps sessions in memory, and counts the entries that are read.
type countingStore struct {
	plugin.Store
	sessions map[string]plugin.Session
	entries  map[string][]plugin.Entry
	read     int
}

func newCountingStore() *countingStore {
	return &countingStore{sessions: map[string]plugin.Session{}, entries: map[string][]plugin.Entry{}}
}

func (c *countingStore) Session(_ context.Context, key string) (plugin.Session, error) {
	if s, ok := c.sessions[key]; ok {
		return s, nil
	}
	return plugin.Session{}, plugin.ErrNotFound
}

func (c *countingStore) Transcript(_ context.Context, id string, from int64) ([]plugin.Entry, error) {
	entries := c.entries[id][min(int(from-1), len(c.entries[id])):]
	c.read += len(entries)
	return entries, nil
}

func (c *countingStore) save(s *Session) {
	change := s.Changes()
	c.sessions[s.Key] = change.Sessions[0]
	c.entries[s.ID] = append(c.entries[s.ID], change.Entries...)
}

func (c *countingStore) open(t *testing.T, cache *Cache, key string) *Session {
	t.Helper()
	s, err := cache.Open(t.Context(), c, key, "main")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (c *countingStore) fill(t *testing.T, key string, count int, text string) {
	t.Helper()
	s := c.open(t, new(Cache), key)
	for range count {
		s.Append(plugin.UserMessage(text))
	}
	c.save(s)
}

func TestATurnReadsOnlyWhatIsNew(t *testing.T) {
	store, cache := newCountingStore(), new(Cache)
	store.fill(t, "long", 500, "old")
	store.open(t, cache, "long")
	store.fill(t, "long", 2, "new")
	store.read = 0
	if s := store.open(t, cache, "long"); len(s.Messages) != 502 || s.Messages[501].Text() != "new" || store.read != 3 {
		t.Errorf("got %d messages by reading %d entries, want 502 by reading 3", len(s.Messages), store.read)
	}
}

func TestTheCacheForgetsTheOldestBeyondItsSize(t *testing.T) {
	store, cache := newCountingStore(), new(Cache)
	for _, key := range []string{"a", "b", "c"} {
		store.fill(t, key, 40, strings.Repeat("x", maxCachedBytes/100))
		store.open(t, cache, key)
	}
	for _, step := range []struct {
		key  string
		read int
	}{{"c", 1}, {"b", 1}, {"a", 40}} {
		store.read = 0
		if store.open(t, cache, step.key); store.read != step.read {
			t.Errorf("%s: read %d entries, want %d", step.key, store.read, step.read)
		}
	}
}

func TestAFullCacheTakesNoMoreThanItsSize(t *testing.T) {
	liveHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	reply := plugin.Message{Role: plugin.RoleAssistant, Content: []plugin.Part{plugin.TextPart("yes")}, Provider: "local", Model: "large", StopReason: plugin.StopEnd}
	call := plugin.Part{Type: plugin.PartToolCall, ID: strings.Repeat("i", 40), Name: "read", Arguments: []byte(`{"path":"a"}`)}
	for name, message := range map[string]plugin.Message{
		"short replies": reply,
		"tool calls":    {Role: plugin.RoleAssistant, Content: []plugin.Part{call, call, call}},
		"long texts":    plugin.UserMessage(strings.Repeat("x", 3000)),
	} {
		store, cache := newCountingStore(), new(Cache)
		s := store.open(t, cache, "key")
		for range minCachedMessages + 2*roomForATurn {
			s.Append(message)
		}
		all, before := s.Changes().Entries, liveHeap()
		for number := 0; len(cache.spans) == number; number++ {
			// The second read outgrows the first one's slice.
			for _, length := range []int{minCachedMessages, len(all)} {
				id := strconv.Itoa(number)
				store.entries = map[string][]plugin.Entry{id: all[:length]}
				if _, err := cache.read(t.Context(), store, id, 1); err != nil {
					t.Fatal(err)
				}
			}
		}
		if held := liveHeap() - before; held > maxCachedBytes*21/20 || held < maxCachedBytes*3/4 {
			t.Errorf("%s: the cache holds %d bytes, and its size is %d", name, held, maxCachedBytes)
		}
		runtime.KeepAlive(cache)
	}
}

func TestTheCacheNoticesWritesThatTheStoreLost(t *testing.T) {
	for _, rewritten := range []int{0, 5, 20} {
		store, cache := newCountingStore(), new(Cache)
		store.fill(t, "key", 40, "kept")
		before := store.sessions["key"]
		store.fill(t, "key", 10, "lost")
		store.open(t, cache, "key")
		store.sessions["key"], store.entries[before.ID] = before, store.entries[before.ID][:40]
		s := store.open(t, new(Cache), "key")
		for range rewritten {
			s.Append(plugin.Message{Role: plugin.RoleUser, Content: []plugin.Part{plugin.TextPart("later")}, Time: time.Now().Add(time.Minute)})
		}
		store.save(s)
		if got, want := store.open(t, cache, "key").Messages, store.open(t, new(Cache), "key").Messages; !reflect.DeepEqual(got, want) {
			t.Errorf("with %d later messages, the cache gave %d that differ from the store's %d", rewritten, len(got), len(want))
		}
	}
}

func TestCachedSessionsEqualStoredOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	store, replicas := newCountingStore(), []*Cache{{}, {}}
	for step := range 200 {
		key := strconv.Itoa(random.IntN(2))
		s := store.open(t, replicas[random.IntN(len(replicas))], key)
		if want := store.open(t, new(Cache), key).Messages; len(want)+len(s.Messages) > 0 && !reflect.DeepEqual(s.Messages, want) {
			t.Fatalf("step %d: the cache gave other messages than the store", step)
		}
		switch random.IntN(20) {
		case 0:
			s.Reset()
		case 1, 2:
			s.Compact(random.IntN(len(s.Messages)+1), "notes")
		}
		for _, message := range s.Messages {
			message.Content[0].Text = "changed by a plugin"
		}
		for i := range random.IntN(12) {
			s.Append(plugin.UserMessage(strconv.Itoa(step*100 + i)))
		}
		if failed := random.IntN(5) == 0; !failed {
			store.save(s)
		}
	}
}
