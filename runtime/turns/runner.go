package turns

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/outbox"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/registry"
	"github.com/openclaw-go/openclaw/runtime/session"
	"github.com/openclaw-go/openclaw/runtime/settings"
	"github.com/openclaw-go/openclaw/schema"
)

const (
	controlAtOnce = 4
	closingPause  = 20 * time.Millisecond
)

// Options are what a Runner works with.
type Options struct {
	Settings *settings.Settings
	Store    plugin.Store
	// Peers is nil unless the store is shared.
	Peers    *peers.Peers
	Clock    queue.Clock
	Roster   agent.Roster
	Registry *registry.Registry
	Models   *models.Models
	Outbox   *outbox.Outbox
	// Groups returns the settings that hold for a sender in a shared chat, under the chat's id.
	Groups func(plugin.Chat, plugin.Sender) map[string]schema.Group
	// Access returns the settings of a chat's account.
	Access func(plugin.Chat) schema.ChannelAccess
	// Approvals settles the operator's consent.
	Approvals Approvals
	// Finishers add their writes to the commit that ends a run.
	Finishers []Finisher
	// Observers see every run's progress, in order, on whichever replica it runs. They must not block.
	Observers []func(Progress)
	Log       *slog.Logger
}

// Approvals is the part of the approval desk that turns need.
type Approvals interface {
	// Awaited reports whether a run's tool call is waiting for consent, and so has done nothing yet.
	Awaited(ctx context.Context, runID string) bool
	Resolve(ctx context.Context, id string, decision plugin.Decision) error
}

// Finished is a run that is about to be stored as ended.
type Finished struct {
	Request
	Outcome Outcome
	Began   time.Time
}

// Finisher records the end of a run elsewhere, in the same commit. After an error it is called again, so it must then leave the change as it was.
type Finisher func(ctx context.Context, run Finished, change *plugin.Change) error

// Runner stores and runs inputs.
type Runner struct {
	Options
	workers map[string]*queue.Worker
	started time.Time
	// working ends with Stop, and open with Close.
	working, open       context.Context
	endWorking, endOpen context.CancelFunc
	// visit is nil in a gateway.
	visit *visit

	transcripts session.Cache
	admitted    admitted
	tracker     tracker

	mu       sync.Mutex
	active   map[string]*turn
	watchers map[string][]*watcher
	// withdrawn holds the runs that are stopped as soon as they begin.
	withdrawn map[string]bool
}

// New returns a Runner that stores inputs, and runs them once it is started.
func New(options Options) *Runner {
	r := &Runner{Options: options, active: map[string]*turn{}, watchers: map[string][]*watcher{}, withdrawn: map[string]bool{}}
	r.working, r.endWorking = context.WithCancel(context.Background())
	r.open, r.endOpen = context.WithCancel(context.Background())
	shared := queue.Options{Store: r.Store, Peers: r.Peers, Clock: r.Clock, Log: r.Log}
	defaults := options.Settings.Config.Agents.Defaults
	r.workers = map[string]*queue.Worker{
		MainQueue:    queue.New(shared, MainQueue, defaults.MaxConcurrent, r.handle),
		SpawnedQueue: queue.New(shared, SpawnedQueue, defaults.Subagents.MaxConcurrent, r.handle),
		ControlQueue: queue.New(shared, ControlQueue, controlAtOnce, r.handleControl),
	}
	return r
}

// Start begins with the turns that an earlier process left unfinished.
func (r *Runner) Start() {
	r.started = time.Now()
	r.Follow()
	for _, worker := range r.workers {
		worker.Start()
	}
}

// Stop lets running turns end until ctx does. The rest stay stored for the next start, or for another replica.
func (r *Runner) Stop(ctx context.Context) {
	r.visit.end()
	r.endWorking()
	var stopping sync.WaitGroup
	for _, worker := range r.workers {
		stopping.Go(func() { worker.Stop(ctx) })
	}
	stopping.Wait()
}

// Close follows Stop, and ends every wait for a run. Runs that other replicas have may end first, until ctx does.
func (r *Runner) Close(ctx context.Context) {
	for r.Peers != nil && r.watched() && queue.Sleep(ctx, closingPause) {
		continue
	}
	r.endOpen()
}

// wakeFor wakes only the workers of some events, since each look at a shared store is a round trip.
func (r *Runner) wakeFor(events []plugin.Event) {
	for _, event := range events {
		if worker := r.workers[event.Queue]; worker != nil {
			worker.Wake()
		} else {
			r.Outbox.Wake()
		}
	}
}

// Wake makes the workers look for events that were committed without Submit.
func (r *Runner) Wake() {
	for _, worker := range r.workers {
		worker.Wake()
	}
	r.Outbox.Wake()
}

// Event returns the stored form of a request, for a caller that commits it with other writes and then calls Wake.
func (r *Runner) Event(request Request) (plugin.Event, error) {
	a, key, err := r.Roster.Session("", request.SessionKey)
	if err != nil {
		return plugin.Event{}, err
	}
	input, queueName := request.Input, queueOf(key)
	input.Text, input.Quote.Text = r.Settings.Mask.Text(input.Text), r.Settings.Mask.Text(input.Quote.Text)
	if call, isCommand := r.parseCommand(a, input); isCommand && call.immediate(input) {
		queueName = ControlQueue
	} else if !isCommand && input.fromChannel() {
		input.Mode, input.DebounceMs = r.queueMode(key, input.Origin.Chat.Channel)
	}
	r.visit.add(key)
	runID := request.RunID
	if runID == "" {
		runID = session.NewID()
	}
	return plugin.Event{Queue: queueName, Lane: key, Key: runID, Payload: records.Encode(input), Created: r.Clock.Now()}, nil
}

func (r *Runner) modeOf(channel string) string {
	config := &r.Settings.Config.Messages.Queue
	return cmp.Or(config.ByChannel[channel], config.Mode)
}

func (r *Runner) queueMode(sessionKey, channel string) (mode string, debounceMs int) {
	messages := r.Settings.Config.Messages
	mode = r.modeOf(channel)
	debounceMs, own := messages.Inbound.ByChannel[channel]
	if !own {
		debounceMs = messages.Inbound.DebounceMs
	}
	if mode == modeCollect && r.Busy(sessionKey) {
		debounceMs = max(debounceMs, messages.Queue.DebounceMs)
	}
	return mode, debounceMs
}

// Submit stores a request. Once it returns nil, the input will be answered even if the process dies.
// Its error may be [plugin.ErrBusy] or [ErrStore].
func (r *Runner) Submit(ctx context.Context, request Request) (runID string, fresh bool, err error) {
	event, err := r.Event(request)
	if err != nil {
		return "", false, err
	}
	if event, fresh, err = r.enqueue(ctx, event, request.Input); err != nil {
		return "", false, err
	}
	if fresh {
		r.expect(event.Key)
	}
	if fresh && event.Queue != ControlQueue {
		r.interrupt(event, request.Input)
	}
	r.wakeFor([]plugin.Event{event})
	return event.Key, fresh, nil
}

// Busy reports whether a session has a running turn, on any replica.
func (r *Runner) Busy(sessionKey string) bool {
	_, busy := r.Running(sessionKey)
	return busy || r.tracker.running(sessionKey)
}

// Running returns the input of a session's turn that runs in this process.
func (r *Runner) Running(sessionKey string) (Input, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if t, busy := r.active[sessionKey]; busy {
		return t.first.input, true
	}
	return Input{}, false
}

// Pending returns the unfinished inputs of a queue, oldest first.
func (r *Runner) Pending(ctx context.Context, queueName, sessionKey string) ([]Input, error) {
	items, err := r.pending(ctx, queueName, sessionKey)
	var inputs []Input
	for _, item := range items {
		inputs = append(inputs, item.input)
	}
	return inputs, err
}

func (r *Runner) pending(ctx context.Context, queueName, sessionKey string) ([]item, error) {
	events, err := r.Store.Events(ctx, plugin.EventFilter{Queue: queueName, Lane: sessionKey, State: plugin.EventPending})
	return decodeItems(events), err
}
