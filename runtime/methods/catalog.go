package methods

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/openclaw-go/openclaw/runtime/agent"
	"github.com/openclaw-go/openclaw/runtime/models"
	"github.com/openclaw-go/openclaw/runtime/plan"
	"github.com/openclaw-go/openclaw/runtime/rpc"
	"github.com/openclaw-go/openclaw/schema"
)

type agentList struct {
	DefaultID string       `json:"defaultId"`
	MainKey   string       `json:"mainKey"`
	Scope     string       `json:"scope"`
	Agents    []agentEntry `json:"agents"`
}

type agentEntry struct {
	ID        string               `json:"id"`
	Name      string               `json:"name,omitempty"`
	Identity  schema.AgentIdentity `json:"identity,omitzero"`
	Workspace string               `json:"workspace"`
	Model     schema.ModelChoice   `json:"model"`
}

// SessionScope is OpenClaw's word for sessions that are kept apart by who writes.
const SessionScope = "per-sender"

func (s *Service) listAgents(context.Context, rpc.None) (agentList, error) {
	list := agentList{DefaultID: s.Roster[0].ID, MainKey: s.Settings.Config.Session.MainKey, Scope: SessionScope}
	for _, a := range s.Roster {
		list.Agents = append(list.Agents, agentEntry{a.ID, a.Config.Name, a.Config.Identity, a.Workspace, a.Config.Model})
	}
	return list, nil
}

type modelList struct {
	Models []modelEntry `json:"models"`
}

type modelEntry struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	Provider      string `json:"provider"`
	Alias         string `json:"alias,omitempty"`
	ContextWindow int    `json:"contextWindow,omitempty"`
	Reasoning     bool   `json:"reasoning"`
	Available     bool   `json:"available"`
}

func (s *Service) listModels(_ context.Context, target Target) (modelList, error) {
	a, _, err := s.Roster.Session(target.AgentID, target.SessionKey)
	if err != nil {
		return modelList{}, err
	}
	list := modelList{Models: []modelEntry{}}
	for _, ref := range models.Offered(a.Config) {
		model, unusable := s.Models.Resolve(ref, a.Config)
		choice := choiceOf(ref)
		list.Models = append(list.Models, modelEntry{
			ID: choice.Model, Name: choice.Model, Provider: choice.ModelProvider, Alias: a.Config.Models[ref].Alias,
			ContextWindow: model.ContextWindow, Reasoning: model.Reasoning, Available: unusable == nil,
		})
	}
	return list, nil
}

type configSnapshot struct {
	Path     string          `json:"path"`
	Exists   bool            `json:"exists"`
	Raw      string          `json:"raw"`
	Parsed   json.RawMessage `json:"parsed"`
	Config   json.RawMessage `json:"config"`
	Valid    bool            `json:"valid"`
	Hash     string          `json:"hash"`
	Issues   []string        `json:"issues"`
	Warnings []string        `json:"warnings"`
}

// config shows the Plan's config, in which every secret is still a ${NAME} reference. It has no file, and so no path.
func (s *Service) config(context.Context, rpc.None) (configSnapshot, error) {
	raw, err := json.MarshalIndent(s.Settings.Plan.Config, "", "  ")
	return configSnapshot{
		Exists: true, Raw: string(raw), Parsed: raw, Config: raw, Valid: true,
		Hash: fmt.Sprintf("%x", sha256.Sum256(raw)), Issues: []string{}, Warnings: []string{},
	}, err
}

type skillReport struct {
	WorkspaceDir     string       `json:"workspaceDir"`
	ManagedSkillsDir string       `json:"managedSkillsDir"`
	AgentID          string       `json:"agentId"`
	AgentSkillFilter []string     `json:"agentSkillFilter,omitzero"`
	Skills           []skillEntry `json:"skills"`
}

type skillEntry struct {
	Name               string       `json:"name"`
	Description        string       `json:"description"`
	Source             string       `json:"source"`
	Bundled            bool         `json:"bundled"`
	FilePath           string       `json:"filePath"`
	BaseDir            string       `json:"baseDir"`
	SkillKey           string       `json:"skillKey"`
	PrimaryEnv         string       `json:"primaryEnv,omitempty"`
	Disabled           bool         `json:"disabled"`
	BlockedByAllowlist bool         `json:"blockedByAllowlist"`
	Eligible           bool         `json:"eligible"`
	ModelVisible       bool         `json:"modelVisible"`
	UserInvocable      bool         `json:"userInvocable"`
	Requirements       requirements `json:"requirements"`
	Missing            requirements `json:"missing"`
	ConfigChecks       [0]string    `json:"configChecks"`
	Install            [0]string    `json:"install"`
}

// requirements has no config or os entries, since the compiler has decided those.
type requirements struct {
	Bins    []string  `json:"bins"`
	AnyBins []string  `json:"anyBins"`
	Env     []string  `json:"env"`
	Config  [0]string `json:"config"`
	OS      [0]string `json:"os"`
}

func (s *Service) requirementsOf(needs []int) requirements {
	r := requirements{Bins: []string{}, AnyBins: []string{}, Env: []string{}}
	for _, index := range needs {
		switch test := s.Settings.Plan.Tests[index]; {
		case test.Kind == plan.TestEnv:
			r.Env = append(r.Env, test.AnyOf...)
		case len(test.AnyOf) > 1:
			r.AnyBins = append(r.AnyBins, test.AnyOf...)
		default:
			r.Bins = append(r.Bins, test.AnyOf...)
		}
	}
	return r
}

func (s *Service) skillStatus(_ context.Context, target Target) (skillReport, error) {
	a, _, err := s.Roster.Session(target.AgentID, target.SessionKey)
	if err != nil {
		return skillReport{}, err
	}
	report := skillReport{a.Workspace, agent.SkillsDir(s.Settings), a.ID, a.Config.Skills, []skillEntry{}}
	for _, given := range a.Plan.Skills {
		skill := s.Settings.Plan.Skills[given.Skill]
		folder := filepath.Join(report.ManagedSkillsDir, skill.Folder)
		unmet := slices.DeleteFunc(slices.Clone(skill.Needs), s.Results.Passed)
		report.Skills = append(report.Skills, skillEntry{
			Name: skill.Name, Description: skill.Description, Source: skill.Source, Bundled: skill.Source == "openclaw-bundled",
			FilePath: filepath.Join(folder, "SKILL.md"), BaseDir: folder, SkillKey: cmp.Or(skill.Key, skill.Name), PrimaryEnv: skill.PrimaryEnv,
			Eligible: len(unmet) == 0, ModelVisible: len(unmet) == 0 && given.Entry != "", UserInvocable: given.Command != "",
			Requirements: s.requirementsOf(skill.Needs), Missing: s.requirementsOf(unmet),
		})
	}
	return report, nil
}
