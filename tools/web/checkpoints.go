package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
)

// checkpointFolder has a folder for each origin, such as https+example.com+8443. The policy lets no tool write there.
const checkpointFolder = "web"

// Past either cap the oldest checkpoints are deleted.
const (
	keptFiles = 500
	keptBytes = 64 << 20
	keptFor   = 30 * 24 * time.Hour
)

// The kinds of checkpoint, as the ends of their names.
const (
	wholeText   = ".md"
	lastChanges = ".diff"
)

// checkpoints keeps fetched pages as files: a line of JSON, then the text.
type checkpoints struct {
	files func(context.Context) *vfs.View
	urls  policy.URLParser

	mu sync.Mutex
	// stored has the oldest first. It is read from the folder at the first save.
	stored []storedFile
}

type storedFile struct {
	path vfs.Path
	size int64
	time time.Time
}

func (c *checkpoints) pathOf(address, kind string) (vfs.Path, error) {
	origin, err := c.urls.Origin(address)
	folder := strings.NewReplacer("://", "+", ":", "+").Replace(origin)
	return vfs.Path{Store: vfs.Agent, Name: fmt.Sprintf("%s/%s/%.8x%s", checkpointFolder, folder, sha256.Sum256([]byte(address)), kind)}, err
}

// CopyOf gives the origin whose page a checkpoint holds, or "" for any other file.
func CopyOf(_ context.Context, path vfs.Path) string {
	if path.Store != vfs.Agent {
		return ""
	}
	names := strings.Split(strings.ToLower(path.Name), "/")
	if len(names) < 3 || names[0] != checkpointFolder {
		return ""
	}
	scheme, host, _ := strings.Cut(names[1], "+")
	return scheme + "://" + strings.ReplaceAll(host, "+", ":")
}

// load returns nil for a page that is not kept, or no longer.
func (c *checkpoints) load(ctx context.Context, address, kind string) *page {
	path, err := c.pathOf(address, kind)
	if err != nil {
		return nil
	}
	data, err := c.files(ctx).ReadFile(path)
	head, text, _ := bytes.Cut(data, []byte("\n"))
	var kept page
	if err != nil || json.Unmarshal(head, &kept) != nil || kept.URL != address {
		return nil
	}
	if fetched, err := time.Parse(time.RFC3339, kept.Time); err != nil || time.Since(fetched) > keptFor {
		return nil
	}
	kept.Text = string(text)
	return &kept
}

func (c *checkpoints) save(ctx context.Context, kept page, kind string) error {
	path, err := c.pathOf(kept.URL, kind)
	if err != nil {
		return err
	}
	text := kept.Text
	kept.Text = ""
	head, err := tools.Encode(kept)
	if err != nil {
		return err
	}
	data := append(append(head, '\n'), text...)

	c.mu.Lock()
	defer c.mu.Unlock()
	view := c.files(ctx)
	if c.stored == nil {
		c.stored = filesUnder(view, vfs.Path{Store: vfs.Agent, Name: checkpointFolder})
		sort.Slice(c.stored, func(i, j int) bool { return c.stored[i].time.UnixNano() < c.stored[j].time.UnixNano() })
	}
	c.stored = slices.DeleteFunc(c.stored, func(file storedFile) bool { return file.path == path })
	c.stored = append(c.stored, storedFile{path, int64(len(data)), time.Now()})
	if err := c.prune(view); err != nil {
		return err
	}
	return view.Apply(vfs.Edit{Path: path, Data: data})
}

func (c *checkpoints) prune(view *vfs.View) error {
	var total int64
	for _, file := range c.stored {
		total += file.size
	}
	for len(c.stored) > 1 {
		oldest := c.stored[0]
		if len(c.stored) <= keptFiles && total <= keptBytes && time.Since(oldest.time) <= keptFor {
			break
		}
		if _, err := view.Delete(oldest.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		c.stored, total = c.stored[1:], total-oldest.size
	}
	return nil
}

func filesUnder(view *vfs.View, folder vfs.Path) (found []storedFile) {
	entries, _ := view.ReadDir(folder) // It is missing until the first page.
	for _, entry := range entries {
		path := folder.Join(entry.Name())
		if entry.IsDir() {
			found = append(found, filesUnder(view, path)...)
		} else if info, err := view.Stat(path); err == nil {
			found = append(found, storedFile{path, info.Size(), info.ModTime()})
		}
	}
	return found
}
