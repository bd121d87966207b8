// Package nextcloudtalk connects Nextcloud Talk through its signed bot API.
package nextcloudtalk

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/openclaw-go/openclaw/plugins/internal/chatconfig"
	"github.com/openclaw-go/openclaw/plugins/internal/listing"
	"github.com/openclaw-go/openclaw/plugins/internal/sharedport"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	channelID   = "nextcloud-talk"
	defaultPort = 8788
	defaultPath = "/nextcloud-talk-webhook"
	// maxText leaves room, below Talk's 32,000, for the marks that break up mass mentions.
	maxText = 24000
)

type settings struct {
	BaseURL          string                          `json:"baseUrl"`
	BotSecret        string                          `json:"botSecret"`
	BotSecretFile    string                          `json:"botSecretFile"`
	Name             string                          `json:"name"`
	APIUser          string                          `json:"apiUser"`
	APIPassword      string                          `json:"apiPassword"`
	APIPasswordFile  string                          `json:"apiPasswordFile"`
	WebhookHost      string                          `json:"webhookHost"`
	WebhookPort      int                             `json:"webhookPort"`
	WebhookPath      string                          `json:"webhookPath"`
	WebhookPublicURL string                          `json:"webhookPublicUrl"`
	Rooms            map[string]plugin.GroupSettings `json:"rooms"`
	Groups           map[string]plugin.GroupSettings `json:"groups"`
}

type account struct {
	settings
	id     string
	api    *plugin.API
	client *http.Client
	types  roomTypes
}

type talk struct {
	accounts map[string]*account
	ports    *sharedport.Ports
}

// Register adds the channel.
func Register(api *plugin.API) error {
	configured, err := chatconfig.Accounts[settings](api, channelID)
	if err != nil {
		return err
	}
	t := talk{accounts: map[string]*account{}, ports: &sharedport.Ports{Refusal: http.StatusUnauthorized, Log: api.Logger}}
	for id, s := range configured {
		// A redirect would turn a POST into a GET, and could carry a signature to another host.
		client := &http.Client{Transport: api.HTTP.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		t.accounts[id] = &account{settings: s, id: id, api: api, client: client}
	}
	api.Channel(plugin.Channel{
		ID: channelID, MaxText: maxText, TextOnly: true,
		Listen: t.listen, Webhook: func(string) bool { return true }, Send: t.send, Acknowledge: t.acknowledge, Group: t.group,
	})
	return nil
}

func (t talk) listen(ctx context.Context, accountID string) error {
	a, err := chatconfig.Account(t.accounts, plugin.Chat{Channel: channelID, AccountID: accountID})
	if err != nil {
		return err
	}
	server, err := a.server()
	if err != nil {
		return err
	}
	return t.ports.Serve(ctx, sharedport.Hook{
		Account: a.id, Path: cmp.Or(a.WebhookPath, defaultPath),
		Address: net.JoinHostPort(a.WebhookHost, strconv.Itoa(cmp.Or(a.WebhookPort, defaultPort))),
		Handle: func(ctx context.Context, request *http.Request, body []byte) (int, error) {
			if err := server.verify(request.Header, body); err != nil {
				return 0, err
			}
			return a.handle(ctx, server, body), nil
		},
	})
}

func (t talk) group(chat plugin.Chat) plugin.Group {
	a, err := chatconfig.Account(t.accounts, chat)
	if err != nil {
		return plugin.Group{OnlyListed: true}
	}
	layers := append(listing.Find(a.Rooms, chat.ID), listing.Find(a.Groups, chat.ID)...)
	return plugin.Group{Listed: len(layers) > 0, OnlyListed: len(a.Rooms)+len(a.Groups) > 0, Settings: layers}
}

// server is a Nextcloud, and the secret that it shares with the bot.
type server struct {
	base   *url.URL
	secret string
}

func (a *account) server() (server, error) {
	base, err := url.Parse(a.BaseURL)
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
		return server{}, errors.New("baseUrl must be the http or https address of the Nextcloud server")
	}
	secret, err := chatconfig.Secret(a.api, a.id, a.BotSecret, a.BotSecretFile, "NEXTCLOUD_TALK_BOT_SECRET")
	if err != nil {
		return server{}, fmt.Errorf("botSecretFile: %w", err)
	}
	if secret == "" {
		return server{}, errors.New("the bot has no secret: set botSecret or botSecretFile")
	}
	return server{base: base, secret: secret}, nil
}

func (s server) endpoint(parts ...string) string {
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return s.base.JoinPath("ocs/v2.php/apps/spreed/api").JoinPath(parts...).String()
}

func (s server) sign(random, content string) string {
	mac := hmac.New(sha256.New, []byte(s.secret))
	mac.Write([]byte(random + content))
	return hex.EncodeToString(mac.Sum(nil))
}
