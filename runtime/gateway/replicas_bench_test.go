package gateway_test

import (
	"fmt"
	"strings"
	"testing"

	gt "github.com/openclaw-go/openclaw/cmd/openclaw/gatewaytest"
	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/records"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// BenchmarkBacklog works off 1,000 inputs, spread over more or fewer sessions. Each starts
// a new transcript, so that only the number of inputs that wait in its session differs.
func BenchmarkBacklog(b *testing.B) {
	const inputs = 1000
	server := postgrestest.Start(b)
	payload := records.Encode(turns.Input{Trigger: plugin.TriggerMessage, Text: strings.Repeat("word ", 40), Origin: turns.Operator(), Fresh: true})
	for _, store := range []string{"sqlite", "postgres"} {
		for _, depth := range []int{1, 100, 1000} {
			b.Run(fmt.Sprintf("%s/%d in a session", store, depth), func(b *testing.B) {
				project := config(`agents: {defaults: {maxConcurrent: 1}}`)
				if store == "postgres" {
					project = onPostgreSQL(project, server.Database(b))
				}
				g, made := gt.Start(b, project), 0
				for b.Loop() {
					var backlog plugin.Change
					for range inputs {
						lane := fmt.Sprint("agent:main:", made/depth)
						backlog.Enqueue = append(backlog.Enqueue, plugin.Event{Queue: turns.MainQueue, Lane: lane, Key: fmt.Sprint(made), Payload: payload})
						made++
					}
					if err := g.Store().Commit(b.Context(), backlog); err != nil {
						b.Fatal(err)
					}
					g.Ask("wakes the worker, and comes last", "agent:main:last")
				}
				if calls := len(g.Model.Requests()); calls < made {
					b.Fatalf("%d of %d inputs were answered", calls, made)
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(made), "ms/turn")
			})
		}
	}
}
