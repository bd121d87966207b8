package devices

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// List answers device.pair.list.
type List struct {
	Pending []Request `json:"pending"`
	Paired  []Paired  `json:"paired"`
}

// RequestParams are those of device.pair.approve and device.pair.reject.
type RequestParams struct {
	RequestID string `json:"requestId"`
}

// Resolution answers those two, and is the payload of EventResolved.
type Resolution struct {
	RequestID string  `json:"requestId"`
	DeviceID  string  `json:"deviceId"`
	Decision  string  `json:"decision"`
	Time      int64   `json:"ts"`
	Device    *Paired `json:"device,omitempty"`
}

// Params are those of device.pair.remove and the device.token methods.
type Params struct {
	DeviceID string `json:"deviceId"`
	Role     string `json:"role,omitempty"`
}

// Changed answers those.
type Changed struct {
	Params
	Scopes rpc.Scopes `json:"scopes,omitempty"`
	// Token is set when a device has rotated its own.
	Token       string `json:"token,omitempty"`
	RotatedAtMs int64  `json:"rotatedAtMs,omitempty"`
	RevokedAtMs int64  `json:"revokedAtMs,omitempty"`
}

// Methods returns the device.* methods.
func (r *Registry) Methods() []plugin.Method {
	return []plugin.Method{
		rpc.Method("device.pair.list", rpc.Pairing, r.list),
		rpc.Method("device.pair.approve", rpc.Pairing, r.resolve("approved")),
		rpc.Method("device.pair.reject", rpc.Pairing, r.resolve("rejected")),
		rpc.Method("device.pair.remove", rpc.Pairing, r.remove),
		rpc.Method("device.token.rotate", rpc.Pairing, r.rotate),
		rpc.Method("device.token.revoke", rpc.Pairing, r.revoke),
	}
}

func (r *Registry) list(ctx context.Context, _ rpc.None) (List, error) {
	list := List{Pending: []Request{}, Paired: []Paired{}}
	waiting, waitingErr := r.waiting.List(ctx, "")
	for _, row := range waiting {
		if !row.Value.expired() {
			list.Pending = append(list.Pending, row.Value)
		}
	}
	paired, err := r.paired.List(ctx, "")
	for _, row := range paired {
		list.Paired = append(list.Paired, row.Value.Paired)
	}
	return list, cmp.Or(waitingErr, err)
}

func (r *Registry) resolve(decision string) func(context.Context, RequestParams) (Resolution, error) {
	return func(ctx context.Context, params RequestParams) (Resolution, error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		resolution, err := records.Retry(func() (Resolution, error) { return r.decide(ctx, params.RequestID, decision) })
		if err == nil {
			r.Publish(rpc.Event{Name: EventResolved, Scope: rpc.Pairing, Payload: rpc.Encode(resolution)})
		}
		return resolution, err
	}
}

func (r *Registry) decide(ctx context.Context, requestID, decision string) (Resolution, error) {
	rows, err := r.waiting.List(ctx, "")
	found := slices.IndexFunc(rows, func(row records.Row[Request]) bool { return row.Value.RequestID == requestID && !row.Value.expired() })
	if err != nil || found < 0 {
		return Resolution{}, cmp.Or(err, fmt.Errorf("no device is waiting with the request id %q", requestID))
	}
	request, answered := rows[found].Value, r.waiting.Remove(rows[found])
	resolution := Resolution{RequestID: request.RequestID, DeviceID: request.ID, Decision: decision, Time: time.Now().UnixMilli()}
	if decision == "rejected" {
		err = r.waiting.Commit(ctx, answered)
	} else if err = rpc.CallerOf(ctx).Scopes.Need(request.Scopes...); err == nil { // nobody grants more than they hold
		resolution.Device = new(Paired)
		*resolution.Device, err = r.pair(ctx, request.Device, answered)
	}
	return resolution, err
}

// change applies an edit to a paired device and ends its connections. Only an admin may change another device.
func (r *Registry) change(ctx context.Context, params Params, edit func(*records.Row[grant]) plugin.RecordWrite) (grant, error) {
	if caller := rpc.CallerOf(ctx); caller.DeviceID != params.DeviceID && !caller.Scopes.Has(rpc.Admin) {
		return grant{}, caller.Scopes.Need(rpc.Admin)
	}
	if cmp.Or(params.Role, Role) != Role {
		return grant{}, fmt.Errorf("no device has the role %q here", params.Role)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	changed, err := records.Retry(func() (grant, error) {
		row, err := r.paired.Get(ctx, params.DeviceID)
		if err != nil {
			return grant{}, fmt.Errorf("the device %q: %w", params.DeviceID, err)
		}
		write := edit(&row)
		return row.Value, r.paired.Commit(ctx, write)
	})
	if err != nil {
		return grant{}, err
	}
	r.forgetLogin(params.DeviceID)
	r.Disconnect(params.DeviceID)
	peers.Tell(r.Peers, topicChanged, params.DeviceID)
	return changed, nil
}

func (r *Registry) remove(ctx context.Context, params Params) (Changed, error) {
	_, err := r.change(ctx, params, func(row *records.Row[grant]) plugin.RecordWrite { return r.paired.Remove(*row) })
	return Changed{Params: params}, err
}

func (r *Registry) newSalt(row *records.Row[grant]) plugin.RecordWrite {
	row.Value.Salt = rand.Text()
	return r.paired.Replace(*row)
}

func (r *Registry) revoke(ctx context.Context, params Params) (Changed, error) {
	_, err := r.change(ctx, params, r.newSalt)
	return Changed{Params: params, RevokedAtMs: time.Now().UnixMilli()}, err
}

func (r *Registry) rotate(ctx context.Context, params Params) (Changed, error) {
	g, err := r.change(ctx, params, r.newSalt)
	changed := Changed{Params: params, Scopes: g.Scopes, RotatedAtMs: time.Now().UnixMilli()}
	if rpc.CallerOf(ctx).DeviceID == params.DeviceID {
		changed.Token = r.token(g)
	}
	return changed, err
}
