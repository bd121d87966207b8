package skills

import (
	"slices"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/parallel"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Found lists every skill in the agents' roots and in the given plugins' folders,
// whether or not an agent gets it. So the target has no say in the list.
func (r *Result) Found(plugins []PluginRoot) []*Skill {
	var found []*Skill
	for _, agent := range r.Agents {
		for _, d := range agent.Decisions {
			found = append(found, d.Skill)
			for _, loser := range d.Losers {
				found = append(found, loser.Skill)
			}
		}
	}
	found = slices.DeleteFunc(found, func(s *Skill) bool { return s.Plugin != "" })
	resolver := newResolver(r.Input, &diag.List{})
	for _, plugin := range plugins {
		found = append(found, resolver.scan(rootID{source: SourceExtra, plugin: plugin.Plugin, dir: plugin.Dir, deep: true}).skills...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(s *Skill) bool {
		repeated := seen[s.Dir]
		seen[s.Dir] = true
		return repeated
	})
}

// Digests reads the files that a build embeds of each skill, on the target that
// takes the most names. It leaves faults in them for [Result.ReadFiles] to report.
func (r *Result) Digests(skills []*Skill) []plan.Part {
	resolver := newResolver(r.Input, &diag.List{})
	resolver.Target.OS = "linux"
	parts, places := make([]plan.Part, len(skills)), make([]int, len(skills))
	for i := range places {
		places[i] = i
	}
	parallel.Each(places, func(i int) {
		files := resolver.readSkill(skills[i], &diag.List{}).files
		parts[i] = plan.Part{Name: skills[i].Name, Digest: digestOf(files), Files: map[string]plan.FileDigest{}}
		for _, file := range files {
			parts[i].Files[file.Name] = plan.DigestOf(file)
		}
	})
	return parts
}

// HoldsCredentials reports whether a file or folder of this name is kept out of every build.
func HoldsCredentials(name string) bool { return isCredential(name) }
