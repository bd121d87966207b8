package examples

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
)

var (
	loadDuration = flag.Duration("load", 0, "run TestLoad at its full size for this long")
	loadTurn     = flag.Duration("load.turn", 40*time.Second, "how long the model then takes for a reply, which sets the pace")
)

// load is a number of clients, each with a socket and a session whose run is always in the model.
type load struct {
	clients int
	// turn is how long the model takes. Every client gets the events of every run, so this sets the pace.
	turn, duration time.Duration

	ending                  atomic.Bool
	turns, events, failures atomic.Int64
	slowestAcknowledgements []time.Duration
}

func TestLoad(t *testing.T) {
	t.Parallel()
	l := &load{clients: 70, turn: 500 * time.Millisecond, duration: time.Second}
	if *loadDuration > 0 {
		l = &load{clients: 1000, turn: *loadTurn, duration: *loadDuration}
	}
	r := newRig(t, l.answer).run()
	idle := r.metrics()
	ctx, cancel := context.WithTimeout(t.Context(), l.duration+2*l.turn+patience)
	defer cancel()
	l.slowestAcknowledgements = make([]time.Duration, l.clients)
	var connected, finished, closed sync.WaitGroup
	for number := range l.clients {
		connected.Add(1)
		finished.Add(1)
		closed.Go(func() {
			c := &loadClient{load: l, number: number, finished: sync.OnceFunc(finished.Done)}
			defer c.finished()
			socket, err := r.connect()
			if connected.Done(); err == nil {
				connected.Wait()
				err = c.talk(ctx, socket)
			}
			if err != nil && l.failures.Add(1) <= 5 {
				t.Errorf("client %d: %v", number, err)
			}
		})
	}
	connected.Wait()
	samples := l.sample(r)
	l.ending.Store(true)
	finished.Wait()
	cancel()
	closed.Wait()
	t.Logf("%d turns, %d events, slowest acknowledgement %s", l.turns.Load(), l.events.Load(), slices.Max(l.slowestAcknowledgements).Round(time.Millisecond))

	// Each of the model's idle connections keeps two goroutines.
	eventually(t, "the goroutines to end", func() bool { return r.metrics()["go_goroutines"] <= idle["go_goroutines"]+2*64+10 })
	want(t, "runs counted", r.metrics()[`openclaw_message_processed_total{channel="webchat",outcome="completed",reason="none"}`], float64(l.turns.Load()))
	if *loadDuration > 0 {
		l.wantLevel(t, samples)
		wantMemoryBack(t, r, idle)
	}
}

// answer spreads the first replies over the time of a turn.
func (l *load) answer(w modelWriter, last struct{ Role, Content string }) {
	tag, pause := tagOf(last.Content), l.turn
	var client, message int
	if _, err := fmt.Sscanf(tag, "#%d-%d", &client, &message); err == nil && message == 0 {
		pause = l.turn * time.Duration(client+1) / time.Duration(l.clients)
	}
	select {
	case <-time.After(pause):
		w.say(tag)
	case <-w.ctx.Done():
	}
}

func (l *load) sample(r *rig) (samples []map[string]float64) {
	for end := time.Now().Add(l.duration); time.Now().Before(end); {
		time.Sleep(min(l.duration/10, time.Second))
		samples = append(samples, r.metrics())
	}
	return samples
}

// wantLevel compares the last quarter of the time with the second, since the first is for warming up.
func (l *load) wantLevel(t *testing.T, samples []map[string]float64) {
	for _, name := range []string{
		`openclaw_memory_bytes{kind="rss"}`, "go_memstats_next_gc_bytes", "go_goroutines", "openclaw_gateway_sockets", `openclaw_liveness_sessions{state="active"}`,
	} {
		var medians [4]float64
		for quarter := range medians {
			var values []float64
			for _, sample := range samples[quarter*len(samples)/4 : (quarter+1)*len(samples)/4] {
				values = append(values, sample[name])
			}
			medians[quarter] = slices.Sorted(slices.Values(values))[len(values)/2]
		}
		t.Logf("%-45s by quarter: %.0f", name, medians)
		if medians[3] > 1.15*medians[1] || medians[3] < 0.95*float64(l.clients) {
			t.Errorf("%s is not level, or the load was not reached", name)
		}
	}
	t.Logf("CPU of the gateway: %.0f s", samples[len(samples)-1]["process_cpu_seconds_total"])
}

// wantMemoryBack finds a leak that is too slow to show beside the memory of the load itself.
func wantMemoryBack(t *testing.T, r *rig, idle map[string]float64) {
	// Up to 8 MiB of conversations stay cached, and Go keeps the records of ended goroutines.
	const allowance, heap, resident = 16 << 20, `openclaw_memory_bytes{kind="heap_used"}`, `openclaw_memory_bytes{kind="rss"}`
	time.Sleep(10 * time.Second) // a scrape would keep the gateway from being quiet
	after := r.metrics()
	t.Logf("before and after the load: heap %.0f and %.0f, resident %.0f and %.0f", idle[heap], after[heap], idle[resident], after[resident])
	if after[heap] > idle[heap]+allowance {
		t.Error("the memory of the load has not come back")
	}
}

// loadClient keeps one message waiting behind the one that runs, so that there is an order to keep.
type loadClient struct {
	*load
	number   int
	finished func()
	// sent holds the time of each message.
	sent                 []time.Time
	acked, answered, seq int
}

func (c *loadClient) tag(message int) string { return fmt.Sprintf("#%d-%d", c.number, message) }

// talk reads on after its last reply, until ctx is cancelled.
func (c *loadClient) talk(ctx context.Context, socket *websocket.Conn) error {
	context.AfterFunc(ctx, func() { _ = socket.CloseNow() })
	own := fmt.Appendf(nil, `"event":"chat","payload":{"runId":"#%d-`, c.number)
	var frame bytes.Buffer
	for {
		for len(c.sent) < c.answered+2 && !c.ending.Load() {
			c.sent = append(c.sent, time.Now())
			if err := requestOn(ctx, socket, "chat.send", chatParams(fmt.Sprint("load-", c.number), c.tag(len(c.sent)-1))); err != nil {
				return err
			}
		}
		done := c.answered == len(c.sent) && c.acked == len(c.sent)
		if done {
			c.finished()
		}
		_, reader, err := socket.Reader(context.Background())
		if frame.Reset(); err == nil {
			_, err = frame.ReadFrom(reader)
		}
		if err != nil && done && ctx.Err() != nil {
			c.events.Add(int64(c.seq))
			return nil //nolint:nilerr // the test has closed the socket
		} else if err != nil {
			return fmt.Errorf("with %d of %d messages answered: %w", c.answered, len(c.sent), err)
		}
		if err := c.take(frame.Bytes(), own); err != nil {
			return err
		}
	}
}

// take decodes only the client's own frames, or the test would measure itself.
func (c *loadClient) take(frame, own []byte) error {
	if bytes.HasPrefix(frame, []byte(`{"type":"res"`)) {
		if !bytes.Contains(frame, []byte(`"runId":"`+c.tag(c.acked)+`"`)) || !bytes.Contains(frame, []byte(`"ok":true`)) {
			return fmt.Errorf("%s was answered with %s", c.tag(c.acked), frame)
		}
		c.slowestAcknowledgements[c.number] = max(c.slowestAcknowledgements[c.number], time.Since(c.sent[c.acked]))
		c.acked++
		return nil
	}
	c.seq++
	if number := frame[bytes.LastIndexByte(frame, ':')+1 : len(frame)-1]; string(number) != strconv.Itoa(c.seq) {
		return fmt.Errorf("event %s came in place of %d", number, c.seq)
	}
	if !bytes.HasPrefix(frame[len(`{"type":"event",`):], own) {
		return nil
	}
	var event struct {
		Payload struct {
			State   string
			Message json.RawMessage
		}
	}
	if err := json.Unmarshal(frame, &event); err != nil || event.Payload.State == "status" || event.Payload.State == "delta" {
		return err
	}
	if event.Payload.State != "final" || !strings.Contains(string(event.Payload.Message), `"`+c.tag(c.answered)+`"`) {
		return fmt.Errorf("in place of the reply to %s came %s", c.tag(c.answered), frame)
	}
	c.answered++
	c.turns.Add(1)
	return nil
}
