// Package heartbeat gives agents a regular turn in which to look for work.
package heartbeat

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/queue"
	"github.com/openclaw-go/openclaw/runtime/turns"
	"github.com/openclaw-go/openclaw/schema"
)

const (
	checklistFile = "HEARTBEAT.md"
	defaultPrompt = "This is a regular heartbeat, not a message from the user. Look whether anything needs attention now. Do not take up old tasks unasked."
	longestSleep  = time.Minute
	retryPause    = 5 * time.Second
)

// Heartbeat is one agent's.
type Heartbeat struct {
	runner *turns.Runner
	agent  *agent.Agent
	config *schema.Heartbeat
	every  time.Duration
	// start and end are minutes after midnight in zone.
	start, end int
	zone       *time.Location
	ownerChat  plugin.Chat
}

// All returns the heartbeats that the config sets up. ownerChat may be zero.
func All(runner *turns.Runner, ownerChat plugin.Chat) ([]*Heartbeat, error) {
	var all []*Heartbeat
	for _, a := range runner.Roster {
		config := a.Config.Heartbeat
		if config == nil {
			continue
		}
		h := &Heartbeat{runner: runner, agent: a, config: config, ownerChat: ownerChat}
		var faults [4]error
		h.every, faults[0] = plan.ParseDuration(config.Every)
		h.start, faults[1] = plan.ParseClock(cmp.Or(config.ActiveHours.Start, "00:00"))
		h.end, faults[2] = plan.ParseClock(cmp.Or(config.ActiveHours.End, "24:00"))
		h.zone, faults[3] = plan.ParseTimezone(config.ActiveHours.Timezone, a.Zone)
		if err := cmp.Or(faults[:]...); err != nil {
			return nil, fmt.Errorf("the heartbeat of the agent %s: %w", a.ID, err)
		}
		if h.every > 0 {
			all = append(all, h)
		}
	}
	return all, nil
}

// Run beats until ctx ends. Slots are multiples of the interval and name their
// runs, so neither a restart, another replica nor a clock that goes back repeats one.
func (h *Heartbeat) Run(ctx context.Context) {
	clock := h.runner.Clock
	slot := h.slotAfter(clock.Now())
	for pause, failed := time.Duration(0), false; queue.Sleep(ctx, pause); {
		now := clock.Now()
		if now.Before(slot) {
			if slot.Sub(now) > h.every+queue.JumpSlack {
				slot = h.slotAfter(now) // the clock has gone back
			}
			pause = min(slot.Sub(now), longestSleep)
			continue
		}
		// After a jump or an outage, the latest slot stands for all that were missed.
		err := h.beat(ctx, now.Truncate(h.every))
		if err != nil && !failed && ctx.Err() == nil {
			h.runner.Log.Error("cannot queue a heartbeat, and will try again", "agent", h.agent.ID, "error", err)
		}
		if failed, pause = err != nil, retryPause; !failed {
			slot, pause = h.slotAfter(now), 0
		}
	}
}

func (h *Heartbeat) slotAfter(now time.Time) time.Time { return now.Truncate(h.every).Add(h.every) }

func (h *Heartbeat) beat(ctx context.Context, slot time.Time) error {
	checklist, found := h.agent.ReadWorkspaceFile(checklistFile)
	if !h.active(h.runner.Clock.Now()) || found && isBlank(checklist) && h.config.Prompt == "" {
		return nil
	}
	key := h.agent.MainSession()
	if h.config.IsolatedSession {
		key += ":heartbeat"
	}
	if pending, err := h.runner.Pending(ctx, turns.MainQueue, key); err != nil || len(pending) > 0 {
		return err
	}
	text := cmp.Or(h.config.Prompt, defaultPrompt)
	if !isBlank(checklist) {
		text += "\n\nYour " + checklistFile + ":\n" + agent.Shorten(strings.TrimSpace(checklist), h.agent.Config.BootstrapMaxChars)
	}
	input := h.input(text)
	input.Fresh = h.config.IsolatedSession
	_, _, err := h.runner.Submit(ctx, turns.Request{SessionKey: key, RunID: fmt.Sprintf("heartbeat:%s:%d", h.agent.ID, slot.UnixMilli()), Input: input})
	return err
}

// Unscheduled returns the input of a heartbeat that is asked for now, whether or not the agent has regular ones.
// target, unless it is empty, replaces the configured one.
func Unscheduled(a *agent.Agent, ownerChat plugin.Chat, target, reason string) turns.Input {
	config := *cmp.Or(a.Config.Heartbeat, &schema.Heartbeat{Target: "owner"})
	config.Target = cmp.Or(target, config.Target)
	h := &Heartbeat{agent: a, config: &config, ownerChat: ownerChat}
	return h.input(cmp.Or(config.Prompt, defaultPrompt) + "\n\nIt was asked for early: " + reason)
}

func (h *Heartbeat) input(text string) turns.Input {
	input := turns.Input{
		Trigger: plugin.TriggerHeartbeat, Origin: turns.Operator(), AckMaxChars: h.config.AckMaxChars,
		Text:  text + "\n\nIf nothing needs attention, reply with just " + turns.HeartbeatAck + ".",
		Light: h.config.LightContext,
	}
	input.ReplyTo, input.ReplyToLast = h.target()
	if h.config.Model != "" {
		input.Models = []string{h.config.Model}
	}
	return input
}

func (h *Heartbeat) active(now time.Time) bool {
	now = now.In(h.zone)
	minute := now.Hour()*60 + now.Minute()
	if h.start <= h.end {
		return h.start <= minute && minute < h.end
	}
	return h.start <= minute || minute < h.end
}

func (h *Heartbeat) target() (chat plugin.Chat, orLast bool) {
	switch h.config.Target {
	case "none":
		return plugin.Chat{}, false
	case "owner":
		return h.ownerChat, false
	case "last":
		return plugin.Chat{}, true
	}
	return plugin.Chat{Channel: h.config.Target, AccountID: h.config.AccountID, ID: h.config.To}, true
}

// isBlank is true for a checklist with only headings, comments and empty items, which is not worth a model call.
func isBlank(checklist string) bool {
	for before, after, found := strings.Cut(checklist, "<!--"); found; before, after, found = strings.Cut(checklist, "<!--") {
		_, rest, _ := strings.Cut(after, "-->")
		checklist = before + rest
	}
	for line := range strings.Lines(checklist) {
		line = strings.TrimSpace(line)
		heading := strings.HasPrefix(strings.TrimLeft(line, "#")+" ", " ") && strings.HasPrefix(line, "#")
		if !heading && !strings.HasPrefix(line, "```") && strings.Trim(line, "-*+[] ") != "" {
			return false
		}
	}
	return true
}
