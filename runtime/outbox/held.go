package outbox

import (
	"context"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
)

func heldQueue(channel, accountID string) string { return Queue + "/" + channel + "/" + accountID }

// holderQueue names the queue of the replica that alone can send to a chat. It is empty when any can.
func (o *Outbox) holderQueue(chat plugin.Chat) string {
	if o.Peers == nil || !o.options.Channels[chat.Channel].NeedsListener {
		return ""
	}
	if account, configured := o.options.Account(chat); configured {
		return heldQueue(chat.Channel, account)
	}
	return ""
}

// handOver moves an event to a holder's queue, in one commit, so the chat's order is kept.
func (o *Outbox) handOver(ctx context.Context, event plugin.Event, to string) error {
	moved := plugin.Event{Queue: to, Lane: event.Lane, Key: event.Key + ":held", Payload: event.Payload, Created: event.Created}
	event.State, event.Due = plugin.EventDone, time.Time{}
	err := queue.HoldOf(ctx).Commit(plugin.Change{Updates: []plugin.Event{event}, Enqueue: []plugin.Event{moved}, Volatile: true})
	o.wakeHeld()
	return err
}

// Wake tells the outbox that there may be new messages.
func (o *Outbox) Wake() {
	o.Worker.Wake()
	o.wakeHeld()
}

func (o *Outbox) wakeHeld() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, worker := range o.held {
		worker.Wake()
	}
}

// Hold delivers the messages that need an account's listener, until stop is called. It is for the replica that listens.
func (o *Outbox) Hold(channel, accountID string) (stop func()) {
	name := heldQueue(channel, accountID)
	worker := queue.New(o.options.Options, name, chatsAtOnce, o.deliver)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.held[name] = worker
	worker.Start()
	return func() {
		o.mu.Lock()
		delete(o.held, name)
		o.mu.Unlock()
		// The connection has gone, so there is nothing to wait for.
		now, cancel := context.WithCancel(context.Background())
		cancel()
		worker.Stop(now)
	}
}
