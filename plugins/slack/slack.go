// Package slack is the channel for Slack apps, in socket mode or over signed HTTP.
package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	slackapi "github.com/slack-go/slack"

	"github.com/openclaw-go/openclaw/plugins/internal/chatconfig"
	"github.com/openclaw-go/openclaw/plugins/internal/liveconn"
	"github.com/openclaw-go/openclaw/plugins/internal/recent"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	channelID = "slack"
	domain    = "slack.com"
	// maxText is the most that Slack shows as one message, and takes in an edit.
	maxText = 4000
)

// Register adds the channel, and the handler of events for accounts in http mode.
func Register(api *plugin.API) error {
	configs, err := chatconfig.Accounts[config](api, channelID)
	if err != nil {
		return err
	}
	all, usesHTTP := apps{}, false
	for id, c := range configs {
		if all[id], err = newApp(api, id, c); err != nil {
			return fmt.Errorf("channels.slack, account %s: %w", id, err)
		}
		usesHTTP = usesHTTP || c.usesHTTP()
	}
	api.Channel(plugin.Channel{
		ID: channelID, MaxText: maxText, Listen: all.listen, Webhook: all.usesHTTP,
		Send: all.send, Typing: all.typing, Acknowledge: all.react, Group: all.group,
		Drafts: plugin.Drafts{Enabled: all.streams, Post: all.post, Edit: all.edit, Delete: all.delete},
	})
	if usesHTTP {
		// A route's path must be a constant, and webhookPath is not.
		api.Fallback(plugin.Fallback{Auth: plugin.AuthPlugin, Handle: all.serve})
	}
	return nil
}

// apps holds the accounts by id.
type apps map[string]*app

// app is one account.
type app struct {
	config
	id     string
	api    *plugin.API
	log    *slog.Logger
	client *slackapi.Client
	// intake admits one HTTP event at a time, in the order of arrival.
	intake  chan struct{}
	threads threads

	identity      recent.Cache[*slackapi.AuthTestResponse]
	people        recent.Cache[plugin.Sender]
	conversations recent.Cache[conversation]
	// directChats holds the ID of each user's direct conversation.
	directChats recent.Cache[string]
}

func newApp(api *plugin.API, id string, c config) (*app, error) {
	var botErr, appErr error
	c.BotToken, botErr = chatconfig.Secret(api, id, c.BotToken, "", "SLACK_BOT_TOKEN")
	c.AppToken, appErr = chatconfig.Secret(api, id, c.AppToken, "", "SLACK_APP_TOKEN")
	c.WebhookPath = "/" + strings.TrimPrefix(cmp.Or(c.WebhookPath, "/slack/events"), "/")
	return &app{
		config: c, id: id, api: api, log: api.Logger.With("account", id), intake: make(chan struct{}, 1),
		client:  slackapi.New(c.BotToken, slackapi.OptionAppLevelToken(c.AppToken), slackapi.OptionHTTPClient(liveconn.NoRedirects(api.HTTP))),
		threads: threads{kv: api.KV, key: "threads/" + id},
	}, cmp.Or(botErr, appErr)
}

func (all apps) listen(ctx context.Context, accountID string) error {
	a, err := chatconfig.Account(all, plugin.Chat{Channel: channelID, AccountID: accountID})
	switch {
	case err != nil:
		return err
	case a.BotToken == "":
		return errors.New("the account has no botToken: set that key, or SLACK_BOT_TOKEN for the default account")
	case a.usesHTTP() && a.SigningSecret == "":
		return errors.New("http mode needs signingSecret")
	case !a.usesHTTP() && a.AppToken == "":
		return errors.New("socket mode needs appToken, or SLACK_APP_TOKEN for the default account")
	}
	if _, err := a.self(ctx); err != nil {
		return fmt.Errorf("checking botToken: %w", err)
	}
	if a.usesHTTP() {
		<-ctx.Done()
		return nil
	}
	return a.listen(ctx)
}

func (all apps) usesHTTP(accountID string) bool {
	a, err := chatconfig.Account(all, plugin.Chat{Channel: channelID, AccountID: accountID})
	return err == nil && a.usesHTTP()
}

func (all apps) group(chat plugin.Chat) plugin.Group {
	a, err := chatconfig.Account(all, chat)
	if err != nil {
		return plugin.Group{OnlyListed: true}
	}
	return a.group(chat)
}

func (all apps) streams(chat plugin.Chat) bool {
	a, err := chatconfig.Account(all, chat)
	return err == nil && a.Streaming.On(false)
}
