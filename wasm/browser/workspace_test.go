//go:build js && wasm

package browser

import (
	"strings"
	"sync"
	"syscall/js"
	"testing"

	"tabkeel/vfs"
)

func openConfig(t *testing.T, workspace any) vfs.Config {
	config, _, err := OpenWorkspace(t.Context(), js.ValueOf(workspace))
	if err != nil {
		t.Error(err)
	}
	return config
}

func TestNamedWorkspaces(t *testing.T) {
	check(t, openConfig(t, "Notes: ż🙂.").Workspace.WriteFile("a", []byte("1"), 0o666))
	tree{"a": "1"}.expect(t, openConfig(t, "Notes: ż🙂.").Workspace.(*Folder))
	tree{"files/a": "1"}.expect(t, NewFolder(must(NewFolder(opfsRoot()).find("tabkeel/opfs-Notes: ż🙂."))))
	tree{}.expect(t, openConfig(t, "notes: ż🙂.").Workspace.(*Folder))
	if id := openConfig(t, js.Undefined()).ID; id != "opfs-default" {
		t.Errorf("id = %q", id)
	}
}

func TestFolderKeepsItsID(t *testing.T) {
	parent := emptyHandle(diskRoot())
	var ids [3]string
	var tabs sync.WaitGroup
	for i := range ids {
		tabs.Go(func() { ids[i] = openConfig(t, must(subfolder(parent, "project", true))).ID })
	}
	tabs.Wait()
	namesake := openConfig(t, must(subfolder(emptyHandle(diskRoot()), "project", true))).ID
	if ids[0] != ids[1] || ids[0] != ids[2] || ids[0] == namesake {
		t.Errorf("one folder has the ids %q, and another %q", ids, namesake)
	}
}

func TestWrongWorkspace(t *testing.T) {
	file := must(createFile(emptyHandle(diskRoot()), "a.txt"))
	for words, values := range map[string][]any{
		"cannot name": {"", "..", "./src", `C:\src`, "a\x00", strings.Repeat("n", 61)},
		"is a file":   {file},
		"or a name":   {7, true, map[string]any{"kind": "directory"}, script("return 1n", nil)},
		"own storage": {opfsRoot()},
	} {
		for _, value := range values {
			_, _, err := OpenWorkspace(t.Context(), js.ValueOf(value))
			wantError(t, err, vfs.ErrBadPath, words)
		}
	}
}

func TestUnusableStorage(t *testing.T) {
	folder := emptyHandle(diskRoot())
	for _, c := range []struct{ object, property, value, words string }{
		{"self", "isSecureContext", "false", "https"},
		{"navigator", "storage", "undefined", "cannot write files"},
		{"FileSystemFileHandle.prototype", "createWritable", "undefined", "createWritable"},
		{"navigator.storage", "getDirectory", rejecting("SecurityError"), "private browsing"},
		{"self", "indexedDB", "undefined", "IndexedDB"},
		{"indexedDB", "open", `() => { throw new DOMException("no", "SecurityError") }`, "IndexedDB"},
		{"navigator", "locks", "undefined", "Web Locks"},
		{"navigator.locks", "request", rejecting("SecurityError"), "Web Locks"},
		{"FileSystemHandle.prototype", "queryPermission", `async () => "prompt"`, "requestPermission"},
	} {
		t.Run(c.property, func(t *testing.T) {
			replace(t, c.object, c.property, c.value)
			_, _, err := OpenWorkspace(t.Context(), folder)
			wantError(t, err, vfs.ErrStorage, c.words)
		})
	}
}
