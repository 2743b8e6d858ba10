package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tabkeel/vfs"
)

// pathGlob is the path of a rule, already folded.
type pathGlob struct {
	store    vfs.Store
	patterns []string
}

func newPathGlob(pattern string, anyDepth bool) (pathGlob, error) {
	glob := pathGlob{store: vfs.Workspace}
	name := strings.ReplaceAll(pattern, `\`, "/")
	if scheme, rest, ok := strings.Cut(name, "://"); ok {
		glob.store, name = vfs.Store(scheme), "/"+rest
		if glob.store != vfs.Workspace && glob.store != vfs.Agent && glob.store != vfs.Assets {
			return glob, fmt.Errorf("path %q names no store; use a workspace path, agent:// or assets://", pattern)
		}
	}
	bare := !strings.Contains(strings.TrimSuffix(name, "/"), "/")
	name = strings.TrimPrefix(path.Clean(name), "/")
	switch {
	case name == ".." || strings.HasPrefix(name, "../") || !doublestar.ValidatePattern(name):
		return glob, fmt.Errorf("path %q is not a valid glob inside its store", pattern)
	case name == "" || name == ".":
		name = "**"
	case bare && anyDepth:
		name = "**/" + name
	}
	glob.patterns = []string{name}
	// Routes such as app/[id] are folders far more often than character classes.
	if anyDepth && strings.Contains(name, "[") {
		glob.patterns = append(glob.patterns, strings.NewReplacer("[", `\[`, "]", `\]`).Replace(name))
	}
	return glob, nil
}

func (g pathGlob) covers(target vfs.Path) bool {
	if target.Store != g.store {
		return false
	}
	for name := target.Name; name != "."; name = path.Dir(name) {
		for _, pattern := range g.patterns {
			if doublestar.MatchUnvalidated(pattern, name) {
				return true
			}
		}
	}
	return false
}

// protectionOf says why the defaults keep a tool from a folded path, or "".
func protectionOf(subject Subject, target vfs.Path, access Effect) string {
	// A search asks about thousands of paths, and in wasm strings.SplitSeq allocates for each.
	for start := 0; start < len(target.Name); {
		end := start
		for end < len(target.Name) && target.Name[end] != '/' {
			end++
		}
		segment := target.Name[start:end]
		start = end + 1
		if isSecret(segment) {
			return "is protected as a secret"
		}
		if segment == ".git" && subject.Toolset != "git" {
			return "is reached only by the git tools"
		}
	}
	remembers := subject.Toolset == "agent" && subject.Tool == "remember" && target.Name == "memory.md"
	if target.Store == vfs.Agent && access == Write && !remembers {
		if top, _, _ := strings.Cut(target.Name, "/"); top == "persona.md" || top == "memory.md" || top == "skills" {
			return "holds the agent's own instructions"
		} else if top == "web" {
			return "holds the copies of fetched pages"
		}
	}
	return ""
}

func isSecret(name string) bool {
	switch name {
	case ".env.example":
		return false
	case ".env", ".ssh", ".gnupg", ".npmrc", ".netrc", "_netrc", ".git-credentials", ".pypirc", ".pgpass":
		return true
	}
	switch path.Ext(name) {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore":
		return true
	case ".pub":
		return strings.HasPrefix(name, ".env.")
	}
	if len(name) > 3 && name[:3] == "id_" {
		return slices.ContainsFunc([]string{"rsa", "dsa", "ecdsa", "ed25519"}, func(kind string) bool { return strings.HasPrefix(name[3:], kind) })
	}
	return len(name) >= 5 && name[:5] == ".env."
}
