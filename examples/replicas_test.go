package examples

import (
	"context"
	"flag"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
)

var (
	replicaPhase    = flag.Duration("replicas.phase", 500*time.Millisecond, "how long TestReplicas keeps up its load before, between and after the faults")
	replicaSessions = flag.Int("replicas.sessions", 4, "how many sessions TestReplicas writes to")
	replicaPause    = flag.Duration("replicas.pause", 200*time.Millisecond, "the time between two messages to one session")
)

// fleet is three replicas of one binary, and all that they share.
type fleet struct {
	t        *testing.T
	cluster  *postgrestest.Cluster
	database string
	replicas []*rig
	bot      *botServer
	model    *countingModel
}

func newFleet(t *testing.T) *fleet {
	f := &fleet{
		t: t, cluster: postgrestest.Start(t, "fsync=on"),
		bot:   &botServer{polling: map[string]int{}, replies: map[string][]string{}},
		model: &countingModel{asked: map[string][]string{}},
	}
	f.database = f.cluster.Database(t)
	routes := http.NewServeMux()
	routes.Handle("/{replica}/model/", f.model)
	routes.Handle("/{replica}/telegram/{bot}/{method}", f.bot)
	mocks := httptest.NewServer(routes)
	t.Cleanup(mocks.Close)

	p := example(t, "replicas")
	p.edit("openclaw.json", "channels: { telegram: {", `messages: { queue: { mode: "followup", cap: 1000 } },
		channels: { telegram: { apiRoot: "${TELEGRAM_URL}", streaming: { mode: "off" },`)
	built := p.build()
	for i := range 3 {
		r := &rig{gateway: &gateway{t: t, binary: built.binary, state: t.TempDir()}, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
		own := fmt.Sprintf("%s/%d", mocks.URL, i)
		r.env = []string{
			"OPENCLAW_STATE_DIR=" + r.state, "DATABASE_URL=" + f.database, "GATEWAY_TOKEN=" + token,
			"MODEL_URL=" + own + "/model", "TELEGRAM_URL=" + own + "/telegram", "TELEGRAM_BOT_TOKEN=7:replicas-bot-token",
		}
		t.Cleanup(func() {
			r.kill()
			if log := r.log.String(); t.Failed() {
				t.Logf("the end of the log of replica %d:\n%s", i, log[max(0, len(log)-4000):])
			}
		})
		// They start together on an empty database, and so race to make its tables.
		r.launch(&r.log)
		f.replicas = append(f.replicas, r)
	}
	for _, r := range f.replicas {
		r.await()
	}
	return f
}

// stream is one sender's messages. Each is sent only when the one before it has been acknowledged.
type stream struct {
	name  string
	send  func(attempt int, tag string) bool
	acked []string
}

func (s *stream) feed(ctx context.Context) {
	for attempt := 0; ctx.Err() == nil; attempt++ {
		if tag := fmt.Sprintf("#%s-%d", s.name, len(s.acked)+1); s.send(attempt, tag) {
			s.acked = append(s.acked, tag)
			time.Sleep(*replicaPause)
		} else {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// load sends each session's messages to the replicas in turn, as a load balancer would, and writes to the bot.
func (f *fleet) load() (sessions, chats []*stream, stop func()) {
	for i := range *replicaSessions {
		name := "s" + strconv.Itoa(i)
		sessions = append(sessions, &stream{name: name, send: func(attempt int, tag string) bool {
			return f.replicas[(i+attempt)%len(f.replicas)].call("chat.send", chatParams(name, tag)).ok()
		}})
	}
	for _, chat := range []string{"1001", "1002"} {
		chats = append(chats, &stream{name: chat, send: func(_ int, tag string) bool {
			f.bot.write(chat, tag)
			return true
		}})
	}
	ctx, cancel := context.WithCancel(f.t.Context())
	var feeding sync.WaitGroup
	for _, s := range slices.Concat(sessions, chats) {
		feeding.Go(func() { s.feed(ctx) })
	}
	return sessions, chats, func() {
		cancel()
		feeding.Wait()
	}
}

// killHolder kills the replica that polls Telegram, in the middle of a turn, and waits for others to do both jobs.
func (f *fleet) killHolder() *rig {
	eventually(f.t, "a replica to poll", func() bool { return f.bot.holder() >= 0 })
	victim, m := f.bot.holder(), f.model
	m.look(func() bool { m.stalled = strconv.Itoa(victim); return true })
	var caught string
	eventually(f.t, "a turn on the replica", func() bool {
		return m.look(func() bool {
			if i := slices.IndexFunc(m.caught, func(tag string) bool { return tag != "#slot" }); i >= 0 {
				caught = m.caught[i]
			}
			return caught != ""
		})
	})
	f.replicas[victim].kill()
	killed := time.Now()
	m.look(func() bool { m.stalled = ""; return true })
	eventually(f.t, "another replica to take the turn over", func() bool { return m.look(func() bool { return len(m.asked[caught]) > 1 }) })
	turn := time.Since(killed)
	eventually(f.t, "another replica to poll", func() bool { return f.bot.holder() != victim })
	f.t.Logf("after the kill, its turn was taken over in %v, and its polling within %v", turn.Round(time.Millisecond), time.Since(killed).Round(time.Millisecond))
	return f.replicas[victim]
}

// everyClientSeesEveryRun starts a run through each replica. Wherever one runs, two of the clients are elsewhere.
func (f *fleet) everyClientSeesEveryRun(round string) {
	ctx, cancel := context.WithTimeout(f.t.Context(), patience)
	defer cancel()
	var watching sync.WaitGroup
	for i, r := range f.replicas {
		socket, err := r.connect()
		check(f.t, err)
		watching.Go(func() {
			defer socket.CloseNow() //nolint:errcheck // nothing more is read
			for finals := 0; finals < len(f.replicas); {
				_, frame, err := socket.Read(ctx)
				if err != nil {
					f.t.Errorf("%s, the client of replica %d saw %d runs end: %v", round, i, finals, err)
					return
				}
				if text := string(frame); strings.Contains(text, `"state":"final"`) && strings.Contains(text, `"text":"#`+round) {
					finals++
				}
			}
		})
	}
	for i, r := range f.replicas {
		tag := fmt.Sprintf("#%s-%d", round, i)
		want(f.t, "the status of "+tag, r.call("chat.send", chatParams("watched", tag)).status, http.StatusOK)
	}
	watching.Wait()
}

func (f *fleet) query(query string) []string {
	conn, err := pgx.Connect(f.t.Context(), f.database)
	check(f.t, err)
	defer conn.Close(f.t.Context())
	rows, _ := conn.Query(f.t.Context(), query) // the rows carry the error
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	check(f.t, err)
	return values
}

// awaitIdle gives a backlog as long as it keeps shrinking.
func (f *fleet) awaitIdle(chats []*stream) {
	began, moved, fewest := time.Now(), time.Now(), math.MaxInt
	for ; ; time.Sleep(100 * time.Millisecond) {
		unanswered := slices.ContainsFunc(chats, func(s *stream) bool { return !slices.Contains(f.bot.sent(s.name), s.acked[len(s.acked)-1]) })
		pending := f.query(`SELECT encode(key, 'escape') FROM openclaw_events WHERE state = 'pending'`)
		switch {
		case len(pending) == 0 && !unanswered:
			f.t.Logf("the backlog was worked off %v after the load ended", time.Since(began).Round(time.Millisecond))
			return
		case len(pending) < fewest:
			moved, fewest = time.Now(), len(pending)
		case time.Since(moved) > patience/2:
			f.t.Fatalf("work is stuck; a chat waits for its last reply: %t; pending: %.1000s; leases: %.2000s", unanswered, fmt.Sprint(pending),
				fmt.Sprint(f.query(`SELECT concat_ws(' ', encode(name, 'escape'), head, due, waiting, holder, expires - now()) FROM openclaw_leases`)))
		}
	}
}

// checkCron compares the runs in the job's session with the clock, and with the slots that were stored.
func (f *fleet) checkCron(lasted time.Duration) {
	runs := f.replicas[0].history("slots", "assistant")
	slots := f.query(`SELECT split_part(convert_from(key, 'UTF8'), ':', 3) FROM openclaw_events WHERE queue = 'turns' AND key LIKE 'cron:%' ORDER BY id`)
	want(f.t, "runs of the job", len(runs), len(slots))
	if len(runs) == 0 || len(runs) > int(lasted/time.Second)+1 {
		f.t.Errorf("a job for every second ran %d times in %v", len(runs), lasted)
	}
	last := 0
	for _, text := range slots {
		slot, err := strconv.Atoi(text)
		if err != nil || slot < last+1000 {
			f.t.Errorf("the slot %s follows the slot %d", text, last)
		}
		last = slot
	}
	f.t.Logf("cron:     %d runs in %v, none twice", len(runs), lasted.Round(time.Second))
}

func (f *fleet) checkTelegram(chats []*stream) {
	written, repeats := 0, 0
	for _, s := range chats {
		sent := f.bot.sent(s.name)
		// A reply that was sent just before the kill is sent again.
		once := slices.Compact(slices.Clone(sent))
		compareTags(f.t, s.name, s.acked, once, true)
		compareTags(f.t, s.name, s.acked, f.replicas[0].history("agent:main:telegram:direct:"+s.name, "user"), true)
		if len(sent) > len(once)+1 {
			f.t.Errorf("one kill made %d replies to %s repeat", len(sent)-len(once), s.name)
		}
		written, repeats = written+len(s.acked), repeats+len(sent)-len(once)
	}
	f.bot.mu.Lock()
	defer f.bot.mu.Unlock()
	want(f.t, "polls that began while another replica's was open", f.bot.overlaps, 0)
	want(f.t, "replicas that polled, in turn", len(f.bot.holders), 2)
	f.t.Logf("telegram: %d messages answered in order, %d replies repeated", written, repeats)
}

func (f *fleet) checkSessions(sessions []*stream) {
	acked, again, shares := 0, 0, map[string]int{}
	for i, s := range sessions {
		for _, role := range []string{"user", "assistant"} {
			compareTags(f.t, s.name+" "+role, s.acked, f.replicas[i%len(f.replicas)].history(s.name, role), true)
		}
		acked += len(s.acked)
	}
	f.model.look(func() bool {
		for tag, askers := range f.model.asked {
			if shares[askers[0]]++; tag != "#slot" {
				again += len(askers) - 1
			}
		}
		return true
	})
	want(f.t, "replicas that ran turns", len(shares), len(f.replicas))
	f.t.Logf("sessions: %d messages to %d sessions acknowledged and answered once, in order; turns by replica %v; %d model calls repeated", acked, len(sessions), shares, again)
}

func TestReplicas(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.everyClientSeesEveryRun("before")
	began := time.Now()
	job := f.replicas[0].call("cron.add", `{"name":"tick","schedule":{"kind":"every","everyMs":1000},"sessionTarget":"session:slots",`+
		`"payload":{"kind":"agentTurn","message":"#slot"},"delivery":{"mode":"none"}}`)
	want(t, "cron.add answers "+job.body, job.status, http.StatusOK)
	sessions, chats, stop := f.load()
	defer stop()

	time.Sleep(*replicaPhase)
	victim := f.killHolder()
	time.Sleep(*replicaPhase)
	stopped := time.Now()
	f.cluster.Restart(t)
	t.Logf("the database was away for %v", time.Since(stopped).Round(time.Millisecond))
	victim.run()
	time.Sleep(*replicaPhase)
	for _, r := range f.replicas {
		r.await()
	}
	stop()

	id := f.query(`SELECT convert_from(key, 'UTF8') FROM openclaw_records WHERE value LIKE '%"name":"tick"%'`)[0]
	want(t, "the status of cron.remove", f.replicas[1].call("cron.remove", fmt.Sprintf(`{"id":%q}`, id)).status, http.StatusOK)
	lasted := time.Since(began)
	f.awaitIdle(chats)
	f.everyClientSeesEveryRun("after")
	want(t, "events that went wrong", fmt.Sprint(f.query(`SELECT state || ' ' || encode(key, 'escape') FROM openclaw_events WHERE state IN ('failed', 'parked')`)), "[]")
	f.checkSessions(sessions)
	f.checkTelegram(chats)
	f.checkCron(lasted)
	for _, r := range f.replicas {
		want(t, "the exit status", r.stop(syscall.SIGTERM), 0)
		want(t, "the database's password is in the log", strings.Contains(r.log.String(), postgrestest.Password), false)
	}
}
