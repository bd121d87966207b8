// Package helpdesk is a chat channel for a service that posts each message to
// the gateway, and takes replies the same way.
package helpdesk

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const largestRequest = 1 << 20

// note is a message on the wire, in both directions. Its ID lets the other side drop a repeat.
type note struct {
	ID       string `json:"id"`
	Customer string `json:"customer"`
	Text     string `json:"text"`
}

type helpdesk struct {
	Secret   string `json:"secret"`
	ReplyURL string `json:"replyUrl"`
	api      *plugin.API
}

// Register adds the channel and the route that feeds it.
func Register(api *plugin.API) error {
	h := &helpdesk{api: api}
	api.Channel(plugin.Channel{ID: "helpdesk", Send: h.send, MaxText: 2000, TextOnly: true})
	api.Route(plugin.Route{Path: "/helpdesk", Auth: plugin.AuthPlugin, Handler: h.receive})
	return api.Setting("channels.helpdesk", h)
}

func (h *helpdesk) receive(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+h.Secret)) != 1 {
		http.Error(w, "wrong secret", http.StatusUnauthorized)
		return
	}
	var in note
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, largestRequest)).Decode(&in) != nil || in.Customer == "" {
		http.Error(w, "send JSON with id, customer and text", http.StatusBadRequest)
		return
	}
	err := h.api.Runtime.Receive(r.Context(), plugin.Inbound{
		ID: in.ID, Text: in.Text, Sender: plugin.Sender{ID: in.Customer},
		Chat: plugin.Chat{Channel: "helpdesk", Type: plugin.ChatDirect, ID: in.Customer},
	})
	if errors.Is(err, plugin.ErrBusy) {
		w.Header().Set("Retry-After", "5")
		http.Error(w, "send it again later", http.StatusTooManyRequests)
		return
	}
	if err != nil {
		h.api.Logger.Error("a message is not stored", "error", err)
		http.Error(w, "send it again", http.StatusServiceUnavailable)
		return
	}
	// Only now is the message safe from a crash.
	w.WriteHeader(http.StatusAccepted)
}

func (h *helpdesk) send(ctx context.Context, message plugin.Outbound) error {
	body, err := json.Marshal(note{ID: message.Key, Customer: message.Chat.ID, Text: message.Text})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, h.ReplyURL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+h.Secret)
	request.Header.Set("Content-Type", "application/json")
	response, err := h.api.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	// The gateway tries again, unless the customer is gone.
	return &plugin.SendError{Err: errors.New(response.Status), Permanent: response.StatusCode == http.StatusGone}
}
