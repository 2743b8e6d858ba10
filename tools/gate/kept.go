package gate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"tabkeel/vfs"
)

// Past either limit the oldest whole results are deleted.
const (
	keptResults = 500
	keptBytes   = 256 << 20
)

// Keep stores the whole of a result under agent://results, and returns its
// path. It returns "" if that fails: the cut result is still of use.
func (g *Gate) Keep(ctx context.Context, extension string, whole []byte) string {
	view := g.Files.View(ctx, nil)
	folder := vfs.Path{Store: vfs.Agent, Name: "results"}
	// The names sort by time, and end in the size, so that pruning opens no file.
	file := folder.Join(fmt.Sprintf("%x%03x-%d%s", time.Now().UnixMilli(), rand.N(1<<12), len(whole), extension))
	edits := []vfs.Edit{{Path: file, Data: whole}}
	entries, _ := view.ReadDir(folder) // It is missing until the first result.
	count, total := 1, len(whole)
	for _, entry := range slices.Backward(entries) {
		_, digits, _ := strings.Cut(strings.TrimSuffix(entry.Name(), path.Ext(entry.Name())), "-")
		size, err := strconv.Atoi(digits)
		if err != nil {
			continue
		}
		if count, total = count+1, total+size; count > keptResults || total > keptBytes {
			edits = append(edits, vfs.Edit{Path: folder.Join(entry.Name()), Delete: true})
		}
	}
	if view.Apply(edits...) != nil {
		return ""
	}
	return file.String()
}
