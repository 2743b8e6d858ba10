package api

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
)

// maxSkillBytes is the most that the skill tool reads.
const maxSkillBytes = 1 << 20

func ownSkills() vfs.Path { return vfs.Path{Store: vfs.Agent, Name: "skills"} }

// SkillName names a folder of agent://skills.
type SkillName struct {
	Name string `json:"name"`
}

// SkillParams writes a SKILL.md.
type SkillParams struct {
	SkillName
	Text string `json:"text"`
	// Create refuses to replace a skill.
	Create bool `json:"create,omitempty"`
}

// file is the skill's SKILL.md as its folder spells it, whether or not it exists.
func (n SkillName) file(view *vfs.View) (vfs.Path, error) {
	folder, err := vfs.ParsePath(ownSkills().String() + "/" + n.Name)
	if err != nil || folder.Dir() != ownSkills() || folder.Base() != n.Name || strings.HasPrefix(n.Name, ".") {
		return folder, invalid(fmt.Sprintf("%.80q cannot name a skill.", n.Name), "Use lowercase letters, digits and hyphens.")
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

func (r *runtime) getSkill(ctx context.Context, params SkillName) (string, error) {
	view := r.files.View(ctx, nil)
	file, err := params.file(view)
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

func (r *runtime) setSkill(ctx context.Context, params SkillParams) (Nothing, error) {
	view := r.files.View(ctx, nil)
	file, err := params.file(view)
	switch {
	case err != nil:
		return Nothing{}, err
	case len(params.Text) > maxSkillBytes:
		return Nothing{}, tools.Fail(tools.TooLarge, "The skill is over the limit of 1 MiB.", "Shorten it.")
	case strings.TrimSpace(params.Text) == "" || strings.ContainsRune(params.Text, 0):
		return Nothing{}, invalid("The skill is empty, or holds a NUL character.", "Give plain text, or delete the skill.")
	}
	err = view.Apply(vfs.Edit{Path: file, Data: []byte(params.Text), New: params.Create})
	if errors.Is(err, vfs.ErrChanged) {
		err = tools.Fail(tools.Conflict, "A skill named "+params.Name+" exists already.", "Choose another name, or edit that skill.")
	}
	return Nothing{}, err
}

func (r *runtime) deleteSkill(ctx context.Context, params SkillName) (Nothing, error) {
	view := r.files.View(ctx, nil)
	file, err := params.file(view)
	if err == nil {
		_, err = view.Delete(file.Dir())
	}
	return Nothing{}, err
}
