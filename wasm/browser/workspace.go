//go:build js && wasm

package browser

import (
	"context"
	"strings"
	"syscall/js"
	"unicode"
	"unicode/utf8"

	"tabkeel/vfs"
)

const (
	// storageName names both the database and the top folder in OPFS.
	storageName      = "tabkeel"
	defaultWorkspace = "default"
	namedPrefix      = "opfs-"
	maxNameLength    = 60 // characters; at four bytes each, the id fits any disk's limit on a name
)

// OpenWorkspace returns the storage of a workspace, and its name. workspace is
// a directory handle, the name of a workspace in OPFS, or undefined for the
// default one. The caller adds Yield and OnChange. A wrong argument is
// vfs.ErrBadPath, and storage that cannot be used is vfs.ErrStorage.
func OpenWorkspace(ctx context.Context, workspace js.Value) (config vfs.Config, name string, err error) {
	if workspace.IsUndefined() || workspace.IsNull() {
		workspace = js.ValueOf(defaultWorkspace)
	}
	if name, err = workspaceName(workspace); err != nil {
		return vfs.Config{}, "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, openLimit, noAnswer())
	defer cancel()
	if config, err = openStorage(ctx, workspace); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return vfs.Config{}, "", explainFile(err)
	}
	config.Name = name
	return config, name, nil
}

func workspaceName(workspace js.Value) (string, error) {
	is := func(class string) bool {
		constructor := Self().Get(class)
		return constructor.Truthy() && workspace.InstanceOf(constructor)
	}
	switch {
	case is("FileSystemDirectoryHandle"):
		return workspace.Get("name").String(), nil
	case is("FileSystemFileHandle"), is("File"):
		return "", failure(vfs.ErrBadPath, "the workspace must be a folder, and %q is a file; choose the folder that holds it",
			workspace.Get("name").String())
	case !Self().Get("Object").Invoke(workspace).InstanceOf(Self().Get("String")): // Type panics on a BigInt
		return "", failure(vfs.ErrBadPath, "the workspace must be a FileSystemDirectoryHandle or a name")
	}
	name := workspace.String()
	if strings.Trim(name, ". ") == "" || utf8.RuneCountInString(name) > maxNameLength ||
		strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", failure(vfs.ErrBadPath, "%.80q cannot name a workspace: use 1 to %d characters and no slashes, "+
			"or pass a FileSystemDirectoryHandle for a folder on disk", name, maxNameLength)
	}
	return name, nil
}

func openStorage(ctx context.Context, workspace js.Value) (config vfs.Config, err error) {
	top, err := openPrivateFolder(ctx)
	if err != nil {
		return config, err
	}
	store, err := OpenRecords(ctx, storageName)
	if err != nil {
		return config, err
	}
	locks := NewLocks()
	defer func() {
		if err != nil {
			store.Close()
			locks.Close()
		}
	}()
	config = vfs.Config{Records: store, Locks: locks}
	folders := map[string]*vfs.Backend{"agent": &config.Agent, "assets": &config.Assets, "blobs": &config.Blobs, "packages": &config.Packages}
	if workspace.Type() == js.TypeString {
		config.ID, folders["files"] = namedPrefix+workspace.String(), &config.Workspace
	} else {
		if err = checkFolder(ctx, workspace, top); err != nil {
			return config, err
		}
		if config.ID, err = useFolder(ctx, store.db, locks, workspace); err == nil {
			config.Overlaps, err = overlapping(ctx, store.db, workspace, config.ID)
		}
		if err != nil {
			return config, err
		}
		config.Medium = mediumOf(ctx, workspace)
		config.Workspace = &Folder{root: workspace, medium: config.Medium}
	}
	own, err := subfolder(top, config.ID, true)
	if err != nil {
		return config, err
	}
	for name, backend := range folders {
		handle, err := subfolder(own, name, true)
		if err != nil {
			return config, err
		}
		*backend = &Folder{root: handle, private: true}
	}
	config.PackagesAt = storageName + "/" + config.ID + "/packages"
	config.Watcher, _ = config.Workspace.(vfs.Watcher)
	return config, nil
}

// openPrivateFolder returns Tabkeel's folder in OPFS. There is no stand-in in
// memory: staged changes kept there would be lost with the tab.
func openPrivateFolder(ctx context.Context) (js.Value, error) {
	if !Self().Get("isSecureContext").Truthy() {
		return js.Undefined(), unavailable("browsers give file storage only to secure pages; " +
			"serve this page over https or from localhost")
	}
	storage, files := Self().Get("navigator").Get("storage"), Self().Get("FileSystemFileHandle")
	if !storage.Truthy() || !storage.Get("getDirectory").Truthy() ||
		!files.Truthy() || !files.Get("prototype").Get("createWritable").Truthy() {
		return js.Undefined(), unavailable("this browser cannot write files to its private storage (OPFS with createWritable), " +
			"so nothing could be kept; update it, or use a current Chrome or Edge")
	}
	root, err := awaitCall(ctx, storage, "getDirectory")
	if err != nil {
		return root, unavailable("the browser refuses its private file storage (OPFS), so nothing could be kept (%v); "+
			"allow this site to store data, or leave private browsing", err)
	}
	return subfolder(root, storageName, true)
}

// checkFolder asks only for leave to read: a refused write is reported by the
// accept that needs it, and the staged changes stay.
func checkFolder(ctx context.Context, handle, top js.Value) error {
	if granted, err := mayRead(ctx, handle); err != nil {
		return err
	} else if !granted {
		return unavailable("the browser's permission for the folder %q has lapsed or was refused; choose the folder again, "+
			`or call its requestPermission({mode: "readwrite"}) on a click`, handle.Get("name").String())
	}
	if inside, err := awaitCall(ctx, handle, "resolve", top); err == nil && !inside.IsNull() {
		return failure(vfs.ErrBadPath, "this folder holds Tabkeel's own storage; pass another folder, or a name")
	}
	return NewFolder(handle).checkRoot()
}

// mediumOf says where a folder is. A page may pass one of its own from OPFS.
func mediumOf(ctx context.Context, handle js.Value) vfs.Medium {
	navigator := Self().Get("navigator")
	if root, err := awaitCall(ctx, navigator.Get("storage"), "getDirectory"); err == nil {
		if inside, err := awaitCall(ctx, root, "resolve", handle); err == nil && !inside.IsNull() {
			return vfs.InBrowser
		}
	}
	if agent := navigator.Get("userAgent").String(); strings.Contains(agent, "Windows") || strings.Contains(agent, "Android") {
		return vfs.ModelessFolder
	}
	return vfs.UnixFolder
}

func mayRead(ctx context.Context, handle js.Value) (bool, error) {
	if !handle.Get("queryPermission").Truthy() { // browsers without a folder picker have none
		return true, nil
	}
	state, err := awaitCall(ctx, handle, "queryPermission", map[string]any{"mode": "read"})
	return state.String() == "granted", err
}

// inUse names the lock that a folder's agents share, so that it is not forgotten under them.
func inUse(id string) string { return "open/" + id }

// useFolder returns a folder's id, and marks it as in use until locks is closed.
func useFolder(ctx context.Context, db js.Value, locks *Locks, handle js.Value) (string, error) {
	unlock, err := locks.Lock(ctx, folderStore)
	if err != nil {
		return "", err
	}
	defer unlock()
	id, err := folderID(ctx, db, handle)
	if err == nil {
		_, err = locks.request(ctx, inUse(id), map[string]any{"mode": "shared"})
	}
	return id, err
}

// knownFolder returns the id under which a folder is remembered, or "".
// Browsers tell no path, so handles can only be compared.
func knownFolder(ctx context.Context, db js.Value, handle js.Value) (string, error) {
	ids, handles, err := readAll(ctx, db, folderStore, js.Undefined())
	if err != nil {
		return "", err
	}
	for i := range ids.Length() {
		// A handle that can no longer be compared is some other folder's.
		if same, err := awaitCall(ctx, handle, "isSameEntry", handles.Index(i)); err == nil && same.Bool() {
			return ids.Index(i).String(), nil
		}
	}
	return "", nil
}

// folderID is knownFolder, but gives a new folder an id.
func folderID(ctx context.Context, db js.Value, handle js.Value) (string, error) {
	if id, err := knownFolder(ctx, db, handle); id != "" || err != nil {
		return id, err
	}
	id := "folder-" + Self().Get("crypto").Call("randomUUID").String()
	return id, transact(ctx, db, folderStore, "readwrite", func(store js.Value) error {
		_, err := try(store, "put", handle, id)
		return err
	})
}
