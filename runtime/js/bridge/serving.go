package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
	"github.com/openclaw-go/openclaw/runtime/js/node/network"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

func (l *linked) bindCommand(r Registration) {
	l.api.Command(plugin.Command{
		Name: r.Name, Description: r.Description, AcceptsArgs: r.AcceptsArgs, Public: r.Public, Replaces: r.Replaces,
		Run: func(ctx context.Context, call plugin.CommandCall) (string, error) {
			return invoke[string](ctx, l, facts{Key: r.Key, Scope: scopeOf(call.Scope), Text: call.Args, Authorized: call.Authorized})
		},
	})
}

func (l *linked) bindService(r Registration) {
	l.api.Service(plugin.Service{
		ID: r.Name,
		Start: func(ctx context.Context) error {
			err := l.notify(ctx, facts{Key: r.Key})
			if err == nil {
				l.vms.remember(facts{Key: r.Key})
			}
			return err
		},
		Stop: func(ctx context.Context) error {
			l.vms.forget(r.Key)
			if in := l.vms.running(); in != nil {
				return in.invoke(ctx, facts{Key: r.Key, Reason: "stop"}, nil)
			}
			return nil
		},
	})
}

// methodResponse is what a handler passed to respond.
type methodResponse struct {
	OK            bool
	Payload       json.RawMessage
	Code, Message string
}

func (l *linked) bindMethod(r Registration) {
	l.api.Method(plugin.Method{Name: r.Name, Scope: r.Scope, Run: func(ctx context.Context, call plugin.MethodCall) (json.RawMessage, error) {
		response, err := invoke[methodResponse](ctx, l, facts{Key: r.Key, Params: call.Params})
		switch {
		case err != nil:
			return nil, rpc.Unavailable(err)
		case !response.OK:
			return nil, &rpc.Error{Code: cmp.Or(response.Code, rpc.CodeInvalid), Message: response.Message, Payload: response.Payload}
		}
		return response.Payload, nil
	}})
}

func (l *linked) bindRoute(r Registration) {
	if r.Kind == KindFallback {
		l.api.Fallback(plugin.Fallback{Auth: plugin.Auth(r.Auth), Handle: func(w http.ResponseWriter, request *http.Request) bool {
			// A catch-all that is broken must not answer for every other plugin's.
			handled, _ := l.serve(r, w, request)
			return handled
		}})
		return
	}
	l.api.Route(plugin.Route{Path: r.Name, Prefix: r.Prefix, Auth: plugin.Auth(r.Auth), Handler: func(w http.ResponseWriter, request *http.Request) {
		switch handled, err := l.serve(r, w, request); {
		case handled:
		case err != nil:
			http.Error(w, "the plugin "+l.api.ID+" failed", http.StatusInternalServerError)
		default:
			http.NotFound(w, request)
		}
	}})
}

// serve reports whether the handler answered. A handler may return before it does.
func (l *linked) serve(r Registration, w http.ResponseWriter, request *http.Request) (bool, error) {
	in, err := l.vms.get(request.Context())
	if err != nil {
		return false, err
	}
	body, shown := &requestBody{ReadCloser: request.Body}, *request
	shown.Body = body
	exchange, ticket := network.NewExchange(w, &shown), in.exchanges.tickets.Add(1)
	in.exchanges.waiting.Store(ticket, exchange)
	defer in.exchanges.waiting.Delete(ticket)
	// A handler may never return, as when it waits for the body of a client that has gone.
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	f, failure := facts{Key: r.Key, Name: request.URL.Path, Ticket: ticket}, make(chan error, 1)
	upgrades := request.Header.Get("Upgrade") != "" // the connection is then no longer net/http's to read
	go func() {
		var outcome routeOutcome
		err := in.invoke(ctx, f, &outcome)
		if err != nil && ctx.Err() == nil && !errors.Is(err, engine.ErrClosed) {
			l.api.Logger.Error("an HTTP handler failed", "path", f.Name, "error", err)
		}
		if outcome.Failed {
			err = errors.New("the handler threw")
		}
		failure <- err
		if err != nil || outcome.Declined {
			exchange.Abandon()
		} else if !upgrades {
			body.readIfIgnored(ctx)
		}
	}()
	if exchange.Serve() {
		return true, nil
	}
	select {
	case err = <-failure:
	default:
	}
	return false, cmp.Or(err, in.vm.Err())
}

type routeOutcome struct{ Declined, Failed bool }

// exchanges are the HTTP requests that wait for JavaScript to pick them up.
type exchanges struct {
	tickets atomic.Int64
	waiting sync.Map
}

func (e *exchanges) describe(_ context.Context, host *engine.Host, ticket int64) (network.Description, error) {
	waiting, _ := e.waiting.LoadAndDelete(ticket)
	exchange, ok := waiting.(*network.Exchange)
	if !ok {
		return network.Description{}, errors.New("the client has gone")
	}
	return exchange.Describe(host), nil
}
