// Package agent runs one turn of a conversation: it builds the prompt, calls the
// model, runs the tools that the model asks for, and compacts what grows too long.
package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/registry"
	"github.com/openclaw-go/openclaw/runtime/settings"
	"github.com/openclaw-go/openclaw/runtime/toolbox"
	"github.com/openclaw-go/openclaw/schema"
)

// Shared is what all agents of a gateway work with.
type Shared struct {
	Settings *settings.Settings
	Results  plan.Results
	Registry *registry.Registry
	Models   *models.Models
	Tools    *toolbox.Box
	Log      *slog.Logger
}

// Agent is one configured agent on this machine.
type Agent struct {
	ID        string
	Plan      *plan.Agent
	Config    *schema.Agent
	Workspace string
	Zone      *time.Location

	shared *Shared
	// These are worked out on first use, so that the start does not grow with the skills.
	skills       func() []plan.AgentSkill
	skillsPrompt func() string
	environ      func() []string
}

// Roster lists a gateway's agents, the default one first.
type Roster []*Agent

// NewRoster sets up the Plan's agents. A workspaceRoot moves each workspace to a folder under it.
func NewRoster(shared *Shared, workspaceRoot string) (Roster, error) {
	s := shared.Settings
	var roster Roster
	moved := map[string]string{}
	for i := range s.Plan.Agents {
		id := s.Plan.Agents[i].ID
		a := &Agent{ID: id, Plan: &s.Plan.Agents[i], Config: new(s.Config.Agents.Entries[id]), shared: shared}
		a.Workspace = s.Path(a.Config.Workspace)
		if workspaceRoot != "" {
			// Agents that shared a workspace go on sharing one.
			moved[a.Workspace] = cmp.Or(moved[a.Workspace], filepath.Join(workspaceRoot, id))
			a.Workspace = moved[a.Workspace]
		}
		var err error
		if a.Zone, err = plan.ParseTimezone(a.Config.UserTimezone, time.Local); err != nil {
			return nil, fmt.Errorf("userTimezone of the agent %s: %w", id, err)
		}
		a.skills, a.environ = sync.OnceValue(a.eligibleSkills), sync.OnceValue(a.skillEnviron)
		a.skillsPrompt = sync.OnceValue(func() string { return a.renderSkills(a.skills()) })
		roster = append(roster, a)
	}
	return roster, nil
}

// Find returns the agent with an id. "" and "default" mean the default agent.
func (r Roster) Find(id string) (*Agent, error) {
	id = plan.NormalizeAgentID(id)
	if i := slices.IndexFunc(r, func(a *Agent) bool { return a.ID == id }); i >= 0 {
		return r[i], nil
	}
	if id == "" || id == "default" {
		return r[0], nil
	}
	return nil, fmt.Errorf("there is no agent %q; the agents are %s", id, strings.Join(r.IDs(), ", "))
}

// IDs lists the agents' ids.
func (r Roster) IDs() []string {
	ids := make([]string, len(r))
	for i, a := range r {
		ids[i] = a.ID
	}
	return ids
}

// Session finds the agent and the full key for what a caller gave: a full key, the rest of one, or nothing for the main session.
func (r Roster) Session(agentID, key string) (*Agent, string, error) {
	owner, rest, full := plan.SplitSessionKey(key)
	if !full {
		owner, rest = agentID, key
	}
	a, err := r.Find(owner)
	if err != nil {
		return nil, "", err
	}
	if asked, err := r.Find(agentID); agentID != "" && (err != nil || asked != a) {
		return nil, "", fmt.Errorf("the session %s does not belong to the agent %q", key, agentID)
	}
	if rest == "" || rest == "main" {
		return a, a.MainSession(), nil
	}
	return a, "agent:" + a.ID + ":" + rest, nil
}

// MainSession returns the key of the agent's main session.
func (a *Agent) MainSession() string { return plan.MainSessionKey(a.shared.Settings.Config, a.ID) }

// SkillsDir is the folder that the embedded skills are unpacked into.
func SkillsDir(s *settings.Settings) string {
	digest := s.Plan.SkillsDigest
	return s.Own("skills", digest[:min(len(digest), 12)])
}

// Skills returns the agent's skills whose requirements hold on this machine.
func (a *Agent) Skills() []plan.AgentSkill { return a.skills() }

func (a *Agent) eligibleSkills() []plan.AgentSkill {
	return slices.DeleteFunc(slices.Clone(a.Plan.Skills), func(given plan.AgentSkill) bool {
		return a.shared.Results.FirstUnmet(a.shared.Settings.Plan.Skills[given.Skill].Needs) >= 0
	})
}

// skillEnviron adds what the agent's skills declare to the environment of child processes, never over an existing value.
func (a *Agent) skillEnviron() []string {
	s := a.shared.Settings
	added := map[string]string{}
	for _, given := range a.skills() {
		skill := &s.Plan.Skills[given.Skill]
		entry, configured := s.Config.Skills.Entries[skill.Key]
		if !configured && len(skill.Env) == 0 && skill.PrimaryEnv == "" {
			continue
		}
		for _, name := range slices.Concat(skill.Env, slices.Collect(maps.Keys(entry.Env)), []string{skill.PrimaryEnv}) {
			value := cmp.Or(s.Getenv(name), added[name], entry.Env[name])
			if name == skill.PrimaryEnv {
				value = cmp.Or(value, entry.APIKey)
			}
			if name != "" && value != "" && !s.IsGatewayCredential(value) {
				added[name] = value
			}
		}
	}
	environ := s.Environ()
	for name, value := range added {
		environ = append(environ, name+"="+value)
	}
	slices.Sort(environ)
	return slices.Clip(slices.Compact(environ))
}

// Limit fills in where a run may work. Sandboxed, when it is already set, stays so: a spawned run is never freer than its parent.
func (a *Agent) Limit(scope plugin.Scope) (plugin.Scope, error) {
	s, sandbox := a.shared.Settings, a.Config.Sandbox
	scope.AgentID, scope.Workspace, scope.Confined = a.ID, a.Workspace, a.Config.Tools.FS.WorkspaceOnly
	if len(s.Plan.Skills) > 0 {
		scope.ReadOnly = []string{SkillsDir(s)}
	}
	scope.Sandboxed = scope.Sandboxed || sandbox.Mode == "all" || sandbox.Mode == "non-main" && scope.SessionKey != a.MainSession()
	if !scope.Sandboxed {
		scope.Env = a.environ()
		return scope, nil
	}
	scope.Confined, scope.Env = true, sandboxEnviron(s)
	if sandbox.WorkspaceAccess == "rw" {
		return scope, nil
	}
	if sandbox.WorkspaceAccess == "ro" {
		scope.ReadOnly = append(scope.ReadOnly, a.Workspace)
	}
	scope.Workspace = s.Own("sandboxes", map[string]string{
		"shared": "shared", "agent": "agent-" + a.ID, "session": fmt.Sprintf("session-%.8x", sha256.Sum256([]byte(scope.SessionKey))),
	}[cmp.Or(sandbox.Scope, "agent")])
	return scope, os.MkdirAll(scope.Workspace, 0o700)
}

// sandboxEnviron is an allowlist, because the host's variables can hold credentials that the config never names.
func sandboxEnviron(s *settings.Settings) (environ []string) {
	for _, name := range []string{"LANG", "LC_ALL", "PATH", "TERM", "TZ"} {
		if value := s.Getenv(name); value != "" {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}

// Ask calls the agent's model once, with no tools.
func (a *Agent) Ask(ctx context.Context, chain []string, system string, messages []plugin.Message) (plugin.Message, error) {
	reply, _, err := a.shared.Models.Complete(ctx, models.Call{
		Agent: a.Config, Chain: chain,
		Request: func(models.Model) plugin.ModelRequest { return plugin.ModelRequest{System: system, Messages: messages} },
	})
	return reply, err
}

// Tools returns the tools of a run.
func (a *Agent) Tools(ctx context.Context, scope plugin.Scope, situation plan.Situation) *toolbox.Set {
	situation.Owner, situation.Sandboxed = scope.Owner, scope.Sandboxed
	return a.shared.Tools.Gather(ctx, a.Plan, scope, situation)
}
