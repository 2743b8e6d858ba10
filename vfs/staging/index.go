package staging

import (
	"path"
	"strings"

	"tabkeel/vfs"
)

// version is what one path holds at one time: a file, a folder, or, when zero, nothing.
type version struct {
	Hash   string `json:"hash,omitempty"`
	Size   int64  `json:"size,omitempty"`
	Time   int64  `json:"time,omitempty"` // Unix milliseconds
	Folder bool   `json:"folder,omitempty"`
}

func (v version) isFile() bool { return v.Hash != "" }
func (v version) exists() bool { return v.isFile() || v.Folder }

func (v version) same(other version) bool { return v.Hash == other.Hash && v.Folder == other.Folder }

// entry is the staged change of one path. It is never altered once it is in an index.
type entry struct {
	Base   version `json:"base,omitzero"`
	Staged version `json:"staged,omitzero"`
	From   string  `json:"from,omitempty"` // where on disk a moved file came from
	By     authors `json:"by,omitempty"`
}

// node is a path that has an entry, or has one somewhere under it.
type node struct {
	entry    *entry
	children map[string]*node
	folded   map[string]int // how many children have each case-folded name
	live     int            // staged files and folders under this one
}

// isFile reports a staged file.
func (n *node) isFile() bool { return n.entry != nil && n.entry.Staged.isFile() }

// isFolder reports a folder that is staged, or implied by what is staged in it.
func (n *node) isFolder() bool { return n.live > 0 || n.entry != nil && n.entry.Staged.Folder }

// isGone reports a staged deletion with nothing in its place.
func (n *node) isGone() bool { return n.entry != nil && !n.isFile() && !n.isFolder() }

// index holds the entries as a tree, so that the cost of a look-up or a
// listing does not depend on what is staged elsewhere.
type index struct {
	head    head
	entries map[string]*entry
	nodes   map[string]*node
	uses    map[string]int // how many entries need each blob

	snapshots []*snapshot    // oldest first; replaced, never altered
	kept      map[string]int // how often they name each blob; nil until a writer asks
}

func newIndex() *index {
	return &index{entries: map[string]*entry{}, nodes: map[string]*node{".": {}}, uses: map[string]int{}}
}

// set replaces the entry of name. A nil entry removes it.
func (x *index) set(name string, e *entry) {
	n := x.reach(name)
	live := x.count(e, 1) + x.count(n.entry, -1)
	n.entry = e
	if x.entries[name] = e; e == nil {
		delete(x.entries, name)
	}
	for ; name != "."; name = path.Dir(name) {
		parent := x.nodes[path.Dir(name)]
		parent.live += live
		if n.entry == nil && len(n.children) == 0 {
			delete(x.nodes, name)
			delete(parent.children, path.Base(name))
			add(parent.folded, vfs.Fold(path.Base(name)), -1)
		}
		n = parent
	}
}

// reach returns the node of name, making it and its parents if need be.
func (x *index) reach(name string) *node {
	n := x.nodes[name]
	if n == nil {
		n = &node{}
		parent := x.reach(path.Dir(name))
		if parent.children == nil {
			parent.children, parent.folded = map[string]*node{}, map[string]int{}
		}
		x.nodes[name], parent.children[path.Base(name)] = n, n
		add(parent.folded, vfs.Fold(path.Base(name)), 1)
	}
	return n
}

// count adds or takes away e's use of blobs, and returns its effect on node.live.
func (x *index) count(e *entry, sign int) int {
	if e == nil {
		return 0
	}
	add(x.uses, e.Base.Hash, sign)
	add(x.uses, e.Staged.Hash, sign)
	if e.Staged.exists() {
		return sign
	}
	return 0
}

func add(counts map[string]int, key string, n int) {
	if counts[key] += n; counts[key] == 0 {
		delete(counts, key)
	}
}

// hasTwin reports whether name is spelled like a staged path but for letter case.
func (x *index) hasTwin(name string) bool {
	n := x.nodes["."]
	for part := range strings.SplitSeq(name, "/") {
		if len(n.children) == 0 {
			return false
		}
		child, twins := n.children[part], n.folded[vfs.Fold(part)]
		if child == nil || twins > 1 {
			return twins > 0
		}
		n = child
	}
	return false
}

// has reports whether a change is staged at name.
func (x *index) has(name string) bool { return x.entries[name] != nil }
