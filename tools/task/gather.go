package task

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tabkeel/tools"
	"tabkeel/vfs"
)

const (
	// inFlight is how many wants are served at once, since a browser answers each from another process.
	inFlight = 32
	// maxGathered is the bytes after which one answer takes no more files. A wasm heap never shrinks.
	maxGathered = 16 << 20
	// settling is the age under which a file could change again and keep its time.
	settling = 2 * time.Second
)

// GatherRequest asks for many things at once, and changes nothing.
type GatherRequest struct {
	TaskID int    `json:"taskId"`
	Wants  []Want `json:"wants"`
	// Ahead says that the answers may never be needed, so nobody is asked.
	Ahead bool `json:"ahead"`
}

// Want is one thing to gather.
type Want struct {
	// Op "write" only asks whether the path may be written.
	Op   string `json:"op" jsonschema:"enum=list,enum=stat,enum=read,enum=write"`
	Path string `json:"path"`
	// Have is the version of the file that the module holds.
	Have string `json:"have,omitempty"`
	// Most, if set, is the size above which the file is withheld.
	Most int64 `json:"most,omitempty"`
}

// Found answers a Want.
type Found struct {
	// Status is "" for an answer, "same" if the file is still as Have says, "withheld" for
	// what needs a question or passes Most, and "later" if the answer had no room left.
	Status  string     `json:"status,omitempty"`
	Info    *FileInfo  `json:"info,omitempty"`
	Entries []FileInfo `json:"entries,omitempty"`
	// Hides says that the guard keeps something out of the entries.
	Hides   bool         `json:"hides,omitempty"`
	Version string       `json:"version,omitempty"`
	Length  int          `json:"length,omitempty"`
	Error   *tools.Error `json:"error,omitempty"`

	data []byte
}

// Gather gives the length of a JSON list of Found in four bytes, that list, and then the bytes of each file that was read.
func Gather(view *vfs.View, request GatherRequest) ([]byte, error) {
	var all []Found
	if slices.ContainsFunc(request.Wants, func(want Want) bool { return inPackage(want.Path) }) {
		// A shallow look reads the disk, and leaves what it has found for a later deep one.
		deep := worthRemembering(request.Wants)
		view.WithListings(vfs.Path{Store: vfs.Workspace, Name: "."}, deep, func(remembering *vfs.View) {
			all = findAll(view, &listings{view: remembering, byFolder: deep}, request)
		})
	} else {
		all = findAll(view, nil, request)
	}
	head, err := tools.Encode(all)
	if err != nil {
		return nil, err
	}
	parts := [][]byte{binary.LittleEndian.AppendUint32(nil, uint32(len(head))), head} //nolint:gosec // It is far shorter.
	for i := range all {
		parts = append(parts, all[i].data)
	}
	return bytes.Join(parts, nil), view.Context().Err()
}

func findAll(view *vfs.View, remembered *listings, request GatherRequest) []Found {
	all := make([]Found, len(request.Wants))
	var next, size atomic.Int64
	var workers sync.WaitGroup
	for range min(inFlight, len(all)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(all); i = int(next.Add(1)) - 1 {
				view.Yield()
				if err := all[i].find(view, remembered, request.Wants[i], &size); err != nil {
					all[i].Error = tools.AsError(err)
				}
				if request.Ahead && all[i].Error != nil && all[i].Error.Code == tools.NeedsApproval {
					all[i].Status, all[i].Error = "withheld", nil
				}
			}
		})
	}
	workers.Wait()
	return all
}

func (f *Found) find(view *vfs.View, remembered *listings, want Want, size *atomic.Int64) error {
	stat, list := view.Stat, view.List
	if remembered != nil && inPackage(want.Path) {
		view, stat, list = remembered.view, remembered.stat, remembered.list
	}
	path, err := locate(view, want.Path, want.Op == "write")
	if err != nil {
		return err
	}
	switch want.Op {
	case "write":
		return view.Check(path, vfs.Write)
	case "list":
		entries, left, err := list(path)
		f.Entries = describeEntries(view, path, view.Complete(path, entries))
		f.Hides = left.Protected > 0 || left.Repository && !view.Shows(path.Child(".git"))
		return err
	}
	info, err := stat(path)
	if err != nil {
		return err
	}
	if f.Info = describe(view, path, info); want.Op == "stat" {
		return nil
	}
	if err := view.Check(path, vfs.Read); err != nil {
		return err
	}
	return f.read(view, path, info, want, size)
}

func (f *Found) read(view *vfs.View, path vfs.Path, info fs.FileInfo, want Want, size *atomic.Int64) (err error) {
	if time.Since(info.ModTime()).Abs() > settling {
		f.Version = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	switch {
	case f.Version != "" && f.Version == want.Have:
		f.Status = "same"
	case want.Most > 0 && info.Size() > want.Most:
		f.Status = "withheld"
	case size.Add(info.Size())-info.Size() > maxGathered:
		f.Status = "later"
	default:
		if err = vfs.PathError("open", path.String(), vfs.CheckSize(info.Size())); err == nil {
			f.data, err = view.ReadListed(path, info)
		}
		f.Length = len(f.data)
	}
	return err
}
