package vfs

import (
	"strings"
	"sync"
	"unicode"
)

// Locate is ParsePath for a path that may exist. An accent can be one character
// or two, and nobody sees which, so each name takes the form that its folder
// already has. A name that is there exactly, or in no form, stays as it is.
func (v *View) Locate(s string) (Path, error) {
	p, err := ParsePath(s)
	if err != nil {
		return p, v.explainOutside(s, err)
	}
	if isASCII(p.Name) {
		return p, nil
	}
	found := Path{p.Store, "."}
	for name := range strings.SplitSeq(p.Name, "/") {
		found = found.Join(v.spell(found, name))
	}
	return found, nil
}

// Compose gives the one form in which names are compared, NFC.
func (v *View) Compose(name string) string {
	if isASCII(name) || v.fs.config.Normalize == nil {
		return name
	}
	return v.fs.config.Normalize(name)
}

// Decompose gives the other form, NFD, in which macOS and some keyboards write accents.
func (v *View) Decompose(text string) string {
	if isASCII(text) || v.fs.config.Decompose == nil {
		return text
	}
	return v.fs.config.Decompose(text)
}

// spell does not try the name first: a disk that ignores the form would find it, under the wrong one.
func (v *View) spell(folder Path, name string) string {
	if isASCII(name) {
		return name
	}
	// A script may open thousands of files in one call, so a folder is listed once.
	list, _ := v.spellings.LoadOrStore(folder, sync.OnceValue(func() map[string]string { return v.spellingsIn(folder) }))
	listed, _ := list.(func() map[string]string)
	for _, form := range []string{name, v.Compose(name)} {
		if spelled, ok := listed()[form]; ok && v.Check(folder.Join(spelled), List) == nil {
			return spelled
		}
	}
	return name
}

// spellingsIn finds a folder's names that are not ASCII, by themselves and by their composed form.
func (v *View) spellingsIn(folder Path) map[string]string {
	entries, _ := v.mounts.store(folder.Store).ReadDir(folder.Name) // Using the path reports what is wrong.
	names := map[string]string{}
	for _, entry := range entries {
		if name := entry.Name(); !isASCII(name) {
			v.Yield()
			if composed := v.Compose(name); names[composed] == "" {
				names[composed] = name
			}
			names[name] = name
		}
	}
	return names
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}
