// Package devices pairs the clients that connect over the WebSocket, and gives each a token of its own.
package devices

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/runtime/session"
)

// Role is the only one that a device can have here.
const Role = "operator"

// The events, which need the pairing scope.
const (
	EventRequested = "device.pair.requested"
	EventResolved  = "device.pair.resolved"
)

const (
	requestLifetime = 5 * time.Minute
	maxWaiting      = 100
)

// Device is a client's identity, with what it says of itself and the scopes that it has or asks for.
type Device struct {
	ID          string     `json:"deviceId"`
	PublicKey   string     `json:"publicKey"`
	DisplayName string     `json:"displayName,omitempty"`
	Platform    string     `json:"platform,omitempty"`
	ClientID    string     `json:"clientId,omitempty"`
	ClientMode  string     `json:"clientMode,omitempty"`
	RemoteIP    string     `json:"remoteIp,omitempty"`
	Role        string     `json:"role"`
	Scopes      rpc.Scopes `json:"scopes"`
}

// Request is a device that waits for approval.
type Request struct {
	RequestID string `json:"requestId"`
	Device
	Time int64 `json:"ts"`
}

func (r Request) expired() bool { return time.Since(time.UnixMilli(r.Time)) > requestLifetime }

// Paired is an approved device.
type Paired struct {
	Device
	CreatedAtMs  int64 `json:"createdAtMs"`
	ApprovedAtMs int64 `json:"approvedAtMs"`
}

// grant is the stored form of a paired device.
type grant struct {
	Paired
	// Salt makes the token, together with the gateway's secret. So the store holds no token, and a new secret ends them all.
	Salt string `json:"salt"`
}

// Options are what a Registry works with.
type Options struct {
	Store plugin.Store
	Peers *peers.Peers
	// Secret is the gateway's.
	Secret  string
	Publish func(rpc.Event)
	// Disconnect ends a device's connections to this process.
	Disconnect func(deviceID string)
	Log        *slog.Logger
}

// Registry holds the paired and the waiting devices, both by device id.
type Registry struct {
	Options
	paired  records.Table[grant]
	waiting records.Table[Request]
	mu      sync.Mutex
	logins  logins
}

// New returns a Registry.
func New(options Options) *Registry {
	return &Registry{
		Options: options,
		paired:  records.Table[grant]{Store: options.Store, Space: "devices"},
		waiting: records.Table[Request]{Store: options.Store, Space: "device-requests"},
	}
}

// Lookup returns a paired device's scopes and token. Both are empty for any other.
func (r *Registry) Lookup(ctx context.Context, id string) (scopes rpc.Scopes, token string, err error) {
	row, err := r.paired.Get(ctx, id)
	if errors.Is(err, plugin.ErrNotFound) {
		return nil, "", nil
	}
	if err != nil {
		return nil, "", err
	}
	r.noteLogin(row.Value)
	return row.Value.Scopes, r.token(row.Value), nil
}

func (r *Registry) token(g grant) string {
	mac := hmac.New(sha256.New, []byte(r.Secret))
	mac.Write([]byte("device token:" + g.ID + ":" + g.Salt))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Pair approves a device for its scopes, beside any that it has.
func (r *Registry) Pair(ctx context.Context, device Device) (Paired, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return records.Retry(func() (Paired, error) { return r.pair(ctx, device, r.waiting.Delete(device.ID)) })
}

// pair commits the end of the device's request with its grant.
func (r *Registry) pair(ctx context.Context, device Device, answered plugin.RecordWrite) (Paired, error) {
	now := time.Now().UnixMilli()
	row, err := r.paired.Get(ctx, device.ID)
	g := &row.Value
	if errors.Is(err, plugin.ErrNotFound) {
		g.CreatedAtMs, g.Salt = now, rand.Text()
	} else if err != nil {
		return Paired{}, err
	}
	device.Scopes = append(append(rpc.Scopes{}, g.Scopes...), device.Scopes...)
	slices.Sort(device.Scopes)
	device.Scopes = slices.Compact(device.Scopes)
	g.Device, g.ApprovedAtMs = device, now
	return g.Paired, r.paired.Commit(ctx, r.paired.Replace(row), answered)
}

// Ask stores a device's request. Asking for other scopes gives a new id, so an approval is always of what the operator saw.
func (r *Registry) Ask(ctx context.Context, device Device) (Request, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return records.Retry(func() (Request, error) { return r.ask(ctx, device) })
}

func (r *Registry) ask(ctx context.Context, device Device) (Request, error) {
	rows, err := r.waiting.List(ctx, "")
	if err != nil {
		return Request{}, err
	}
	var writes []plugin.RecordWrite
	own := records.Row[Request]{Key: device.ID}
	for _, row := range rows {
		switch {
		case row.Key != device.ID && row.Value.expired():
			writes = append(writes, r.waiting.Remove(row))
		case row.Key == device.ID && !row.Value.expired() && slices.Equal(row.Value.Scopes, device.Scopes):
			return row.Value, nil
		case row.Key == device.ID:
			own = row
		}
	}
	if len(rows)-len(writes) >= maxWaiting {
		return Request{}, fmt.Errorf("%d devices are waiting for approval already", maxWaiting)
	}
	request := Request{RequestID: session.NewID(), Device: device, Time: time.Now().UnixMilli()}
	own.Value = request
	if err := r.waiting.Commit(ctx, append(writes, r.waiting.Replace(own))...); err != nil {
		return Request{}, err
	}
	r.Log.Warn("a device asks to be paired; see the devices command", "request", request.RequestID, "from", device.RemoteIP)
	r.Publish(rpc.Event{Name: EventRequested, Scope: rpc.Pairing, Payload: rpc.Encode(request)})
	return request, nil
}
