package channels

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
)

const (
	codeLifetime = time.Hour
	// maxWaiting, for each account, keeps strangers from making the bot write without end.
	maxWaiting = 3
)

// Applicant is a stranger who has written to a channel whose dmPolicy is pairing.
type Applicant struct {
	Code     string        `json:"code"`
	Chat     plugin.Chat   `json:"chat"`
	Sender   plugin.Sender `json:"sender"`
	Created  time.Time     `json:"created"`
	Approved bool          `json:"approved,omitempty"`
}

// Pairing admits strangers whom the operator approves.
type Pairing struct {
	table records.Table[Applicant]
	send  func(context.Context, plugin.Outbound) error
	log   *slog.Logger
	mu    sync.Mutex
}

// NewPairing returns a Pairing that answers strangers through send.
func NewPairing(store plugin.Store, send func(context.Context, plugin.Outbound) error, log *slog.Logger) *Pairing {
	return &Pairing{table: records.Table[Applicant]{Store: store, Space: "pairing"}, send: send, log: log}
}

func accountPrefix(chat plugin.Chat) string { return chat.Channel + "/" + chat.AccountID + "/" }

func (a Applicant) waiting() bool { return !a.Approved && time.Since(a.Created) < codeLifetime }

func (p *Pairing) paired(ctx context.Context, message plugin.Inbound) (bool, error) {
	row, err := p.table.Get(ctx, accountPrefix(message.Chat)+message.Sender.ID)
	if errors.Is(err, plugin.ErrNotFound) {
		return false, nil
	}
	return row.Value.Approved, err
}

// greet gives a stranger a code, once. The message itself goes no further.
func (p *Pairing) greet(ctx context.Context, message plugin.Inbound) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Another replica may have a message of the same stranger.
	_, err := records.Retry(func() (struct{}, error) { return struct{}{}, p.giveCode(ctx, message) })
	return err
}

func (p *Pairing) giveCode(ctx context.Context, message plugin.Inbound) error {
	key := accountPrefix(message.Chat) + message.Sender.ID
	rows, err := p.table.List(ctx, accountPrefix(message.Chat))
	if err != nil {
		return err
	}
	var writes []plugin.RecordWrite
	waiting, own := 0, records.Row[Applicant]{Key: key}
	for _, row := range rows {
		switch {
		case row.Key == key && (row.Value.waiting() || row.Value.Approved):
			return nil
		case row.Key == key:
			own = row
		case row.Value.waiting():
			waiting++
		case !row.Value.Approved:
			writes = append(writes, p.table.Remove(row))
		}
	}
	if waiting >= maxWaiting {
		p.log.Info("a stranger is ignored, because others are waiting to be paired", "channel", message.Chat.Channel, "sender", message.Sender.ID)
		return nil
	}
	// O and I are replaced because they are misread as digits.
	code := strings.NewReplacer("O", "8", "I", "9").Replace(rand.Text()[:8])
	own.Value = Applicant{Code: code, Chat: message.Chat, Sender: message.Sender, Created: time.Now()}
	if err := p.table.Commit(ctx, append(writes, p.table.Replace(own))...); err != nil {
		return err
	}
	p.log.Info("a stranger asks to be paired; see the pairing command", "channel", message.Chat.Channel, "sender", message.Sender.ID)
	return p.send(ctx, plugin.Outbound{Chat: message.Chat, Text: fmt.Sprintf(
		"I only talk to people whom my operator has approved. Your pairing code is %s. It lasts an hour.\n\nThe operator approves it with: pairing approve %s %s",
		code, message.Chat.Channel, code)})
}

// List returns those who wait and those who were approved.
func (p *Pairing) List(ctx context.Context) ([]Applicant, error) {
	rows, err := p.table.List(ctx, "")
	applicants := []Applicant{}
	for _, row := range rows {
		if row.Value.Approved || row.Value.waiting() {
			applicants = append(applicants, row.Value)
		}
	}
	return applicants, err
}

// Approve admits the stranger who was given a code.
func (p *Pairing) Approve(ctx context.Context, channel, code string) (Applicant, error) {
	rows, err := p.table.List(ctx, channel+"/")
	if err != nil {
		return Applicant{}, err
	}
	for _, row := range rows {
		if row.Value.waiting() && strings.EqualFold(row.Value.Code, code) {
			row.Value.Approved = true
			return row.Value, p.table.Commit(ctx, p.table.Replace(row))
		}
	}
	return Applicant{}, fmt.Errorf("nobody on %s is waiting with the code %s", channel, code)
}

// Revoke forgets a sender on every account of a channel.
func (p *Pairing) Revoke(ctx context.Context, channel, senderID string) error {
	rows, err := p.table.List(ctx, channel+"/")
	var writes []plugin.RecordWrite
	for _, row := range rows {
		if row.Value.Sender.ID == senderID {
			writes = append(writes, p.table.Delete(row.Key))
		}
	}
	if err == nil && len(writes) == 0 {
		err = fmt.Errorf("%s is not paired on %s", senderID, channel)
	}
	if err != nil {
		return err
	}
	return p.table.Commit(ctx, writes...)
}
