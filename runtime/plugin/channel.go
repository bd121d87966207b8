package plugin

import (
	"context"
	"io"
	"time"
)

// DefaultAccount is the account of a channel whose config lists no accounts.
const DefaultAccount = "default"

// Channel connects a chat service. The gateway decides who may talk, routes
// messages, and stores and retries replies; the channel only carries them.
type Channel struct {
	// ID is the channel's key under channels in the config.
	ID string
	// Listen takes in one account's messages, passing each to [Runtime.Receive],
	// until ctx ends. When it fails it is called again after a pause. A channel
	// that is fed by a route leaves it nil.
	// Where replicas share a store, one of them listens for each account, and another takes over when it stops.
	Listen func(ctx context.Context, accountID string) error
	// Webhook, if set, reports whether Listen only waits for the service's requests. It then runs on every replica.
	Webhook func(accountID string) bool
	// NeedsListener is true when Send and Typing work only in the process in which Listen runs.
	// Replicas then leave both to the one that listens, and show no drafts.
	NeedsListener bool
	// Send delivers one message, which holds either text or one attachment.
	// An error leads to a later attempt, unless it is a permanent [*SendError].
	Send func(ctx context.Context, message Outbound) error
	// Typing shows that a reply is on its way. It is optional.
	Typing func(ctx context.Context, chat Chat) error
	// MaxText is the most characters that one message can hold, or 0. Longer replies are split before Send.
	MaxText int
	// MaxMedia is the most bytes of one attachment where the config has no mediaMaxMb. It defaults to 20 MiB.
	MaxMedia int64
	// TextOnly is true when Send cannot carry attachments. The gateway then names them in the text.
	TextOnly bool
	// Acknowledge, if set, puts an emoji on a stored message when messages.ackReactionScope covers it.
	// The emoji is empty when messages.ackReaction is; a channel may have its own.
	Acknowledge func(ctx context.Context, chat Chat, messageID, emoji string) error
	// Drafts, if set, shows replies while they are written.
	Drafts Drafts
	// Group, if set, takes the place of the config's groups key, for a channel
	// that lists its shared chats in another way. It is asked again at each
	// turn, also after a restart, so it must depend on the config and the chat alone.
	Group func(chat Chat) Group
}

// Drafts lets the gateway post the start of a reply and edit it as it grows.
// The last edit comes from the outbox. If that fails for good, the reply goes to Send.
type Drafts struct {
	// Enabled reports whether the config wants drafts in a chat. When it is set, so must the others be.
	Enabled func(chat Chat) bool
	// Post sends a text and returns the service's ID of the message.
	Post func(ctx context.Context, message Outbound) (id string, err error)
	// Edit replaces the text. It succeeds when the text is the same as before.
	Edit   func(ctx context.Context, id string, message Outbound) error
	Delete func(ctx context.Context, chat Chat, id string) error
}

// Group is what a channel's config says of one shared chat. The gateway enforces it.
type Group struct {
	// Listed is true when the config names the chat, or covers it with a wildcard.
	Listed bool
	// OnlyListed keeps an unlisted chat out even when groupPolicy is open.
	OnlyListed bool
	// Settings apply to the chat, the most specific first. Each key comes from the first that sets it.
	Settings []GroupSettings
}

// GroupSettings decodes from the keys of an entry under groups.
type GroupSettings struct {
	Enabled        *bool `json:"enabled"`
	RequireMention *bool `json:"requireMention"`
	// GroupPolicy replaces the account's, unless that is disabled.
	GroupPolicy string `json:"groupPolicy"`
	// AllowFrom replaces groupAllowFrom, unless it is nil. It also takes role:ID for one of [Sender.Roles].
	AllowFrom     []string             `json:"allowFrom"`
	SystemPrompt  string               `json:"systemPrompt"`
	Skills        []string             `json:"skills"`
	Tools         *ToolRules           `json:"tools"`
	ToolsBySender map[string]ToolRules `json:"toolsBySender"`
	// AgentID replaces the agent that the bindings choose.
	AgentID string `json:"agentId"`
}

// ToolRules narrow the tools of a chat.
type ToolRules struct {
	Allow     []string `json:"allow"`
	AlsoAllow []string `json:"alsoAllow"`
	Deny      []string `json:"deny"`
}

// MenuItem is a chat command, for a service that shows a menu of them.
type MenuItem struct {
	// Name has no slash.
	Name, Description string
	AcceptsArgs       bool
	// Skill is true for a skill's command.
	Skill bool
}

// ChatType says who can read a chat.
type ChatType string

// The types of chat.
const (
	ChatDirect  ChatType = "direct"
	ChatGroup   ChatType = "group"
	ChatChannel ChatType = "channel"
)

// Chat is a place on a chat service.
type Chat struct {
	Channel string `json:"channel"`
	// AccountID is empty for the default account.
	AccountID string   `json:"accountId,omitempty"`
	Type      ChatType `json:"type,omitempty"`
	ID        string   `json:"id"`
	ThreadID  string   `json:"threadId,omitempty"`
	// GuildID and TeamID name the server or workspace around the chat, where the service has one.
	GuildID string `json:"guildId,omitempty"`
	TeamID  string `json:"teamId,omitempty"`
	Title   string `json:"title,omitempty"`
}

// Sender is a person on a chat service.
type Sender struct {
	ID       string `json:"id"`
	Name     string `json:"name,omitempty"`
	Username string `json:"username,omitempty"`
	// Phone is in E.164 form.
	Phone string   `json:"phone,omitempty"`
	Roles []string `json:"roles,omitempty"`
	// Aliases are other IDs that the service vouches for. Allowlists match them whatever their case.
	Aliases []string `json:"aliases,omitempty"`
}

// Attachment is an image or file in a message.
type Attachment struct {
	Name     string `json:"name,omitempty"`
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

// Download is an attachment that is still on the service.
type Download struct {
	// MIMEType is detected when it is empty.
	Name, MIMEType string
	// Size is what the service announces, or 0. The gateway stops reading at the limit in any case.
	Size int64
	Open func(ctx context.Context) (io.ReadCloser, error)
}

// Quote is an earlier message. The model reads it as context.
type Quote struct {
	// Author is a name to show.
	Author string `json:"author,omitempty"`
	Text   string `json:"text,omitempty"`
}

// Inbound is a message from a chat service.
type Inbound struct {
	// ID is unique within the chat. A message that comes twice is answered once.
	ID          string
	Chat        Chat
	Sender      Sender
	Text        string
	Attachments []Attachment
	// Downloads are fetched during [Runtime.Receive], and only if the message is admitted.
	Downloads []Download
	// Quote is the message that this one replies to.
	Quote Quote
	// FromMenu marks a command of the service's own menu, which works even when commands.text is false.
	FromMenu bool
	// Mentioned is true when the message names the bot or replies to it.
	Mentioned bool
	Time      time.Time
}

// Outbound is a message to a chat service.
type Outbound struct {
	// Key is set by the gateway and is the same on each attempt, for services that can drop repeats.
	Key  string `json:"key,omitempty"`
	Chat Chat   `json:"chat"`
	// Text is Markdown.
	Text        string       `json:"text"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// ReplyTo is the ID of the message that this one answers.
	ReplyTo string `json:"replyTo,omitempty"`
}

// SendError tells the outbox how to go on after a failed delivery.
type SendError struct {
	Err error
	// Permanent means that no later attempt can succeed.
	Permanent bool
	// RetryAfter is the wait that the service asked for, or 0.
	RetryAfter time.Duration
}

func (e *SendError) Error() string { return e.Err.Error() }
func (e *SendError) Unwrap() error { return e.Err }

// Channel registers a chat channel.
func (a *API) Channel(channel Channel) { a.open().Channels = append(a.open().Channels, channel) }
