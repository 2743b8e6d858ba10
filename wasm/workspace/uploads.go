package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"tabkeel/tools"
	"tabkeel/tools/files"
	"tabkeel/tools/gate"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/llm"
)

// Uploads are the files that a person gives the agent.
type Uploads struct {
	FS     gate.Files
	Policy *policy.Policy

	// adding keeps two uploads from choosing one free name.
	adding sync.Mutex
}

// Asset is a stored upload.
type Asset struct {
	Path string `json:"path"`
}

// Add never replaces an earlier upload: a second a.csv becomes a-2.csv.
func (u *Uploads) Add(ctx context.Context, name string, data []byte) (Asset, error) {
	// A name that was fine where the file came from should not fail here.
	name = strings.Map(func(c rune) rune {
		if strings.ContainsRune(`:*?"<>|`, c) {
			return '_'
		}
		return c
	}, strings.TrimSpace(name))
	extension := path.Ext(name)
	u.adding.Lock()
	defer u.adding.Unlock()
	view := u.FS.View(ctx, nil)
	for n, candidate := 2, name; ; n++ {
		target, err := vfs.ParsePath("assets://" + candidate)
		if err == nil && target.Name == "." {
			err = invalid("The upload has no name.", "Pass a File, or a name beside the Blob.")
		}
		if err != nil {
			return Asset{}, err
		}
		if _, err := view.Stat(target); errors.Is(err, fs.ErrNotExist) {
			return Asset{target.String()}, view.Apply(vfs.Edit{Path: target, Data: data})
		} else if err != nil {
			return Asset{}, err
		}
		candidate = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// Attachment tells the model of a file. A picture is shown at once; any other
// file is left for it to read, since it may be far larger than the window.
func (u *Uploads) Attachment(ctx context.Context, name string) ([]llm.Block, error) {
	target, err := vfs.ParsePath(name)
	if err != nil {
		return nil, err
	}
	if decision := u.Policy.Path(policy.Subject{Tool: "read", Effect: policy.Read}, target, policy.Read); decision.Action == policy.Deny {
		return nil, tools.Fail(tools.Denied, fmt.Sprintf("%s cannot be attached: %s.", target, decision.Reason), "Leave it out, or allow it in the policy.")
	}
	view := u.FS.View(ctx, nil)
	info, err := view.Stat(target)
	if err != nil {
		return nil, err
	}
	blocks := []llm.Block{{Type: llm.Context, Name: target.String(), Text: fmt.Sprintf("The user attached %q.", target)}}
	if info.IsDir() {
		return blocks, nil
	}
	images, err := files.Images(view, target)
	return append(blocks, agent.ImageBlocks(images)...), err
}
