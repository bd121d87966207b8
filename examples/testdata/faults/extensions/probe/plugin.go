// Package probe lets a test do from outside what hooks and faulty plugins do inside a gateway.
package probe

import (
	"log"
	"net/http"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// Register adds a route that stores a hook's input, and one that logs the caller's token and panics with it.
func Register(api *plugin.API) error {
	api.Route(plugin.Route{Path: "/probe/hook", Auth: plugin.AuthGateway, Handler: func(w http.ResponseWriter, r *http.Request) {
		text := r.URL.Query().Get("text")
		input := plugin.Input{SessionKey: "hooked", Text: text, Key: text, ReplyTo: plugin.Chat{Channel: "helpdesk", ID: "hook"}}
		if _, err := api.Runtime.Enqueue(r.Context(), input); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	}})
	api.Route(plugin.Route{Path: "/probe/panic", Auth: plugin.AuthGateway, Handler: func(_ http.ResponseWriter, r *http.Request) {
		log.Print("a library says ", r.Header.Get("Authorization"))
		panic(r.Header.Get("Authorization") + " " + r.URL.RawQuery)
	}})
	return nil
}
