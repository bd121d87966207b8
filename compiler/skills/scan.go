package skills

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/compiler/internal/parallel"
	"github.com/openclaw-go/openclaw/compiler/source"
)

// How deep skills may lie below a root. An extra folder may be a whole repository, so it is searched less deep.
const (
	maxGroupDepth = 6
	maxExtraDepth = 2
)

// folder is a place that may hold a skill, or a group of them.
type folder struct {
	dir, real string
	depth     int

	skill  *Skill
	broken *Broken
}

type scanner struct {
	*resolver
	root *root
	// listed holds the real path of each group, which ends a loop of links.
	listed         map[string]bool
	found          []*folder
	tooMany, below []string
}

// scan finds a root's skills, a level of folders at a time.
func (r *resolver) scan(id rootID) *root {
	s := &scanner{resolver: r, root: &root{rootID: id}, listed: map[string]bool{}}
	if _, err := r.Files.Lstat(id.dir); err != nil {
		if errors.Is(err, fs.ErrPermission) || id.plugin != "" {
			s.unreadable(id.dir, err)
		}
		return s.root
	}
	var err error
	if s.root.real, err = r.Files.Real(id.dir); err != nil {
		s.unreadable(id.dir, err)
		return s.root
	}
	for level := []*folder{{dir: id.dir, real: s.root.real}}; len(level) > 0; {
		parallel.Each(level, s.load)
		var next []*folder
		for _, f := range level {
			next = append(next, s.visit(f)...)
		}
		level = next
	}
	s.collect()
	return s.root
}

func (s *scanner) unreadable(dir string, err error) {
	s.diags.Warnf(diag.Unreadable, diag.WholeFile(s.Files.Display(dir)), "no skills come from this folder: %s", source.Cause(err))
}

// load reads a folder's SKILL.md, if it has one. It runs in parallel, and changes only the folder.
func (s *scanner) load(f *folder) {
	name := f.dir + "/" + FileName
	info, err := s.Files.Lstat(name)
	if err != nil {
		return
	}
	file := s.Files.Display(name)
	refuse := func(cause, help string) {
		f.broken = &Broken{Name: path.Base(f.dir), Reason: diag.Because(diag.WholeFile(file), "%s", cause), Help: help}
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		if _, cause, help := s.follow(name, f.real, s.root.real); cause != "" {
			refuse(cause, help)
			return
		}
		if info, err = s.Files.Stat(name); err != nil {
			refuse(source.Cause(err), "")
			return
		}
	}
	text, err := s.Files.ReadKnownText(name, info, int64(s.Config.Skills.Limits.MaxSkillFileBytes))
	if _, large := errors.AsType[*source.TooLargeError](err); large {
		refuse(err.Error(), "move reference text into files beside it, or raise skills.limits.maxSkillFileBytes")
	} else if err != nil {
		refuse(source.Cause(err), "")
	} else if f.skill, f.broken = parseSkill(f.dir, file, text); f.skill != nil {
		f.skill.Source, f.skill.Plugin, f.skill.root, f.skill.real = s.root.source, s.root.plugin, s.root, f.real
	}
}

// visit records a skill, or returns the folders of a group. Nothing below a skill is searched.
func (s *scanner) visit(f *folder) []*folder {
	if f.skill == nil && f.broken == nil {
		return s.children(f)
	}
	s.found = append(s.found, f)
	if f.dir != s.root.dir {
		return nil
	}
	if s.root.source != SourceExtra {
		s.diags.Warnf(diag.SkillFile, diag.WholeFile(s.Files.Display(f.dir+"/"+FileName)), "this file makes its whole root one skill, so the folders beside it are not searched").
			WithHelp("move it into a folder of its own")
	}
	// A repository may be a skill and hold more.
	if info, err := s.Files.Lstat(f.dir + "/skills"); err == nil && info.IsDir() {
		return []*folder{{dir: f.dir + "/skills", real: f.real + "/skills"}}
	}
	return nil
}

func (s *scanner) children(group *folder) []*folder {
	limit := s.Config.Skills.Limits.MaxCandidatesPerRoot
	if s.listed[group.real] {
		return nil
	}
	if len(s.listed)/maxGroupDepth >= limit {
		s.tooMany = append(s.tooMany, group.dir)
		return nil
	}
	s.listed[group.real] = true
	entries, err := s.Files.ReadDir(group.dir)
	if err != nil {
		s.unreadable(group.dir, err)
	}
	var children []*folder
	for _, entry := range entries {
		switch child := s.child(group, entry); {
		case child == nil:
		case child.depth > s.maxDepth(child.dir):
			s.below = append(s.below, child.dir)
		case len(children) >= limit:
			s.tooMany = append(s.tooMany, child.dir)
		default:
			children = append(children, child)
		}
	}
	return children
}

func (s *scanner) maxDepth(dir string) int {
	if s.root.source != SourceExtra || s.root.deep || path.Base(s.root.dir) == "skills" || strings.HasPrefix(dir, s.root.dir+"/skills/") {
		return maxGroupDepth
	}
	return maxExtraDepth
}

// child returns the folder that an entry is or leads to, or nil.
func (s *scanner) child(group *folder, entry fs.DirEntry) *folder {
	name := entry.Name()
	if strings.HasPrefix(name, ".") || name == "node_modules" {
		return nil
	}
	child := &folder{dir: group.dir + "/" + name, real: group.real + "/" + name, depth: group.depth + 1}
	if name == "skills" && group.dir == s.root.dir {
		child.depth = 0
	}
	switch {
	case entry.IsDir():
		return child
	case isMisnamed(name):
		s.root.broken = append(s.root.broken, &Broken{
			Name:   path.Base(group.dir),
			Reason: diag.Because(diag.WholeFile(s.Files.Display(child.dir)), "its file is called %s, and only %s is read", name, FileName),
			Help:   "rename the file to " + FileName,
		})
	case group.dir == s.root.dir && s.root.source != SourceExtra && s.isLooseSkill(child.dir):
		s.diags.Warnf(diag.SkillFile, diag.WholeFile(s.Files.Display(child.dir)), "%s looks like a skill, and is not read: a skill is a folder", name).
			WithHelp("move it to %s/%s", strings.TrimSuffix(name, ".md"), FileName)
	case entry.Type()&fs.ModeSymlink != 0 && !s.Files.IsFile(child.dir):
		return s.linked(child)
	}
	return nil
}

// isLooseSkill tells a skill that was saved as NAME.md from a README.
func (s *scanner) isLooseSkill(name string) bool {
	if path.Ext(name) != ".md" {
		return false
	}
	text, err := s.Files.ReadText(name, int64(s.Config.Skills.Limits.MaxSkillFileBytes))
	if err != nil {
		return false
	}
	skill, _ := parseSkill(strings.TrimSuffix(name, ".md"), s.Files.Display(name), text)
	return skill != nil
}

func isMisnamed(name string) bool {
	return name != FileName && (strings.EqualFold(name, FileName) || strings.EqualFold(name, FileName+".txt"))
}

func (s *scanner) linked(child *folder) *folder {
	inside := s.root.real
	if s.root.source == SourceManaged || s.root.source == SourcePersonal {
		inside = "/" // installers link skills into these two from anywhere
	}
	real, cause, help := s.follow(child.dir, inside)
	if cause != "" {
		s.diags.Warnf(diag.SkillLink, diag.WholeFile(s.Files.Display(child.dir)), "%q is not searched for skills: %s", path.Base(child.dir), cause).WithHelp("%s", help)
		return nil
	}
	child.real = real
	return child
}

// collect fills the root, and says what the limits left out.
func (s *scanner) collect() {
	limits := s.Config.Skills.Limits
	slices.SortFunc(s.found, func(a, b *folder) int { return compareNames(a.dir[len(s.root.dir):], b.dir[len(s.root.dir):]) })
	var surplus []string
	for _, f := range s.found {
		switch {
		case f.broken != nil:
			s.root.broken = append(s.root.broken, f.broken)
		case len(s.root.skills) < limits.MaxSkillsLoadedPerSource:
			s.root.skills = append(s.root.skills, f.skill)
		default:
			surplus = append(surplus, f.dir)
		}
	}
	s.overLimit(s.tooMany, "maxCandidatesPerRoot", limits.MaxCandidatesPerRoot, "not searched")
	s.overLimit(surplus, "maxSkillsLoadedPerSource", limits.MaxSkillsLoadedPerSource, "left out")
	if len(s.below) > 0 {
		s.diags.Notef(diag.SkillLimit, diag.WholeFile(s.Files.Display(s.root.dir)), "folders more than %d deep are not searched for skills: %s", s.maxDepth(s.below[0]), s.someOf(s.below))
	}
}

func (s *scanner) overLimit(dirs []string, key string, limit int, fate string) {
	if len(dirs) > 0 {
		s.diags.Warnf(diag.SkillLimit, diag.WholeFile(s.Files.Display(s.root.dir)), "this root is over its limit of %d, so these are %s: %s", limit, fate, s.someOf(dirs)).
			WithPath("skills.limits."+key).WithHelp("raise skills.limits.%s", key)
	}
}

func (s *scanner) someOf(dirs []string) string {
	names := make([]string, len(dirs))
	for i, dir := range dirs {
		names[i], _ = source.Within(s.root.dir, dir)
	}
	return someOf(names)
}
