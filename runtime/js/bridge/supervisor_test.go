package bridge

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/openclaw-go/openclaw/runtime/js/engine"
)

func TestAVMThatDiesAsItsServiceStartsIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var starts atomic.Int32
		s := newSupervisor(func(context.Context) (*instance, error) {
			starts.Add(1)
			vm, err := engine.New(engine.Options{})
			return &instance{vm: vm}, err
		}, slog.New(slog.DiscardHandler))
		defer s.close()
		in, err := s.get(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		in.close()
		synctest.Wait()
		s.remember(facts{Key: "service s 1"})
		synctest.Wait()
		if starts.Load() != 2 {
			t.Errorf("%d starts, want 2", starts.Load())
		}
	})
}
