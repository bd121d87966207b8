package msteams

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/openclaw-go/openclaw/plugins/internal/chathttp"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

func (a *account) handle(ctx context.Context, request *http.Request, body []byte) (status int, refusal error) {
	var in activity
	if err := json.Unmarshal(body, &in); err != nil {
		return 0, fmt.Errorf("it is not an activity: %w", err)
	}
	err := a.verify(ctx, request, in)
	if err != nil && !errors.Is(err, errNoKeys) {
		return 0, err
	}
	if err == nil {
		err = a.take(ctx, in)
	}
	if err != nil {
		a.api.Logger.Warn("an activity is left for Teams to send again", "account", a.id, "error", err)
		return chathttp.NotStored(err), nil
	}
	return http.StatusOK, nil
}

// take acts on a verified activity. Any kind, such as the app's installation, shows where to reach its conversation.
func (a *account) take(ctx context.Context, in activity) error {
	if in.Conversation.ID == "" || in.From.ID == "" || in.From.ID == in.Recipient.ID {
		return nil
	}
	chat, from := a.chatOf(in), senderOf(in.From)
	where := reference{ServiceURL: in.ServiceURL, Conversation: conversation{ID: chat.ID, Type: in.Conversation.Type}, Bot: in.Recipient}
	if err := a.remember(ctx, where, from); err != nil {
		return err
	}
	switch {
	case in.Type == "invoke" && in.Name == "fileConsent/invoke":
		return a.settleOffer(ctx, where, in.Value)
	case in.Type != "message":
		return nil
	}
	message := plugin.Inbound{ID: in.ID, Chat: chat, Sender: from, Time: in.Timestamp, Downloads: a.downloads(in)}
	readText(in, &message)
	return a.api.Runtime.Receive(ctx, message)
}

func (a *account) chatOf(in activity) plugin.Chat {
	id, post, _ := strings.Cut(in.Conversation.ID, threadMark)
	chat := plugin.Chat{Channel: channelID, AccountID: a.id, ID: id, Type: plugin.ChatGroup, Title: in.Conversation.Name}
	switch in.Conversation.Type {
	case "personal":
		chat.Type = plugin.ChatDirect
	case "channel":
		chat.Type, chat.TeamID, chat.Title = plugin.ChatChannel, in.ChannelData.Team.ID, cmp.Or(in.ChannelData.Channel.Name, chat.Title)
		if a.threaded(chat) {
			chat.ThreadID = cmp.Or(post, in.ID)
		}
	}
	return chat
}

// senderOf prefers the Entra object ID, which is the same for every bot.
func senderOf(from member) plugin.Sender {
	id := cmp.Or(strings.ToLower(from.AADObjectID), from.ID)
	return plugin.Sender{ID: id, Name: from.Name, Aliases: []string{id, "teams:" + id, from.ID}}
}

// readText takes Teams' tags out of the text. Only an entity makes a mention: anybody can type the tag.
func readText(in activity, message *plugin.Inbound) {
	pairs := []string{"&nbsp;", " "}
	for _, e := range in.Entities {
		switch quote := e.QuotedReply; {
		case e.Type == "quotedReply":
			message.Quote = plugin.Quote{Author: quote.SenderName, Text: quote.Preview}
			message.Mentioned = message.Mentioned || quote.SenderID == in.Recipient.ID
			pairs = append(pairs, `<quoted messageId="`+quote.MessageID+`"/>`, "")
		case e.Type != "mention" || e.Text == "":
		case e.Mentioned.ID == in.Recipient.ID:
			message.Mentioned = true
			pairs = append(pairs, e.Text, "")
		default:
			pairs = append(pairs, e.Text, "@"+e.Mentioned.Name)
		}
	}
	message.Text = strings.TrimSpace(strings.NewReplacer(pairs...).Replace(in.Text))
	if message.Text == "" && message.Mentioned && len(message.Downloads) == 0 {
		message.Text = "@" + in.Recipient.Name
	}
}
