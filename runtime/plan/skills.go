package plan

import (
	"bytes"
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SkillLimits is the budget of the skills in a prompt. Zero allows none.
type SkillLimits struct {
	MaxSkills int
	// MaxChars counts the whole block, in characters.
	MaxChars int
}

// SkillsBlock is the part of a system prompt that offers skills.
type SkillsBlock struct {
	// Text is empty when no skill is offered.
	Text string
	// Shortened says that descriptions were shortened or left out.
	Shortened bool
	// Listed counts the skills that it offers, and Cut those after them that did not fit.
	Listed, Cut int
}

const (
	skillsOpening = "Skills are instructions for particular jobs. When one fits the request, read the file at its location first, and follow it.\n" +
		"In that file, relative paths and {baseDir} stand for the folder that holds it.\n"
	skillsShortened = "Descriptions are shortened or absent here, to save room.\n"
	skillsClosing   = "</available_skills>"

	locationOpening = "    <location>"

	descriptionOpening, descriptionClosing = "    <description>", "</description>\n"
	// The bounds of a shortened description.
	shortestDescription, longestDescription = 4, 220
)

// RenderSkillEntry returns a skill's <skill> element, with a location relative to the skills folder.
func RenderSkillEntry(skill Skill) string {
	opening, closing := descriptionOpening, descriptionClosing
	if skill.Description == "" {
		opening, closing = "", ""
	}
	return "  <skill>\n    <name>" + escapeXML(skill.Name) + "</name>\n" + opening + escapeXML(skill.Description) + closing +
		locationOpening + escapeXML(skill.Folder) + "/SKILL.md</location>\n  </skill>\n"
}

// SkillsPrompt joins the given skills' entries, with their locations under dir.
// Over budget, descriptions shrink, then go, and then the list is cut at its end.
func SkillsPrompt(skills []Skill, given []AgentSkill, dir string, limits SkillLimits) SkillsBlock {
	c := &skillCatalog{skills: skills, dir: escapeXML(strings.TrimRight(dir, `/\`)) + "/"}
	for _, skill := range given {
		if skill.Entry == "" {
			continue
		}
		if c.offered++; len(c.first) < limits.MaxSkills {
			c.first = append(c.first, skill)
		}
	}
	count, length := len(c.first), wholeDescriptions
	if c.wholeSize() > limits.MaxChars {
		var spare int
		count, spare = c.countWithoutDescriptions(limits.MaxChars)
		length = c.descriptionLength(count, spare)
	}
	return SkillsBlock{Text: c.render(count, length), Shortened: count > 0 && length != wholeDescriptions, Listed: count, Cut: c.offered - count}
}

const wholeDescriptions = -1

// skillCatalog measures before it writes, and in buffers that it reuses: its garbage would stay in an idle gateway.
type skillCatalog struct {
	skills []Skill
	// first are those of the offered skills that the limit on their number lets in.
	first   []AgentSkill
	offered int
	dir     string

	entryBuffer, descriptionBuffer []byte
}

// render lists the first count skills, with descriptions of at most length characters.
func (c *skillCatalog) render(count, length int) string {
	if count == 0 {
		return ""
	}
	opening := c.opening(count, length)
	size := len(opening) + len(skillsClosing)
	for i := range count {
		size += len(c.entry(i, length))
	}
	var text strings.Builder
	text.Grow(size)
	text.WriteString(opening)
	for i := range count {
		text.Write(c.entry(i, length))
	}
	text.WriteString(skillsClosing)
	return text.String()
}

func (c *skillCatalog) opening(count, length int) string {
	var shortened, cut string
	if length != wholeDescriptions {
		shortened = skillsShortened
	}
	if count < c.offered {
		cut = fmt.Sprintf("Only %d of the %d skills fit in this list.\n", count, c.offered)
	}
	return skillsOpening + shortened + cut + "\n<available_skills>\n"
}

// entry is valid until the next call.
func (c *skillCatalog) entry(i, length int) []byte {
	// Names and descriptions are escaped, so these are the elements themselves.
	head, location, _ := strings.Cut(c.first[i].Entry, locationOpening)
	text := c.entryBuffer[:0]
	if length == wholeDescriptions {
		text = append(text, head...)
	} else {
		head, _, _ = strings.Cut(head, descriptionOpening)
		text = append(text, head...)
		if description := c.description(i, length); len(description) > 0 {
			text = append(appendEscaped(append(text, descriptionOpening...), description), descriptionClosing...)
		}
	}
	c.entryBuffer = append(append(append(text, locationOpening...), c.dir...), location...)
	return c.entryBuffer
}

func (c *skillCatalog) wholeSize() int {
	size := len(c.opening(len(c.first), wholeDescriptions)) + len(skillsClosing)
	for i := range c.first {
		size += countCharacters(c.entry(i, wholeDescriptions))
	}
	return size
}

// countWithoutDescriptions returns how many skills fit as names and locations, and how many characters that leaves.
func (c *skillCatalog) countWithoutDescriptions(maxChars int) (count, spare int) {
	sizes := make([]int, len(c.first)+1)
	for i := range c.first {
		sizes[i+1] = sizes[i] + countCharacters(c.entry(i, 0))
	}
	for count = len(c.first); count > 0; count-- {
		if spare = maxChars - sizes[count] - len(skillsClosing); spare > 0 {
			if spare -= len(c.opening(count, 0)); spare >= 0 {
				return count, spare
			}
		}
	}
	return 0, 0
}

// descriptionLength returns the greatest length at which count descriptions fit in spare characters, or 0.
func (c *skillCatalog) descriptionLength(count, spare int) int {
	if spare -= count * len(descriptionOpening+descriptionClosing); spare < 0 {
		return 0
	}
	tooLong := sort.Search(longestDescription+1, func(length int) bool {
		size := 0
		for i := 0; i < count && size <= spare; i++ {
			c.entryBuffer = appendEscaped(c.entryBuffer[:0], c.description(i, length))
			size += countCharacters(c.entryBuffer)
		}
		return size > spare
	})
	if tooLong <= shortestDescription {
		return 0
	}
	return tooLong - 1
}

// description is a skill's, on one line of at most length characters. It is valid until the next call.
func (c *skillCatalog) description(i, length int) []byte {
	if length == 0 {
		return nil
	}
	short, characters, fitting, gap := c.descriptionBuffer[:0], 0, 0, false
	add := func(r rune) {
		if short, characters = utf8.AppendRune(short, r), characters+1; characters < length {
			fitting = len(short)
		}
	}
	for _, r := range c.skills[c.first[i].Skill].Description {
		if unicode.IsSpace(r) {
			gap = characters > 0
			continue
		}
		if gap {
			add(' ')
		}
		if add(r); characters > length {
			short = append(bytes.TrimRight(short[:fitting], " "), "…"...)
			break
		}
		gap = false
	}
	c.descriptionBuffer = short
	return short
}

// countCharacters is utf8.RuneCount without the copy that it makes of all but ASCII.
func countCharacters(text []byte) (count int) {
	for ; len(text) > 0; count++ {
		_, size := utf8.DecodeRune(text)
		text = text[size:]
	}
	return count
}

func escapeXML(text string) string {
	if !strings.ContainsAny(text, `&<>"'`) {
		return text
	}
	return string(appendEscaped(make([]byte, 0, len(text)+len(text)/4), []byte(text)))
}

func appendEscaped(to, text []byte) []byte {
	for _, b := range text {
		if i := strings.IndexByte(`&<>"'`, b); i >= 0 {
			to = append(to, [...]string{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"}[i]...)
		} else {
			to = append(to, b)
		}
	}
	return to
}
