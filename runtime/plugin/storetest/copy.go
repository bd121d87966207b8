package storetest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/storefile"
)

// anyBytes stores what users can send: NUL, invalid UTF-8, and names too long for a database's index.
func anyBytes(s *subject) {
	noise := make([]byte, 10_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	names := []string{"a", "a\x00", "a\x00b", "a\xff", "a\xff" + string(noise) + "1", "a\xff" + string(noise) + "2", "\xff\xff"}
	const data = "{\"b\":\"\\u0000 \\ud800 \xff\",  \"a\":1e999, \"a\":2}"
	for _, name := range names {
		s.add(plugin.Event{Queue: "in", Lane: name, Key: name, Payload: []byte(data)})
		s.commit(plugin.Change{
			Sessions: []plugin.Session{{Key: name, ID: name, Data: []byte(data)}},
			Entries:  []plugin.Entry{entry(name, 1, data)},
			Records:  []plugin.RecordWrite{{Space: "kv", Key: name, Value: []byte(name)}},
		})
	}
	for _, name := range names {
		event := s.claim("in", at(0), "["+name+"]").Events[0]
		s.equal("the event", []string{event.Lane, string(event.Payload)}, []string{name, data})
		s.wantEvents(plugin.EventFilter{Lane: name, State: plugin.EventPending}, "["+name+"]")
		session, err := s.Session(s.ctx, name)
		s.check(err)
		s.equal("the session", []string{session.ID, string(session.Data)}, []string{name, data})
		s.wantTranscript(name, 0, "[1:"+data+"]")
		s.wantRecord("kv", name, name, 1)
		_, ok, err := s.Acquire(s.ctx, name, ttl)
		s.check(err)
		s.equal("acquiring the name", ok, true)
	}
	for prefix, want := range map[string][]string{"": names, "a\x00": names[1:3], "a\xff": names[3:6], names[5]: names[5:6], "\xff": names[6:]} {
		listed, err := s.Records(s.ctx, "kv", prefix)
		s.check(err)
		s.equal(fmt.Sprintf("the number of records with the prefix %.20q", prefix), len(listed), len(want))
		for i, record := range listed {
			s.equal(fmt.Sprintf("record %d with the prefix %.20q is in its place", i, prefix), record.Key == want[i], true)
		}
	}
}

func sessionCounts(s *subject) {
	counter := ability[plugin.SessionCounter](s)
	s.commit(plugin.Change{Sessions: []plugin.Session{{Key: "a", AgentID: "main"}, {Key: "b", AgentID: "ops"}, {Key: "c", AgentID: "main"}}})
	for agent, want := range map[string]int{"": 3, "main": 2, "unknown": 0} {
		count, err := counter.CountSessions(s.ctx, agent)
		s.check(err)
		s.equal("the sessions of "+agent, count, want)
	}
}

func pendingCounts(s *subject) {
	counter := ability[plugin.PendingCounter](s)
	s.fill()
	sizes, err := counter.CountPending(s.ctx)
	s.check(err)
	slices.SortFunc(sizes, func(a, b plugin.LaneSize) int { return strings.Compare(a.Lane, b.Lane) })
	s.equal("the lanes", sizes, "[{in a 3} {in b 1}]")
}

// fill stores one of everything, and returns the ID of the newest event, which is pruned.
func (s *subject) fill() (lastID int64) {
	s.finish(s.add(plugin.Event{Queue: "in", Lane: "a", Key: "parked", Created: at(0)}), plugin.EventParked)
	s.finish(s.add(plugin.Event{Queue: "in", Lane: "a", Key: "done", Created: at(9)}), plugin.EventDone)
	s.commit(plugin.Change{
		Enqueue: []plugin.Event{
			{Queue: "in", Lane: "a", Key: "a1", Payload: []byte("\x00\xff"), Attempts: 2}, {Queue: "in", Lane: "a"}, {Queue: "in", Lane: "a"},
			{Queue: "in", Lane: "b", Key: "b1", Due: at(5)},
		},
		Sessions: []plugin.Session{{Key: "s", ID: "new", Updated: at(1)}, {Key: "r", ID: "other", Updated: at(1)}},
		Entries:  []plugin.Entry{entry("reset", 1, `"old"`), entry("new", 1, `"x"`)},
		Records:  []plugin.RecordWrite{{Space: "kv", Key: "k"}, {Space: "kv", Key: "k", Value: []byte("v")}},
	})
	pruned := s.add(plugin.Event{Created: at(0)})
	s.finish(pruned, plugin.EventDone)
	s.check(s.Prune(s.ctx, at(1)))
	return pruned.ID
}

func copyContents(s *subject) {
	from, _ := ability[plugin.StoreExporter](s), ability[plugin.StoreImporter](s)
	lastID := s.fill()
	s.claim("in", at(0), "[a1  ]")
	var export bytes.Buffer
	summary, err := storefile.Write(s.ctx, &export, from)
	s.check(err)
	s.equal("the export", summary, "2 sessions, 2 transcript entries, 1 records and 6 events (4 pending, 1 parked)")

	target := s.beside(s.openEmpty())
	into := ability[plugin.StoreImporter](target)
	_, err = storefile.Import(s.ctx, bytes.NewReader(export.Bytes()[:export.Len()-1]), into)
	s.equal("the start of the error for half an export", strings.SplitN(fmt.Sprint(err), ":", 2)[0], "the export is damaged or cut short")
	target.wantEvents(plugin.EventFilter{}, "[]")
	_, err = storefile.Import(s.ctx, bytes.NewReader(export.Bytes()), into)
	s.check(err)
	_, err = storefile.Import(s.ctx, bytes.NewReader(export.Bytes()), into)
	s.fails("a second import", err, plugin.ErrNotEmpty)

	target.wantEvents(plugin.EventFilter{State: plugin.EventParked}, "[parked]")
	s.equal("attempts", target.claim("in", at(0), "[a1  ]").Events[0].Attempts, 2)
	s.equal("NextDue", target.claim("in", at(0), "[]").NextDue.UTC(), at(5).UTC())
	target.wantTranscript("reset", 0, `[1:"old"]`)
	target.wantRecord("kv", "k", "v", 2)
	s.equal("a pruned ID is not used again", target.add(plugin.Event{}).ID > lastID, true)
	before, err := s.Sessions(s.ctx, plugin.SessionFilter{})
	s.check(err)
	after, err := target.Sessions(s.ctx, plugin.SessionFilter{})
	s.check(err)
	s.equal("the sessions", after, before)
}
