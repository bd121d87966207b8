package gateway

import (
	"context"

	"github.com/openclaw-go/openclaw/runtime/plugin"
)

// CheckStore opens the store, and has it test itself for damage if it can.
func (g *Gateway) CheckStore(ctx context.Context) error {
	if err := g.Open(ctx); err != nil {
		return err
	}
	if checker, can := g.parts.Load().store.(plugin.StoreChecker); can {
		return checker.Check(ctx)
	}
	return nil
}
