package chathttp

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// NotStored returns the status that asks a service to send again a message that the gateway did not take.
func NotStored(err error) int {
	if errors.Is(err, plugin.ErrBusy) {
		return http.StatusTooManyRequests
	}
	return http.StatusServiceUnavailable
}

// Answer ends a webhook's request with a status, and says when to come back if that status asks for it.
func Answer(w http.ResponseWriter, status int) {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", strconv.Itoa(int(plugin.BusyPause.Seconds())))
	}
	w.WriteHeader(status)
}
