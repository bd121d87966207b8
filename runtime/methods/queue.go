package methods

import (
	"context"
	"fmt"
	"time"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

// QueuedEvent is an unfinished or parked event.
type QueuedEvent struct {
	Key      string            `json:"key"`
	Queue    string            `json:"queue"`
	Lane     string            `json:"lane"`
	State    plugin.EventState `json:"state"`
	Attempts int               `json:"attempts"`
	Created  time.Time         `json:"created"`
	Text     string            `json:"text"`
	Error    string            `json:"error,omitempty"`
}

// wording holds the fields that the payloads and results of every queue have in common.
type wording struct {
	Text  string `json:"text"`
	Error string `json:"error"`
}

func (s *Service) listQueue(ctx context.Context, _ rpc.None) ([]QueuedEvent, error) {
	listed := []QueuedEvent{}
	for _, state := range []plugin.EventState{plugin.EventParked, plugin.EventPending} {
		events, err := s.Store.Events(ctx, plugin.EventFilter{State: state})
		if err != nil {
			return nil, err
		}
		for _, e := range events {
			// An event may be parked because it cannot be read, and must still be listed.
			payload, _ := records.Decode[wording](e.Payload)
			result, _ := records.Decode[wording](e.Result)
			listed = append(listed, QueuedEvent{e.Key, e.Queue, e.Lane, e.State, e.Attempts, e.Created, payload.Text, result.Error})
		}
	}
	return listed, nil
}

// QueueParams are those of queue.retry and queue.discard.
type QueueParams struct {
	Key string `json:"key"`
}

func (s *Service) unpark(to plugin.EventState) func(context.Context, QueueParams) (rpc.Done, error) {
	return func(ctx context.Context, params QueueParams) (rpc.Done, error) {
		// Of two calls at once, the later must not put back an event that has run meanwhile.
		lease, alone, err := s.Store.Acquire(ctx, "parked/"+params.Key, peers.LeaseTTL)
		if err != nil {
			return rpc.Done{}, rpc.Unavailable(err)
		}
		if alone {
			defer func() { _ = s.Store.Release(context.WithoutCancel(ctx), lease) }() // otherwise it lapses
		}
		event, err := s.Store.Event(ctx, params.Key)
		if err != nil || !alone || event.State != plugin.EventParked {
			return rpc.Done{}, fmt.Errorf("no event with the key %q is parked", params.Key)
		}
		event.State, event.Attempts, event.Due = to, 0, time.Time{}
		defer s.Wake()
		return rpc.OK(s.Store.Commit(ctx, plugin.Change{Lease: lease, Updates: []plugin.Event{event}}))
	}
}
