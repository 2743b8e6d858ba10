package vfs

import (
	"strings"
	"sync"
	"unicode"

	"tabkeel/vfs/text"
)

// Locate is ParsePath for a path that may exist. An accent can be one character
// or two, a space can be a no-break one, and nobody sees which, so each name takes
// the form that its folder already has. A name that is there exactly, or in no form, stays as it is.
func (v *View) Locate(s string) (Path, error) {
	p, err := ParsePath(s)
	if err != nil {
		return p, v.explainOutside(s, err)
	}
	if hasOneSpelling(p.Name) {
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
	if text.IsASCII(name) || v.stores.Config.Normalize == nil {
		return name
	}
	return v.stores.Config.Normalize(name)
}

// Decompose gives the other form, NFD, in which macOS and some keyboards write accents.
func (v *View) Decompose(s string) string {
	if text.IsASCII(s) || v.stores.Config.Decompose == nil {
		return s
	}
	return v.stores.Config.Decompose(s)
}

// AsTyped gives the same result for names that a person would type alike: it
// composes accents, and makes spaces and apostrophes plain.
func (v *View) AsTyped(name string) string {
	if text.IsASCII(name) {
		return name
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '‘', r == '’':
			return '\''
		}
		return r
	}, v.Compose(name))
}

func hasOneSpelling(name string) bool { return text.IsASCII(name) && !strings.ContainsAny(name, " '") }

// spell does not try an accented name first: a disk that ignores the form would find it, under the wrong one.
func (v *View) spell(folder Path, name string) string {
	if hasOneSpelling(name) || text.IsASCII(name) && v.exists(folder.Join(name)) {
		return name
	}
	// A script may open thousands of files in one call, so a folder is listed once.
	list, _ := v.spellings.LoadOrStore(folder, sync.OnceValue(func() map[string]string { return v.spellingsIn(folder) }))
	listed, _ := list.(func() map[string]string)
	for _, form := range []string{name, v.Compose(name), v.AsTyped(name)} {
		if spelled, ok := listed()[form]; ok && v.Check(folder.Join(spelled), List) == nil {
			return spelled
		}
	}
	return name
}

// spellingsIn finds a folder's names that are not ASCII, by themselves, by their
// composed form, and as they are typed unless two are typed alike.
func (v *View) spellingsIn(folder Path) map[string]string {
	entries, _ := v.mounts.store(folder.Store).ReadDir(folder.Name) // Using the path reports what is wrong.
	names, typed := map[string]string{}, map[string][]string{}
	for _, entry := range entries {
		if name := entry.Name(); !text.IsASCII(name) {
			v.Yield()
			if composed := v.Compose(name); names[composed] == "" {
				names[composed] = name
			}
			names[name] = name
			form := v.AsTyped(name)
			typed[form] = append(typed[form], name)
		}
	}
	for form, alike := range typed {
		if len(alike) == 1 && names[form] == "" {
			names[form] = alike[0]
		}
	}
	return names
}

// exists does not ask the guard: a name that it hides must not lead to another file.
func (v *View) exists(p Path) bool {
	_, err := v.mounts.store(p.Store).Stat(p.Name)
	return err == nil
}
