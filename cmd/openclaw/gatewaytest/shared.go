package gatewaytest

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/openclaw-go/openclaw/plugins/sqlite"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// SharedData lets gateways in one process share a SQLite store as replicas share
// a database: leases lapse, and signals pass. It works under testing/synctest.
type SharedData struct {
	store plugin.Store
	away  atomic.Bool

	mu      sync.Mutex
	joined  int
	members map[*member]bool
	grants  map[plugin.Lease]*grant
}

type grant struct {
	holder *member
	// freed is what the others hear when it ends.
	freed plugin.Signal
	lapse *time.Timer
}

var errAway = errors.New("the test has taken the database away")

// NewSharedData returns empty data, which lasts until the test ends.
func NewSharedData(t testing.TB) *SharedData {
	t.Helper()
	registered, err := plugin.Load(plugin.Host{ID: "sqlite", PluginDir: t.TempDir()}, sqlite.Register)
	d := &SharedData{members: map[*member]bool{}, grants: map[plugin.Lease]*grant{}}
	if err == nil {
		d.store, err = registered.OpenStore(context.Background())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.store.Close() })
	return d
}

// Register takes the place of the sqlite plugin in [Project.Bundled].
func (d *SharedData) Register(api *plugin.API) error {
	api.Store(func(context.Context) (plugin.Store, error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.joined++
		m := &member{Store: d.store, data: d, name: "replica-" + strconv.Itoa(d.joined), mailbox: newMailbox()}
		d.members[m] = true
		return m, nil
	})
	return nil
}

// Outage makes every call fail and every signal get lost, or with false ends that.
func (d *SharedData) Outage(away bool) {
	d.away.Store(away)
	d.signal(nil, plugin.Signal{Topic: plugin.TopicMissed})
}

func (d *SharedData) signal(except *member, signal plugin.Signal) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for m := range d.members {
		if m != except && !d.away.Load() {
			m.post(signal)
		}
	}
}

func (d *SharedData) grant(holder *member, lease plugin.Lease, ttl time.Duration, topic, subject string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.grants[lease] = &grant{holder, plugin.Signal{Topic: topic, Data: []byte(subject)}, time.AfterFunc(ttl, func() { d.end(nil, lease) })}
}

func (d *SharedData) end(by *member, lease plugin.Lease) {
	d.mu.Lock()
	g := d.grants[lease]
	delete(d.grants, lease)
	d.mu.Unlock()
	if g != nil {
		g.lapse.Stop()
		_ = d.store.Release(context.Background(), lease) // in memory
		d.signal(by, g.freed)
	}
}

// member is one replica's view of the data.
type member struct {
	plugin.Store
	*mailbox
	data *SharedData
	name string
}

func (m *member) Replica() string { return m.name }

func (m *member) Ping(context.Context) error {
	if m.data.away.Load() {
		return errAway
	}
	return nil
}

func (m *member) Publish(topic string, data []byte) {
	m.data.signal(m, plugin.Signal{From: m.name, Topic: topic, Data: data})
}

// reach makes a call unless the data is away.
func reach[T any](ctx context.Context, m *member, call func() (T, error)) (result T, err error) {
	if err := m.Ping(ctx); err != nil {
		return result, err
	}
	return call()
}

func (m *member) Claim(ctx context.Context, queue string, now time.Time, ttl time.Duration) (plugin.Claim, error) {
	claim, err := reach(ctx, m, func() (plugin.Claim, error) { return m.Store.Claim(ctx, queue, now, ttl) })
	if len(claim.Events) > 0 {
		m.data.grant(m, claim.Lease, ttl, plugin.TopicWork, queue)
	}
	return claim, err
}

func (m *member) Acquire(ctx context.Context, name string, ttl time.Duration) (lease plugin.Lease, ok bool, err error) {
	if err = m.Ping(ctx); err == nil {
		lease, ok, err = m.Store.Acquire(ctx, name, ttl)
	}
	if ok {
		m.data.grant(m, lease, ttl, plugin.TopicFree, name)
	}
	return lease, ok, err
}

func (m *member) Renew(ctx context.Context, lease plugin.Lease, ttl time.Duration) error {
	if err := m.Ping(ctx); err != nil {
		return err
	}
	m.data.mu.Lock()
	defer m.data.mu.Unlock()
	if g := m.data.grants[lease]; g == nil || !g.lapse.Reset(ttl) {
		return plugin.ErrLeaseLost
	}
	return nil
}

func (m *member) Release(ctx context.Context, lease plugin.Lease) error {
	err := m.Ping(ctx)
	if err == nil {
		m.data.end(m, lease)
	}
	return err
}

func (m *member) Enqueue(ctx context.Context, event plugin.Event) (stored plugin.Event, fresh bool, err error) {
	if err = m.Ping(ctx); err == nil {
		stored, fresh, err = m.Store.Enqueue(ctx, event)
	}
	if fresh {
		m.announce(event)
	}
	return stored, fresh, err
}

func (m *member) Commit(ctx context.Context, change plugin.Change) error {
	err := m.Ping(ctx)
	if err == nil {
		err = m.Store.Commit(ctx, change)
	}
	if err == nil {
		m.announce(change.Enqueue...)
	}
	return err
}

func (m *member) announce(events ...plugin.Event) {
	for _, event := range events {
		m.data.signal(m, plugin.Signal{Topic: plugin.TopicWork, Data: []byte(event.Queue)})
	}
}

func (m *member) Event(ctx context.Context, key string) (plugin.Event, error) {
	return reach(ctx, m, func() (plugin.Event, error) { return m.Store.Event(ctx, key) })
}

func (m *member) Events(ctx context.Context, filter plugin.EventFilter) ([]plugin.Event, error) {
	return reach(ctx, m, func() ([]plugin.Event, error) { return m.Store.Events(ctx, filter) })
}

func (m *member) Session(ctx context.Context, key string) (plugin.Session, error) {
	return reach(ctx, m, func() (plugin.Session, error) { return m.Store.Session(ctx, key) })
}

func (m *member) Transcript(ctx context.Context, sessionID string, from int64) ([]plugin.Entry, error) {
	return reach(ctx, m, func() ([]plugin.Entry, error) { return m.Store.Transcript(ctx, sessionID, from) })
}

func (m *member) Record(ctx context.Context, space, key string) (plugin.Record, error) {
	return reach(ctx, m, func() (plugin.Record, error) { return m.Store.Record(ctx, space, key) })
}

func (m *member) Records(ctx context.Context, space, prefix string) ([]plugin.Record, error) {
	return reach(ctx, m, func() ([]plugin.Record, error) { return m.Store.Records(ctx, space, prefix) })
}

func (m *member) Close() error {
	d := m.data
	var leases []plugin.Lease
	d.mu.Lock()
	delete(d.members, m)
	for lease, g := range d.grants {
		if g.holder == m {
			leases = append(leases, lease)
		}
	}
	d.mu.Unlock()
	m.shut()
	for _, lease := range leases {
		d.end(m, lease)
	}
	d.signal(m, plugin.Signal{Topic: plugin.TopicGone, Data: []byte(m.name)})
	return nil
}
