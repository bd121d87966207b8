package channels

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/outbox"
	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/registry"
)

const (
	longestPause = time.Minute
	// steadyAfter is how long a listener must last to count as working again.
	steadyAfter = 10 * time.Second
)

// Listeners run the channels' listeners. Of several replicas, one at a time runs each that polls or keeps a connection.
type Listeners struct {
	accounts Accounts
	plugins  *registry.Registry
	outbox   *outbox.Outbox
	peers    *peers.Peers

	// held has the context of each listener that runs here and is needed for sending.
	held sync.Map
}

// NewListeners must come before any turn runs, since it routes the signs of typing to the replica that can show them.
func NewListeners(accounts Accounts, plugins *registry.Registry, out *outbox.Outbox, others *peers.Peers) *Listeners {
	l := &Listeners{accounts: accounts, plugins: plugins, outbox: out, peers: others}
	for id, channel := range plugins.Channels {
		if others == nil || !channel.NeedsListener || channel.Typing == nil {
			continue
		}
		typing := channel.Typing
		show := peers.Everywhere(others, "channels.typing."+id, func(chat plugin.Chat) { l.showTyping(chat, typing) })
		channel.Typing = func(ctx context.Context, chat plugin.Chat) error {
			show(chat)
			return ctx.Err()
		}
		plugins.Channels[id] = channel
	}
	return l
}

func (l *Listeners) showTyping(chat plugin.Chat, typing func(context.Context, plugin.Chat) error) {
	account, _ := l.accounts.ID(chat)
	held, _ := l.held.Load(chat.Channel + "/" + account)
	if ctx, here := held.(context.Context); here {
		go func() {
			// It is a courtesy, and the next sign follows in a moment.
			_, _ = plugin.Within(ctx, reactionTimeout, func(ctx context.Context) (struct{}, error) { return struct{}{}, typing(ctx, chat) })
		}()
	}
}

// Run keeps every enabled account listening until ctx ends.
func (l *Listeners) Run(ctx context.Context) {
	var listening sync.WaitGroup
	for id, channel := range l.plugins.Channels {
		if channel.Listen == nil {
			continue
		}
		for account := range l.accounts[id] {
			listening.Go(func() {
				keepListening(ctx, func() error { return l.listen(ctx, channel, account) }, func(err error) { l.plugins.SetFailure(id+"/"+account, err) })
			})
		}
	}
	listening.Wait()
}

// listen gives up the lease with each failure, since another replica may fare better.
func (l *Listeners) listen(ctx context.Context, channel plugin.Channel, account string) error {
	// A lone gateway works off the holder's queue too, since its store may have been copied from a shared one.
	if !channel.NeedsListener && (l.peers == nil || channel.Webhook != nil && channel.Webhook(account)) {
		return channel.Listen(ctx, account)
	}
	name := channel.ID + "/" + account
	return l.peers.Hold(ctx, "channel/"+name, func(ctx context.Context) error {
		if channel.NeedsListener {
			l.held.Store(name, ctx)
			defer l.held.Delete(name)
			defer l.outbox.Hold(channel.ID, account)()
		}
		return channel.Listen(ctx, account)
	})
}

func keepListening(ctx context.Context, listen func() error, report func(error)) {
	for failures := 1; ; failures++ {
		steady := time.AfterFunc(steadyAfter, func() { report(nil) })
		err := listen()
		if !steady.Stop() {
			failures = 1
		}
		if ctx.Err() != nil {
			return
		}
		report(cmp.Or(err, errors.New("the channel stopped listening")))
		if !queue.Sleep(ctx, queue.Backoff(failures, longestPause)) {
			return
		}
	}
}
