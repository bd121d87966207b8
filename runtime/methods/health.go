package methods

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
)

type health struct {
	OK         bool  `json:"ok"`
	Time       int64 `json:"ts"`
	DurationMs int64 `json:"durationMs"`
	*healthDetails
}

type healthDetails struct {
	Plugins struct {
		Loaded []string      `json:"loaded"`
		Errors []pluginError `json:"errors"`
	} `json:"plugins"`
	channelSummary
	HeartbeatSeconds int64          `json:"heartbeatSeconds"`
	DefaultAgentID   string         `json:"defaultAgentId"`
	Agents           []agentHealth  `json:"agents"`
	Sessions         recentSessions `json:"sessions"`
}

type pluginError struct {
	ID        string `json:"id"`
	Origin    string `json:"origin"`
	Activated bool   `json:"activated"`
	Error     string `json:"error"`
}

type agentHealth struct {
	AgentID   string         `json:"agentId"`
	Name      string         `json:"name,omitempty"`
	IsDefault bool           `json:"isDefault"`
	Heartbeat heartbeatPlan  `json:"heartbeat"`
	Sessions  recentSessions `json:"sessions"`
}

type heartbeatPlan struct {
	AgentID     string `json:"agentId,omitempty"`
	Enabled     bool   `json:"enabled"`
	Every       string `json:"every"`
	EveryMs     *int64 `json:"everyMs"`
	Prompt      string `json:"prompt"`
	Target      string `json:"target"`
	AckMaxChars int    `json:"ackMaxChars"`
}

type recentSessions struct {
	Path   string          `json:"path"`
	Count  int             `json:"count"`
	Recent []recentSession `json:"recent"`
}

type recentSession struct {
	Key       string `json:"key"`
	UpdatedAt int64  `json:"updatedAt"`
	Age       int64  `json:"age"`
}

// health answers any client, since some use it as a probe, but shows the details only to one that may read.
func (s *Service) health(ctx context.Context, _ rpc.None) (health, error) {
	if !rpc.CallerOf(ctx).Scopes.Has(rpc.Read) {
		return health{OK: true, Time: time.Now().UnixMilli()}, nil
	}
	return s.fullHealth(ctx)
}

func (s *Service) fullHealth(ctx context.Context) (health, error) {
	began := time.Now()
	details := &healthDetails{channelSummary: s.channelStates("").channelSummary, DefaultAgentID: s.Roster[0].ID}
	details.Plugins.Loaded, details.Plugins.Errors = s.Registry.Loaded, []pluginError{}
	failures := s.Registry.Failures()
	for _, p := range s.Settings.Plan.Plugins {
		if cause, failed := failures[p.ID]; failed {
			details.Plugins.Errors = append(details.Plugins.Errors, pluginError{p.ID, p.Origin, true, cause})
		}
	}
	for i, a := range s.Roster {
		sessions, err := s.recentSessions(ctx, a.ID)
		if err != nil {
			return health{}, rpc.Unavailable(err)
		}
		details.Agents = append(details.Agents, agentHealth{a.ID, a.Config.Name, i == 0, heartbeatPlanOf(a), sessions})
	}
	details.Sessions, details.HeartbeatSeconds = details.Agents[0].Sessions, *cmp.Or(details.Agents[0].Heartbeat.EveryMs, new(int64))/1000
	return health{OK: true, Time: began.UnixMilli(), DurationMs: time.Since(began).Milliseconds(), healthDetails: details}, nil
}

func heartbeatPlanOf(a *agent.Agent) heartbeatPlan {
	if config := a.Config.Heartbeat; config != nil {
		if every, _ := plan.ParseDuration(config.Every); every > 0 {
			return heartbeatPlan{"", true, config.Every, new(every.Milliseconds()), config.Prompt, config.Target, config.AckMaxChars}
		}
	}
	return heartbeatPlan{Every: "disabled", Target: "none"}
}

func (s *Service) recentSessions(ctx context.Context, agentID string) (recentSessions, error) {
	const shown = 5
	filter := plugin.SessionFilter{AgentID: agentID}
	counter, counts := s.Store.(plugin.SessionCounter)
	if counts {
		filter.Limit = shown
	}
	stored, err := s.Store.Sessions(ctx, filter)
	sessions := recentSessions{Path: s.Settings.Own(), Count: len(stored), Recent: []recentSession{}}
	if counts && err == nil && len(stored) == shown {
		sessions.Count, err = counter.CountSessions(ctx, agentID)
	}
	for _, found := range stored[:min(len(stored), shown)] {
		sessions.Recent = append(sessions.Recent, recentSession{found.Key, found.Updated.UnixMilli(), time.Since(found.Updated).Milliseconds()})
	}
	return sessions, err
}

// Status answers the method status.
type Status struct {
	OK       bool     `json:"ok"`
	Running  bool     `json:"running"`
	Version  string   `json:"runtimeVersion"`
	PID      int      `json:"pid"`
	UptimeMs int64    `json:"uptimeMs"`
	Agents   []string `json:"agents"`
	Plugins  []string `json:"plugins"`
	// Failing holds the cause for each plugin or channel account that is not working.
	Failing   map[string]string `json:"failing"`
	Parked    int               `json:"parked"`
	Heartbeat struct {
		DefaultAgentID string          `json:"defaultAgentId"`
		Agents         []heartbeatPlan `json:"agents"`
	} `json:"heartbeat"`
	ChannelSummary []string `json:"channelSummary"`
	// QueuedSystemEvents is always empty: a system event goes straight into its session.
	QueuedSystemEvents []string       `json:"queuedSystemEvents"`
	DegradedPlugins    []string       `json:"degradedPlugins"`
	Sessions           recentSessions `json:"sessions"`
	// SharedStore says that there may be other replicas, of which Running tells nothing.
	SharedStore bool `json:"sharedStore,omitempty"`
}

func (s *Service) status(ctx context.Context, _ rpc.None) (Status, error) {
	parked, parkedErr := s.Store.Events(ctx, plugin.EventFilter{State: plugin.EventParked})
	sessions, err := s.recentSessions(ctx, "")
	failing := s.Registry.Failures()
	status := Status{
		OK: len(failing) == 0, Running: s.Ready(), Version: s.Version, PID: os.Getpid(), UptimeMs: time.Since(s.Started).Milliseconds(),
		Agents: s.Roster.IDs(), Plugins: s.Registry.Loaded, Failing: failing, Parked: len(parked), Sessions: sessions,
		ChannelSummary: []string{}, QueuedSystemEvents: []string{}, DegradedPlugins: append([]string{}, slices.Sorted(maps.Keys(failing))...),
	}
	_, status.SharedStore = s.Store.(plugin.SharedStore)
	status.Heartbeat.DefaultAgentID = s.Roster[0].ID
	for _, a := range s.Roster {
		heartbeat := heartbeatPlanOf(a)
		heartbeat.AgentID = a.ID
		status.Heartbeat.Agents = append(status.Heartbeat.Agents, heartbeat)
	}
	states := s.channelStates("")
	for _, id := range states.Order {
		for _, account := range states.Accounts[id] {
			status.ChannelSummary = append(status.ChannelSummary, id+"/"+account.AccountID+": "+cmp.Or(account.LastError, "configured"))
		}
	}
	return status, cmp.Or(parkedErr, err)
}
