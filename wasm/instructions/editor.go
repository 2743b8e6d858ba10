package instructions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"tabkeel/tools"
	agenttools "tabkeel/tools/agent"
	"tabkeel/tools/gate"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
)

// Editor is the person's hand on the persona, the memory and the skills under agent://.
type Editor struct {
	Files gate.Files
	// OnPersona is told that the persona was replaced.
	OnPersona func(context.Context)
}

// maxSkillBytes is the most that the skill tool reads.
const maxSkillBytes = 1 << 20

func ownSkills() vfs.Path { return vfs.Path{Store: vfs.Agent, Name: "skills"} }

// Holds reports whether a path is the persona, the memory or the folder of skills.
func Holds(p vfs.Path) bool {
	return slices.Contains([]vfs.Path{agenttools.Persona.Path(), agenttools.Memory.Path(), ownSkills()}, p)
}

func invalid(message, hint string) error { return tools.Fail(tools.InvalidArguments, message, hint) }

func checkName(name agenttools.Own) error {
	if name != agenttools.Persona && name != agenttools.Memory {
		return invalid(fmt.Sprintf("There are no instructions named %q.", name), `Use "persona" or "memory".`)
	}
	return nil
}

// Get reads the persona or the memory.
func (e *Editor) Get(ctx context.Context, name agenttools.Own) (string, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	return name.Read(e.Files.View(ctx, nil))
}

// Set replaces the persona or the memory.
func (e *Editor) Set(ctx context.Context, name agenttools.Own, content *string) error {
	switch err := checkName(name); {
	case err != nil:
		return err
	case content == nil:
		return invalid("The text is missing.", `Give a string, or "" to clear it.`)
	case len(*content) > agenttools.MaxOwnBytes:
		return tools.Fail(tools.TooLarge, fmt.Sprintf("The %s is over the limit of %d KiB.", name, agenttools.MaxOwnBytes>>10),
			"Shorten it. Long instructions fit in a skill.")
	case strings.ContainsRune(*content, 0):
		return invalid("The text holds a NUL character.", "Give plain text.")
	}
	if err := e.Files.View(ctx, nil).Apply(vfs.Edit{Path: name.Path(), Data: []byte(*content)}); err != nil {
		return err
	}
	if name == agenttools.Persona {
		e.OnPersona(context.WithoutCancel(ctx))
	}
	return nil
}

// skillFile is the skill's SKILL.md as its folder spells it, whether or not it exists.
func skillFile(view *vfs.View, name string) (vfs.Path, error) {
	folder, err := vfs.ParsePath(ownSkills().String() + "/" + name)
	if err != nil || folder.Dir() != ownSkills() || folder.Base() != name || strings.HasPrefix(name, ".") {
		return folder, invalid(fmt.Sprintf("%.80q cannot name a skill.", name), "Use lowercase letters, digits and hyphens.")
	}
	entries, err := view.ReadDir(folder)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), "SKILL.md") {
			return folder.Join(entry.Name()), nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return folder.Join("SKILL.md"), err
}

// Skill reads a SKILL.md.
func (e *Editor) Skill(ctx context.Context, name string) (string, error) {
	view := e.Files.View(ctx, nil)
	file, err := skillFile(view, name)
	if err != nil {
		return "", err
	}
	data, err := view.ReadFile(file)
	if err != nil {
		return "", err
	}
	decoded, _, err := text.Decode(data)
	return decoded, err
}

// SetSkill writes a SKILL.md. With create, it refuses to replace one.
func (e *Editor) SetSkill(ctx context.Context, name, content string, create bool) error {
	view := e.Files.View(ctx, nil)
	file, err := skillFile(view, name)
	switch {
	case err != nil:
		return err
	case len(content) > maxSkillBytes:
		return tools.Fail(tools.TooLarge, "The skill is over the limit of 1 MiB.", "Shorten it.")
	case strings.TrimSpace(content) == "" || strings.ContainsRune(content, 0):
		return invalid("The skill is empty, or holds a NUL character.", "Give plain text, or delete the skill.")
	}
	err = view.Apply(vfs.Edit{Path: file, Data: []byte(content), New: create})
	if errors.Is(err, vfs.ErrChanged) {
		err = tools.Fail(tools.Conflict, "A skill named "+name+" exists already.", "Choose another name, or edit that skill.")
	}
	return err
}

// DeleteSkill deletes a skill's folder.
func (e *Editor) DeleteSkill(ctx context.Context, name string) error {
	view := e.Files.View(ctx, nil)
	file, err := skillFile(view, name)
	if err == nil {
		_, err = view.Delete(file.Dir())
	}
	return err
}
