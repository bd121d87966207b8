package rpc

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/httpapi"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// The scopes of the gateway's own methods and events.
const (
	Read      = "operator.read"
	Write     = "operator.write"
	Admin     = "operator.admin"
	Approvals = "operator.approvals"
	Pairing   = "operator.pairing"
	// Anyone is held by every caller who has logged in.
	Anyone = "anyone"
)

// Scopes are a caller's rights.
type Scopes []string

// Has reports whether a scope is held. Admin holds all, and Write holds Read.
func (s Scopes) Has(scope string) bool {
	implied := scope == Read || strings.HasPrefix(scope, "operator.sessions.") || scope == "operator.talk"
	return scope == Anyone || slices.Contains(s, scope) || slices.Contains(s, Admin) || implied && slices.Contains(s, Write)
}

// Need returns an error that names the first of the scopes that is not held.
func (s Scopes) Need(scopes ...string) error {
	for _, scope := range scopes {
		if !s.Has(scope) {
			return &Error{Code: CodeForbidden, Message: "missing scope: " + scope, Details: Details{Code: "MISSING_SCOPE", MissingScope: scope, RequiredScopes: scopes}}
		}
	}
	return nil
}

// Within returns as much of s as the limit allows. It is never nil.
func (s Scopes) Within(limit Scopes) Scopes {
	both := slices.DeleteFunc(append(append(Scopes{}, s...), limit...), func(scope string) bool { return !s.Has(scope) || !limit.Has(scope) })
	if limit.Need(s...) == nil {
		both = append(Scopes{}, s...)
	}
	slices.Sort(both)
	return slices.Compact(both)
}

// ScopesOf returns the scopes of an HTTP request that a guard has admitted.
func ScopesOf(r *http.Request) Scopes {
	if limit := httpapi.CallerOf(r).Login.Limit; limit != nil {
		return limit
	}
	return Scopes{Admin}
}

// Caller is who calls a method.
type Caller struct {
	Scopes Scopes
	// DeviceID is set for a paired device.
	DeviceID string
	// Interim, unless nil, sends a response ahead of the final one.
	Interim func(payload json.RawMessage)
}

// Operator is a caller with every scope.
func Operator() Caller { return Caller{Scopes: Scopes{Admin}} }

type callerKey struct{}

// CallerOf returns the caller of the method that got ctx.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// Event is something that connected clients are told.
type Event struct {
	Name string
	// Scope is what a client needs to get it, and Capability, unless empty, what it must have declared.
	Scope, Capability string
	Payload           json.RawMessage
}

// Encode returns the JSON of one of the gateway's own wire types, all of which can be encoded.
func Encode[T any](value T) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}

// Needing serves only callers that hold a scope.
func Needing(scope string, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := ScopesOf(r).Need(scope); err != nil {
			httpapi.WriteError(w, http.StatusForbidden, "forbidden", err.Error())
			return
		}
		handler(w, r)
	}
}

// Scoped returns the routes with their Scope enforced.
func Scoped(routes []plugin.Route) []plugin.Route {
	routes = slices.Clone(routes)
	for i, route := range routes {
		if route.Scope != "" {
			routes[i].Auth, routes[i].Handler = plugin.AuthGateway, Needing(route.Scope, route.Handler)
		}
	}
	return routes
}
