package listing

import (
	"slices"
	"strings"

	"tabkeel/vfs"
	"tabkeel/vfs/checkout"
	"tabkeel/vfs/gitindex"
	"tabkeel/vfs/text"
)

const (
	maxIgnoreSize = 1 << 20
	ignoreFile    = ".gitignore"
)

// scope is a file or folder as the innermost repository around it sees it.
type scope struct {
	rules Rules
	// index is nil outside a repository.
	index *checkout.Tracked
	// keys lead to it from the repository's root, or from the store's.
	keys []string
}

// ownRules is what a folder adds to the rules above it.
type ownRules struct {
	gitignore  string
	repository repository
}

// repository is a folder's .git. The zero value is none.
type repository struct {
	checkout *checkout.Checkout
	index    *checkout.Tracked
	err      error
}

func readRepository(view *vfs.View, folder vfs.Path) (r repository) {
	if r.checkout, r.err = view.Checkout(folder); r.checkout != nil && r.err == nil {
		r.index, r.err = r.checkout.Tracked()
	}
	return r
}

// gitignore reads the .gitignore of dir. One that cannot be read hides nothing.
func (w *walker) gitignore(dir vfs.Path) string {
	if w.all {
		return ""
	}
	data, err := w.view.ReadFile(dir.Join(ignoreFile))
	if err != nil || len(data) > maxIgnoreSize {
		return ""
	}
	if decoded, _, err := text.Decode(data); err == nil {
		return decoded
	}
	return string(data) // Git reads bytes, so a comment in Latin-1 spoils no rule.
}

// enter gives the scope that holds inside a folder. No rule from outside reaches into a repository.
func (w *walker) enter(f folder, own ownRules) scope {
	s := f.scope
	if own.repository.err != nil {
		w.listing.Unreadable = append(w.listing.Unreadable, f.path.Child(".git"))
	}
	// Git overlooks a .git in a folder whose files it tracks itself.
	if found := own.repository.checkout; found != nil && (!s.tracked() || s.isSubmodule()) {
		s = scope{rules: RulesOf(found), index: own.repository.index}
	}
	s.rules = s.rules.With(len(s.keys), own.gitignore)
	return s
}

func (s scope) child(name string) scope {
	s.keys = append(slices.Clip(s.keys), s.rules.checkout.Key(name))
	return s
}

// turnTo makes a child stand for another in the same folder, which spares each file a copy of the keys.
func (s scope) turnTo(name string) { s.keys[len(s.keys)-1] = s.rules.checkout.Key(name) }

func (s scope) matches(folder bool) bool { return s.rules.Match(s.keys, folder) }

func (s scope) key() string {
	if len(s.keys) == 0 {
		return "."
	}
	return strings.Join(s.keys, "/")
}

func (s scope) lookUp() (gitindex.Mode, bool) {
	if s.index == nil {
		return 0, false
	}
	return s.index.Lookup(s.key())
}

// tracked reports a tracked file, or a folder with one. No rule ignores those.
func (s scope) tracked() bool {
	_, tracked := s.lookUp()
	return tracked
}

func (s scope) isSubmodule() bool {
	mode, _ := s.lookUp()
	return mode == gitindex.Submodule
}

func (s scope) hidden() []string {
	if s.index == nil {
		return nil
	}
	return s.index.Hidden(s.key())
}

// repeatedBy reports a second worktree of a repository whose files are around it already.
func (s scope) repeatedBy(inner repository) bool {
	return inner.checkout != nil && s.index != nil && len(s.index.Entries) > 0 && inner.checkout.SameRepository(s.rules.checkout)
}
