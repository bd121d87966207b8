package plugin

import "context"

// SharedStore is a [Store] that several replicas of a gateway use at once. Its
// manifest says "sharedStore": true.
//
// Its leases lapse by the store's own clock, and end sooner when their holder is
// known to be gone. A lease that has lapsed never comes back. Closing the store
// ends every lease that it was granted.
type SharedStore interface {
	Store
	// Replica names this open store among all that share the data. No name is used twice.
	Replica() string
	// Ping reports whether the data can be reached just now.
	Ping(ctx context.Context) error
	// Publish sends a signal of any size to every other replica that is subscribed.
	// It never waits, and keeps data. The signals of one sender arrive in order and
	// at most once, and where some were lost, [TopicMissed] arrives in their place.
	// Topics that start with "store." are the store's own.
	Publish(topic string, data []byte)
	// Subscribe calls handle for each signal from now on, until cancel is called or the
	// store is closed. Calls come one at a time from a goroutine that all handlers share.
	// A handler may use the store, but should hand slow work on.
	Subscribe(handle func(Signal)) (cancel func())
}

// Signal is a message between replicas. It is not stored: what must not be lost belongs in a [Change].
type Signal struct {
	// From is the sender's [SharedStore.Replica]. It is empty where the store itself speaks.
	From  string
	Topic string
	Data  []byte
}

// The topics on which a shared store speaks by itself.
const (
	// TopicWork says that [EventStore.Claim] may have a new answer for the queue that Data
	// names: another replica has added or postponed an event, or let go of a lane that
	// has pending ones, or a lane's lease has lapsed.
	TopicWork = "store.work"
	// TopicFree says that the lease that Data names was released by another replica, or has lapsed.
	TopicFree = "store.free"
	// TopicGone says that the replica that Data names has stopped or died, and that its
	// leases have ended. One that was only cut off goes on under the same name.
	TopicGone = "store.gone"
	// TopicMissed says that signals of any topic may have been lost, as after a
	// reconnect. Whatever waits for one should look at the store again.
	TopicMissed = "store.missed"
)
