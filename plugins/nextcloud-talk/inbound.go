package nextcloudtalk

import (
	"cmp"
	"context"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// event is a webhook's body, in the vocabulary of Activity Streams.
type event struct {
	Type   string `json:"type"`
	Actor  entity `json:"actor"`
	Object note   `json:"object"`
	Target entity `json:"target"`
}

type entity struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type note struct {
	// ID is a message's number, or the token of the room that the bot has joined.
	ID        string `json:"id"`
	Content   string `json:"content"`
	InReplyTo *event `json:"inReplyTo"`
}

// richObject fills a placeholder in a message.
type richObject struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

func (s server) verify(header http.Header, body []byte) error {
	random, signature := header.Get("X-Nextcloud-Talk-Random"), strings.ToLower(header.Get("X-Nextcloud-Talk-Signature"))
	if random == "" || !hmac.Equal([]byte(signature), []byte(s.sign(random, string(body)))) {
		return errors.New("the signature does not match botSecret")
	}
	// Accounts may share a secret, and each has its own users.
	backend := header.Get("X-Nextcloud-Talk-Backend")
	if named, err := url.Parse(backend); err != nil || hostAndPort(named) != hostAndPort(s.base) {
		return fmt.Errorf("the server calls itself %q, which is not baseUrl", backend)
	}
	return nil
}

func hostAndPort(address *url.URL) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(address.Host, ":443"), ":80"))
}

func (a *account) handle(ctx context.Context, s server, body []byte) (status int) {
	var e event
	if err := json.Unmarshal(body, &e); err != nil {
		a.api.Logger.Warn("a webhook from Talk cannot be read", "account", a.id, "error", err)
		return http.StatusBadRequest
	}
	var err error
	text, sharesFile := e.Object.render()
	switch {
	case e.Type == "Join":
		err = a.rememberBot(ctx, e.Actor)
	case strings.HasPrefix(e.Actor.ID, "bots/"):
	case e.Type == "Create", e.Type == "Activity" && sharesFile:
		err = a.receive(ctx, s, e, text)
	}
	if err != nil {
		a.api.Logger.Error("a message is not stored, and Talk will not send it again", "account", a.id, "room", e.Target.ID, "error", err)
		if errors.Is(err, plugin.ErrBusy) {
			return http.StatusTooManyRequests
		}
		return http.StatusInternalServerError
	}
	return http.StatusOK
}

func (a *account) receive(ctx context.Context, s server, e event, text string) error {
	bot, err := a.bot(ctx)
	if err != nil {
		return err
	}
	message := plugin.Inbound{
		ID: e.Object.ID, Sender: sender(e.Actor),
		Chat: plugin.Chat{Channel: channelID, AccountID: a.id, ID: e.Target.ID, Title: e.Target.Name},
	}
	if message.Chat.Type, err = a.chatType(ctx, s, e.Target.ID, message.Sender.ID); err != nil {
		return err
	}
	if message.Chat.Type == plugin.ChatDirect {
		message.Chat.Title = "" // Talk's name for it is a JSON list of its users
	}
	message.Text, message.Mentioned = findMention(text, cmp.Or(a.Name, bot.Name))
	if parent := e.Object.InReplyTo; parent != nil {
		quoted, _ := parent.Object.render()
		message.Quote = plugin.Quote{Author: parent.Actor.Name, Text: quoted}
		message.Mentioned = message.Mentioned || bot.ID != "" && parent.Actor.ID == bot.ID
	}
	return a.api.Runtime.Receive(ctx, message)
}

// sender keeps the kind in the ID of all but the server's own users, so that no guest can pass for one.
func sender(actor entity) plugin.Sender {
	id := strings.TrimPrefix(actor.ID, "users/")
	s := plugin.Sender{ID: id, Name: actor.Name}
	for _, prefix := range []string{"", "nc:", "nc-talk:"} {
		s.Aliases = append(s.Aliases, prefix+id, prefix+actor.ID)
	}
	return s
}

// render fills the placeholders of a message.
func (n note) render() (text string, sharesFile bool) {
	var content struct {
		Message    string          `json:"message"`
		Parameters json.RawMessage `json:"parameters"`
	}
	if json.Unmarshal([]byte(n.Content), &content) != nil {
		return n.Content, false
	}
	var objects map[string]richObject
	_ = json.Unmarshal(content.Parameters, &objects) // PHP writes an empty map as a list
	file, sharesFile := objects["file"]
	var pairs []string
	for key, object := range objects {
		pairs = append(pairs, "{"+key+"}", object.spell(key))
	}
	text = strings.NewReplacer(pairs...).Replace(content.Message)
	if sharesFile {
		text = fmt.Sprintf("%s\n[The file %q was shared. Talk does not let bots read it.]", text, file.Name)
	}
	return strings.TrimSpace(text), sharesFile
}

func (o richObject) spell(key string) string {
	switch {
	case key == "file":
		return ""
	case o.Type == "call":
		return "@all"
	case strings.HasPrefix(key, "mention-"):
		return "@" + o.Name
	}
	return o.Name
}

// findMention looks for @name, since Talk has no mentions of bots. It drops one at the start, so that a command may follow.
func findMention(text, name string) (rest string, mentioned bool) {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	runes, length := []rune(" "+text+" "), len([]rune(name))
	for at := 1; length > 0 && at+length+1 < len(runes); at++ {
		end := at + 1 + length
		if runes[at] != '@' || inWord(runes[at-1]) || inWord(runes[end]) || !strings.EqualFold(string(runes[at+1:end]), name) {
			continue
		}
		if at == 1 {
			return cmp.Or(strings.TrimSpace(strings.TrimLeft(string(runes[end:]), ",:")), text), true
		}
		return text, true
	}
	return text, false
}
