package telegram

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/plugins/internal/chathttp"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	pollTime           = 30 * time.Second
	defaultWebhookPort = 8787
	largestUpdate      = 1 << 20
)

// receiver takes in one account's updates, from one connect to the next.
type receiver struct {
	bot    *bot
	client *client
	me     user
	// commands are the names in the menu.
	commands []string

	mu sync.Mutex
	// album is the last album whose caption named the bot. Its other pictures arrive as messages of their own.
	album string
}

// update keeps its message undecoded, so that one in an unknown form cannot hold up the rest.
type update struct {
	ID      int64           `json:"update_id"`
	Message json.RawMessage `json:"message"`
}

// take returns nil once the update may be confirmed.
func (r *receiver) take(ctx context.Context, u update) error {
	if u.Message == nil {
		return nil
	}
	var m message
	if err := json.Unmarshal(u.Message, &m); err != nil {
		r.bot.log.Error("an update cannot be read and is skipped", "update", u.ID, "error", err)
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if inbound, ok := r.inbound(&m); ok {
		return r.bot.api.Runtime.Receive(ctx, inbound)
	}
	return nil
}

// poll confirms updates with the offset of its next call, so one that was not stored comes again.
func (r *receiver) poll(ctx context.Context) error {
	if err := r.client.call(ctx, "deleteWebhook", nil, nil); err != nil {
		return err
	}
	for offset := int64(0); ; {
		var updates []update
		err := r.client.call(ctx, "getUpdates", fields{"offset": offset, "timeout": pollTime / time.Second, "allowed_updates": []string{"message"}}, &updates)
		if advice, ok := errors.AsType[*plugin.SendError](err); ok && advice.RetryAfter > 0 {
			select {
			case <-time.After(advice.RetryAfter):
				continue
			case <-ctx.Done():
			}
		}
		if err != nil {
			return err
		}
		// After a quiet week Telegram numbers updates afresh, and an old offset could confirm them unseen.
		offset = 0
		for _, u := range updates {
			if err := r.take(ctx, u); err != nil {
				return err
			}
			offset = u.ID + 1
		}
	}
}

func (r *receiver) serveWebhook(ctx context.Context) error {
	b := r.bot
	if b.WebhookSecret == "" {
		return errors.New("webhookUrl needs webhookSecret, or anybody could write in any user's name")
	}
	address := net.JoinHostPort(cmp.Or(b.WebhookHost, "127.0.0.1"), strconv.Itoa(cmp.Or(b.WebhookPort, defaultWebhookPort)))
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("each account needs a free webhookPort: %w", err)
	}
	if err := r.setWebhook(ctx); err != nil {
		return errors.Join(err, listener.Close())
	}
	// The webhook stays set after a stop, so that Telegram keeps what arrives meanwhile.
	return chathttp.Serve(ctx, listener, r)
}

func (r *receiver) setWebhook(ctx context.Context) error {
	b := r.bot
	// One connection keeps the messages in order.
	parameters := fields{"url": b.WebhookURL, "secret_token": b.WebhookSecret, "max_connections": 1, "allowed_updates": []string{"message"}}
	if b.WebhookCertPath == "" {
		return r.client.call(ctx, "setWebhook", parameters, nil)
	}
	certificate, err := os.ReadFile(b.api.ResolvePath(b.WebhookCertPath))
	if err != nil {
		return fmt.Errorf("cannot read webhookCertPath: %w", err)
	}
	if strings.Contains(string(certificate), "PRIVATE KEY") {
		return errors.New("webhookCertPath holds a private key, which must not go to Telegram")
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return r.client.upload(ctx, "setWebhook", parameters, "certificate", plugin.Attachment{Name: "certificate.pem", Data: certificate})
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	chathttp.Answer(w, r.answer(w, request))
}

func (r *receiver) answer(w http.ResponseWriter, request *http.Request) (status int) {
	secret := request.Header.Get("X-Telegram-Bot-Api-Secret-Token")
	var u update
	switch path := request.URL.Path; {
	case path == "/healthz" && request.Method == http.MethodGet:
		return http.StatusOK
	case path != "/"+strings.TrimPrefix(cmp.Or(r.bot.WebhookPath, "telegram-webhook"), "/"):
		return http.StatusNotFound
	case request.Method != http.MethodPost:
		return http.StatusMethodNotAllowed
	case subtle.ConstantTimeCompare([]byte(secret), []byte(r.bot.WebhookSecret)) != 1:
		return http.StatusUnauthorized
	case request.ContentLength > largestUpdate:
		return http.StatusRequestEntityTooLarge
	case json.NewDecoder(http.MaxBytesReader(w, request.Body, largestUpdate)).Decode(&u) != nil:
		return http.StatusBadRequest
	}
	// If Telegram gives up on a slow download, its next attempt then finds the message stored.
	if err := r.take(context.WithoutCancel(request.Context()), u); err != nil {
		r.bot.log.Error("a message is not stored, and Telegram will send it again", "error", err)
		return chathttp.NotStored(err)
	}
	return http.StatusOK
}
