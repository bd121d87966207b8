// Package whatsapp connects a WhatsApp account as a linked device, with
// whatsmeow. That links GPL-3.0 code, so only a gateway with this channel may import it.
package whatsapp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"go.mau.fi/whatsmeow/types"

	"github.com/openclaw-go/openclaw/plugins/internal/chatconfig"
	"github.com/openclaw-go/openclaw/plugins/internal/listing"
	"github.com/openclaw-go/openclaw/plugins/internal/sqlitecopy"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const (
	channelID = "whatsapp"
	maxText   = 4000
	maxMedia  = 50 << 20
)

type settings struct {
	SelfChatMode     *bool                           `json:"selfChatMode"`
	SendReadReceipts *bool                           `json:"sendReadReceipts"`
	ReactionLevel    string                          `json:"reactionLevel"`
	AllowFrom        []string                        `json:"allowFrom"`
	Groups           map[string]plugin.GroupSettings `json:"groups"`
}

type account struct {
	settings
	id   string
	api  *plugin.API
	open opener
	// online is nil unless the account is connected.
	online atomic.Pointer[session]
	recent recentMessages
	// pause belongs to listen, which never runs twice at once.
	pause pause
}

type accounts map[string]*account

// Register adds the channel and its command.
func Register(api *plugin.API) error { return register(api, openDevice) }

func register(api *plugin.API, open opener) error {
	configured, err := chatconfig.Accounts[settings](api, channelID)
	if err != nil {
		return err
	}
	all := accounts{}
	for id, s := range configured {
		all[id] = &account{settings: s, id: id, api: api, open: open}
	}
	api.Channel(plugin.Channel{
		ID: channelID, MaxText: maxText, MaxMedia: maxMedia, NeedsListener: true,
		Listen: all.listen, Send: all.send, Typing: all.typing, Acknowledge: all.acknowledge, Group: all.group,
	})
	api.CLICommand(plugin.CLICommand{Name: "whatsapp", Description: "Link a WhatsApp account: login, logout or status", Run: all.command})
	api.Snapshot(func(ctx context.Context, dir string) error { return copyKeys(ctx, api, dir) })
	return nil
}

// copyKeys backs up every linked account, also those that the config has turned off.
func copyKeys(ctx context.Context, api *plugin.API, dir string) error {
	own, err := api.StateDir()
	if err != nil {
		return err
	}
	files, err := os.ReadDir(own)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".db" {
			err = errors.Join(err, sqlitecopy.Snapshot(api, file.Name())(ctx, dir))
		}
	}
	return err
}

// group counts every group as listed when the config lists none. The senders' allowlist still holds.
func (all accounts) group(chat plugin.Chat) plugin.Group {
	a, err := chatconfig.Account(all, chat)
	if err != nil {
		return plugin.Group{OnlyListed: true}
	}
	layers := listing.Find(a.Groups, chat.ID)
	return plugin.Group{Listed: len(a.Groups) == 0 || len(layers) > 0, OnlyListed: true, Settings: layers}
}

// keysFile exists just while the account is linked.
func (a *account) keysFile() (string, error) {
	dir, err := a.api.StateDir()
	return filepath.Join(dir, url.QueryEscape(a.id)+".db"), err
}

var errNotLinked = errors.New("not linked")

func (a *account) notLinked() error {
	return fmt.Errorf("%w: run this binary with `whatsapp login --account %s`", errNotLinked, a.id)
}

// openLinked opens the account's keys. It makes no connection.
func (a *account) openLinked(ctx context.Context) (device, error) {
	file, err := a.keysFile()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(file); errors.Is(err, os.ErrNotExist) {
		return nil, a.notLinked()
	}
	d, err := a.open(ctx, file, a.api)
	if err == nil && d.Self().phone.IsEmpty() {
		d.Close()
		return nil, a.notLinked()
	}
	return d, err
}

func (a *account) forgetKeys() error {
	file, err := a.keysFile()
	if err != nil {
		return err
	}
	return os.Remove(file)
}

func (all accounts) listen(ctx context.Context, accountID string) error {
	a, err := chatconfig.Account(all, plugin.Chat{Channel: channelID, AccountID: accountID})
	if err != nil {
		return err
	}
	if time.Now().Before(a.pause.until) {
		return a.pause
	}
	d, err := a.openLinked(ctx)
	if err != nil {
		return err
	}
	err = a.stayConnected(ctx, d)
	a.pause, _ = errors.AsType[pause](err)
	if errors.Is(err, errNotLinked) {
		return errors.Join(err, a.forgetKeys())
	}
	return err
}

// stayConnected returns why the connection ended. The gateway then makes a new one.
func (a *account) stayConnected(ctx context.Context, d device) error {
	defer d.Close()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := &session{account: a, device: d, self: d.Self(), end: end, connected: make(chan struct{}, 1)}
	if err := d.Connect(ctx, func(event any) bool { return s.handle(ctx, event) }); err != nil {
		return fmt.Errorf("cannot reach WhatsApp: %w", err)
	}
	defer a.online.Store(nil)
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.connected:
			s.announce(ctx)
			a.online.Store(s)
		}
	}
}

// announce sets the presence. Typing shows only for an available device, but that also silences the owner's phone.
func (s *session) announce(ctx context.Context) {
	presence := types.PresenceAvailable
	if s.personal() {
		presence = types.PresenceUnavailable
	}
	if err := s.device.SendPresence(ctx, presence); err != nil {
		s.api.Logger.Debug("the presence is not set", "account", s.id, "error", err)
	}
}
