package gateway

import (
	"context"
	"time"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/turns"
)

// measure connects the runs and the queues to the meter.
func (g *Gateway) measure(p *parts) {
	p.runner.Observers = append(p.runner.Observers, g.measureRun)
	g.meter.SetLevels(func(ctx context.Context) (plugin.Levels, error) {
		levels, err := p.runner.Levels(ctx)
		levels.Sockets = p.hub.Count()
		return levels, err
	})
}

// measureRun leaves another replica's run to that replica, so that a sum over all counts it once.
func (g *Gateway) measureRun(progress turns.Progress) {
	input := progress.Input
	if !g.meter.Observed() || progress.Remote || input.Edit != nil {
		return
	}
	m := plugin.Measurement{Channel: input.Origin.Chat.Channel, Trigger: input.Trigger, Outcome: "ok"}
	m.Agent, _, _ = plan.SplitSessionKey(progress.SessionKey)
	switch progress.Stage {
	case turns.StageStart:
		m.Activity, m.Name, m.Duration = plugin.ActivityWait, progress.Queue, max(0, progress.Began.Sub(progress.Created))
	case turns.StageEnd:
		m.Activity, m.Duration, m.Provider, m.Model = plugin.ActivityRun, time.Since(progress.Began), progress.Provider, progress.Model
		m.Outcome, m.Reason, m.Usage = string(progress.Outcome.Status), string(progress.Outcome.Failure), progress.Outcome.Usage
	default:
		return
	}
	g.meter.Record(m)
}
