package vfs

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Store names one of the three trees of files.
type Store string

// The stores. Only writes to Workspace are staged.
const (
	Workspace Store = "workspace"
	Agent     Store = "agent"
	Assets    Store = "assets"
)

const (
	maxPathBytes = 4096
	// A browser writes "name" through "name.crswap", which must fit in 255 bytes too.
	maxNameBytes = 255 - len(".crswap")
)

// Path names a file or folder. Name is a valid io/fs path, "." for the root.
type Path struct {
	Store Store
	Name  string
}

// Path returns the path of name in the store.
func (s Store) Path(name string) Path { return Path{s, name} }

// ParsePath reads a path as people and models write it: "src/a.ts", "./a",
// "/a", `a\b` or "agent://notes.md". It returns ErrBadPath for one that leaves
// its store or that a real folder cannot hold.
func ParsePath(s string) (Path, error) {
	if len(s) > maxPathBytes {
		return Path{}, BadPath(s, "it is longer than 4096 bytes")
	}
	p := Path{Store: Workspace}
	name := strings.ReplaceAll(s, `\`, "/")
	if scheme, rest, ok := strings.Cut(name, "://"); ok {
		p.Store, name = Store(strings.ToLower(scheme)), rest
	}
	p.Name = path.Clean(strings.TrimLeft(name, "/"))
	if reason := p.fault(); reason != "" {
		return Path{}, BadPath(s, reason)
	}
	return p, nil
}

// String gives the one spelling that results and rules use.
func (p Path) String() string {
	switch {
	case p.Store == Workspace:
		return p.Name
	case p.Name == ".":
		return string(p.Store) + "://"
	}
	return string(p.Store) + "://" + p.Name
}

// Join returns the path of name inside p. A View refuses the result if it is not valid.
func (p Path) Join(name string) Path { return Path{p.Store, path.Join(p.Name, name)} }

// Child is Join for one name from a listing, which needs no cleaning.
func (p Path) Child(name string) Path {
	if p.Name == "." {
		return Path{p.Store, name}
	}
	return Path{p.Store, p.Name + "/" + name}
}

// Dir returns the folder that holds p. The root is its own folder.
func (p Path) Dir() Path { return Path{p.Store, path.Dir(p.Name)} }

// Base returns the last element of p.
func (p Path) Base() string { return path.Base(p.Name) }

// BadPath is the ErrBadPath of s.
func BadPath(s, reason string) error {
	return fmt.Errorf("%w %.200q: %s", ErrBadPath, s, reason)
}

// Validate guards against a Path that was not made by ParsePath.
func (p Path) Validate() error {
	if reason := p.fault(); reason != "" {
		return BadPath(p.String(), reason)
	}
	return nil
}

// fault says why p is not valid, or returns "".
func (p Path) fault() string {
	switch {
	case p.Store != Workspace && p.Store != Agent && p.Store != Assets:
		return "use a path relative to the workspace, or one that starts with agent:// or assets://"
	case p.Name == ".":
		return ""
	case p.Name == ".." || strings.HasPrefix(p.Name, "../"):
		return "it leaves the " + string(p.Store) + " folder"
	case !utf8.ValidString(p.Name):
		return "it is not valid UTF-8"
	case !fs.ValidPath(p.Name) || strings.Contains(p.Name, `\`):
		return "it is not a clean relative path"
	case len(p.Name) > maxPathBytes:
		return "it is longer than 4096 bytes"
	case strings.ContainsFunc(p.Name, unicode.IsControl):
		return "it holds a control character"
	}
	for name := range strings.SplitSeq(p.Name, "/") {
		if len(name) > maxNameBytes {
			return fmt.Sprintf("a name is longer than %d bytes", maxNameBytes)
		}
		if p.Store != Workspace {
			continue
		}
		if reason := diskFault(name); reason != "" {
			return reason
		}
	}
	return ""
}

// Within reports whether name is folder or lies under it.
func Within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

// CheckNames fails unless each of names is a file or folder inside the workspace.
func CheckNames(names ...string) error {
	for _, name := range names {
		if name == "." {
			return BadPath(name, "it is the whole workspace; name a file or folder in it")
		}
		if err := (Path{Workspace, name}).Validate(); err != nil {
			return err
		}
	}
	return nil
}
