package staging

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"tabkeel/vfs"
)

var errBlobLost = fmt.Errorf("%w: the browser has lost the stored content; if it is that of a staged change, reject it and make it again", vfs.ErrStorage)

// blobs keeps bytes under their hash.
type blobs struct{ backend vfs.Backend }

// read returns the content of v, which is empty if v is not a file.
func (b blobs) read(v version) ([]byte, error) {
	if v.Size == 0 {
		return []byte{}, nil
	}
	data, err := b.backend.ReadFile(v.Hash)
	if errors.Is(err, fs.ErrNotExist) || err == nil && int64(len(data)) != v.Size {
		return nil, errBlobLost
	}
	return data, err
}

// verified is read for bytes that are bound for the user's disk.
func (b blobs) verified(v version) ([]byte, error) {
	data, err := b.read(v)
	if err == nil && vfs.Hash(data) != v.Hash {
		return nil, errBlobLost
	}
	return data, err
}

// all returns the verified content of each version.
func (b blobs) all(versions ...version) ([][]byte, error) {
	contents := make([][]byte, len(versions))
	for i, v := range versions {
		var err error
		if contents[i], err = b.verified(v); err != nil {
			return nil, err
		}
	}
	return contents, nil
}

// collect removes a blob that nothing needs. The caller holds the lock. A
// failure only wastes space until the next sweep.
func (b blobs) collect(x *index, hash string) {
	if !x.needs(hash) {
		_ = b.backend.Remove(hash)
	}
}

// sweep collects what a tab left behind when it closed in mid-write.
func (b blobs) sweep(x *index) {
	entries, _ := b.backend.ReadDir(".")
	for _, e := range entries {
		if len(e.Name()) == 2*sha256.Size {
			b.collect(x, e.Name())
		}
	}
}
