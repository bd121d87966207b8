package plugin

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

// Auth says who checks the caller of a route. It has no default.
type Auth string

// The choices.
const (
	// AuthGateway admits only callers with the gateway's token or password.
	AuthGateway Auth = "gateway"
	// AuthPlugin admits everybody: the handler does its own checking.
	AuthPlugin Auth = "plugin"
)

func (a Auth) stated() bool { return a == AuthGateway || a == AuthPlugin }

// Route serves a path on the gateway's port.
type Route struct {
	Path string
	// Prefix also serves everything below Path. An exact route wins, then the longest prefix.
	Prefix bool
	Auth   Auth
	// Scope, unless empty, is an operator scope that the caller must hold, such as "operator.read". It implies AuthGateway.
	Scope   string
	Handler http.HandlerFunc
}

// Matches reports whether the route serves a request path.
func (r Route) Matches(path string) bool {
	return path == r.Path || r.Prefix && strings.HasPrefix(path, strings.TrimSuffix(r.Path, "/")+"/")
}

// BestRoute returns the index of the route that serves a request path, or -1.
func BestRoute(routes []Route, path string) int {
	best := -1
	for i, route := range routes {
		switch {
		case !route.Matches(path):
		case !route.Prefix:
			return i
		case best < 0 || len(route.Path) > len(routes[best].Path):
			best = i
		}
	}
	return best
}

// Fallback sees the requests that no route serves.
type Fallback struct {
	Auth Auth
	// Last, with AuthPlugin, lets the other fallbacks go first: the open ones always, and the guarded ones when the request has a bearer token.
	Last bool
	// Handle returns false, having written nothing, to pass the request on.
	Handle func(w http.ResponseWriter, r *http.Request) (handled bool)
}

// Method is an RPC method of the gateway.
type Method struct {
	Name string
	// Scope is the operator scope that a client needs, and defaults to "operator.admin".
	Scope string
	Run   func(ctx context.Context, call MethodCall) (json.RawMessage, error)
}

// MethodCall is one use of an RPC method.
type MethodCall struct {
	// Params is a JSON object.
	Params json.RawMessage
}

// Route registers an HTTP route.
func (a *API) Route(route Route) { a.open().Routes = append(a.open().Routes, route) }

// Fallback registers an HTTP handler of last resort.
func (a *API) Fallback(fallback Fallback) { a.open().Fallbacks = append(a.open().Fallbacks, fallback) }

// Method registers an RPC method.
func (a *API) Method(method Method) { a.open().Methods = append(a.open().Methods, method) }
