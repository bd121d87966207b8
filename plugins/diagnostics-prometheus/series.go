package prometheus

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	// maxSeries bounds the label sets of all metrics together. A histogram's counts once.
	maxSeries    = 2048
	longestLabel = 120
)

type labels = prometheus.Labels

// series makes each metric at its first use, and refuses label sets beyond the bound.
type series struct {
	registry *prometheus.Registry
	dropped  prometheus.Counter

	mu         sync.Mutex
	known      map[string]bool
	counters   map[string]*prometheus.CounterVec
	histograms map[string]*prometheus.HistogramVec
}

func newSeries() *series {
	return &series{
		registry: prometheus.NewRegistry(),
		dropped: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "openclaw_prometheus_series_dropped_total", Help: "Observations refused for the limit on series.",
		}),
		known: map[string]bool{}, counters: map[string]*prometheus.CounterVec{}, histograms: map[string]*prometheus.HistogramVec{},
	}
}

// admit cleans the labels, and reports whether there is room for them.
func (s *series) admit(name string, set labels) bool {
	for key, value := range set {
		if !isPlain(value) {
			set[key] = "unknown"
		}
	}
	key := name + fmt.Sprint(set)
	if !s.known[key] && len(s.known) >= maxSeries {
		s.dropped.Inc()
		return false
	}
	s.known[key] = true
	return true
}

// isPlain is false for what looks like prose or a session's key.
func isPlain(value string) bool {
	odd := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_.:/-", r)
	}
	return value != "" && len(value) <= longestLabel && !strings.HasPrefix(value, "agent:") && !strings.ContainsFunc(value, odd)
}

func (s *series) add(name, help string, set labels, amount int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if amount <= 0 || !s.admit(name, set) {
		return
	}
	if s.counters[name] == nil {
		s.counters[name] = prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, slices.Collect(maps.Keys(set)))
		s.registry.MustRegister(s.counters[name])
	}
	s.counters[name].With(set).Add(float64(amount))
}

func (s *series) observe(name, help string, set labels, value float64, buckets []float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.admit(name, set) {
		return
	}
	if s.histograms[name] == nil {
		s.histograms[name] = prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, slices.Collect(maps.Keys(set)))
		s.registry.MustRegister(s.histograms[name])
	}
	s.histograms[name].With(set).Observe(value)
}

func (s *series) count(name, help string, set labels) { s.add(name, help, set, 1) }

func (s *series) time(name, help string, set labels, took time.Duration) {
	s.observe(name, help, set, took.Seconds(), []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600})
}
