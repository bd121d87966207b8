package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/assets"
	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/settings"
)

// guard admits the configured secret, and the one that this process made for the binary's own commands.
func (g *Gateway) guard(ctx context.Context, p *parts, contactToken string) (*httpapi.Guard, error) {
	mode, secret, err := g.secret(ctx, p)
	config := g.Settings.Config.Gateway
	g.Settings.Mask.Add(secret, contactToken)
	return &httpapi.Guard{
		Mode: mode, Secrets: []string{secret}, OwnSecret: contactToken,
		Limit: config.Auth.RateLimit, Proxy: config.Auth.TrustedProxy, Browsers: config.ControlUI,
	}, err
}

func (g *Gateway) secret(ctx context.Context, p *parts) (mode, secret string, err error) {
	auth := g.Settings.Config.Gateway.Auth
	token := cmp.Or(auth.Token, g.Settings.Getenv(settings.TokenVariable))
	password := cmp.Or(auth.Password, g.Settings.Getenv(settings.PasswordVariable))
	switch {
	case auth.Mode == httpapi.ModeNone:
		return auth.Mode, "", nil
	case auth.Mode == httpapi.ModeProxy:
		return auth.Mode, password, nil
	case auth.Mode == httpapi.ModePassword && password == "":
		return "", "", fmt.Errorf("gateway.auth.mode is password: set gateway.auth.password or %s", settings.PasswordVariable)
	case auth.Mode == httpapi.ModePassword, auth.Mode == "" && password != "" && (token == "" || auth.Token == "" && auth.Password != ""):
		return httpapi.ModePassword, password, nil
	case token == "":
		token, err = g.storedToken(ctx, p)
	}
	return httpapi.ModeToken, token, err
}

// maskStoredToken also serves commands that run an agent and never check a token.
func (g *Gateway) maskStoredToken(ctx context.Context, store plugin.Store) {
	if _, shared := store.(plugin.SharedStore); shared {
		if row, err := sharedTokens(store).Get(ctx, sharedTokenKey); err == nil {
			g.Settings.Mask.Add(row.Value)
		}
	}
	if stored, err := os.ReadFile(g.Settings.Own("token")); err == nil {
		g.Settings.Mask.Add(strings.TrimSpace(string(stored)))
	}
}

const sharedTokenKey = "token"

func sharedTokens(store plugin.Store) records.Table[string] {
	return records.Table[string]{Store: store, Space: "gateway"}
}

// agreeOnToken returns the token of the replica that was first to offer one.
func agreeOnToken(ctx context.Context, store plugin.Store, offered string) (string, error) {
	table := sharedTokens(store)
	return records.Retry(func() (string, error) {
		row, err := table.Get(ctx, sharedTokenKey)
		if errors.Is(err, plugin.ErrNotFound) {
			row.Value = offered
			err = table.Commit(ctx, table.Replace(row))
		}
		return row.Value, err
	})
}

func (g *Gateway) storedToken(ctx context.Context, p *parts) (string, error) {
	name := g.Settings.Own("token")
	stored, err := os.ReadFile(name)
	found := strings.TrimSpace(string(stored))
	token := found
	if errors.Is(err, fs.ErrNotExist) || err == nil && token == "" {
		token, err = rand.Text()+rand.Text(), nil
	}
	if err == nil && p.peers != nil {
		token, err = agreeOnToken(ctx, p.store, token)
	}
	if err == nil && token != found {
		err = assets.WriteFile(name, []byte(token+"\n"))
	}
	if err != nil {
		return "", fmt.Errorf("cannot keep a gateway token: %w", err)
	}
	g.Log.Info("no token is configured, so clients need the one in this file", "file", name)
	if p.peers != nil {
		g.Log.Warn("the shared store holds that token too, so whoever can read the store or its backups can log in: set gateway.auth.token")
	}
	return token, nil
}

// Contact tells the binary's own commands how to reach the gateway that holds a state folder.
type Contact struct {
	URL string `json:"url"`
	// Token is new with each start, so a command needs none of the gateway's secrets, and a stale file gives nothing away.
	Token string `json:"token"`
	PID   int    `json:"pid"`
	// Fingerprint is that of the TLS certificate, if there is one.
	Fingerprint string `json:"fingerprint,omitempty"`
}

func contactFile(stateDir string) string { return settings.OwnPath(stateDir, "gateway.json") }

// ReadContact returns the contact in a state folder. A gateway that was killed leaves its file behind.
func ReadContact(stateDir string) (Contact, error) {
	data, err := os.ReadFile(contactFile(stateDir))
	if err != nil {
		return Contact{}, err
	}
	return records.Decode[Contact](data)
}

// publish does not flush the file, since it means nothing after a power cut.
func (g *Gateway) publish(contact Contact) error {
	name := contactFile(g.Settings.StateDir)
	g.onClose(func(context.Context) { _ = os.Remove(name) })
	if err := os.MkdirAll(g.Settings.Own(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(name, records.Encode(contact), 0o600)
}
