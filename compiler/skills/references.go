package skills

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/openclaw-go/openclaw/compiler/diag"
	"github.com/openclaw-go/openclaw/runtime/plan"
)

// Reference is a file that a skill's body names.
type Reference struct {
	// Path is relative to the skill's folder.
	Path  string   `json:"path"`
	Pos   diag.Pos `json:"at"`
	Found bool     `json:"found"`
}

// referencePattern matches {baseDir}/x, a Markdown link, and a file in one of the customary folders.
var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	const name = `[\pL\pN_./@+-]`
	return regexp.MustCompile(`\{baseDir\}/(` + name + `+)` +
		`|\]\(([^()\s]+)(?:\s+"[^"]*")?\)` +
		`|(?:^|[\s"'(=` + "`" + `])((?:\./)?(?:scripts|references|assets)/` + name + `+\.\w+)`)
})

// references lists each path once, at its first mention.
func (s *Skill) references() []Reference {
	references, seen := []Reference{}, map[string]bool{}
	number, fenced := s.bodyLine-1, false
	for line := range strings.Lines(s.body) {
		number++
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		}
		for _, match := range referencePattern().FindAllStringSubmatchIndex(line, -1) {
			start, end := max(match[2], match[4], match[6]), max(match[3], match[5], match[7])
			name := strings.TrimRight(line[start:end], ".")
			if isLink := match[4] >= 0; isLink {
				name = linkedFile(name, fenced || strings.Count(line[:start], "`")%2 == 1)
			} else if end < len(line) && strings.IndexByte("*<{$[", line[end]) >= 0 {
				continue // a pattern or placeholder goes on from here
			}
			if name = path.Clean(name); name != "." && !seen[name] {
				seen[name] = true
				pos := diag.Pos{File: s.Pos.File, Line: number, Column: 1 + utf8.RuneCountInString(line[:start])}
				references = append(references, Reference{Path: name, Pos: pos})
			}
		}
	}
	return references
}

// linkedFile returns the file that a link leads to, or "" for an address, an anchor or a sample.
func linkedFile(target string, inCode bool) string {
	target = strings.TrimPrefix(target, "{baseDir}/")
	address, err := url.Parse(target)
	if err != nil || inCode || address.Scheme != "" || strings.ContainsAny(target, "{}<>$*~") || path.IsAbs(target) || !strings.ContainsAny(address.Path, "./") {
		return ""
	}
	return address.Path
}

// checkReferences warns of each file that the body names and the model would not find.
func (r *resolver) checkReferences(s *Skill, files []plan.File) []Reference {
	references := s.references()
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	for i, reference := range references {
		name := reference.Path
		_, err := r.Files.Stat(path.Join(s.Dir, name))
		at, isFile := slices.BinarySearch(names, name)
		switch {
		case err != nil:
			r.diags.Warnf(diag.SkillFile, reference.Pos, "the body refers to %s, which the skill's folder lacks", name).Suggest(name, names)
		case isFile && isScript(files[at].Data) && !files[at].Executable && s.startsCommand(reference):
			references[i].Found = true
			r.diags.Warnf(diag.SkillFile, reference.Pos, "the body runs %s, which is not executable", name).WithHelp("run chmod +x on it")
		case isFile, strings.HasPrefix(name, "../"), r.Files.IsDir(path.Join(s.Dir, name)):
			references[i].Found = true
		default:
			r.diags.Warnf(diag.SkillFile, reference.Pos, "the body refers to %s, which is not embedded", name).Suggest(name, names)
		}
	}
	return references
}

// startsCommand reports whether a reference is used as a program: it is the first word of its line,
// or of inline code that has arguments or follows the word "run".
func (s *Skill) startsCommand(reference Reference) bool {
	line := []rune(strings.Split(s.body, "\n")[reference.Pos.Line-s.bodyLine])
	before := strings.TrimRight(strings.TrimSuffix(string(line[:reference.Pos.Column-1]), "{baseDir}/"), " \t$\"'")
	prose, opens := strings.CutSuffix(before, "`")
	if !opens || strings.Count(prose, "`")%2 == 1 {
		return before == ""
	}
	code, _, _ := strings.Cut(string(line[reference.Pos.Column-1:]), "`")
	return len(strings.Fields(code)) > 1 || strings.HasSuffix(" "+strings.ToLower(strings.TrimRight(prose, " :")), " run")
}
