package agenttools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabkeel/vfs"
)

const (
	// The limits of the Agent Skills specification.
	maxNameChars        = 64
	maxDescriptionChars = 1024

	maxSkills         = 500
	maxSkillListBytes = 32 << 10
)

// Skill is a folder with a SKILL.md.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Path is that of its SKILL.md.
	Path string `json:"path"`
	// Problem says what is wrong with it. It may be usable all the same.
	Problem string `json:"problem,omitempty"`

	file vfs.Path
	// shadowed says that an earlier skill has its name.
	shadowed bool
}

// FindSkills lists the skills on disk and in the agent store, the broken ones
// too. Of two with one name, the first counts.
func FindSkills(view *vfs.View) []Skill {
	view = view.Unstaged()
	skills := []Skill{}
	for _, root := range []vfs.Path{
		{Store: vfs.Workspace, Name: ".agents/skills"}, {Store: vfs.Workspace, Name: ".claude/skills"}, {Store: vfs.Agent, Name: "skills"},
	} {
		root, err := locate(view, vfs.Path{Store: root.Store, Name: "."}, root.Name)
		var entries []fs.DirEntry
		if err == nil {
			entries, err = view.ReadDir(root)
		}
		if err != nil && !absent(err) && !errors.Is(err, fs.ErrPermission) {
			skills = append(skills, Skill{Name: root.String(), Path: root.String(), Problem: err.Error(), file: root})
		}
		for _, entry := range entries {
			if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			if len(skills) >= maxSkills {
				problem := fmt.Sprintf("there are more than %d skills, and the rest were not read", maxSkills)
				return append(skills, Skill{Name: root.String(), Path: root.String(), Problem: problem, file: root})
			}
			if skill, visible := readSkill(view, root.Join(entry.Name())); visible {
				skills = addSkill(skills, skill)
			}
		}
	}
	return skills
}

// addSkill lets no broken skill hide a usable one.
func addSkill(skills []Skill, skill Skill) []Skill {
	if at := indexOfSkill(skills, skill.Name); at >= 0 {
		if skills[at].Description == "" && skill.Description != "" {
			skills[at].shadowed = true
		} else {
			skill.shadowed, skill.Problem = true, skills[at].Path+" has the same name, and is used instead"
		}
	}
	return append(skills, skill)
}

func indexOfSkill(skills []Skill, name string) int {
	return slices.IndexFunc(skills, func(skill Skill) bool { return !skill.shadowed && strings.EqualFold(skill.Name, name) })
}

func readSkill(view *vfs.View, folder vfs.Path) (skill Skill, visible bool) {
	file, err := locate(view, folder, "SKILL.md")
	if errors.Is(err, fs.ErrPermission) {
		return skill, false
	}
	skill = Skill{Name: view.Compose(folder.Base()), Path: file.String(), file: file}
	document, _, err := readText(view, file)
	var fields frontMatter
	if err == nil {
		fields, _, err = splitFrontMatter(document)
	}
	switch {
	case absent(err):
		skill.Problem = "its folder has no SKILL.md"
	case err != nil:
		skill.Problem = err.Error()
	default:
		skill.describe(view.Compose(fields.line("name")), fields.line("description"))
	}
	return skill, true
}

// describe holds a skill to the specification, and keeps it usable where it can.
func (s *Skill) describe(name, description string) {
	var problems []string
	switch {
	case name == "":
		problems = append(problems, "it has no name, so its folder's is used")
	case !validName(name):
		problems = append(problems, "its name is not 1 to 64 lowercase letters, digits and single inner hyphens, so its folder's is used")
	case name != s.Name:
		problems = append(problems, "its name differs from its folder's")
		s.Name = name
	}
	if description == "" {
		problems = append(problems, "it has no description")
	} else if utf8.RuneCountInString(description) > maxDescriptionChars {
		problems = append(problems, "its description is over 1024 characters, and is cut")
		description = string([]rune(description)[:maxDescriptionChars-1]) + "…"
	}
	s.Description, s.Problem = description, strings.Join(problems, "; ")
}

func validName(name string) bool {
	return utf8.RuneCountInString(name) <= maxNameChars && name == strings.ToLower(name) && !strings.Contains("-"+name+"-", "--") &&
		!strings.ContainsFunc(name, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// SkillsPrompt lists names and descriptions within room bytes, or is "".
func SkillsPrompt(skills []Skill, room int) string {
	var lines []string
	for _, skill := range skills {
		if !skill.shadowed {
			lines = append(lines, "- "+skill.Name+": "+cmp.Or(skill.Description, "(not loaded: "+skill.Problem+")"))
		}
	}
	return headed("Skills. When one fits the task, load it with skill first, and follow it:",
		cut(strings.Join(lines, "\n"), min(room, maxSkillListBytes), "skill with an empty name lists every name."))
}
