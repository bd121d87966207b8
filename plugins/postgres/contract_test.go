package postgres

import (
	"log/slog"
	"testing"

	"github.com/openclaw-go/openclaw/plugins/postgres/postgrestest"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/plugin/storetest"
)

func TestContract(t *testing.T) {
	cluster := postgrestest.Start(t)
	urls := map[string]string{}
	storetest.Run(t, func(t *testing.T, dir string) plugin.Store {
		if urls[dir] == "" {
			urls[dir] = cluster.Database(t)
		}
		s, err := open(t.Context(), config{URL: urls[dir]}, usualTiming(), slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		return s
	})
}
