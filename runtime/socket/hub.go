package socket

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

const (
	// crowd is the number of clients beyond which their events are sent in rounds, and their comings and goings summed up.
	crowd = 64
	// roundPause and presencePause are for each client, so that the cost of either in a second is the same for any crowd.
	roundPause    = 100 * time.Microsecond
	presencePause = 10 * time.Millisecond
	// maxPresence is how many clients are listed, the newest last.
	maxPresence = 200
)

// Presence is a connected client.
type Presence struct {
	Host     string     `json:"host,omitempty"`
	ClientID string     `json:"clientId"`
	IP       string     `json:"ip,omitempty"`
	Version  string     `json:"version,omitempty"`
	Platform string     `json:"platform,omitempty"`
	Mode     string     `json:"mode"`
	DeviceID string     `json:"deviceId,omitempty"`
	Roles    []string   `json:"roles"`
	Scopes   rpc.Scopes `json:"scopes"`
	Reason   string     `json:"reason"`
	Time     int64      `json:"ts"`
}

// Hub holds the connections and passes events to them. None of its methods waits for a client, except Close.
type Hub struct {
	mask func(string) string

	mu sync.Mutex
	// open holds every connection, and joined those that have logged in.
	open            map[*conn]bool
	joined          []*conn
	presenceVersion int
	// These are true while a timer for it runs.
	roundDue, presenceDue bool
	closed                bool
	running               sync.WaitGroup
}

// NewHub returns a hub that passes every event through mask.
func NewHub(mask func(string) string) *Hub { return &Hub{mask: mask, open: map[*conn]bool{}} }

// Listening reports whether any client could get an event.
func (h *Hub) Listening() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.joined) > 0
}

// Publish sends an event to the clients that may see it.
func (h *Hub) Publish(event rpc.Event) {
	event.Payload = json.RawMessage(h.mask(string(event.Payload)))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.publish(event)
}

func (h *Hub) publish(event rpc.Event) {
	head := eventHead(event.Name, event.Payload)
	for _, c := range h.joined {
		if c.login.scopes.Has(cmp.Or(event.Scope, rpc.Admin)) && (event.Capability == "" || slices.Contains(c.login.caps, event.Capability)) {
			c.addEvent(head)
		}
	}
	h.pace(&h.roundDue, roundPause, func() {
		for _, c := range h.joined {
			c.signal()
		}
	})
}

// pace runs work at once, or in a crowd once after a pause, however often it is asked for meanwhile.
func (h *Hub) pace(due *bool, pause time.Duration, work func()) {
	switch {
	case len(h.joined) <= crowd:
		work()
	case !*due:
		*due = true
		time.AfterFunc(pause*time.Duration(len(h.joined)), func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			*due = false
			work()
		})
	}
}

// Count returns the number of connections.
func (h *Hub) Count() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.open)
}

// Presence lists the connected clients.
func (h *Hub) Presence() []Presence {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.presence()
}

func (h *Hub) presence() []Presence {
	newest := h.joined[max(0, len(h.joined)-maxPresence):]
	entries := make([]Presence, len(newest))
	for i, c := range newest {
		entries[i] = c.login.presence
	}
	return entries
}

func (h *Hub) announcePresence() {
	h.presenceVersion++
	h.pace(&h.presenceDue, presencePause, func() {
		payload := rpc.Encode(map[string][]Presence{"presence": h.presence()})
		h.publish(rpc.Event{Name: "presence", Scope: rpc.Read, Payload: payload})
	})
}

// Disconnect ends the connections of a device.
func (h *Hub) Disconnect(deviceID string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, c := range h.joined {
		if c.login.deviceID == deviceID {
			c.retire()
		}
	}
}

// add refuses a connection when the gateway is stopping, when it has too many, or its address too many that have not logged in.
func (h *Hub) add(c *conn) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	strangers := 0
	for other, joined := range h.open {
		if !joined && other.address == c.address {
			strangers++
		}
	}
	switch {
	case h.closed:
		return queue.ErrShutdown
	case len(h.open) >= maxSockets:
		return fmt.Errorf("the gateway has its limit of %d sockets", maxSockets)
	case strangers >= maxStrangers && !c.local:
		return fmt.Errorf("%d connections from this address have not logged in", strangers)
	}
	h.open[c] = false
	h.running.Add(1)
	return nil
}

// join sends the greeting and starts the events in one step, so that no event comes first and none is missed.
func (h *Hub) join(c *conn, greet func(presence []Presence, version int)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	greet(append(h.presence(), c.login.presence), h.presenceVersion)
	h.open[c], h.joined = true, append(h.joined, c)
	h.announcePresence()
}

func (h *Hub) remove(c *conn) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.open[c] {
		h.joined = slices.DeleteFunc(h.joined, func(other *conn) bool { return other == c })
		h.announcePresence()
	}
	delete(h.open, c)
	h.running.Done()
}

// Close tells the clients that the gateway stops, and gives them a moment to read it.
func (h *Hub) Close(context.Context) {
	const patience = time.Second
	h.mu.Lock()
	h.closed = true
	h.publish(rpc.Event{Name: "shutdown", Scope: rpc.Anyone, Payload: json.RawMessage(`{"reason":"the gateway is stopping"}`)})
	for c := range h.open {
		go c.closeWhenAnswered(websocket.StatusServiceRestart, "the gateway is stopping", patience/4)
		defer time.AfterFunc(patience, c.abandon).Stop()
	}
	h.mu.Unlock()
	h.running.Wait()
}
