package methods

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/plugin"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/schema"
)

// inventory is what the binary holds, and why.
type inventory struct {
	Version string       `json:"version"`
	Target  plan.Target  `json:"target"`
	Plugins []heldPlugin `json:"plugins"`
	Skills  []heldSkill  `json:"skills"`
	Agents  []heldAgent  `json:"agents"`
	Tools   []heldTool   `json:"tools"`
}

type heldPlugin struct {
	ID      string `json:"id"`
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	Origin  string `json:"origin"`
	// State is loaded, skipped or failed, and Problem says why for the last two.
	State    string          `json:"state"`
	Problem  string          `json:"problem,omitempty"`
	Why      string          `json:"why"`
	Contract schema.Contract `json:"contract"`
}

type heldSkill struct {
	Name         string        `json:"name"`
	Description  string        `json:"description"`
	Source       string        `json:"source"`
	Eligible     bool          `json:"eligible"`
	Requirements []requirement `json:"requirements"`
	Agents       []string      `json:"agents"`
}

type requirement struct {
	Needs string `json:"needs"`
	Met   bool   `json:"met"`
}

type heldAgent struct {
	ID        string   `json:"id"`
	Name      string   `json:"name,omitempty"`
	Model     string   `json:"model"`
	Workspace string   `json:"workspace"`
	Skills    []string `json:"skills"`
	Tools     []string `json:"tools"`
}

type heldTool struct {
	Name       string   `json:"name"`
	Plugin     string   `json:"plugin"`
	Permission string   `json:"permission"`
	Agents     []string `json:"agents"`
}

func (s *Service) inventory(context.Context, rpc.None) (inventory, error) {
	p := s.Settings.Plan
	held := inventory{Version: s.Version, Target: p.Target, Skills: make([]heldSkill, len(p.Skills)), Tools: s.heldTools()}
	for i := range p.Plugins {
		held.Plugins = append(held.Plugins, s.heldPlugin(&p.Plugins[i]))
	}
	for i, skill := range p.Skills {
		held.Skills[i] = heldSkill{skill.Name, skill.Description, skill.Source, s.Results.FirstUnmet(skill.Needs) < 0, []requirement{}, []string{}}
		for _, test := range skill.Needs {
			held.Skills[i].Requirements = append(held.Skills[i].Requirements, requirement{p.Tests[test].String(), s.Results.Passed(test)})
		}
	}
	for _, a := range s.Roster {
		entry := heldAgent{a.ID, a.Config.Name, a.Config.Model.Primary, a.Workspace, []string{}, append([]string{}, a.Plan.Tools...)}
		for _, given := range a.Plan.Skills {
			held.Skills[given.Skill].Agents = append(held.Skills[given.Skill].Agents, a.ID)
		}
		for _, given := range a.Skills() {
			entry.Skills = append(entry.Skills, p.Skills[given.Skill].Name)
		}
		held.Agents = append(held.Agents, entry)
	}
	return held, nil
}

func (s *Service) heldTools() []heldTool {
	held := []heldTool{}
	for _, facts := range s.declaredTools() {
		tool := heldTool{facts.Name, cmp.Or(facts.Plugin, "gateway"), cmp.Or(facts.Permission, string(plugin.PermissionExecute)), []string{}}
		for _, a := range s.Roster {
			_, refused := plan.StaticPolicy(s.Settings.Config, a.ID).Refusal(facts)
			if slices.Contains(a.Plan.Tools, facts.Name) || strings.Contains(facts.Name, "*") && !refused {
				tool.Agents = append(tool.Agents, a.ID)
			}
		}
		held = append(held, tool)
	}
	return held
}

// declaredTools includes the names that factories declare, which may hold a *.
func (s *Service) declaredTools() (declared []plan.Tool) {
	for _, tool := range s.Registry.Tools {
		declared = append(declared, tool.Facts)
	}
	for _, factory := range s.Registry.Factories {
		declared = append(declared, factory.Facts...)
	}
	slices.SortFunc(declared, func(a, b plan.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return declared
}

func (s *Service) heldPlugin(p *plan.Plugin) heldPlugin {
	held := heldPlugin{ID: p.ID, Name: p.Name, Version: p.Version, Origin: p.Origin, State: "loaded", Why: s.whyLinked(p), Contract: p.Contract}
	if unmet := s.Results.FirstUnmet(p.Needs); unmet >= 0 {
		held.State, held.Problem = "skipped", "it needs "+s.Settings.Plan.Tests[unmet].String()
	} else if cause, failed := s.Registry.Failures()[p.ID]; failed {
		held.State, held.Problem = "failed", cause
	}
	return held
}

// whyLinked reads the reason off the config, in the order of what needs a plugin most.
func (s *Service) whyLinked(p *plan.Plugin) string {
	config := s.Settings.Config
	slots := config.Plugins.Slots
	if slot := map[string]string{slots.Store: "store", slots.Memory: "memory", slots.ContextEngine: "contextEngine"}[p.ID]; slot != "" {
		return "it holds the " + slot + " slot"
	}
	if p.ID == plan.WebPagePlugin {
		return "gateway.controlUi.enabled is true"
	}
	for _, channel := range p.Contract.Channels {
		if config.Channels[channel] != nil {
			return "channels." + channel + " is configured"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(config.Models.Providers)) {
		if slices.Contains(p.Contract.Providers, config.Models.Providers[name].API) {
			return "it speaks to the model provider " + name
		}
	}
	for _, a := range s.Roster {
		if used := slices.DeleteFunc(slices.Clone(p.Contract.Contracts.Tools), func(name string) bool { return !slices.Contains(a.Plan.Tools, name) }); len(used) > 0 {
			return "the agent " + a.ID + " may use " + strings.Join(used, ", ")
		}
	}
	return "it is enabled"
}
