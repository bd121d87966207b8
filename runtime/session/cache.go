package session

import (
	"context"
	"slices"
	"sync"
	"unsafe"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// A shorter conversation is read in less time than the rest of a turn takes.
	minCachedMessages = 32
	maxCachedBytes    = 8 << 20
	messageBytes      = int(unsafe.Sizeof(plugin.Message{}))
	partBytes         = int(unsafe.Sizeof(plugin.Part{}))
)

// Cache keeps the messages of the last long conversations, so that a turn does
// not read and decode its whole history again. It holds only what came from the
// store, where an entry never changes, so it is right beside other replicas
// too. Its zero value is ready.
type Cache struct {
	mu sync.Mutex
	// spans has the last used at its end.
	spans []span
}

// span is a run of one transcript's messages.
type span struct {
	id       string
	first    int64
	messages []plugin.Message
	bytes    int
}

func (c *Cache) read(ctx context.Context, store plugin.Store, id string, from int64) ([]plugin.Message, error) {
	known := c.take(id, from)
	// The last known message is read again, since a database that failed over or was restored may have lost it.
	kept := max(len(known)-1, 0)
	added, err := read(ctx, store, id, from+int64(kept))
	if err == nil && kept > 0 && (len(added) == 0 || !added[0].Time.Equal(known[kept].Time)) {
		kept = 0
		added, err = read(ctx, store, id, from)
	}
	if err != nil {
		return nil, err
	}
	messages := added
	if kept > 0 {
		messages = append(known[:kept], added...)
	}
	if len(messages) < minCachedMessages {
		return messages, nil
	}
	own := detached(messages)
	c.put(span{id: id, first: from, messages: messages, bytes: sizeOf(messages)})
	return own, nil
}

// take removes a transcript's span, and returns its messages from a number on.
func (c *Cache) take(id string, from int64) []plugin.Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.spans, func(s span) bool { return s.id == id })
	if i < 0 {
		return nil
	}
	s := c.spans[i]
	c.spans = slices.Delete(c.spans, i, i+1)
	if skipped := from - s.first; skipped == 0 {
		return s.messages
	} else if skipped > 0 && skipped < int64(len(s.messages)) {
		return slices.Clone(s.messages[skipped:])
	}
	return nil
}

func (c *Cache) put(added span) {
	if added.bytes > maxCachedBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	oldest, total := len(c.spans), added.bytes
	for ; oldest > 0 && total+c.spans[oldest-1].bytes <= maxCachedBytes; oldest-- {
		total += c.spans[oldest-1].bytes
	}
	c.spans = append(slices.Delete(c.spans, 0, oldest), added)
}

// detached copies messages and their parts, since a turn hands them to plugins.
func detached(messages []plugin.Message) []plugin.Message {
	count := 0
	for i := range messages {
		count += len(messages[i].Content)
	}
	copies, parts := append(make([]plugin.Message, 0, len(messages)+roomForATurn), messages...), make([]plugin.Part, 0, count)
	for i := range copies {
		if start := len(parts); copies[i].Content != nil {
			parts = append(parts, copies[i].Content...)
			copies[i].Content = slices.Clip(parts[start:])
		}
	}
	return copies
}

// sizeOf counts the slices' spare room too, which is much of a conversation of short messages.
func sizeOf(messages []plugin.Message) int {
	bytes := cap(messages) * messageBytes
	for i := range messages {
		m := &messages[i]
		bytes += cap(m.Content)*partBytes + len(m.Role) + len(m.ToolCallID) + len(m.ToolName) + len(m.Provider) + len(m.Model) + len(m.StopReason)
		for j := range m.Content {
			p := &m.Content[j]
			bytes += len(p.Type) + len(p.Text) + len(p.MIMEType) + cap(p.Data) + len(p.ID) + len(p.Name) + cap(p.Arguments) + len(p.Signature)
		}
	}
	return bytes + bytes/8 // Go rounds an allocation up by about that much
}
