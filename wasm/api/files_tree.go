package api

import (
	"context"

	"tabkeel/vfs"
)

// Intent is a rename, a delete or an undo that the person has in mind.
type Intent struct {
	// Path alone is a delete, and with To a rename.
	Path string `json:"path,omitempty"`
	To   string `json:"to,omitempty"`
	// Undo is a snapshot's id.
	Undo string `json:"undo,omitempty"`
}

// Foreseen is what the person should hear before an Intent is carried out.
type Foreseen struct {
	// LosesMode lists the programs that will not be executable afterwards; for a delete, after its undo.
	LosesMode []string `json:"losesMode"`
}

func foresee(r *runtime, ctx context.Context, intent Intent) (Foreseen, error) {
	if (intent.Path == "") == (intent.Undo == "") {
		return Foreseen{}, invalid("The intent is not clear.", "Give { path } for a delete, { path, to } for a rename, or { undo }.")
	}
	if intent.Undo != "" {
		programs, err := r.files.History.Foresee(ctx, intent.Undo)
		return Foreseen{list(programs)}, err
	}
	var programs []string
	err := atPath(intent.Path, func(from string) (err error) {
		if intent.To == "" {
			programs, err = r.files.Direct.Foresee(ctx, from, "")
			return err
		}
		return atPath(intent.To, func(to string) (err error) {
			programs, err = r.files.Direct.Foresee(ctx, from, to)
			return err
		})
	})
	return Foreseen{list(programs)}, err
}

// listSaved gives all that is on disk: each file, and each empty folder with a slash after it.
func listSaved(r *runtime, ctx context.Context, _ Nothing) ([]string, error) {
	disk, paths := r.files.View(ctx, nil).Unstaged(), []string{}
	for folders := []vfs.Path{workspaceRoot(".")}; len(folders) > 0; folders = folders[1:] {
		entries, err := disk.ReadDir(folders[0])
		if err != nil {
			return nil, forPerson(err)
		}
		if len(entries) == 0 && folders[0].Name != "." {
			paths = append(paths, folders[0].Name+"/")
		}
		for _, entry := range entries {
			if child := folders[0].Child(entry.Name()); entry.IsDir() {
				folders = append(folders, child)
			} else {
				paths = append(paths, child.Name)
			}
		}
	}
	return paths, nil
}

// FileDeletion names a file or folder to delete.
type FileDeletion struct {
	Path string `json:"path"`
	// WithoutUndo keeps the deletion out of history. It is for a person who has been told no_undo.
	WithoutUndo bool `json:"withoutUndo,omitempty"`
}

func deleteFile(r *runtime, ctx context.Context, params FileDeletion) (Nothing, error) {
	return Nothing{}, atPath(params.Path, func(name string) error {
		if params.WithoutUndo {
			return r.files.Direct.DeleteWithoutUndo(ctx, name)
		}
		return orNoUndo(r.files.Direct.Delete(ctx, name))
	})
}
