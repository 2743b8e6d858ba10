// Package gitindex reads and writes git's index, versions 2 to 4, as
// gitformat-index(5) describes it. go-git's package would not do: it drops the
// user's assume-unchanged marks, and cannot read a split or sparse index.
package gitindex

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"
)

// Mode is the kind of a tracked file.
type Mode uint32

// The modes.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Link       Mode = 0o120000
	Submodule  Mode = 0o160000
)

// Offsets in an entry, and bits of its flags and of its extended flags.
const (
	mtimeAt, modeAt, sizeAt, hashAt = 8, 24, 36, 40

	assumedBit, extendedBit, stageBits, lengthBits = 0x8000, 0x4000, 0x3000, 0x0fff
	skipWorktreeBit, intentToAddBit                = 0x4000, 0x2000
)

// Entry is one tracked file.
type Entry struct {
	Name string
	// fields is all before the flags, kept as it is so that git finds its own facts again.
	fields          []byte
	flags, extended uint16
}

// NewEntry describes a file as `git add` does, with the facts that a browser tells.
func NewEntry(name string, mode Mode, hash []byte, size int64, modified time.Time) Entry {
	fields := append(make([]byte, hashAt, hashAt+len(hash)), hash...)
	binary.BigEndian.PutUint32(fields[mtimeAt:], uint32(modified.Unix()))
	binary.BigEndian.PutUint32(fields[mtimeAt+4:], uint32(modified.Nanosecond()))
	binary.BigEndian.PutUint32(fields[modeAt:], uint32(mode))
	binary.BigEndian.PutUint32(fields[sizeAt:], uint32(size))
	return Entry{Name: name, fields: fields}
}

func (e Entry) field(at int) uint32 { return binary.BigEndian.Uint32(e.fields[at:]) }

// Mode says whether the file is executable, a link or a submodule.
func (e Entry) Mode() Mode { return Mode(e.field(modeAt)) }

// Hash names the file's object.
func (e Entry) Hash() []byte { return e.fields[hashAt:] }

// Size is the low 32 bits of the size on disk when git last looked.
func (e Entry) Size() uint32 { return e.field(sizeAt) }

// Modified is the file's time when git last looked.
func (e Entry) Modified() time.Time {
	return time.Unix(int64(e.field(mtimeAt)), int64(e.field(mtimeAt+4)))
}

// Untimed returns the entry without its time, which makes git compare the file's content.
func (e Entry) Untimed() Entry {
	e.fields = slices.Clone(e.fields)
	clear(e.fields[mtimeAt : mtimeAt+8])
	return e
}

// Stage is 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs.
func (e Entry) Stage() int { return int(e.flags & stageBits >> 12) }

// Assumed reports the mark of `git update-index --assume-unchanged`, by which users keep local edits out of commits.
func (e Entry) Assumed() bool { return e.flags&assumedBit != 0 }

// SkipWorktree reports a file that git does not expect on disk, as in a sparse checkout.
func (e Entry) SkipWorktree() bool { return e.extended&skipWorktreeBit != 0 }

// IntentToAdd reports the mark of `git add -N`.
func (e Entry) IntentToAdd() bool { return e.extended&intentToAddBit != 0 }

// Index is the tracked files.
type Index struct {
	// Entries is sorted by name. A file in conflict has one for each stage.
	Entries []Entry
	// Sparse says that some entries stand for whole folders.
	Sparse bool
}

func (x *Index) search(name string) (int, bool) {
	return slices.BinarySearchFunc(x.Entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}

// Find returns the entry of a file.
func (x *Index) Find(name string) (Entry, bool) {
	if i, found := x.search(name); found {
		return x.Entries[i], true
	}
	return Entry{}, false
}

// Under returns the entries at any depth in a folder, which is "." for all.
func (x *Index) Under(folder string) []Entry {
	if folder == "." {
		return x.Entries
	}
	from, _ := x.search(folder + "/")
	to, _ := x.search(folder + "0") // The character after the slash.
	return x.Entries[from:to:to]
}
