// Package outbox delivers stored messages to channels, in order for each chat, until they arrive.
package outbox

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/schema"
)

const (
	// Queue is the name of the outbox in the store.
	Queue = "outbox"
	// maxAttempts spans about a day, after which a message is parked.
	maxAttempts  = 300
	longestPause = 5 * time.Minute
	sendTimeout  = 2 * time.Minute
	chatsAtOnce  = 16
)

// Options are what an outbox works with.
type Options struct {
	queue.Options
	Channels map[string]plugin.Channel
	// Access returns the settings of a chat's account.
	Access func(plugin.Chat) schema.ChannelAccess
	// Account returns the ID of a chat's account, if it is configured.
	Account func(plugin.Chat) (string, bool)
	Hooks   *plugin.Dispatcher
	Mask    func(string) string
}

// Outbox stores and delivers messages.
type Outbox struct {
	*queue.Worker
	options Options

	mu sync.Mutex
	// held has a worker for each account whose listener this replica holds and needs for sending.
	held map[string]*queue.Worker
}

// New returns an outbox that delivers nothing until it is started.
func New(options Options) *Outbox {
	o := &Outbox{options: options, held: map[string]*queue.Worker{}}
	o.Worker = queue.New(options.Options, Queue, chatsAtOnce, o.deliver)
	return o
}

// Send stores a message for delivery.
func (o *Outbox) Send(ctx context.Context, message plugin.Outbound) error {
	events, err := o.Prepare(ctx, Reply{Outbound: message})
	if err != nil {
		return err
	}
	defer o.Wake()
	return o.options.Store.Commit(ctx, plugin.Change{Enqueue: events})
}

func (o *Outbox) deliver(ctx context.Context, claim plugin.Claim) error {
	event := claim.Events[0]
	message, err := records.Decode[piece](event.Payload)
	if to := o.holderQueue(message.Chat); err == nil && to != "" && to != event.Queue {
		return o.handOver(ctx, event, to)
	}
	if err == nil {
		err = o.send(ctx, message)
	} else {
		err = &plugin.SendError{Err: err, Permanent: true}
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	o.settle(&event, err)
	ctx = context.WithoutCancel(ctx)
	if err := queue.HoldOf(ctx).Commit(plugin.Change{Updates: []plugin.Event{event}}); err != nil {
		return err
	}
	if message.discards() {
		return nil
	}
	if event.State != plugin.EventPending {
		o.options.Hooks.MessageSent(ctx, plugin.MessageSentEvent{Chat: message.Chat, Content: message.Text, Err: err})
	}
	if err == nil {
		o.options.Hooks.Emit(ctx, plugin.HookEvent{Name: plugin.EventMessageSent, Scope: plugin.Scope{Chat: message.Chat}, Content: message.Text})
	}
	return nil
}

func (o *Outbox) send(ctx context.Context, message piece) error {
	channel, linked := o.options.Channels[message.Chat.Channel]
	if !linked {
		return &plugin.SendError{Err: errors.New("the channel is no longer part of this gateway"), Permanent: true}
	}
	_, err := plugin.Within(ctx, sendTimeout, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, message.sendTo(ctx, channel)
	})
	return err
}

// Failure is the stored result of a delivery that did not succeed.
type Failure struct {
	Error string `json:"error"`
}

// settle decides what becomes of an event after an attempt.
func (o *Outbox) settle(event *plugin.Event, err error) {
	event.Attempts++
	if err == nil {
		event.State, event.Result = plugin.EventDone, nil
		return
	}
	event.Result = records.Encode(Failure{o.options.Mask(err.Error())})
	advice, _ := errors.AsType[*plugin.SendError](err)
	if advice != nil && advice.Permanent || event.Attempts >= maxAttempts {
		event.State = plugin.EventParked
		o.options.Log.Error("a message cannot be delivered and is parked; see the queue command", "chat", event.Lane, "key", event.Key, "error", err)
		return
	}
	pause := queue.Backoff(event.Attempts, longestPause)
	if advice != nil && advice.RetryAfter > 0 {
		pause = advice.RetryAfter
	}
	event.Due = o.Clock.Now().Add(pause)
	o.options.Log.Warn("a delivery failed and will be tried again", "chat", event.Lane, "in", pause, "error", err)
}
