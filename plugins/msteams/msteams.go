// Package msteams connects Microsoft Teams through the Bot Framework's REST API.
package msteams

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"

	"github.com/openclaw-go/openclaw/plugins/internal/chatconfig"
	"github.com/openclaw-go/openclaw/plugins/internal/sharedport"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	// channelID is also the Bot Framework's name for Teams.
	channelID   = "msteams"
	defaultPort = 3978
	defaultPath = "/api/messages"
	maxText     = 4000
)

type settings struct {
	place
	AppID       string `json:"appId"`
	AppPassword string `json:"appPassword"`
	TenantID    string `json:"tenantId"`
	Playground  bool   `json:"playground"`
	Webhook     struct {
		Host string `json:"host"`
		Port int    `json:"port"`
		Path string `json:"path"`
	} `json:"webhook"`
	TypingIndicator     *bool                           `json:"typingIndicator"`
	MediaAllowHosts     []string                        `json:"mediaAllowHosts"`
	MediaAuthAllowHosts []string                        `json:"mediaAuthAllowHosts"`
	AllowFrom           []string                        `json:"allowFrom"`
	GroupAllowFrom      []string                        `json:"groupAllowFrom"`
	Teams               map[string]team                 `json:"teams"`
	Groups              map[string]plugin.GroupSettings `json:"groups"`
}

type account struct {
	settings
	id    string
	api   *plugin.API
	keys  *signingKeys
	token accessToken
	// client follows no redirect, since its requests carry credentials.
	client *http.Client
}

type teams struct {
	accounts map[string]*account
	ports    *sharedport.Ports
}

// Register adds the channel.
func Register(api *plugin.API) error {
	configured, err := chatconfig.Accounts[settings](api, channelID)
	if err != nil {
		return err
	}
	t := teams{accounts: map[string]*account{}, ports: &sharedport.Ports{Refusal: http.StatusForbidden, Log: api.Logger}}
	keys := &signingKeys{}
	for id, s := range configured {
		client := &http.Client{Transport: api.HTTP.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		t.accounts[id] = &account{settings: s, id: id, api: api, keys: keys, client: client}
	}
	api.Channel(plugin.Channel{
		ID: channelID, MaxText: maxText, Listen: t.listen, Webhook: func(string) bool { return true },
		Send: t.send, Typing: t.typing, Group: t.group,
	})
	return nil
}

func (t teams) listen(ctx context.Context, accountID string) error {
	a, err := chatconfig.Account(t.accounts, plugin.Chat{Channel: channelID, AccountID: accountID})
	if err != nil {
		return err
	}
	host := a.Webhook.Host
	if a.Playground {
		host = cmp.Or(host, "127.0.0.1")
		// A real bot's port has a proxy or tunnel in front, whose callers would look local.
		if len(t.accounts) > 1 || a.AppPassword != "" || !isLoopback(host) {
			return errors.New("playground needs a single account with no appPassword, and a loopback webhook.host")
		}
		a.api.Logger.Warn("playground is on: any program on this machine can write as any Teams user")
	} else if _, err := a.credentials(); err != nil {
		return err
	}
	return t.ports.Serve(ctx, sharedport.Hook{
		Account: a.id, Path: cmp.Or(a.Webhook.Path, defaultPath), Handle: a.handle,
		Address: net.JoinHostPort(host, strconv.Itoa(cmp.Or(a.Webhook.Port, defaultPort))),
	})
}
