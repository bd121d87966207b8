package webhooks

import (
	"net/http"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// measured reports each request of a handler to the meter.
func measured(meter *plugin.Meter, name string, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		began, answer := time.Now(), &statusWriter{ResponseWriter: w}
		handler(answer, r)
		measurement := plugin.Measurement{Activity: plugin.ActivityWebhook, Name: name, Outcome: "ok", Duration: time.Since(began)}
		if answer.status >= http.StatusBadRequest {
			measurement.Outcome = "error"
		}
		meter.Record(measurement)
	}
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
