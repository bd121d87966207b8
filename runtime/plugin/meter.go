package plugin

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Activity is the kind of work that a [Measurement] describes.
type Activity string

// The activities, with the fields that each fills besides Outcome and Duration.
const (
	// ActivityWait is an input's time in the queue, reported when its run begins: Name is the queue, with Agent, Channel and Trigger.
	ActivityWait Activity = "wait"
	// ActivityRun is an input that has been answered: Agent, Channel, Trigger, Usage and Reason, and Provider and Model if one was asked.
	ActivityRun Activity = "run"
	// ActivityModel is one request to a model: Name is the protocol, with Provider, Model, Usage and Reason.
	ActivityModel Activity = "model"
	// ActivityFailover is a move from Provider and Model to the provider/model in Name, for a Reason.
	ActivityFailover Activity = "failover"
	// ActivityMethod is a call of the RPC method Name, which is "unknown" if there is no such method.
	ActivityMethod Activity = "method"
	// ActivityWebhook is a request to the webhook Name, which is "hooks" for the /hooks routes.
	ActivityWebhook Activity = "webhook"
)

// Measurement is a finished piece of work. It holds no content, and no ID of a session, run, chat or sender.
type Measurement struct {
	Activity Activity
	Name     string
	// Outcome is "ok" or "error". A run may also be "aborted" or "dropped".
	Outcome string
	// Reason is the kind of an error, such as a [Failure].
	Reason          string
	Agent, Channel  string
	Trigger         Trigger
	Provider, Model string
	Duration        time.Duration
	Usage           Usage
}

// Levels is how much a gateway holds at one moment.
type Levels struct {
	// Pending counts the unfinished inputs of each queue, the running ones included.
	Pending map[string]int
	// Running counts the turns of this process, and Sockets its WebSocket clients.
	Running, Sockets int
}

// Meter passes a gateway's measurements to the plugins that export them. A nil Meter measures nothing.
type Meter struct {
	mu        sync.Mutex
	observers atomic.Pointer[[]*func(Measurement)]
	levels    atomic.Pointer[func(context.Context) (Levels, error)]
}

// Meter returns the gateway's meter.
func (a *API) Meter() *Meter { return a.host.Meter }

// Observe passes every measurement to observe until ctx ends. It is called on
// the goroutines that did the work, so it must be quick and safe for concurrent use.
func (m *Meter) Observe(ctx context.Context, observe func(Measurement)) {
	if m == nil {
		return
	}
	m.edit(func(all []*func(Measurement)) []*func(Measurement) { return append(all, &observe) })
	context.AfterFunc(ctx, func() {
		m.edit(func(all []*func(Measurement)) []*func(Measurement) {
			return slices.DeleteFunc(all, func(other *func(Measurement)) bool { return other == &observe })
		})
	})
}

func (m *Meter) edit(change func([]*func(Measurement)) []*func(Measurement)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.observers.Store(new(change(slices.Clone(m.observing()))))
}

func (m *Meter) observing() []*func(Measurement) {
	if m == nil || m.observers.Load() == nil {
		return nil
	}
	return *m.observers.Load()
}

// Observed reports whether anybody would get a measurement.
func (m *Meter) Observed() bool { return len(m.observing()) > 0 }

// Record passes a measurement to the observers.
func (m *Meter) Record(measurement Measurement) {
	for _, observe := range m.observing() {
		// A fault in an exporter must not fail the work that it measures.
		_ = Protect(func() error {
			(*observe)(measurement)
			return nil
		})
	}
}

// Levels returns what the gateway holds now, or [ErrNotRunning]. With an error of the store, only Pending is unsound.
func (m *Meter) Levels(ctx context.Context) (Levels, error) {
	if m == nil || m.levels.Load() == nil {
		return Levels{}, ErrNotRunning
	}
	return (*m.levels.Load())(ctx)
}

// SetLevels is for hosts: it names the function behind [Meter.Levels].
func (m *Meter) SetLevels(read func(context.Context) (Levels, error)) { m.levels.Store(&read) }

// OutcomeOf returns the Outcome of a measurement for work that ended with err.
func OutcomeOf(err error) string {
	if err != nil {
		return "error"
	}
	return "ok"
}
