package ledger

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"

	"tabkeel/vfs"
)

// ErrBlobLost reports content that a record names and the storage no longer has.
var ErrBlobLost = fmt.Errorf("%w: the browser has lost the stored content; if it is that of a staged change, reject it and make it again", vfs.ErrStorage)

// Blobs keeps bytes under their hash.
type Blobs struct{ Backend vfs.Backend }

// Read returns the content of v, which is empty if v is not a file.
func (b Blobs) Read(v Version) ([]byte, error) {
	if v.Size == 0 {
		return []byte{}, nil
	}
	data, err := b.Backend.ReadFile(v.Hash)
	if errors.Is(err, fs.ErrNotExist) || err == nil && int64(len(data)) != v.Size {
		return nil, ErrBlobLost
	}
	return data, err
}

// Verified is read for bytes that are bound for the user's disk.
func (b Blobs) Verified(v Version) ([]byte, error) {
	data, err := b.Read(v)
	if err == nil && vfs.Hash(data) != v.Hash {
		return nil, ErrBlobLost
	}
	return data, err
}

// All returns the verified content of each version.
func (b Blobs) All(versions ...Version) ([][]byte, error) {
	contents := make([][]byte, len(versions))
	for i, v := range versions {
		var err error
		if contents[i], err = b.Verified(v); err != nil {
			return nil, err
		}
	}
	return contents, nil
}

// collect removes a blob that nothing needs. The caller holds the lock. A
// failure only wastes space until the next sweep.
func (b Blobs) collect(x *Index, hash string) {
	if !x.Needs(hash) {
		_ = b.Backend.Remove(hash)
	}
}

// Sweep collects what a tab left behind when it closed in mid-write.
func (t *Tx) Sweep() {
	entries, _ := t.Blobs.Backend.ReadDir(".")
	for _, e := range entries {
		if len(e.Name()) == 2*sha256.Size {
			t.Blobs.collect(t.Index, e.Name())
		}
	}
}

// counted reports a blob that should be stored already.
func (t *Tx) counted(hash string) bool { return t.hashes[hash] || t.Index.Needs(hash) }

// Keep stores data as a blob, before any record points to it.
func (t *Tx) Keep(data []byte, modified int64) (Version, error) {
	v := Version{Hash: vfs.Hash(data), Size: int64(len(data)), Time: modified}
	if v.Size == 0 || t.counted(v.Hash) {
		return v, nil
	}
	return v, t.Copy(v, data)
}

// KeepAll stores contents side by side, by their hashes. What fails here is tried again, and reported, by Keep.
func (t *Tx) KeepAll(contents map[string][]byte) {
	maps.DeleteFunc(contents, func(hash string, _ []byte) bool { return t.counted(hash) })
	var mu sync.Mutex
	var group sync.WaitGroup
	for hash, data := range contents {
		group.Go(func() {
			err := t.Blobs.Backend.WriteFile(hash, data, vfs.FilePerm)
			mu.Lock()
			defer mu.Unlock()
			_ = t.stored(hash, err)
		})
	}
	group.Wait()
}

// Holds reports that history can count on the blob of v. A record that names it is no proof: a browser can lose files.
func (t *Tx) Holds(v Version) bool {
	if v.Size == 0 || !t.counted(v.Hash) {
		return v.Size == 0
	}
	info, err := t.Blobs.Backend.Stat(v.Hash)
	return err == nil && info.Size() == v.Size
}

// Copy writes the blob of v, even if a record names it.
func (t *Tx) Copy(v Version, data []byte) error {
	return t.stored(v.Hash, t.Blobs.Backend.WriteFile(v.Hash, data, vfs.FilePerm))
}

// stored passes on the outcome of a blob's write, and leaves nothing of one that failed.
func (t *Tx) stored(hash string, err error) error {
	if err != nil {
		t.Blobs.collect(t.Index, hash)
	} else {
		t.hashes[hash] = true
	}
	return err
}
