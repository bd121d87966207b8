package lock

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/compiler/resolve"
	"github.com/openclaw-go/openclaw/compiler/skills"
	"github.com/openclaw-go/openclaw/compiler/source"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// GoSources lists the files that a build takes for the Go plugin in a folder.
// It maps the path of each, in source's form, to its name under its module's path.
type GoSources func(id, dir string) map[string]string

// Project is what there is to lock.
type Project struct {
	Files   *source.Files
	Agents  []*resolve.Agent
	Plugins *plugins.Result
	Skills  *skills.Result
	// GoSources may be nil. The Go files in a plugin's own folder then stand for its code.
	GoSources GoSources
	// Bundles has the TypeScript plugins that were bundled for Plan, by id@origin.
	Bundles map[string]*plan.Bundle
	Plan    *plan.Plan
}

// Contents lists what goes into a binary, given the Plan and the files that are embedded with it.
func (p Project) Contents(complete *plan.Plan, files []plan.File) plan.Contents {
	var contents plan.Contents
	byFolder := map[string]plan.Part{}
	for _, skill := range complete.Skills {
		byFolder[skill.Folder] = plan.Part{Name: skill.Name, Origin: skill.Source, Digest: skill.Digest, Files: map[string]plan.FileDigest{}}
		contents.Skills = append(contents.Skills, byFolder[skill.Folder])
	}
	for _, file := range files {
		if inSkills, ok := source.Within(plan.SkillsFolder, file.Name); ok {
			folder, name, _ := strings.Cut(inSkills, "/")
			byFolder[folder].Files[name] = plan.DigestOf(file)
		}
	}
	for _, agent := range p.Agents {
		contents.Workspaces = append(contents.Workspaces, partOf(agent.ID, agent.Instructions))
	}
	for _, plugin := range p.Plugins.Linked {
		part := p.pluginEntry(plugin, nil, map[string]string{}).Part
		part.Origin, part.Hosts = string(plugin.Origin), plugin.Manifest.Hosts
		contents.Plugins = append(contents.Plugins, part)
	}
	return contents
}

func partOf(name string, files []plan.File) plan.Part {
	part, sum := plan.Part{Name: name, Files: map[string]plan.FileDigest{}}, sha256.New()
	for _, file := range files {
		part.Files[file.Name] = plan.DigestOf(file)
	}
	for _, name := range slices.Sorted(maps.Keys(part.Files)) {
		_, _ = fmt.Fprintf(sum, "%s\x00%s\n", name, part.Files[name])
	}
	part.Digest = fmt.Sprintf("%x", sum.Sum(nil))
	return part
}

// outside stands for the place of a folder that is not in the project, which differs from builder to builder.
const outside = "<outside>/"

func (p Project) placeOf(dir string) string {
	if shown := p.Files.Display(dir); shown != ".." && !strings.HasPrefix(shown, "../") && !path.IsAbs(shown) {
		return shown
	}
	return outside + path.Base(dir)
}
