package vfs

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ordinary passes most valid paths in one look at each byte, which counts when
// a search checks thousands. It leaves every doubt to fault.
func ordinary(name string) bool {
	const letter = 'a' - 'A' // Setting this bit gives lower case.
	start, dot := 0, -1
	for i := 0; i <= len(name); i++ {
		if i < len(name) {
			c := name[i]
			if (c|letter)-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' || c == '.' && dot >= 0 {
				continue
			} else if c == '.' {
				dot = i
				continue
			} else if c != '/' {
				return false
			}
		}
		if i == start || name[i-1] == '.' || i-start > maxNameBytes {
			return false
		}
		stem := name[start:i]
		if dot >= 0 {
			// The last letters of the names and types that isShellFile knows.
			if strings.IndexByte("klfpib", name[i-1]|letter) >= 0 && isShellFile(strings.ToLower(stem)) {
				return false
			}
			stem = name[start:dot]
		}
		if (len(stem) == 3 || len(stem) == 4) && isDevice(strings.ToLower(stem)) {
			return false
		}
		start, dot = i+1, -1
	}
	return len(name) <= maxPathBytes
}

// diskFault says why a real folder would refuse name, or would take it for
// another name and so lead past the guard.
func diskFault(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	last, _ := utf8.DecodeLastRuneInString(name)
	lower := strings.ToLower(name)
	stem, extension, _ := strings.Cut(lower, ".")
	switch {
	case strings.ContainsAny(name, `:*?"<>|`):
		return `a name cannot hold any of : * ? " < > |; give a plain path relative to the workspace`
	case strings.ContainsFunc(name, invisible):
		return "a name cannot hold invisible characters"
	case unicode.IsSpace(first) || unicode.IsSpace(last) || first == '~' || last == '~':
		return "a name cannot start or end with a space or ~; give a path relative to the workspace"
	case last == '.':
		return "a name cannot end with a dot"
	case isDevice(strings.TrimRight(stem, " ")):
		return "Windows reserves that name for a device; choose another"
	case isShortName(stem, extension):
		return "Windows takes a short name ending in ~ and a number for another file; use the full name"
	case isShellFile(lower):
		return "browsers do not let a page use a file of that name or type; choose another"
	}
	return ""
}

// creationFault says why a real folder would refuse a name that diskFault lets
// pass. OPFS can hold such a name, and it is no alias, so one that exists stays usable.
func creationFault(name string) string {
	rest, dotted := strings.CutPrefix(name, ".")
	second, _ := utf8.DecodeRuneInString(rest)
	switch extension := path.Ext(name); {
	case dotted && (second == '.' || second == '~' || unicode.IsSpace(second)):
		return "browsers refuse a name whose leading dot is followed by a dot, a space or ~; choose another"
	case strings.HasPrefix(extension, ".{") && strings.HasSuffix(extension, "}"):
		return "browsers refuse a name that ends in .{…}; choose another"
	}
	return ""
}

// invisible covers the format characters, some of which HFS+ ignores in names, and the noncharacters.
func invisible(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.Is(unicode.Cf, r) || r&0xFFFE == 0xFFFE || 0xFDD0 <= r && r <= 0xFDEF)
}

func isDevice(stem string) bool {
	switch stem {
	case "con", "prn", "aux", "nul", "clock$", "conin$", "conout$":
		return true
	}
	if !strings.HasPrefix(stem, "com") && !strings.HasPrefix(stem, "lpt") {
		return false
	}
	return utf8.RuneCountInString(stem) == 4 && strings.ContainsAny(stem[3:], "123456789¹²³")
}

// isShortName recognises 8.3 aliases such as GIT~1.
func isShortName(stem, extension string) bool {
	letters := strings.TrimRight(stem, "0123456789")
	return letters != stem && strings.HasSuffix(letters, "~") &&
		utf8.RuneCountInString(stem) <= 8 && utf8.RuneCountInString(extension) <= 3
}

func isShellFile(lower string) bool {
	switch path.Ext(lower) {
	case ".lnk", ".url", ".scf", ".crswap":
		return true
	}
	return lower == "desktop.ini" || lower == "thumbs.db"
}

// plainSpelling replaces the letters that a case-insensitive disk takes for
// ASCII ones: there ".ſsh" and ".ßh" both open ".ssh".
func plainSpelling(name string) string {
	const letters = "ſ\u212aıİßẞﬀﬁﬂﬃﬄﬅﬆ"
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf && strings.ContainsRune(letters, r) }) {
		return name
	}
	return strings.NewReplacer("ſ", "s", "\u212a", "k", "ı", "i", "İ", "i", "ß", "ss", "ẞ", "ss",
		"ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st").Replace(name)
}

// Fold gives the same result for names that differ only in letter case.
func Fold(name string) string { return strings.ToLower(plainSpelling(name)) }
