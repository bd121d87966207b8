package examples

import (
	"context"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the driver
)

var (
	kills    = flag.Int("kills", 6, "how often TestKills kills the gateway")
	killSeed = flag.Uint64("kills.seed", 1, "the seed of the moments")
)

// source is a way in, with the inputs that the gateway has acknowledged on it.
type source struct {
	name string
	send func(tag string) answer
	// once is true where a repeat would be a new input, so one that got no answer is left in doubt.
	once  bool
	acked []string
	// count is the length of acked, for other goroutines.
	count atomic.Int64
}

// feed stays a few inputs ahead of the answers, so that some always wait and a slow machine is not buried.
func (s *source) feed(ctx context.Context, answered func() int) {
	const ahead = 4
	for number := 1; ctx.Err() == nil; number++ {
		for len(s.acked) >= answered()+ahead && ctx.Err() == nil {
			time.Sleep(20 * time.Millisecond)
		}
		tag := fmt.Sprintf("#%s-%d", s.name, number)
		acked := s.send(tag).ok()
		for !acked && !s.once && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
			acked = s.send(tag).ok()
		}
		if acked {
			s.acked = append(s.acked, tag)
			s.count.Add(1)
		}
		time.Sleep(30 * time.Millisecond)
	}
}

// relayingModel passes the tags of "agent" on to another session, and notes those that the tool has accepted.
type relayingModel struct {
	mu       sync.Mutex
	passing  string
	accepted []string
	calls    atomic.Int64
}

// passed returns the number in the tag that was last passed on.
func (m *relayingModel) passed() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	number, _ := strconv.Atoi(strings.TrimPrefix(m.passing, "#agent-"))
	return number
}

func (m *relayingModel) answer(w modelWriter, last struct{ Role, Content string }) {
	m.calls.Add(1)
	time.Sleep(15 * time.Millisecond) // so that kills also fall into model calls
	m.mu.Lock()
	defer m.mu.Unlock()
	switch tag := tagOf(last.Content); {
	case last.Role == "tool":
		if strings.Contains(last.Content, `"accepted"`) && !slices.Contains(m.accepted, m.passing) {
			m.accepted = append(m.accepted, m.passing)
		}
		w.say("passed on")
	case strings.HasPrefix(tag, "#caller"):
		if w.ctx.Err() == nil { // a killed process's request can come after its successor's
			m.passing = strings.Replace(tag, "caller", "agent", 1)
		}
		w.call("sessions_send", fmt.Sprintf(`{"sessionKey":"peer","message":%q,"timeoutSeconds":0}`, m.passing))
	default:
		w.say(tag)
	}
}

func TestKills(t *testing.T) {
	t.Parallel()
	var model relayingModel
	r := newRig(t, model.answer, "BEAT=100ms").run()
	sources := []*source{
		{name: "ann", send: func(tag string) answer { return r.write("ann", tag) }},
		{name: "bob", send: func(tag string) answer { return r.write("bob", tag) }},
		{name: "hook", send: func(tag string) answer { return r.send("/probe/hook?text=%23"+tag[1:], "") }},
		{name: "webhook", send: func(tag string) answer { return r.webhook("webhooks", tag) }},
		{name: "cron", once: true, send: func(tag string) answer {
			return r.call("cron.add", fmt.Sprintf(`{"name":%q,"schedule":{"kind":"at","at":%q},"deleteAfterRun":true,"sessionTarget":"isolated",`+
				`"payload":{"kind":"agentTurn","message":%[1]q},"delivery":{"mode":"announce","channel":"helpdesk","to":"cron"}}`,
				tag, time.Now().Add(100*time.Millisecond).Format(time.RFC3339Nano)))
		}},
		{name: "caller", send: func(tag string) answer { return r.call("chat.send", chatParams("caller", tag)) }},
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var feeding sync.WaitGroup
	for _, s := range sources {
		feeding.Go(func() {
			s.feed(ctx, func() int {
				if s.name == "caller" {
					return model.passed()
				}
				texts, _ := r.replies(s.name)
				return len(texts)
			})
		})
	}
	killRepeatedly(r, sources, &model.calls)
	eventually(t, "every kind of input to have been tried", func() bool {
		beats, _ := r.replies("heartbeat")
		jobs, _ := r.replies("cron")
		return len(beats) > 0 && len(jobs) > 0 && len(r.history("peer", "assistant")) > 0
	})
	stop()
	feeding.Wait()

	r.env = append(r.env, "BEAT=1000d")
	r.kill()
	r.run()
	eventually(t, "the queues to empty", func() bool {
		time.Sleep(100 * time.Millisecond)
		return !strings.Contains(r.call("cron.list", "{}").body, "#cron") && r.pending() == 0
	})
	model.mu.Lock()
	defer model.mu.Unlock()
	for _, s := range sources[:len(sources)-1] {
		got, repeats := r.replies(s.name)
		compareTags(t, s.name, s.acked, got, !s.once)
		t.Logf("%-9s %4d acknowledged, %4d answered, %d deliveries repeated", s.name, len(s.acked), len(got), repeats)
	}
	compareTags(t, "caller", sources[len(sources)-1].acked, r.history("caller", "user"), true)
	passed := r.history("peer", "assistant")
	compareTags(t, "agent", model.accepted, passed, true)
	t.Logf("%-9s %4d acknowledged, %4d answered", "agent", len(model.accepted), len(passed))
	r.kill()
	checkStoreAfterKills(r)
}

// killRepeatedly counts its moments in calls of the model, so that a slow machine gets as far between kills as a fast one.
func killRepeatedly(r *rig, sources []*source, calls *atomic.Int64) {
	random := rand.New(rand.NewPCG(*killSeed, 0))
	for number := range *kills {
		// An input that was killed three times waits for a process that lasts, and its session would sit out the rest.
		if number%10 == 9 {
			awaitProgress(r.t, sources)
		}
		moment := calls.Load() + random.Int64N(30)
		eventually(r.t, "calls of the model", func() bool { return calls.Load() >= moment })
		time.Sleep(time.Duration(random.IntN(30_000)) * time.Microsecond)
		r.kill()
		// Some starts are killed too, while they recover the database.
		if random.IntN(5) == 0 {
			r.launch(&r.log)
			time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
			r.kill()
		}
		r.run()
	}
}

func awaitProgress(t *testing.T, sources []*source) {
	var before []int64
	for _, s := range sources {
		before = append(before, s.count.Load())
	}
	for i, s := range sources {
		eventually(t, "progress of "+s.name, func() bool { return s.count.Load() > before[i] })
	}
}

func (r *rig) pending() (count float64) {
	for name, value := range r.metrics() {
		if strings.HasPrefix(name, "openclaw_queue_lane_size") {
			count += value
		}
	}
	return count
}

// history returns the tags of a role's messages in a session.
func (r *rig) history(session, role string) (tags []string) {
	var response struct {
		Payload struct {
			Messages []struct {
				Role    string
				Content json.RawMessage
			}
		}
	}
	check(r.t, json.Unmarshal([]byte(r.call("chat.history", fmt.Sprintf(`{"sessionKey":%q,"limit":1000000}`, session)).body), &response))
	for _, message := range response.Payload.Messages {
		if message.Role == role {
			tags = append(tags, tagOf(strings.NewReplacer(`"`, " ", `\n`, " ").Replace(string(message.Content))))
		}
	}
	return tags
}

// compareTags allows for inputs that were stored and whose acknowledgement the kill cut off.
func compareTags(t *testing.T, name string, acked, got []string, ordered bool) {
	t.Helper()
	if len(acked) == 0 {
		t.Errorf("%s: nothing was acknowledged", name)
	}
	place := map[string]int{}
	for i, tag := range got {
		if _, again := place[tag]; again {
			t.Errorf("%s: %s was answered twice", name, tag)
		}
		place[tag] = i
	}
	for i, tag := range acked {
		if at, found := place[tag]; !found {
			t.Errorf("%s: %s is lost", name, tag)
		} else if ordered && i > 0 && at < place[acked[i-1]] {
			t.Errorf("%s: %s came before %s", name, tag, acked[i-1])
		}
	}
}

func checkStoreAfterKills(r *rig) {
	db, err := sql.Open("sqlite", r.database())
	check(r.t, err)
	defer db.Close()
	var integrity, unfinished string
	var beats, attempts int
	check(r.t, db.QueryRow(`PRAGMA integrity_check`).Scan(&integrity))
	check(r.t, db.QueryRow(`SELECT ifnull(group_concat(key || ' is ' || state), '') FROM events WHERE state <> 'done'`).Scan(&unfinished))
	check(r.t, db.QueryRow(`SELECT count(*) FROM events WHERE queue = 'turns' AND key LIKE 'heartbeat:%'`).Scan(&beats))
	check(r.t, db.QueryRow(`SELECT max(attempts) FROM events WHERE queue = 'turns'`).Scan(&attempts))
	got, repeats := r.replies("heartbeat")
	want(r.t, "integrity", integrity, "ok")
	want(r.t, "events that are not done", unfinished, "")
	want(r.t, "replies to heartbeats", len(got), beats)
	r.t.Logf("%-9s %4d stored,       %4d answered, %d deliveries repeated", "heartbeat", beats, len(got), repeats)
	r.t.Logf("the integrity check says %s; no input was begun more than %d times", integrity, attempts)
}
