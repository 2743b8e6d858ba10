package ledger

import (
	"io/fs"
	"path"
	"strings"

	"tabkeel/vfs"
)

// Version is what one path holds at one time: a file, a folder, or, when zero, nothing.
type Version struct {
	Hash   string `json:"hash,omitempty"`
	Size   int64  `json:"size,omitempty"`
	Time   int64  `json:"time,omitempty"` // Unix milliseconds
	Folder bool   `json:"folder,omitempty"`
}

func (v Version) IsFile() bool { return v.Hash != "" }
func (v Version) Exists() bool { return v.IsFile() || v.Folder }

func (v Version) Same(other Version) bool { return v.Hash == other.Hash && v.Folder == other.Folder }

// Entry is the staged change of one path. It is never altered once it is in an index.
type Entry struct {
	Base   Version `json:"base,omitzero"`
	Staged Version `json:"staged,omitzero"`
	From   string  `json:"from,omitempty"` // where on disk a moved file came from
	By     Authors `json:"by,omitempty"`
}

// Node is a path that has an entry, or has one somewhere under it.
type Node struct {
	Entry    *Entry
	Children map[string]*Node
	folded   map[string]int // how many children have each case-folded name
	Live     int            // staged files and folders under this one
}

// IsFile reports a staged file.
func (n *Node) IsFile() bool { return n.Entry != nil && n.Entry.Staged.IsFile() }

// IsFolder reports a folder that is staged, or implied by what is staged in it.
func (n *Node) IsFolder() bool { return n.Live > 0 || n.Entry != nil && n.Entry.Staged.Folder }

// IsGone reports a staged deletion with nothing in its place.
func (n *Node) IsGone() bool { return n.Entry != nil && !n.IsFile() && !n.IsFolder() }

// Index holds the entries as a tree, so that the cost of a look-up or a
// listing does not depend on what is staged elsewhere.
type Index struct {
	head    head
	Entries map[string]*Entry
	Nodes   map[string]*Node
	uses    map[string]int // how many entries need each blob

	Snapshots []*Snapshot    // oldest first; replaced, never altered
	kept      map[string]int // how often they name each blob; nil until a writer asks
}

func NewIndex() *Index {
	return &Index{Entries: map[string]*Entry{}, Nodes: map[string]*Node{".": {}}, uses: map[string]int{}}
}

// Set replaces the entry of name. A nil entry removes it.
func (x *Index) Set(name string, e *Entry) {
	n := x.Reach(name)
	live := x.count(e, 1) + x.count(n.Entry, -1)
	n.Entry = e
	if x.Entries[name] = e; e == nil {
		delete(x.Entries, name)
	}
	for ; name != "."; name = path.Dir(name) {
		parent := x.Nodes[path.Dir(name)]
		parent.Live += live
		if n.Entry == nil && len(n.Children) == 0 {
			delete(x.Nodes, name)
			delete(parent.Children, path.Base(name))
			add(parent.folded, vfs.Fold(path.Base(name)), -1)
		}
		n = parent
	}
}

// Reach returns the node of name, making it and its parents if need be.
func (x *Index) Reach(name string) *Node {
	n := x.Nodes[name]
	if n == nil {
		n = &Node{}
		parent := x.Reach(path.Dir(name))
		if parent.Children == nil {
			parent.Children, parent.folded = map[string]*Node{}, map[string]int{}
		}
		x.Nodes[name], parent.Children[path.Base(name)] = n, n
		add(parent.folded, vfs.Fold(path.Base(name)), 1)
	}
	return n
}

// count adds or takes away e's use of blobs, and returns its effect on node.live.
func (x *Index) count(e *Entry, sign int) int {
	if e == nil {
		return 0
	}
	add(x.uses, e.Base.Hash, sign)
	add(x.uses, e.Staged.Hash, sign)
	if e.Staged.Exists() {
		return sign
	}
	return 0
}

func add(counts map[string]int, key string, n int) {
	if counts[key] += n; counts[key] == 0 {
		delete(counts, key)
	}
}

// HasTwin reports whether name is spelled like a staged path but for letter case.
func (x *Index) HasTwin(name string) bool {
	n := x.Nodes["."]
	for part := range strings.SplitSeq(name, "/") {
		if len(n.Children) == 0 {
			return false
		}
		child, twins := n.Children[part], n.folded[vfs.Fold(part)]
		if child == nil || twins > 1 {
			return twins > 0
		}
		n = child
	}
	return false
}

// Has reports whether a change is staged at name.
func (x *Index) Has(name string) bool { return x.Entries[name] != nil }

// WasFolder reports an entry that takes a folder on disk away.
func (e *Entry) WasFolder() bool { return e != nil && e.Base.Folder }

// SourceOf names the file on disk that the change staged at name was made from.
func (x *Index) SourceOf(name string) string {
	e := x.Entries[name]
	if source := x.Entries[e.From]; source != nil && !source.Staged.Exists() && !e.Base.IsFile() {
		return e.From
	}
	return name
}

// Describes reports whether size and time vouch for a file on disk being v.
func (v Version) Describes(info fs.FileInfo) bool {
	return v.IsFile() && info.Size() == v.Size && info.ModTime().UnixMilli() == v.Time
}

// TwinsOf returns the paths on disk, among the staged ones, that differ from name only in case.
func (x *Index) TwinsOf(name string) []string {
	var twins []string
	var descend func(at string)
	descend = func(at string) {
		if vfs.Fold(at) == vfs.Fold(name) {
			if e := x.Entries[at]; at != name && e != nil && e.Base.Exists() {
				twins = append(twins, at)
			}
			return
		}
		for child := range x.Nodes[at].Children {
			if next := path.Join(at, child); vfs.Within(vfs.Fold(name), vfs.Fold(next)) {
				descend(next)
			}
		}
	}
	descend(".")
	return twins
}

// Obstructs reports whether staging v at name would replace a change, or put something inside a file.
func (x *Index) Obstructs(name string, v Version) bool {
	if n := x.Nodes[name]; n != nil && (n.Entry != nil || v.IsFile() && n.Live > 0) {
		return true
	}
	return v.Exists() && x.InsideFile(name)
}

// InsideFile reports whether a file is staged where name needs a folder.
func (x *Index) InsideFile(name string) bool {
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if n := x.Nodes[above]; n != nil && n.IsFile() {
			return true
		}
	}
	return false
}
