// Package storetest holds the contract of [plugin.Store] as tests that any store can run.
//
//	func TestContract(t *testing.T) { storetest.Run(t, open) }
package storetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// ttl is long enough that no lease lapses during a test.
const ttl = time.Hour

// Run tests a store. For a new dir, open must return an empty store; for the
// same dir again, after Close, the same data. Run closes what it opens.
// A [plugin.SharedStore] is also opened several times at once for one dir, and
// the other optional interfaces are tested where a store has them.
func Run(t *testing.T, open func(t *testing.T, dir string) plugin.Store) {
	for _, test := range []struct {
		name string
		run  func(*subject)
	}{
		{"enqueue", enqueue},
		{"claim order", claimOrder},
		{"due times", dueTimes},
		{"event filters", eventFilters},
		{"prune", prune},
		{"claims match a model", claimsMatchModel},
		{"named leases", namedLeases},
		{"sessions", sessions},
		{"transcripts", transcripts},
		{"records", records},
		{"record prefixes", recordPrefixes},
		{"commits are atomic", commitsAreAtomic},
		{"reopen", reopen},
		{"concurrent workers", concurrentWorkers},
		{"concurrent conflicts", concurrentConflicts},
		{"cancellation", cancellation},
		{"any bytes", anyBytes},
		{"session counts", sessionCounts},
		{"pending counts", pendingCounts},
		{"copy", copyContents},
		{"shared leases", sharedLeases},
		{"lapsed leases", lapsedLeases},
		{"order across replicas", orderAcrossReplicas},
		{"crossed commits", crossedCommits},
		{"signals", signals},
		{"wake-ups", wakeUps},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			s := &subject{t: t, ctx: t.Context(), open: func() plugin.Store { return open(t, dir) }}
			s.openEmpty = func() plugin.Store { return open(t, t.TempDir()) }
			s.Store = s.open()
			defer func() { s.check(s.Close()) }()
			test.run(s)
		})
	}
}

// subject is a store under test. Its helpers fail the test on an error.
type subject struct {
	plugin.Store
	t    *testing.T
	ctx  context.Context
	open func() plugin.Store
	// openEmpty opens a store that has nothing in common with this one.
	openEmpty func() plugin.Store
}

// ability returns the store as an optional interface, or skips the test.
func ability[T any](s *subject) T {
	s.t.Helper()
	able, ok := s.Store.(T)
	if !ok {
		s.t.Skipf("the store is no %s", reflect.TypeFor[T]())
	}
	return able
}

// beside returns a subject for one more open store, which is closed when the test ends.
func (s *subject) beside(store plugin.Store) *subject {
	other := *s
	other.Store = store
	s.t.Cleanup(func() { other.check(other.Close()) })
	return &other
}

// at returns a fixed time plus some seconds.
func at(seconds int) time.Time { return time.UnixMilli(1_800_000_000_123 + int64(seconds)*1000) }

func (s *subject) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// equal compares values as they print.
func (s *subject) equal(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (s *subject) fails(what string, err, want error) {
	s.t.Helper()
	if !errors.Is(err, want) {
		s.t.Fatalf("%s: got the error %v, want %v", what, err, want)
	}
}

func (s *subject) commit(change plugin.Change) {
	s.t.Helper()
	s.check(s.Commit(s.ctx, change))
}

func (s *subject) add(event plugin.Event) plugin.Event {
	s.t.Helper()
	stored, fresh, err := s.Enqueue(s.ctx, event)
	s.check(err)
	s.equal("freshness of "+event.Key, fresh, true)
	return stored
}

func (s *subject) finish(event plugin.Event, state plugin.EventState) {
	s.t.Helper()
	s.commit(plugin.Change{Updates: []plugin.Event{{ID: event.ID, State: state}}})
}

// claim expects the keys of the claimed events, written as [a b].
func (s *subject) claim(queue string, now time.Time, want string) plugin.Claim {
	s.t.Helper()
	claim, err := s.Claim(s.ctx, queue, now, ttl)
	s.check(err)
	s.equal("claimed events", eventKeys(claim.Events), want)
	s.equal("the claim has a lease", claim.Lease != plugin.Lease{}, len(claim.Events) > 0)
	return claim
}

func (s *subject) wantEvents(filter plugin.EventFilter, want string) {
	s.t.Helper()
	events, err := s.Events(s.ctx, filter)
	s.check(err)
	s.equal(fmt.Sprintf("events for %+v", filter), eventKeys(events), want)
}

// wantTranscript expects entries written as [1:data 2:data].
func (s *subject) wantTranscript(id string, from int64, want string) {
	s.t.Helper()
	entries, err := s.Transcript(s.ctx, id, from)
	s.check(err)
	var got []string
	for _, entry := range entries {
		s.equal("an entry's session", entry.SessionID, id)
		got = append(got, fmt.Sprintf("%d:%s", entry.Seq, entry.Data))
	}
	s.equal("the transcript "+id, got, want)
}

func (s *subject) wantRecord(space, key, value string, version int64) {
	s.t.Helper()
	record, err := s.Record(s.ctx, space, key)
	s.check(err)
	s.equal("the record", record, plugin.Record{Space: space, Key: key, Value: []byte(value), Version: version})
}

func eventKeys(events []plugin.Event) []string {
	var keys []string
	for _, event := range events {
		keys = append(keys, event.Key)
	}
	return keys
}
