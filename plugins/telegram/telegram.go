// Package telegram is the channel for Telegram's Bot API.
package telegram

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/openclaw-go/openclaw/plugins/internal/chatconfig"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	channelID = "telegram"
	maxText   = 4096
	// maxUpload is the most that a bot may send. It can fetch only 20 MB, which Telegram enforces itself.
	maxUpload = 50 << 20
)

// Register adds the channel.
func Register(api *plugin.API) error {
	accounts, err := chatconfig.Accounts[account](api, channelID)
	if err != nil {
		return err
	}
	all := bots{}
	for id, config := range accounts {
		// As in OpenClaw, a lone account's empty list of groups does not drop the channel's rules.
		if len(accounts) == 1 && len(config.Groups) == 0 {
			if err := api.Setting("channels.telegram.groups", &config.Groups); err != nil {
				return err
			}
		}
		all[id] = &bot{api: api, id: id, account: config, log: api.Logger.With("account", id)}
	}
	api.Channel(plugin.Channel{
		ID: channelID, MaxText: maxText, MaxMedia: maxUpload,
		Listen: all.listen, Webhook: all.usesWebhook, Send: all.send, Typing: all.typing, Acknowledge: all.acknowledge, Group: all.group,
		Drafts: plugin.Drafts{Enabled: all.streams, Post: all.post, Edit: all.edit, Delete: all.delete},
	})
	return nil
}

// bots are the enabled accounts, by id.
type bots map[string]*bot

func (all bots) listen(ctx context.Context, accountID string) error {
	b, err := chatconfig.Account(all, plugin.Chat{Channel: channelID, AccountID: accountID})
	if err != nil {
		return err
	}
	c, err := b.client()
	if err != nil {
		return err
	}
	if other := all.earlierWith(c.token, b.id); other != "" {
		return fmt.Errorf("the account %s has the same token, and two accounts would take each other's messages", other)
	}
	r := &receiver{bot: b, client: c}
	if err := c.call(ctx, "getMe", nil, &r.me); err != nil {
		return err
	}
	r.commands = b.publishMenu(ctx, c)
	if b.WebhookURL != "" {
		return r.serveWebhook(ctx)
	}
	return r.poll(ctx)
}

func (all bots) usesWebhook(accountID string) bool {
	b, err := chatconfig.Account(all, plugin.Chat{Channel: channelID, AccountID: accountID})
	return err == nil && b.WebhookURL != ""
}

// earlierWith finds an account with that token that has the better claim to it: the default one, then by name.
func (all bots) earlierWith(token, accountID string) string {
	for _, id := range append([]string{plugin.DefaultAccount}, slices.Sorted(maps.Keys(all))...) {
		if id == accountID {
			break
		}
		if other := all[id]; other != nil {
			if c, err := other.client(); err == nil && c.token == token {
				return id
			}
		}
	}
	return ""
}

func (all bots) streams(chat plugin.Chat) bool {
	b, err := chatconfig.Account(all, chat)
	return err == nil && b.Streaming.On(true)
}

// group puts a topic's settings before its group's, and both before those of "*".
func (all bots) group(chat plugin.Chat) (found plugin.Group) {
	b, err := chatconfig.Account(all, chat)
	if err != nil {
		return plugin.Group{OnlyListed: true}
	}
	found.OnlyListed = len(b.Groups) > 0
	for _, id := range []string{chat.ID, "*"} {
		group, listed := b.Groups[id]
		if !listed {
			continue
		}
		for _, thread := range []string{chat.ThreadID, "*"} {
			if topic, listed := group.Topics[thread]; listed && chat.ThreadID != "" {
				found.Settings = append(found.Settings, topic.settings())
			}
		}
		found.Listed, found.Settings = true, append(found.Settings, group.settings())
	}
	return found
}

func (all bots) acknowledge(ctx context.Context, chat plugin.Chat, messageID, emoji string) error {
	to, err := all.destination(chat)
	if err != nil {
		return err
	}
	if emoji = *cmp.Or(to.bot.AckReaction, &emoji); emoji == "" {
		return nil
	}
	reaction := []fields{{"type": "emoji", "emoji": emoji}}
	return to.call(ctx, "setMessageReaction", fields{"chat_id": to.chatID, "message_id": messageNumber(messageID), "reaction": reaction}, nil)
}
