// Package search finds the lines of files that match a query. A signature rules
// out most files, a scan for literals rules out most lines, and an automaton
// decides on the rest.
package search

import (
	"io/fs"
	"sync"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/listing"
)

const (
	// The collector lets the heap grow to twice what is live, so each costs double.
	// The signatures suffice for about 300 MB of text.
	maxCachedText       = 36 << 20
	maxCachedSignatures = 48 << 20
	// entryOverhead is what an entry costs beside its signature and path.
	entryOverhead = 192
	// A file can change again within one tick of its file system's clock and keep
	// its size and time. FAT has the longest tick.
	clockTick = 2 * time.Second
)

// Index keeps the text and signatures of files from one search to the next. It
// serves one workspace, and is safe for concurrent use.
type Index struct {
	maxText, maxSignatures int

	mu               sync.Mutex
	entries          map[vfs.Path]*entry
	text, signatures int // bytes held
	// searches numbers the searches. swept is the last that dropped the files
	// outside it, and thinned the last that found no more text to give up.
	searches, swept, thinned int
}

// NewIndex returns an empty Index. Searches fill it.
func NewIndex() *Index {
	return &Index{maxText: maxCachedText, maxSignatures: maxCachedSignatures, entries: map[vfs.Path]*entry{}}
}

// document is what is known of one version of a file.
type document struct {
	version version
	// skipped says why the file has no text to search.
	skipped   Reason
	signature signature
	// lossy says that the file is not valid UTF-8, so only its ASCII is sure.
	lossy bool
	// text has "\n" for "\r\n". It is empty when there was no room to keep it.
	text string
}

type version struct{ size, modified int64 }

func versionOf(info fs.FileInfo) version { return version{info.Size(), info.ModTime().UnixNano()} }

type entry struct {
	document
	// search is the last one that covered the file.
	search int
}

func (d document) overhead(path vfs.Path) int {
	return entryOverhead + len(path.Name) + 8*len(d.signature)
}

// begin numbers a search and protects its files from being dropped. With plain
// least-recently-used eviction, a folder larger than the cache would push out
// each file just before it is needed again.
func (ix *Index) begin(files []listing.Entry) (search int) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.searches++
	for _, file := range files {
		if e := ix.entries[file.Path]; e != nil {
			e.search = ix.searches
		}
	}
	return ix.searches
}

func (ix *Index) get(path vfs.Path, v version) (document, bool) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	e := ix.entries[path]
	if e == nil {
		return document{}, false
	}
	if e.version != v {
		ix.drop(path)
		return document{}, false
	}
	return e.document, true
}

// put keeps as much of doc as there is room for. Where the search for literals
// must scan doc, its text takes the place of text that the search rules out.
func (ix *Index) put(search int, literals [][]trigrams, path vfs.Path, doc document) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.drop(path)
	textFits := func() bool { return ix.text+len(doc.text) <= ix.maxText }
	entryFits := func() bool { return ix.signatures+doc.overhead(path) <= ix.maxSignatures }
	if ix.swept < search && (!textFits() || !entryFits()) {
		ix.swept = search
		for other, e := range ix.entries {
			if e.search < search {
				ix.drop(other)
			}
		}
	}
	if ix.thinned < search && !textFits() && entryFits() && len(doc.text) <= ix.maxText && doc.signature.admits(literals) {
		for _, e := range ix.entries {
			if e.text != "" && !e.signature.admits(literals) {
				ix.text -= len(e.text)
				if e.text = ""; textFits() {
					break
				}
			}
		}
		if !textFits() {
			ix.thinned = search
		}
	}
	if !textFits() {
		doc.text = ""
	}
	if entryFits() {
		ix.entries[path] = &entry{doc, search}
		ix.text += len(doc.text)
		ix.signatures += doc.overhead(path)
	}
}

func (ix *Index) drop(path vfs.Path) {
	if e := ix.entries[path]; e != nil {
		ix.text -= len(e.text)
		ix.signatures -= e.overhead(path)
		delete(ix.entries, path)
	}
}
