// Package channels decides who may talk to an agent through a chat service, and keeps the channels listening.
package channels

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/schema"
)

// Accounts holds the shared settings of each enabled account, by channel and account id.
type Accounts map[string]map[string]schema.ChannelAccess

// ReadAccounts lays each account's keys over its channel's.
func ReadAccounts(config *schema.Config) (Accounts, error) {
	all := Accounts{}
	for id, raw := range config.Channels {
		accounts, err := plugin.DecodeAccounts[schema.ChannelAccess](id, raw)
		if err != nil {
			return nil, err
		}
		if id == "telegram" {
			keepOutStrangers(raw, accounts)
		}
		all[id] = accounts
	}
	return all, nil
}

// keepOutStrangers is OpenClaw's rule for Telegram: where the channel's allowFrom names people, an account's "*" does not count.
func keepOutStrangers(config json.RawMessage, accounts map[string]schema.ChannelAccess) {
	var channel schema.ChannelAccess
	if json.Unmarshal(config, &channel) != nil || len(withoutWildcard(channel.AllowFrom)) == 0 || slices.Contains(channel.AllowFrom, "*") {
		return
	}
	for id, access := range accounts {
		if !slices.Contains(access.AllowFrom, "*") {
			continue
		}
		if access.AllowFrom = withoutWildcard(access.AllowFrom); len(access.AllowFrom) == 0 {
			access.AllowFrom = channel.AllowFrom
		}
		accounts[id] = access
	}
}

// Of returns the settings of a chat's account.
func (a Accounts) Of(chat plugin.Chat) (schema.ChannelAccess, bool) {
	access, ok := a[chat.Channel][cmp.Or(chat.AccountID, plugin.DefaultAccount)]
	return access, ok
}

// Access returns the settings of a chat's account, or none.
func (a Accounts) Access(chat plugin.Chat) schema.ChannelAccess {
	id, _ := a.ID(chat)
	return a[chat.Channel][id]
}

// ID names a chat's account. Without a default account, a chat that names none belongs to the first.
func (a Accounts) ID(chat plugin.Chat) (id string, configured bool) {
	_, configured = a.Of(chat)
	if others := a[chat.Channel]; !configured && chat.AccountID == "" && len(others) > 0 {
		return slices.Min(slices.Collect(maps.Keys(others))), true
	}
	return cmp.Or(chat.AccountID, plugin.DefaultAccount), configured
}

// OwnerChat returns the direct chat of the first owner that the config names by id, or a zero chat.
func (a Accounts) OwnerChat(config *schema.Config) plugin.Chat {
	for _, channel := range slices.Sorted(maps.Keys(a)) {
		for _, account := range slices.Sorted(maps.Keys(a[channel])) {
			for _, entry := range owners(config, a[channel][account]) {
				id := withoutChannel(entry, channel)
				if other, _, prefixed := strings.Cut(id, ":"); id == "*" || strings.HasPrefix(id, "@") || other == "role" || prefixed && a[other] != nil {
					continue
				}
				return normalized(plugin.Chat{Channel: channel, AccountID: account, Type: plugin.ChatDirect, ID: id})
			}
		}
	}
	return plugin.Chat{}
}

// normalized gives the default account one spelling, so that chats compare equal.
func normalized(chat plugin.Chat) plugin.Chat {
	if chat.AccountID == plugin.DefaultAccount {
		chat.AccountID = ""
	}
	chat.Type = cmp.Or(chat.Type, plugin.ChatDirect)
	return chat
}

// owners never holds "*": being allowed to talk makes nobody the operator.
func owners(config *schema.Config, access schema.ChannelAccess) []string {
	listed := config.Commands.OwnerAllowFrom
	if len(listed) == 0 {
		listed = access.AllowFrom
	}
	return withoutWildcard(listed)
}

func withoutWildcard(entries []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return entry == "*" })
}

func withoutChannel(entry, channel string) string {
	if prefix, rest, ok := strings.Cut(strings.TrimSpace(entry), ":"); ok && (strings.EqualFold(prefix, channel) || prefix == "user" || prefix == "tg" && channel == "telegram") {
		return rest
	}
	return strings.TrimSpace(entry)
}

// lists reports whether an allowlist names a sender. Display names never count, since anybody can take one.
func lists(entries []string, channel string, sender plugin.Sender) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		entry = withoutChannel(entry, channel)
		username, isUsername := strings.CutPrefix(entry, "@")
		role, isRole := strings.CutPrefix(entry, "role:")
		return entry == "*" || entry == sender.ID || isRole && slices.Contains(sender.Roles, role) ||
			slices.ContainsFunc(sender.Aliases, func(alias string) bool { return strings.EqualFold(entry, alias) }) ||
			isUsername && sender.Username != "" && strings.EqualFold(username, sender.Username) ||
			sender.Phone != "" && digits(entry) == digits(sender.Phone)
	})
}

// digits drops the punctuation with which people write phone numbers.
func digits(phone string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("+-(). ", r) {
			return -1
		}
		return r
	}, phone)
}
