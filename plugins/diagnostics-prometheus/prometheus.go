// Package prometheus serves a gateway's metrics, on the route and under the names of OpenClaw's plugin of the same id.
package prometheus

import (
	"context"
	"crypto/rand"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/common/expfmt"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

type exporter struct {
	api    *plugin.API
	series *series
}

// Register adds the route, and listens for what it reports.
func Register(api *plugin.API) error {
	diagnostics := struct{ Enabled bool }{Enabled: true}
	if err := api.Setting("diagnostics", &diagnostics); err != nil {
		return err
	}
	e := &exporter{api: api, series: newSeries()}
	api.Route(plugin.Route{Path: "/api/diagnostics/prometheus", Auth: plugin.AuthGateway, Scope: "operator.read", Handler: e.serve})
	if diagnostics.Enabled {
		api.Service(plugin.Service{ID: "diagnostics-prometheus", Start: e.start})
		api.OnMessageReceived(e.messageReceived)
		api.OnMessageSent(e.messageSent)
		api.OnLLMOutput(e.modelAnswered)
		api.OnAfterToolCall(e.toolCalled)
	}
	return nil
}

func (e *exporter) start(ctx context.Context) error {
	identity := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "openclaw_gateway_build_info", Help: "Is 1, with a label that changes at each start.",
		ConstLabels: prometheus.Labels{"process_instance_id": rand.Text()},
	})
	identity.Set(1)
	e.series.registry.MustRegister(
		identity, e.series.dropped, levels{e.api},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	e.api.Meter().Observe(ctx, e.record)
	return nil
}

func (e *exporter) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "use GET", http.StatusMethodNotAllowed)
		return
	}
	families, err := e.series.registry.Gather()
	if err != nil {
		e.api.Logger.Warn("some metrics are left out", "error", err)
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	for _, family := range withMemory(families) {
		if _, err := expfmt.MetricFamilyToText(w, family); err != nil {
			return // the scraper has gone
		}
	}
}
