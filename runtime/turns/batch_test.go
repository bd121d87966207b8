package turns

import (
	"fmt"
	"slices"
	"testing"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
)

func stored(inputs ...Input) (events []plugin.Event) {
	for i, input := range inputs {
		events = append(events, plugin.Event{ID: int64(i + 1), Payload: records.Encode(input)})
	}
	return events
}

func TestChoosingATurnDecodesNoBacklog(t *testing.T) {
	for _, input := range []Input{{Text: `a "mode" of its own`}, {Text: "hi", Mode: "followup"}} {
		waiting := stored(slices.Repeat([]Input{input}, MaxPendingInSession)...)
		allocations := testing.AllocsPerRun(1, func() {
			batch, _ := nextBatch(decodeItem(waiting[0]), waiting[1:])
			if excess := overflow(waiting, len(waiting), "old"); len(batch) != 1 || len(excess) != 0 {
				t.Errorf("%d inputs share the turn, and %d are dropped", len(batch), len(excess))
			}
		})
		if allocations > MaxPendingInSession/10 {
			t.Errorf("%v allocations for %d inputs like %q", allocations, len(waiting), input.Text)
		}
	}
}

func TestOnlyChatMessagesCountTowardsTheCap(t *testing.T) {
	chat, other := Input{Mode: "followup"}, Input{Text: "mode"}
	for drop, want := range map[string]string{"old": "[2]", "new": "[5]"} {
		var dropped []int64
		for _, i := range overflow(stored(other, chat, other, chat, chat, other), 2, drop) {
			dropped = append(dropped, i.ID)
		}
		if got := fmt.Sprint(dropped); got != want {
			t.Errorf("drop %q: got %s, want %s", drop, got, want)
		}
	}
}
