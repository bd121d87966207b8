package skills

import (
	"path"
	"slices"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// typicalSkillsDir stands for the target's folder of unpacked skills, whose length counts in the prompt.
const typicalSkillsDir = "/home/openclaw/.openclaw/compiled/skills/0123456789ab"

// embed turns the decisions into the Plan's skills.
func (r *resolver) embed(result *Result) {
	places := map[*Skill]int{}
	var needs [][]int
	for _, agent := range result.Agents {
		for _, d := range agent.Decisions {
			if _, known := places[d.Skill]; d.Included && !known {
				places[d.Skill] = len(result.Embedded)
				result.Embedded, needs = append(result.Embedded, d.Skill), append(needs, r.Tests.Add(d.Verdict.Deferred))
			}
		}
	}
	result.Skills = slices.Grow(result.Skills, len(result.Embedded))
	for i, folder := range folders(result.Embedded) {
		result.Skills = append(result.Skills, result.Embedded[i].planned(folder, needs[i]))
	}
	entries := make([]string, len(result.Skills))
	for i, skill := range result.Skills {
		if result.Embedded[i].ModelInvocable {
			entries[i] = plan.RenderSkillEntry(skill)
		}
	}
	for _, agent := range result.Agents {
		r.nameCommands(agent.Decisions)
		var given []plan.AgentSkill
		for _, d := range agent.Decisions {
			if place := places[d.Skill]; d.Included {
				given = append(given, plan.AgentSkill{Skill: place, Entry: entries[place], Command: d.Command})
			}
		}
		result.ByAgent[agent.ID] = given
		r.checkBudget(agent.ID, result.Skills, given)
	}
}

func (s *Skill) planned(folder string, needs []int) plan.Skill {
	return plan.Skill{
		Name: s.Name, Description: s.Description, Source: s.Source, Folder: folder, Key: s.Key,
		PrimaryEnv: s.PrimaryEnv, Env: s.Requires.Env, Tool: s.Tool, Needs: needs,
	}
}

// folders keeps each skill's own folder name where it is free, so that ../sibling/ still leads there.
func folders(skills []*Skill) []string {
	taken, names := namer{}, make([]string, len(skills))
	var clashing []int
	for i, skill := range skills {
		if names[i] = folderName(path.Base(skill.Dir)); !taken.claim(names[i]) {
			clashing = append(clashing, i)
		}
	}
	for _, i := range clashing {
		names[i] = taken.numbered(names[i], "-", maxFolderLength)
	}
	return names
}

func (r *resolver) nameCommands(decisions []Decision) {
	taken := make(namer, len(decisions))
	for _, name := range slices.Concat(plan.CoreCommands(), r.ReservedCommands) {
		taken.claim(name)
	}
	for i := range decisions {
		d := &decisions[i]
		if !d.Included || !d.Skill.UserInvocable {
			continue
		}
		wanted := commandName(d.Skill.Name)
		if d.Command = wanted; !taken.claim(wanted) {
			d.Command = taken.numbered(wanted, "_", maxCommandLength)
			r.diags.Notef(diag.SkillCommand, d.Skill.Pos, "the command of skill %q is /%s, because /%s is taken", d.Skill.Name, d.Command, wanted)
		}
	}
}

// checkBudget judges the prompt of a target that passes every deferred test.
func (r *resolver) checkBudget(agentID string, skills []plan.Skill, given []plan.AgentSkill) {
	shared := r.Config.Skills.Limits
	limits := plan.SkillLimits{MaxSkills: shared.MaxSkillsInPrompt, MaxChars: shared.MaxSkillsPromptChars}
	key := []string{"skills", "limits", "maxSkillsPromptChars"}
	if own := r.Config.Agents.Entries[agentID].SkillsLimits.MaxSkillsPromptChars; own != nil {
		limits.MaxChars, key = *own, []string{"agents", "entries", agentID, "skillsLimits", "maxSkillsPromptChars"}
	}
	block := plan.SkillsPrompt(skills, given, typicalSkillsDir, limits)
	var said *diag.Diagnostic
	switch {
	case block.Cut > 0:
		var offered []string
		for _, skill := range given {
			if skill.Entry != "" {
				offered = append(offered, skills[skill.Skill].Name)
			}
		}
		if block.Listed == limits.MaxSkills {
			key = []string{"skills", "limits", "maxSkillsInPrompt"}
		}
		said = r.diags.Warnf(diag.SkillLimit, r.configPos(key), "the prompt of agent %q has room for %d of its %d skills, so the model may never see %s",
			agentID, block.Listed, len(offered), someOf(offered[block.Listed:]))
	case block.Shortened:
		said = r.diags.Notef(diag.SkillLimit, r.configPos(key), "the skills of agent %q take more than %d characters, so its prompt shortens their descriptions", agentID, limits.MaxChars)
	default:
		return
	}
	withKey(said, key).WithHelp("raise %s, or list fewer skills under the agent's skills", said.Path)
}
