package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"tabkeel/vfs"
	"tabkeel/vfs/gitindex"
	"tabkeel/vfs/listing"
)

const (
	// inFlight is how many file operations the browser is given at once.
	inFlight = 256
	// Files over largeFile bytes are hashed one at a time, to bound memory.
	largeFile = 1 << 20
)

// scan compares the disk with the index.
type scan struct {
	*Repo
	root    string
	written time.Time
	// entries, and the folders that hold them, are keyed by Repo.Key.
	entries map[string]*gitindex.Entry
	folders map[string]bool
	slots   chan struct{}
	work    sync.WaitGroup
	large   sync.Mutex

	mu sync.Mutex
	// onDisk has the tracked files that were found, by their name in the index.
	onDisk map[string]Version
	// doubts says why a file that was touched could not be compared.
	doubts map[string]string
	// refused has the tracked files whose names this browser will not look up.
	refused   map[string]bool
	untracked []string
	err       error
}

func (r *Repo) scanDisk(idx *gitindex.Index, written time.Time, root string) (*scan, error) {
	s := &scan{
		Repo: r, root: r.Key(root), written: written, slots: make(chan struct{}, inFlight),
		entries: map[string]*gitindex.Entry{}, folders: map[string]bool{}, onDisk: map[string]Version{}, doubts: map[string]string{},
		refused: map[string]bool{},
	}
	for entry := range entriesOf(idx) {
		key := r.Key(entry.Name)
		s.entries[key] = entry
		for dir := path.Dir(key); !s.folders[dir]; dir = path.Dir(dir) {
			s.folders[dir] = true
		}
	}
	s.work.Go(func() { s.fail(s.folder(".", listing.RulesOf(r.Checkout), false)) })
	s.work.Wait()
	slices.Sort(s.untracked)
	if s.err != nil {
		return nil, s.err
	}
	return s, s.keepRefused(idx)
}

// keepRefused asks for each tracked file that no listing held. One whose name
// this browser refuses may well be there, and a commit must not delete it.
func (s *scan) keepRefused(idx *gitindex.Index) error {
	for entry := range entriesOf(idx) {
		if !vfs.Within(s.Key(entry.Name), s.root) || s.version(entry) != (Version{}) {
			continue
		}
		if _, err := s.Disk.Stat(entry.Name); errors.Is(err, vfs.ErrBadPath) {
			s.refused[entry.Name] = true
		}
		if err := s.pause(); err != nil {
			return err
		}
	}
	return nil
}

func (s *scan) fail(err error) {
	s.record(func() {
		if s.err == nil {
			s.err = err
		}
	})
}

func (s *scan) record(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// folder enters an ignored folder only for the tracked files in it.
func (s *scan) folder(dir string, rules listing.Rules, ignored bool) error {
	s.slots <- struct{}{}
	children, err := s.Disk.ReadDir(dir)
	<-s.slots
	if missing(err) && dir != "." {
		return nil
	} else if err != nil {
		return err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == name })
	}
	depth := 0
	if dir != "." {
		depth = strings.Count(dir, "/") + 1
		if has(".git") && !s.folders[s.Key(dir)] {
			s.record(func() { s.untracked = append(s.untracked, dir+"/") })
			return nil
		}
	}
	if has(".gitignore") && !ignored {
		source, err := s.optionalText(path.Join(dir, ".gitignore"))
		if err != nil {
			return err
		}
		rules = rules.With(depth, source)
	}
	for _, child := range children {
		if err := s.pause(); err != nil {
			return err
		}
		s.child(path.Join(dir, child.Name()), child, rules, ignored)
	}
	return nil
}

func (s *scan) child(name string, child fs.DirEntry, rules listing.Rules, inIgnored bool) {
	key := s.Key(name)
	entry := s.entries[key]
	ignored := func() bool { return inIgnored || rules.Match(strings.Split(key, "/"), child.IsDir()) }
	switch {
	case child.Name() == ".git", !vfs.Within(key, s.root) && !vfs.Within(s.root, key):
	case child.IsDir():
		if skip := ignored(); (!skip || s.folders[key]) && (entry == nil || versionOf(entry).Mode != filemode.Submodule) {
			s.work.Go(func() { s.fail(s.folder(name, rules, skip)) })
		}
	case !child.Type().IsRegular(), !vfs.Within(key, s.root):
	case entry != nil:
		s.slots <- struct{}{}
		s.work.Go(func() {
			defer func() { <-s.slots }()
			s.fail(s.file(name, child, entry))
		})
	case !ignored():
		s.record(func() { s.untracked = append(s.untracked, name) })
	}
}

func (s *scan) file(name string, child fs.DirEntry, entry *gitindex.Entry) error {
	info, err := child.Info()
	found, doubt := versionOf(entry), ""
	if versionOf(entry).Mode == filemode.Submodule || versionOf(entry).Mode == filemode.Symlink && s.core("symlinks") != "false" {
		found.Mode = filemode.Regular
	}
	if err == nil && !overlooked(entry) && !s.untouched(info, entry) {
		found.Hash, err = s.hash(name, info.Size(), entry)
	}
	var filtered *FilterError
	switch {
	case missing(err):
		return nil
	case errors.As(err, &filtered):
		doubt = "it has the unsupported attribute " + filtered.Attribute
	case errors.Is(err, vfs.ErrTooLarge):
		doubt = fmt.Sprintf("it is over %d MiB", vfs.MaxFileSize>>20)
	case err != nil:
		return err
	}
	s.record(func() {
		if s.onDisk[entry.Name] = found; doubt != "" {
			s.doubts[entry.Name] = doubt
		}
	})
	return nil
}

// untouched compares times in milliseconds, which is all that a browser tells. A
// file as young as the index may have changed again within the same tick.
func (s *scan) untouched(info fs.FileInfo, entry *gitindex.Entry) bool {
	modified := info.ModTime().UnixMilli()
	return !entry.IntentToAdd() && info.Size()%(1<<32) == int64(entry.Size()) && (entry.Size() > 0 || versionOf(entry).Hash == blobHash(nil)) &&
		modified == entry.Modified().UnixMilli() && modified < s.written.UnixMilli()
}

func (s *scan) hash(name string, size int64, entry *gitindex.Entry) (plumbing.Hash, error) {
	if size > largeFile {
		s.large.Lock()
		defer s.large.Unlock()
	}
	data, err := s.cleaned(name, entry)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return blobHash(data), s.pause()
}

func (r *Repo) cleaned(name string, entry *gitindex.Entry) ([]byte, error) {
	data, err := r.Disk.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return r.Clean(name, data, entry)
}

// overlooked reports a file that the user told git not to look at.
func overlooked(entry *gitindex.Entry) bool { return entry.SkipWorktree() || entry.Assumed() }

// version is an entry's file on disk. One that is out of sight counts as unchanged.
func (s *scan) version(entry *gitindex.Entry) Version {
	if found, ok := s.onDisk[entry.Name]; ok && !overlooked(entry) {
		return found
	}
	if overlooked(entry) || s.outOfSight(entry) {
		return versionOf(entry)
	}
	return Version{}
}

// outOfSight reports a file that may be there although no listing held it.
func (s *scan) outOfSight(entry *gitindex.Entry) bool {
	parsed, err := vfs.ParsePath(entry.Name)
	link := entry.Mode() == gitindex.Link && s.core("symlinks") != "false"
	// Of two entries that the disk takes for one, only one was compared.
	shadowed := s.entries[s.Key(entry.Name)].Name != entry.Name
	return err != nil || parsed.Name != entry.Name || link || shadowed || entry.Mode() == gitindex.Submodule || s.refused[entry.Name]
}

// unchecked lists the files that count as unchanged only because they are out of sight.
func (s *scan) unchecked(idx *gitindex.Index) (names []string) {
	for entry := range entriesOf(idx) {
		if _, found := s.onDisk[entry.Name]; !found && !overlooked(entry) && vfs.Within(s.Key(entry.Name), s.root) && s.outOfSight(entry) {
			names = append(names, entry.Name)
		}
	}
	return slices.Compact(names)
}
