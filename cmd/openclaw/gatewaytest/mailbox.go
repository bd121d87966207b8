package gatewaytest

import (
	"context"
	"slices"
	"sync"

	"github.com/openclaw-go/openclaw/runtime/peers"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// mailbox passes signals to one replica's subscribers, in order and on a goroutine of its own.
type mailbox struct {
	arrived peers.Bell
	shut    context.CancelFunc

	mu       sync.Mutex
	unread   []plugin.Signal
	handlers []*func(plugin.Signal)
}

func newMailbox() *mailbox {
	open, shut := context.WithCancel(context.Background())
	m := &mailbox{arrived: peers.NewBell(), shut: shut}
	go func() {
		for {
			select {
			case <-m.arrived:
				m.deliver()
			case <-open.Done():
				return
			}
		}
	}()
	return m
}

func (m *mailbox) post(signal plugin.Signal) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unread = append(m.unread, signal)
	m.arrived.Ring()
}

func (m *mailbox) deliver() {
	m.mu.Lock()
	unread, handlers := m.unread, slices.Clone(m.handlers)
	m.unread = nil
	m.mu.Unlock()
	for _, signal := range unread {
		for _, handle := range handlers {
			(*handle)(signal)
		}
	}
}

func (m *mailbox) Subscribe(handle func(plugin.Signal)) (cancel func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.handlers = append(m.handlers, &handle)
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.handlers = slices.DeleteFunc(m.handlers, func(other *func(plugin.Signal)) bool { return other == &handle })
	}
}
