package lent

import (
	"errors"
	"io/fs"
	"testing"

	"tabkeel/tools/task"
	"tabkeel/wasm/modules/module"
)

// oneFile lends a workspace that holds a.ts.
func oneFile(content string, asked map[string]int) module.Files {
	return func(request task.FileRequest) (task.FileAnswer, error) {
		asked[request.Op]++
		switch request.Op + " " + request.Path {
		case "list workspace://":
			return task.FileAnswer{Entries: []task.FileInfo{{Name: "a.ts"}}}, nil
		case "read workspace://a.ts":
			return task.FileAnswer{Data: []byte(content)}, nil
		}
		return task.FileAnswer{}, fs.ErrNotExist
	}
}

func TestEachMountReadsItsOwnFilesUntilItEnds(t *testing.T) {
	disk := NewDisk()
	_, unmountOther := disk.Mount(oneFile("other", map[string]int{}))
	defer unmountOther()
	for stored, want := range map[string]string{"\ufeffé": "é", "\xff\xfe\xe9\x00": "é", "\x89PNG\x00": "\x89PNG\x00"} {
		asked := map[string]int{}
		root, unmount := disk.Mount(oneFile(stored, asked))
		for range 2 {
			descriptor, err := disk.Open(root + "/workspace/a.ts")
			first, _ := disk.Read(descriptor, 1)
			rest, _ := disk.Read(descriptor, 100)
			if got := string(first) + string(rest); err != nil || got != want {
				t.Errorf("read %q as %q, %v", stored, got, err)
			}
			disk.Close(descriptor)
		}
		if asked["list"] != 1 || asked["stat"] != 0 {
			t.Errorf("asked %v", asked)
		}
		unmount()
		if _, err := disk.Open(root + "/workspace/a.ts"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("after the mount ended: %v", err)
		}
	}
}
