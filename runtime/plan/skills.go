package plan

import (
	"fmt"
	"sort"
	"strings"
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
	// Cut names the skills that did not fit.
	Cut []string
}

const (
	skillsOpening = "Skills are instructions for particular jobs. When one fits the request, read the file at its location first, and follow it.\n" +
		"In that file, relative paths and {baseDir} stand for the folder that holds it.\n"
	skillsShortened = "Descriptions are shortened or absent here, to save room.\n"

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
		"    <location>" + escapeXML(skill.Folder) + "/SKILL.md</location>\n  </skill>\n"
}

// SkillsPrompt joins the given skills' entries, with their locations under dir.
// Over budget, descriptions shrink, then go, and then the list is cut at its end.
func SkillsPrompt(skills []Skill, given []AgentSkill, dir string, limits SkillLimits) SkillsBlock {
	c := skillCatalog{skills: skills, location: "<location>" + escapeXML(strings.TrimRight(dir, `/\`)) + "/"}
	for _, skill := range given {
		if skill.Entry != "" {
			c.offered = append(c.offered, skill)
		}
	}
	count := min(len(c.offered), max(limits.MaxSkills, 0))
	block := SkillsBlock{Text: c.render(count, wholeDescriptions)}
	if utf8.RuneCountInString(block.Text) > limits.MaxChars {
		var spare int
		count, spare = c.countWithoutDescriptions(count, limits.MaxChars)
		length := c.descriptionLength(count, spare)
		block = SkillsBlock{Text: c.render(count, length), Shortened: count > 0}
	}
	for _, skill := range c.offered[count:] {
		block.Cut = append(block.Cut, skills[skill.Skill].Name)
	}
	return block
}

const wholeDescriptions = -1

type skillCatalog struct {
	skills  []Skill
	offered []AgentSkill
	// location opens an entry's <location> element, up to the skill's own folder.
	location string
}

// render lists the first count skills, with descriptions of at most length characters.
func (c skillCatalog) render(count, length int) string {
	if count == 0 {
		return ""
	}
	opening, closing := c.frame(count, length)
	var text strings.Builder
	text.WriteString(opening)
	for i := range count {
		text.WriteString(c.entry(i, length))
	}
	text.WriteString(closing)
	return text.String()
}

func (c skillCatalog) frame(count, length int) (opening, closing string) {
	opening = skillsOpening
	if length != wholeDescriptions {
		opening += skillsShortened
	}
	if count < len(c.offered) {
		opening += fmt.Sprintf("Only %d of the %d skills fit in this list.\n", count, len(c.offered))
	}
	return opening + "\n<available_skills>\n", "</available_skills>"
}

func (c skillCatalog) entry(i, length int) string {
	entry := c.offered[i].Entry
	if length != wholeDescriptions {
		skill := c.skills[c.offered[i].Skill]
		skill.Description = shortenDescription(skill.Description, length)
		entry = RenderSkillEntry(skill)
	}
	// Names and descriptions are escaped, so this is the element itself.
	return strings.Replace(entry, "<location>", c.location, 1)
}

// countWithoutDescriptions returns how many of the first most skills fit as
// names and locations, and how many characters that leaves.
func (c skillCatalog) countWithoutDescriptions(most, maxChars int) (count, spare int) {
	for i, used := 0, 0; i < most && used <= maxChars; i++ {
		used += utf8.RuneCountInString(c.entry(i, 0))
		if opening, closing := c.frame(i+1, 0); len(opening)+used+len(closing) <= maxChars {
			count, spare = i+1, maxChars-len(opening)-used-len(closing)
		}
	}
	return count, spare
}

// descriptionLength returns the greatest length at which count descriptions fit in spare characters, or 0.
func (c skillCatalog) descriptionLength(count, spare int) int {
	if spare -= count * len(descriptionOpening+descriptionClosing); spare < 0 {
		return 0
	}
	tooLong := sort.Search(longestDescription+1, func(length int) bool {
		size := 0
		for i := 0; i < count && size <= spare; i++ {
			size += utf8.RuneCountInString(escapeXML(shortenDescription(c.skills[c.offered[i].Skill].Description, length)))
		}
		return size > spare
	})
	if tooLong <= shortestDescription {
		return 0
	}
	return tooLong - 1
}

// shortenDescription puts a description on one line of at most length characters.
func shortenDescription(description string, length int) string {
	if length == 0 {
		return ""
	}
	short := make([]rune, 0, length+2)
	for word := range strings.FieldsSeq(description) {
		if len(short) > 0 {
			short = append(short, ' ')
		}
		for _, r := range word {
			if short = append(short, r); len(short) > length {
				return strings.TrimRight(string(short[:length-1]), " ") + "…"
			}
		}
	}
	return string(short)
}

func escapeXML(text string) string {
	for _, pair := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&quot;"}, {"'", "&apos;"}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}
