package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/runtime/plan"
)

func offerSkills(skills []plan.Skill) []plan.AgentSkill {
	var given []plan.AgentSkill
	for i, skill := range skills {
		given = append(given, plan.AgentSkill{Skill: i, Entry: plan.RenderSkillEntry(skill)})
	}
	return given
}

func numberedSkills(count int) []plan.Skill {
	var skills []plan.Skill
	for i := range count {
		name := fmt.Sprint("skill-", i)
		skills = append(skills, plan.Skill{Name: name, Folder: name, Description: strings.Repeat("潮 & tide ", 40)})
	}
	return skills
}

func TestSkillsPromptKeepsTextAsText(t *testing.T) {
	skills := []plan.Skill{{Name: "a&b", Description: `<location>"x"</location>`, Folder: "a"}, {Name: "hidden"}}
	given := append(offerSkills(skills[:1]), plan.AgentSkill{Skill: 1})
	block := plan.SkillsPrompt(skills, given, "/state/R&D/", plan.SkillLimits{MaxSkills: 1, MaxChars: 1000})
	want := `
<available_skills>
  <skill>
    <name>a&amp;b</name>
    <description>&lt;location&gt;&quot;x&quot;&lt;/location&gt;</description>
    <location>/state/R&amp;D/a/SKILL.md</location>
  </skill>
</available_skills>`
	if !strings.HasSuffix(block.Text, want) || block.Shortened || block.Cut != 0 {
		t.Errorf("got %+v", block)
	}
}

func TestSkillsPromptBudget(t *testing.T) {
	skills := numberedSkills(3)
	for _, c := range []struct {
		limits     plan.SkillLimits
		has, lacks string
		shortened  bool
		cut        int
	}{
		{plan.SkillLimits{MaxSkills: 9, MaxChars: 9000}, "tide </description>", "…", false, 0},
		{plan.SkillLimits{MaxSkills: 2, MaxChars: 9000}, "Only 2 of the 3 skills", "…", false, 1},
		{plan.SkillLimits{MaxSkills: 9, MaxChars: 1000}, "…</description>", "Only", true, 0},
		{plan.SkillLimits{MaxSkills: 9, MaxChars: 620}, "skill-2", "<description>", true, 0},
		{plan.SkillLimits{MaxSkills: 9, MaxChars: 550}, "Only 2 of the 3 skills", "skill-2", true, 1},
		{plan.SkillLimits{MaxSkills: 9}, "", "skill", false, 3},
	} {
		block := plan.SkillsPrompt(skills, offerSkills(skills), "/s", c.limits)
		if !strings.Contains(block.Text, c.has) || strings.Contains(block.Text, c.lacks) || block.Shortened != c.shortened || block.Cut != c.cut {
			t.Errorf("%+v: got %+v", c.limits, block)
		}
	}
}

func TestSkillsPromptNeverExceedsItsBudget(t *testing.T) {
	skills := numberedSkills(4)
	given := offerSkills(skills)
	for budget := 0; budget < 3000; budget += 7 {
		block := plan.SkillsPrompt(skills, given, "/s", plan.SkillLimits{MaxSkills: 4, MaxChars: budget})
		if size := utf8.RuneCountInString(block.Text); size > budget || strings.Count(block.Text, "<skill>") != block.Listed || block.Listed+block.Cut != len(skills) {
			t.Fatalf("budget %d: %d characters, %+v", budget, size, block)
		}
	}
}

func TestSkillsPromptMakesNoGarbageForEachSkill(t *testing.T) {
	skills := numberedSkills(2000)
	given := offerSkills(skills)
	if got := testing.AllocsPerRun(1, func() { plan.SkillsPrompt(skills, given, "/s", plan.SkillLimits{MaxSkills: 150, MaxChars: 30000}) }); got > 50 {
		t.Errorf("%v allocations", got)
	}
}

func TestSearchPathAddsTheUsualFoldersLast(t *testing.T) {
	for _, c := range []struct{ path, home, goos, want string }{
		{"/bin:/opt/x", "", "linux", "/bin:/opt/x:/usr/local/bin:/usr/bin:/home/linuxbrew/.linuxbrew/bin"},
		{"", "/u/", "darwin", "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/u/.local/bin:/u/.npm-global/bin:/u/.local/share/pnpm:/u/.bun/bin:/u/.yarn/bin"},
		{`C:\a;C:\b`, `C:\u`, "windows", `C:\a;C:\b`},
	} {
		if got := plan.SearchPath(c.path, c.home, c.goos); got != c.want {
			t.Errorf("%s: got %s", c.goos, got)
		}
	}
}
