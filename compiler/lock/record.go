package lock

import (
	"fmt"
	"maps"
	"path"

	"github.com/openclaw-go/openclaw/compiler/plugins"
	"github.com/openclaw-go/openclaw/compiler/skills"
	"github.com/openclaw-go/openclaw/compiler/source"
)

// Record returns the lockfile of the project as it is now, with no release of Go.
// It lists all that the project can see, used or not, so that one lockfile serves
// every target. From previous, which may be nil, it keeps what files cannot tell.
func (p Project) Record(version string, previous *File) *File {
	f := &File{
		Format: plainFormat, Compiler: Compiler{Version: version, Digest: p.runtimeDigest()},
		Skills: map[string]Entry{}, Plugins: map[string]Entry{}, Workspaces: map[string]Entry{}, Modules: p.compilerModules(),
	}
	var roots []skills.PluginRoot
	for _, plugin := range p.Plugins.Winners() {
		entry := p.pluginEntry(plugin, previous, f.Modules)
		if f.Plugins[p.freePlace(plugin.Dir, f.Plugins)] = entry; entry.Registered != nil {
			f.Format = Format
		}
		for _, dir := range plugin.SkillDirs() {
			roots = append(roots, skills.PluginRoot{Plugin: plugin.ID, Dir: dir})
		}
	}
	p.recordSkills(f, p.Skills.Found(roots), previous)
	for _, agent := range p.Agents {
		f.Workspaces[agent.ID] = Entry{Folder: p.placeOf(agent.Dir), Part: partOf(agent.ID, agent.Instructions), dir: agent.Dir}
	}
	return f
}

// pluginEntry also adds the Go modules that the plugin requires.
func (p Project) pluginEntry(plugin *plugins.Plugin, previous *File, modules map[string]string) Entry {
	if plugin.Language == plugins.TypeScript {
		return p.scriptEntry(plugin, previous.plugin(p.placeOf(plugin.Dir), plugin.ID))
	}
	names := p.pluginFiles(plugin)
	files := p.read(names)
	addPluginModules(files, modules)
	return Entry{Part: pluginPart(plugin, files), dir: plugin.Dir, paths: names}
}

// recordSkills also tells the build the execute bits of previous, which a Windows drive does not keep.
func (p Project) recordSkills(f *File, found []*skills.Skill, previous *File) {
	var locked map[string]Entry
	if previous != nil {
		locked = previous.Skills
	}
	places, executable := make([]string, len(found)), map[string]bool{}
	for i, skill := range found {
		places[i] = p.freePlace(skill.Dir, f.Skills)
		f.Skills[places[i]] = Entry{}
		if _, bundled := source.Within(source.Bundled, skill.Dir); bundled {
			continue
		}
		for name, digest := range locked[places[i]].Files {
			_, executable[path.Join(skill.Dir, name)] = digest.Split()
		}
	}
	p.Skills.Input.Executable = executable
	for i, part := range p.Skills.Digests(found) {
		f.Skills[places[i]] = Entry{Part: part, From: locked[places[i]].From, dir: found[i].Dir}
	}
}

// freePlace numbers the folders outside the project that have one name.
func (p Project) freePlace(dir string, taken map[string]Entry) string {
	place := p.placeOf(dir)
	for n := 2; ; n++ {
		if _, ok := taken[place]; !ok {
			return place
		}
		place = fmt.Sprintf("%s#%d", p.placeOf(dir), n)
	}
}

// WithSkill returns the lockfile with one skill as current has it. Any other drift stays in sight.
func (f *File) WithSkill(current *File, dir string, from Source) (*File, bool) {
	next := *f
	next.Skills = map[string]Entry{}
	maps.Copy(next.Skills, f.Skills)
	for place, entry := range current.Skills {
		if entry.dir == dir {
			entry.From = &from
			next.Skills[place] = entry
			return &next, true
		}
	}
	return nil, false
}
