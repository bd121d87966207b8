package turns

import (
	"bytes"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
)

// The values of messages.queue.mode that let messages share a turn. With "followup" each gets its own.
const (
	modeSteer     = "steer"
	modeCollect   = "collect"
	modeInterrupt = "interrupt"
)

// longestDebounce keeps a steady stream of messages from putting a turn off for ever.
const longestDebounce = time.Minute

// item is an event with its input.
type item struct {
	plugin.Event
	input Input
	// unreadable is why the payload could not be decoded.
	unreadable error
}

func decodeItem(event plugin.Event) item {
	input, unreadable := records.Decode[Input](event.Payload)
	return item{event, input, unreadable}
}

func decodeItems(events []plugin.Event) []item {
	items := make([]item, len(events))
	for i, event := range events {
		items[i] = decodeItem(event)
	}
	return items
}

func (i item) debounce() time.Duration { return time.Duration(i.input.DebounceMs) * time.Millisecond }

// sameVoice is true for two chat messages that may share a turn. Another sender has other tools, and another chat needs its own reply.
func sameVoice(a, b item) bool {
	return a.input.Mode != "" && b.input.Mode != "" && a.input.Origin.Chat == b.input.Origin.Chat && a.input.Origin.Sender.ID == b.input.Origin.Sender.ID
}

// nextBatch returns the items that share the next turn, and the time before which it must not begin.
// It decodes no further than it must, or each turn would cost more the more inputs wait behind it.
func nextBatch(first item, behind []plugin.Event) (batch []item, notBefore time.Time) {
	batch = []item{first}
	for _, event := range behind {
		previous, next := batch[len(batch)-1], decodeItem(event)
		merges := next.input.Mode == modeCollect || next.input.Mode == modeSteer || next.input.Mode == modeInterrupt
		if !sameVoice(first, next) || !merges && next.Created.Sub(previous.Created) >= previous.debounce() {
			return batch, time.Time{}
		}
		batch = append(batch, next)
	}
	if last := batch[len(batch)-1]; last.debounce() > 0 {
		notBefore = last.Created.Add(last.debounce())
		if latest := first.Created.Add(max(longestDebounce, last.debounce())); notBefore.After(latest) {
			notBefore = latest
		}
	}
	return batch, notBefore
}

// overflow returns the chat messages beyond the cap: the newest when drop is "new", else the oldest.
func overflow(events []plugin.Event, limit int, drop string) []item {
	// Only an input with a mode counts, and most without one show it before they are decoded.
	var likely []plugin.Event
	for _, event := range events {
		if bytes.Contains(event.Payload, []byte(`"mode"`)) {
			likely = append(likely, event)
		}
	}
	if len(likely) <= limit {
		return nil
	}
	waiting := slices.DeleteFunc(decodeItems(likely), func(i item) bool { return i.input.Mode == "" })
	switch {
	case len(waiting) <= limit:
		return nil
	case drop == "new":
		return waiting[limit:]
	}
	return waiting[:len(waiting)-limit]
}
