package commit

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // The index's checksum is SHA-1.
	"encoding/binary"
	"errors"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	varint "github.com/go-git/go-git/v5/utils/binary"

	"tabkeel/tools"
)

// Offsets in an entry of the index, and bits of its flags. See gitformat-index(5).
const (
	mtimeAt, modeAt, sizeAt, hashAt, flagsAt, entrySize = 8, 24, 36, 40, 60, 62

	assumedBit, extendedBit, stageBits, lengthBits = 0x8000, 0x4000, 0x3000, 0x0fff
)

// index holds each entry's bytes before its name. go-git's encoder is not used,
// because it would drop the user's assume-unchanged marks.
type index map[string][]byte

var errDamaged = errors.New(".git/index is damaged; the user can rebuild it with git")

// parseIndex leaves out the optional extensions: caches that git makes anew.
func parseIndex(data []byte) (index, error) {
	entries := index{}
	if data == nil {
		return entries, nil
	}
	if len(data) < 12+sha1.Size || string(data[:4]) != "DIRC" {
		return nil, errDamaged
	}
	version, rest, name := binary.BigEndian.Uint32(data[4:]), data[12:len(data)-sha1.Size], ""
	for range binary.BigEndian.Uint32(data[8:]) {
		if len(rest) < entrySize+2 {
			return nil, errDamaged
		}
		flags, size := binary.BigEndian.Uint16(rest[flagsAt:]), entrySize
		if flags&extendedBit != 0 {
			size += 2
		}
		entry := slices.Clone(rest[:size])
		var ok bool
		if name, rest, ok = nextName(rest, size, name, version == 4); !ok {
			return nil, errDamaged
		}
		if flags&stageBits != 0 {
			return nil, tools.Fail(tools.Conflict, "Git's index has unresolved conflicts.", "Ask the user to resolve them with git.")
		}
		entries[name] = entry
	}
	for len(rest) >= 8 {
		if rest[0] < 'A' || rest[0] > 'Z' {
			return nil, tools.Fail(tools.Unavailable, "A split or sparse index is not supported.", "Ask the user to commit with git.")
		}
		rest = rest[min(8+int(binary.BigEndian.Uint32(rest[4:])), len(rest)):]
	}
	return entries, nil
}

// nextName reads the name that starts at entry[at]. A compressed name borrows its start from the last one.
func nextName(entry []byte, at int, last string, compressed bool) (name string, rest []byte, ok bool) {
	if !compressed {
		text, _, found := bytes.Cut(entry[at:], []byte{0})
		end := (at + len(text) + 8) &^ 7
		return string(text), entry[min(end, len(entry)):], found
	}
	reader := bytes.NewBuffer(entry[at:])
	drop, err := varint.ReadVariableWidthInt(reader)
	if err != nil || drop < 0 || drop > int64(len(last)) {
		return "", nil, false
	}
	text, rest, found := bytes.Cut(reader.Bytes(), []byte{0})
	return last[:len(last)-int(drop)] + string(text), rest, found
}

func (x index) get(name string) (version, bool) {
	entry, ok := x[name]
	if !ok {
		return version{}, false
	}
	return version{filemode.FileMode(binary.BigEndian.Uint32(entry[modeAt:])), plumbing.Hash(entry[hashAt:flagsAt])}, true
}

// assumed reports the mark of `git update-index --assume-unchanged`, by which users keep local edits out of commits.
func (x index) assumed(name string) bool {
	return x[name] != nil && binary.BigEndian.Uint16(x[name][flagsAt:])&assumedBit != 0
}

func (x index) set(name string, v version, size int64, modified time.Time) {
	entry := make([]byte, entrySize)
	binary.BigEndian.PutUint32(entry[mtimeAt:], uint32(modified.Unix()))
	binary.BigEndian.PutUint32(entry[mtimeAt+4:], uint32(modified.Nanosecond()))
	binary.BigEndian.PutUint32(entry[modeAt:], uint32(v.mode))
	binary.BigEndian.PutUint32(entry[sizeAt:], uint32(size))
	copy(entry[hashAt:], v.hash[:])
	binary.BigEndian.PutUint16(entry[flagsAt:], uint16(min(len(name), lengthBits)))
	x[name] = entry
}

// dropDisplaced removes files that an added path turns into a folder, and the reverse.
func (x index) dropDisplaced(added map[string]bool) {
	for name := range x {
		for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
			if added[folder] {
				delete(x, name)
			} else if added[name] {
				delete(x, folder)
			}
		}
	}
}

// doubt clears the time of entries from since on. Git compares the content of
// a file that is as new as the index; a newer index would hide an edit made in that moment.
func (x index) doubt(since time.Time) {
	for _, entry := range x {
		if int64(binary.BigEndian.Uint32(entry[mtimeAt:])) >= since.Unix() {
			clear(entry[mtimeAt : mtimeAt+8])
		}
	}
}

func (x index) encode() []byte {
	data := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x02"), uint32(len(x)))
	for _, name := range slices.Sorted(maps.Keys(x)) {
		entry := x[name]
		if len(entry) > entrySize {
			data[7] = 3 // The version that has extended flags.
		}
		data = append(append(data, entry...), name...)
		data = append(data, make([]byte, 8-(len(entry)+len(name))%8)...)
	}
	sum := sha1.Sum(data) //nolint:gosec // As above.
	return append(data, sum[:]...)
}
