package outbox

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/records"
)

const (
	// Services take about one edit a second in a direct chat, and Telegram twenty a minute in a group.
	directPace   = time.Second
	sharedPace   = 3 * time.Second
	draftTimeout = 10 * time.Second
)

// Draft shows a reply while it is written. Its methods do nothing on nil.
type Draft struct {
	outbox *Outbox
	// message has the run's ID as its key.
	message plugin.Outbound
	visible func(written string) string
	table   records.Table[string]
	stop    context.CancelFunc
	done    chan struct{}

	mu      sync.Mutex
	written []byte

	// id and shown belong to the loop until done is closed.
	id, shown string
	taken     bool
}

// NewDraft begins a draft of the run that message.Key names, or returns nil where there may be none.
// visible gives what the chat may see of a text. A resumed run takes over the draft that it had posted.
func (o *Outbox) NewDraft(ctx context.Context, message plugin.Outbound, resumed bool, visible func(string) string) *Draft {
	enabled := o.options.Channels[message.Chat.Channel].Drafts.Enabled
	// A message_sending hook must see the whole text before anybody else sees any of it.
	if enabled == nil || o.options.Hooks.Has(plugin.MessageSending) || !enabled(message.Chat) || o.holderQueue(message.Chat) != "" {
		return nil
	}
	d := &Draft{
		outbox: o, message: message, visible: visible, done: make(chan struct{}),
		table: records.Table[string]{Store: o.options.Store, Space: "drafts"},
	}
	if resumed {
		row, _ := d.table.Get(ctx, message.Key) // without it, the old draft merely stays
		d.id = row.Value
	}
	ctx, d.stop = context.WithCancel(ctx)
	go d.loop(ctx)
	return d
}

// Write adds to the text. It never waits for the service.
func (d *Draft) Write(text string) {
	if d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.written = append(d.written, text...)
	}
}

// Restart drops the text so far. The chat keeps showing it until there is more.
func (d *Draft) Restart() {
	if d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.written = nil
	}
}

// Close ends the edits, and waits for one that is under way.
func (d *Draft) Close() {
	if d != nil {
		d.stop()
		<-d.done
	}
}

// take hands the posted message, if any, to the piece that will replace it.
func (d *Draft) take() string {
	if d == nil {
		return ""
	}
	d.Close()
	d.taken = true
	return d.id
}

// Settle adds to the commit that ends the run. A draft that no reply replaces is deleted.
func (d *Draft) Settle(change *plugin.Change) {
	if d.Close(); d == nil || d.id == "" {
		return
	}
	change.Records = append(change.Records, d.table.Delete(d.message.Key))
	if !d.taken {
		discard := piece{Outbound: plugin.Outbound{Key: "discard:" + d.message.Key + ":" + d.id, Chat: d.message.Chat}, DraftID: d.id}
		change.Enqueue = append(change.Enqueue, discard.event(d.outbox.Clock.Now()))
	}
}

func (d *Draft) loop(ctx context.Context) {
	defer close(d.done)
	pace := sharedPace
	if d.message.Chat.Type == plugin.ChatDirect {
		pace = directPace
	}
	for pause := directPace; queue.Sleep(ctx, pause); {
		// A post that was cut off could arrive without our learning its ID.
		call, cancel := context.WithTimeout(context.WithoutCancel(ctx), draftTimeout)
		err := plugin.Protect(func() error { return d.show(call) })
		cancel()
		advice, _ := errors.AsType[*plugin.SendError](err)
		switch {
		case err == nil:
			pause = pace
		case advice != nil && advice.RetryAfter > 0:
			pause = max(pace, advice.RetryAfter)
		default:
			d.outbox.options.Log.Warn("a reply is not shown while it is written", "chat", lane(d.message.Chat), "error", err)
			return
		}
	}
}

func (d *Draft) show(ctx context.Context) error {
	message, options := d.message, d.outbox.options
	if message.Text = d.text(); strings.TrimSpace(message.Text) == "" || message.Text == d.shown {
		return nil
	}
	// A replica that has lost the run must not write over its successor's reply.
	if err := queue.HoldOf(ctx).Confirm(ctx); err != nil {
		return err
	}
	drafts := options.Channels[message.Chat.Channel].Drafts
	if d.id != "" {
		err := drafts.Edit(ctx, d.id, message)
		if err == nil {
			d.shown = message.Text
		}
		return err
	}
	// A draft must not overtake earlier replies.
	waiting, err := options.Store.Events(ctx, plugin.EventFilter{Queue: Queue, Lane: lane(message.Chat), State: plugin.EventPending})
	if err != nil || len(waiting) > 0 {
		return err
	}
	id, err := drafts.Post(ctx, message)
	if err != nil {
		return err
	}
	d.id, d.shown = id, message.Text
	return d.table.Commit(ctx, d.table.Put(message.Key, d.id))
}

// text leaves out the last word, which may yet grow into a secret or a word that asks for silence.
func (d *Draft) text() string {
	d.mu.Lock()
	written := string(d.written)
	d.mu.Unlock()
	whole := strings.TrimRightFunc(d.outbox.options.Mask(written), func(r rune) bool { return r <= unicode.MaxASCII && !unicode.IsSpace(r) })
	return Split(d.visible(whole), d.outbox.textLimit(d.message.Chat))[0]
}
