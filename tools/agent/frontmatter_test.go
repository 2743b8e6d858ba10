package agenttools

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs/staging"
	"tabkeel/vfs/text"
	"tabkeel/vfs/vfstest"
)

func skillsIn(t *testing.T, files map[string]string) []Skill {
	t.Helper()
	stores, err := staging.Open(t.Context(), vfstest.New(t, files).Config)
	if err != nil {
		t.Fatal(err)
	}
	return FindSkills(stores.View(t.Context(), nil))
}

func TestEveryWayToWriteADescriptionReadsTheSame(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		style := rapid.SampledFrom([]string{"plain", "below", `"`, "ascii", "'", "|", ">", ">-", "|+", ">2- # note"}).Draw(r, "style")
		pattern := `[a-zé中😀"'#:\\|>-]{1,6}`
		if style == "plain" || style == "below" {
			pattern = `[a-zé中][a-z😀"'#:\\|>-]{0,5}`
		}
		var written strings.Builder
		words := rapid.SliceOfN(rapid.StringMatching(pattern), 1, 8).Draw(r, "words")
		for i, word := range words {
			if i > 0 {
				written.WriteString(rapid.SampledFrom([]string{" ", "\n  ", "\n\n  "}).Draw(r, "gap"))
			}
			written.WriteString(word)
		}
		value := written.String()
		switch style {
		case "plain":
			value += " # note"
		case "below":
			value = "\n  " + value
		case `"`:
			value = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `" # note`
		case "ascii":
			value = strconv.QuoteToASCII(value)
		case "'":
			value = "'" + strings.ReplaceAll(value, "'", "''") + "'"
		default:
			value = style + "\n  " + value
		}
		fields := rapid.Permutation([]string{
			"name: demo", "description: " + value, "# note", "metadata:\n  name: other\n  description: other", "allowed-tools:\n- Read",
		}).Draw(r, "fields")
		document := "---\n" + strings.Join(fields, "\n") + "\n---\n\ndescription: body\n---\n"
		document = strings.ReplaceAll(document, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(r, "end"))
		data, err := rapid.SampledFrom([]text.Format{text.UTF8, text.UTF8BOM, text.UTF16LE, text.UTF16BE}).Draw(r, "format").Encode(document)
		if err != nil {
			r.Fatal(err)
		}
		path := rapid.SampledFrom([]string{".agents/skills/demo/SKILL.md", ".claude/skills/demo/skill.md", ".Claude/Skills/demo/Skill.MD"}).Draw(r, "path")
		got := skillsIn(t, map[string]string{path: string(data)})
		if len(got) != 1 || got[0].Name != "demo" || got[0].Description != strings.Join(words, " ") || got[0].Path != path || got[0].Problem != "" {
			r.Fatalf("%q gives %+v", document, got)
		}
	})
}

func TestAnyFrontMatterGivesOneLine(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"description:", "\n", " ", "\t", "\u00a0", `"`, "'", `\`, `\u12`, "#", "|", ">", "---", "a", ":"})
	rapid.Check(t, func(r *rapid.T) {
		fields, _, err := splitFrontMatter("---\ndescription:" + strings.Join(rapid.SliceOf(pieces).Draw(r, "pieces"), "") + "\n---\n")
		if line := fields.line("description"); err != nil || strings.ContainsAny(line, "\n\t") {
			r.Fatalf("got %q, %v", line, err)
		}
	})
}

func TestABrokenSkillIsListedWithItsProblem(t *testing.T) {
	for _, test := range []struct{ file, content, name, description, problem string }{
		{"SKILL.md", "---\nName: a\ndescription: Use when: it rains\n---", "a", "Use when: it rains", ""},
		{"SKILL.md", "---\nname: a\ndescription: \"Quoted\" at first\n---", "a", `"Quoted" at first`, ""},
		{"SKILL.md", "---\nname: a\ndescription: \"C:\\Users, jo\\\n  ined\"\n---", "a", `C:\Users, joined`, ""},
		{"SKILL.md", "---\nname: b\ndescription: d\n---", "b", "d", "differs"},
		{"SKILL.md", "---\nname: A--b\ndescription: d\n---", "a", "d", "lowercase"},
		{"SKILL.md", "---\ndescription: d\n---", "a", "d", "no name"},
		{"SKILL.md", "---\nname: a\n---", "a", "", "no description"},
		{"SKILL.md", "---\nname: a\ndescription: " + strings.Repeat("中", 1025) + "\n---", "a", strings.Repeat("中", 1023) + "…", "over 1024"},
		{"SKILL.md", "---\nname: a\ndescription: d\n", "a", "", "no closing"},
		{"SKILL.md", "", "a", "", "does not start"},
		{"SKILL.md", "caf\xe9", "a", "", "UTF-8"},
		{"SKILL.md", strings.Repeat("a", maxFileBytes+1), "a", "", "1 MiB"},
		{"README.md", "", "a", "", "no SKILL.md"},
	} {
		got := skillsIn(t, map[string]string{".agents/skills/a/" + test.file: test.content})
		if len(got) != 1 || got[0].Name != test.name || got[0].Description != test.description ||
			!strings.Contains(got[0].Problem, test.problem) || (got[0].Problem == "") != (test.problem == "") {
			t.Errorf("%.60q gives %+v", test.content, got)
		}
	}
}

func TestOfTwoSkillsWithOneNameTheFirstUsableOneCounts(t *testing.T) {
	skills := skillsIn(t, map[string]string{
		".agents/skills/a/SKILL.md": "---\nname: a\ndescription: first\n---",
		".claude/skills/a/SKILL.md": "---\nname: a\ndescription: second\n---",
		".agents/skills/b/SKILL.md": "broken",
		".claude/skills/b/SKILL.md": "---\nname: b\ndescription: sound\n---",
	})
	if prompt := SkillsPrompt(skills, 1000); !strings.HasSuffix(prompt, ":\n- a: first\n- b: sound") {
		t.Errorf("the prompt is %q", prompt)
	}
	if len(skills) != 4 || !strings.Contains(skills[2].Problem, ".agents/skills/a/SKILL.md has the same name") {
		t.Errorf("the skills are %+v", skills)
	}
}
