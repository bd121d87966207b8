package devices

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

const topicChanged = "devices.changed"

// logins holds the salt with which each device last logged in here, since another replica may revoke it.
type logins struct {
	mu    sync.Mutex
	salts map[string]string
}

// noteLogin also ends the connections of an earlier token, if the device is quicker than the news of its change.
func (r *Registry) noteLogin(g grant) {
	if r.Peers == nil {
		return
	}
	r.logins.mu.Lock()
	defer r.logins.mu.Unlock()
	if salt, known := r.logins.salts[g.ID]; known && salt != g.Salt {
		r.Disconnect(g.ID)
	}
	if r.logins.salts == nil {
		r.logins.salts = map[string]string{}
	}
	r.logins.salts[g.ID] = g.Salt
}

func (r *Registry) forgetLogin(id string) {
	r.logins.mu.Lock()
	defer r.logins.mu.Unlock()
	delete(r.logins.salts, id)
}

// FollowRevocations ends the connections of devices that another replica has revoked, until ctx ends.
func (r *Registry) FollowRevocations(ctx context.Context) {
	changed := peers.NewBell()
	defer r.Peers.Watch(topicChanged, "", changed.Ring)()
	for r.Peers.Await(ctx, changed) {
		r.logins.mu.Lock()
		salts := maps.Clone(r.logins.salts)
		r.logins.mu.Unlock()
		for id, salt := range salts {
			if row, err := r.paired.Get(ctx, id); errors.Is(err, plugin.ErrNotFound) || err == nil && row.Value.Salt != salt {
				r.endLogin(id, salt)
			}
		}
	}
}

// endLogin leaves a device alone that has logged in with its new token meanwhile.
func (r *Registry) endLogin(id, salt string) {
	r.logins.mu.Lock()
	defer r.logins.mu.Unlock()
	if r.logins.salts[id] == salt {
		delete(r.logins.salts, id)
		r.Disconnect(id)
	}
}
