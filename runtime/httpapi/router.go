package httpapi

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/openclaw-go/openclaw/runtime/memory"
	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Router serves routes that each state their auth. The gateway's own and the plugins' are alike to it.
type Router struct {
	Guard   *Guard
	Proxies Proxies
	// Socket, unless nil, takes WebSocket upgrades, except those to a route that is not the web page's.
	Socket    http.Handler
	Routes    []plugin.Route
	Fallbacks []plugin.Fallback

	bodyBytes atomic.Int64
}

func (router *Router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	memory.GrowStack()
	w.Header().Set("X-Content-Type-Options", "nosniff")
	r = router.Proxies.attach(r)
	defer router.limitBody(w, r)()
	// With dot segments, a path could enter by an open prefix and name something behind auth.
	if clean := path.Clean(r.URL.Path); clean != r.URL.Path && clean != strings.TrimSuffix(r.URL.Path, "/") {
		WriteError(w, http.StatusBadRequest, "invalid_request_error", "The path is not in its plain form.")
		return
	}
	i := plugin.BestRoute(router.Routes, r.URL.Path)
	if router.Socket != nil && strings.EqualFold(r.Header.Get("Upgrade"), "websocket") && (i < 0 || router.isPage(router.Routes[i])) {
		router.Socket.ServeHTTP(w, r)
		return
	}
	if i >= 0 {
		if route := router.Routes[i]; route.Auth == plugin.AuthPlugin || router.Guard.Admit(w, r) {
			route.Handler(w, r)
		}
		return
	}
	if !router.fallBack(w, r) {
		WriteError(w, http.StatusNotFound, "not_found", "There is nothing at this path.")
	}
}

// fallBack reports whether a request has been answered, by a fallback or with a refusal.
func (router *Router) fallBack(w http.ResponseWriter, r *http.Request) bool {
	var open, guarded, last []plugin.Fallback
	for _, fallback := range router.Fallbacks {
		switch {
		case fallback.Auth != plugin.AuthPlugin:
			guarded = append(guarded, fallback)
		case fallback.Last:
			last = append(last, fallback)
		default:
			open = append(open, fallback)
		}
	}
	// A caller with no token would be refused before the last ones had their turn.
	if scheme, _, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && len(guarded) > 0 {
		guarded = append(guarded, last...)
	} else {
		open = append(open, last...)
	}
	handles := func(fallback plugin.Fallback) bool { return fallback.Handle(w, r) }
	return slices.ContainsFunc(open, handles) || len(guarded) > 0 && (!router.Guard.Admit(w, r) || slices.ContainsFunc(guarded, handles))
}

func (router *Router) isPage(route plugin.Route) bool {
	name := strings.Trim(route.Path, "/")
	return name == "" || name == strings.Trim(router.Guard.Browsers.BasePath, "/")
}
