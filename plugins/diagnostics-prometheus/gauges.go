package prometheus

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// levelsPatience keeps a store that hangs from taking the other metrics with it.
const levelsPatience = 3 * time.Second

// levels collects what the gateway holds at the moment of a scrape.
type levels struct{ api *plugin.API }

// Describe sends nothing, which lets Collect send any metric.
func (levels) Describe(chan<- *prometheus.Desc) {}

func (l levels) Collect(metrics chan<- prometheus.Metric) {
	gauge := func(name, help string, set labels, value int) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, set), prometheus.GaugeValue, float64(value))
	}
	ctx, cancel := context.WithTimeout(context.Background(), levelsPatience)
	defer cancel()
	now, err := l.api.Meter().Levels(ctx)
	if err != nil {
		l.api.Logger.Warn("the sizes of the queues are left out", "error", err)
		now.Pending = nil
	}
	for queue, size := range now.Pending {
		gauge("openclaw_queue_lane_size", "Unfinished inputs, the running ones included.", labels{"lane": spelled(queue)}, size)
	}
	gauge("openclaw_liveness_sessions", "Sessions with a running turn.", labels{"state": "active"}, now.Running)
	gauge("openclaw_gateway_sockets", "Open WebSocket connections.", nil, now.Sockets)
}

// withMemory repeats the library's figures of memory under OpenClaw's name.
func withMemory(families []*dto.MetricFamily) []*dto.MetricFamily {
	kinds := map[string]string{"process_resident_memory_bytes": "rss", "go_memstats_heap_sys_bytes": "heap_total", "go_memstats_heap_alloc_bytes": "heap_used"}
	memory := &dto.MetricFamily{Name: new("openclaw_memory_bytes"), Help: new("Memory of the process."), Type: dto.MetricType_GAUGE.Enum()}
	for _, family := range families {
		if kind := kinds[family.GetName()]; kind != "" {
			memory.Metric = append(memory.Metric, &dto.Metric{Label: []*dto.LabelPair{{Name: new("kind"), Value: &kind}}, Gauge: family.GetMetric()[0].GetGauge()})
		}
	}
	if len(memory.Metric) == 0 {
		return families
	}
	return append(families, memory)
}
