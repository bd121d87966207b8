package gatewaytest

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Chat is a gateway's end of a chat service in memory. Replicas share the service.
type Chat struct {
	// Shape, if set before the start, changes the channel that is registered.
	Shape func(*plugin.Channel)

	*chatService
	receive func(context.Context, plugin.Inbound) error
}

type chatService struct {
	mu      sync.Mutex
	count   int
	sent    []plugin.Outbound
	failure error
}

func (c *Chat) register(api *plugin.API) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.receive = api.Runtime.Receive
	channel := plugin.Channel{ID: "chat", Send: c.send}
	if c.Shape != nil {
		c.Shape(&channel)
	}
	api.Channel(channel)
	return nil
}

func (c *Chat) send(_ context.Context, message plugin.Outbound) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil {
		c.sent = append(c.sent, message)
	}
	return c.failure
}

// Fail makes every delivery fail with err, or with nil succeed again.
func (c *Chat) Fail(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failure = err
}

// Write passes a message to the gateway. It fills in the channel and a new ID, and for a direct message the chat.
func (c *Chat) Write(message plugin.Inbound) error {
	c.mu.Lock()
	c.count++
	message.ID, message.Chat.Channel = cmp.Or(message.ID, strconv.Itoa(c.count)), "chat"
	message.Chat.ID = cmp.Or(message.Chat.ID, message.Sender.ID)
	receive := c.receive
	c.mu.Unlock()
	return receive(context.Background(), message)
}

// Say writes a direct message.
func (c *Chat) Say(sender, text string) error {
	return c.Write(plugin.Inbound{Sender: plugin.Sender{ID: sender}, Text: text})
}

// SayIn writes a message in a group that mentions the bot.
func (c *Chat) SayIn(group, sender, text string) error {
	return c.Write(plugin.Inbound{Chat: plugin.Chat{Type: plugin.ChatGroup, ID: group}, Sender: plugin.Sender{ID: sender}, Text: text, Mentioned: true})
}

// Sent returns every message that was delivered.
func (c *Chat) Sent() []plugin.Outbound {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.sent)
}

// Replies returns the texts that were delivered to one chat.
func (c *Chat) Replies(chatID string) []string {
	var texts []string
	for _, message := range c.Sent() {
		if message.Chat.ID == chatID {
			texts = append(texts, message.Text)
		}
	}
	return texts
}
