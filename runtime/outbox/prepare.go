package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/session"
)

const (
	mebibyte          = 1 << 20
	defaultMediaLimit = 20 * mebibyte
)

// Reply is a message before it is cut into pieces.
type Reply struct {
	plugin.Outbound
	// QuoteAll gives ReplyTo to every piece, and not just the first.
	QuoteAll bool
	// Draft, unless nil, is replaced by the first piece of text.
	Draft *Draft
}

// piece is the stored form of one message.
type piece struct {
	plugin.Outbound
	// DraftID is the message that this one replaces. With no text, it is deleted.
	DraftID string `json:"draftId,omitempty"`
}

// Prepare passes a message through message_sending and returns its events, for
// a caller that commits them with other writes and then calls Wake.
func (o *Outbox) Prepare(ctx context.Context, reply Reply) ([]plugin.Event, error) {
	chat := reply.Chat
	channel, linked := o.options.Channels[chat.Channel]
	if !linked {
		return nil, fmt.Errorf("this gateway has no channel %q", chat.Channel)
	}
	if chat.ID == "" {
		return nil, fmt.Errorf("a message to %s needs a chat id", chat.Channel)
	}
	sending := o.options.Hooks.MessageSending(ctx, plugin.MessageSendingEvent{Chat: chat, Content: reply.Text})
	if sending.Cancel {
		return nil, nil
	}
	reply.Text = sending.Content
	key := cmp.Or(reply.Key, session.NewID())
	var events []plugin.Event
	for i, p := range o.pieces(channel, reply) {
		p.Key, p.Chat = "send:"+key+":"+strconv.Itoa(i), chat
		if i == 0 || reply.QuoteAll {
			p.ReplyTo = reply.ReplyTo
		}
		if i == 0 && p.Text != "" {
			p.DraftID = reply.Draft.take()
		}
		events = append(events, p.event(o.Clock.Now()))
	}
	return events, nil
}

// pieces gives each attachment its own, so that a retry repeats nothing that has arrived.
func (o *Outbox) pieces(channel plugin.Channel, reply Reply) (pieces []piece) {
	var files []piece
	for _, attachment := range reply.Attachments {
		if channel.TextOnly {
			reply.Text += fmt.Sprintf("\n(The file %q cannot be sent here.)", attachment.Name)
		} else {
			files = append(files, piece{Outbound: plugin.Outbound{Attachments: []plugin.Attachment{attachment}}})
		}
	}
	if strings.TrimSpace(reply.Text) != "" {
		for _, text := range Split(o.options.Mask(reply.Text), o.textLimit(reply.Chat)) {
			pieces = append(pieces, piece{Outbound: plugin.Outbound{Text: text}})
		}
	}
	return append(pieces, files...)
}

func (o *Outbox) textLimit(chat plugin.Chat) int {
	limit, configured := o.options.Channels[chat.Channel].MaxText, o.options.Access(chat).TextChunkLimit
	if configured > 0 && (limit == 0 || configured < limit) {
		return configured
	}
	return limit
}

func lane(chat plugin.Chat) string { return chat.Channel + ":" + chat.AccountID + ":" + chat.ID }

func (p piece) event(now time.Time) plugin.Event {
	return plugin.Event{Queue: Queue, Lane: lane(p.Chat), Key: p.Key, Payload: records.Encode(p), Created: now}
}

func (p piece) discards() bool { return p.DraftID != "" && p.Text == "" }

func (p piece) sendTo(ctx context.Context, channel plugin.Channel) error {
	drafts := channel.Drafts
	if p.DraftID != "" && drafts.Enabled != nil {
		if !p.discards() {
			if err := drafts.Edit(ctx, p.DraftID, p.Outbound); !isPermanent(err) {
				return err
			}
		}
		// A draft that somebody has deleted, or that has grown too old, must not cost the reply.
		if err := drafts.Delete(ctx, p.Chat, p.DraftID); p.discards() && !isPermanent(err) {
			return err
		}
	}
	if p.discards() {
		return nil
	}
	return channel.Send(ctx, p.Outbound)
}

func isPermanent(err error) bool {
	advice, ok := errors.AsType[*plugin.SendError](err)
	return ok && advice.Permanent
}

// MediaLimit returns the most bytes of one attachment in a chat.
func (o *Outbox) MediaLimit(chat plugin.Chat) int64 {
	if configured := o.options.Access(chat).MediaMaxMb; configured != nil && *configured > 0 {
		return int64(min(*configured, mebibyte) * mebibyte)
	}
	return cmp.Or(o.options.Channels[chat.Channel].MaxMedia, defaultMediaLimit)
}

// TooLargeError is the limit, in bytes, that an attachment is over.
type TooLargeError int64

func (e TooLargeError) Error() string {
	return fmt.Sprintf("it is larger than the %.4g MiB of mediaMaxMb", float64(e)/mebibyte)
}

// NewAttachment works out a file's type. An image's comes from its bytes, since models refuse one that is mislabelled.
func NewAttachment(name, claimed string, data []byte) plugin.Attachment {
	detected := http.DetectContentType(data)
	if claimed == "" {
		claimed = mime.TypeByExtension(path.Ext(name))
	}
	if claimed == "" || strings.HasPrefix(detected, "image/") || strings.HasPrefix(claimed, "image/") && !strings.Contains(claimed, "svg") {
		claimed = detected
	}
	claimed, _, _ = strings.Cut(claimed, ";")
	return plugin.Attachment{Name: name, MIMEType: claimed, Data: data}
}
