// Package rpc is the gateway's table of methods, and the HTTP route that calls them.
package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Path is where methods are called over HTTP.
const Path = "/rpc"

// MaxRequestBytes is the size of the largest call.
const MaxRequestBytes = 25 << 20

// Request is a call.
type Request struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params,omitempty"`
}

// Response is its answer.
type Response struct {
	OK      bool            `json:"ok"`
	Payload json.RawMessage `json:"payload,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// Table holds methods by name. Of two with one name, the first counts.
type Table struct {
	Methods []plugin.Method
	// Mask keeps secrets out of replies.
	Mask  func(string) string
	Meter *plugin.Meter
}

// Names lists the methods.
func (t *Table) Names() []string {
	names := make([]string, len(t.Methods))
	for i, method := range t.Methods {
		names[i] = method.Name
	}
	return names
}

// Call runs a method.
func (t *Table) Call(ctx context.Context, caller Caller, request Request) Response {
	began := time.Now()
	payload, err := t.run(context.WithValue(ctx, callerKey{}, caller), caller, request)
	t.measure(request.Method, began, err)
	if payload = json.RawMessage(t.Mask(string(payload))); len(payload) > 0 && !json.Valid(payload) {
		payload, err = nil, cmp.Or(err, Unavailable(fmt.Errorf("the method %s did not return JSON", request.Method)))
	}
	if err == nil {
		return Response{OK: true, Payload: payload}
	}
	failure := Error{Code: CodeInvalid}
	if coded, ok := errors.AsType[*Error](err); ok {
		failure = *coded
	} else if errors.Is(err, plugin.ErrNotFound) {
		failure.Details.Code = detailNotFound
	} else if errors.Is(err, plugin.ErrBusy) {
		failure = *Busy("")
	}
	failure.Message = t.Mask(err.Error())
	return Response{Payload: json.RawMessage(t.Mask(string(failure.Payload))), Error: &failure}
}

func (t *Table) measure(name string, began time.Time, err error) {
	if !t.Meter.Observed() {
		return
	}
	if !slices.ContainsFunc(t.Methods, func(method plugin.Method) bool { return method.Name == name }) {
		name = "unknown"
	}
	t.Meter.Record(plugin.Measurement{Activity: plugin.ActivityMethod, Name: name, Outcome: plugin.OutcomeOf(err), Duration: time.Since(began)})
}

func (t *Table) run(ctx context.Context, caller Caller, request Request) (payload json.RawMessage, err error) {
	if len(request.Params) == 0 || string(request.Params) == "null" {
		request.Params = json.RawMessage("{}")
	}
	for _, method := range t.Methods {
		if method.Name != request.Method {
			continue
		}
		if err := caller.Scopes.Need(cmp.Or(method.Scope, Admin)); err != nil {
			return nil, err
		}
		err = plugin.Protect(func() error {
			payload, err = method.Run(ctx, plugin.MethodCall{Params: request.Params})
			return err
		})
		return payload, err
	}
	return nil, fmt.Errorf("unknown method: %s", request.Method)
}

// Route serves the table. It cannot pair a caller, so unless anywhere is set it serves this machine only.
func (t *Table) Route(anywhere bool) plugin.Route {
	return plugin.Route{Path: Path, Auth: plugin.AuthGateway, Handler: func(w http.ResponseWriter, r *http.Request) {
		if caller := httpapi.CallerOf(r); !caller.Local && !caller.Login.Own && !anywhere {
			refusal := &Error{Code: CodeForbidden, Message: Path + " serves this machine only; from elsewhere, pair a device over the WebSocket"}
			httpapi.WriteJSON(w, refusal.Status(), Response{Error: refusal})
			return
		}
		request, ok := httpapi.ReadJSON[Request](w, r, MaxRequestBytes)
		if !ok {
			return
		}
		response, status := t.Call(r.Context(), Caller{Scopes: ScopesOf(r)}, request), http.StatusOK
		if !response.OK {
			status = response.Error.Status()
		}
		if status == http.StatusTooManyRequests {
			httpapi.RetryLater(w, plugin.BusyPause)
		}
		httpapi.WriteJSON(w, status, response)
	}}
}
