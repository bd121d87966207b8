// Package sharedport lets several accounts of a channel take webhooks on one
// port, and even on one path. A request belongs to the account whose credentials it proves.
package sharedport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/plugins/internal/chathttp"
)

const (
	largestBody = 1 << 20
	// logPause keeps strangers from filling the log.
	logPause = 10 * time.Second
	// handleLimit bounds a request's work, which goes on when the caller gives up.
	handleLimit = 5 * time.Minute
)

// Hook is one account's webhook.
type Hook struct {
	Account, Address, Path string
	// Handle returns the status of its answer, or else says why the request is not this account's.
	Handle func(ctx context.Context, request *http.Request, body []byte) (status int, refusal error)
}

// Ports holds one plugin's listeners.
type Ports struct {
	// Refusal is the status for a request that no account takes.
	Refusal int
	Log     *slog.Logger

	mu   sync.Mutex
	open map[string]*port
}

type port struct {
	hooks  []*Hook
	logged time.Time
	stop   context.CancelFunc
	// err may be read once stopped is closed.
	stopped chan struct{}
	err     error
}

// Serve passes requests to a hook until ctx ends or the listener fails.
func (p *Ports) Serve(ctx context.Context, hook Hook) error {
	hook.Path = "/" + strings.TrimPrefix(hook.Path, "/")
	shared, err := p.join(&hook)
	if err != nil {
		return err
	}
	defer p.leave(shared, &hook)
	select {
	case <-ctx.Done():
		return nil
	case <-shared.stopped:
		return shared.err
	}
}

func (p *Ports) join(hook *Hook) (*port, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if shared := p.open[hook.Address]; shared != nil {
		shared.hooks = append(slices.Clone(shared.hooks), hook)
		return shared, nil
	}
	listener, err := net.Listen("tcp", hook.Address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the webhook: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	shared := &port{hooks: []*Hook{hook}, stop: stop, stopped: make(chan struct{})}
	if p.open == nil {
		p.open = map[string]*port{}
	}
	p.open[hook.Address] = shared
	go func() {
		defer close(shared.stopped)
		shared.err = chathttp.Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			chathttp.Answer(w, p.answer(shared, w, r))
		}))
	}()
	return shared, nil
}

func (p *Ports) leave(shared *port, hook *Hook) {
	p.mu.Lock()
	shared.hooks = slices.DeleteFunc(slices.Clone(shared.hooks), func(other *Hook) bool { return other == hook })
	last := len(shared.hooks) == 0
	if last {
		delete(p.open, hook.Address)
	}
	p.mu.Unlock()
	if last {
		shared.stop()
		<-shared.stopped
	}
}

func (p *Ports) answer(shared *port, w http.ResponseWriter, r *http.Request) int {
	p.mu.Lock()
	hooks := slices.DeleteFunc(slices.Clone(shared.hooks), func(hook *Hook) bool { return hook.Path != r.URL.Path })
	p.mu.Unlock()
	if len(hooks) == 0 {
		return http.StatusNotFound
	}
	if r.Method != http.MethodPost {
		return http.StatusMethodNotAllowed
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge
	} else if err != nil {
		return http.StatusBadRequest
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), handleLimit)
	defer cancel()
	var reasons []string
	for _, hook := range hooks {
		status, refusal := hook.Handle(ctx, r, body)
		if refusal == nil {
			return status
		}
		reasons = append(reasons, fmt.Sprintf("account %s: %.300s", hook.Account, refusal))
	}
	p.logRefusal(shared, r.RemoteAddr, reasons)
	return p.Refusal
}

func (p *Ports) logRefusal(shared *port, caller string, reasons []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(shared.logged) >= logPause {
		shared.logged = time.Now()
		p.Log.Warn("a webhook request is refused", "from", caller, "because", strings.Join(reasons, "; "))
	}
}
