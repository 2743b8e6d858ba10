package vfs

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// outsideRoot matches the start of a path on a computer, up to where a project's own folders may begin.
var outsideRoot = regexp.MustCompile(`^(?:file://)?(?:` +
	`(?:/?[A-Za-z]:|/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/var|/data)?/(?:home|Users)/[^/]+(?:/[^/]+/)?|` +
	`(?:~[^/]*|/root|\$HOME|%[A-Z]+%)/(?:[^/]+/)?|` +
	`/?[A-Za-z]:/|\$PWD/|\$\{\w+\}/|/workspaces/[^/]+/|` +
	`/(?:[Ww]orkspace|testbed|tmp|mnt(?:/data)?|Volumes|private/(?:tmp|var)|var|opt|usr|etc|srv)/)`)

// LocateNew is Locate for a path that a call may create. A leading slash stands
// for the top of the workspace, so a path on the user's computer, such as
// /home/user/shop/a.js, would make a tree of new folders there. It is refused.
func (v *View) LocateNew(s string) (Path, error) {
	p, err := v.Locate(s)
	slashed := strings.ReplaceAll(s, `\`, "/")
	if err == nil && p.Store == Workspace {
		if inside, ok := v.belowOwnName(slashed, p.Name); ok {
			return Path{}, BadPath(s, fmt.Sprintf("%s is the workspace itself, and paths start inside it. Did you mean %s? To make that very folder in the workspace, write ./%s",
				v.stores.Config.Name, inside, p.Name))
		}
	}
	if err != nil || p.Store != Workspace || strings.IndexAny(slashed, "/$%") != 0 || v.holds(path.Dir(p.Name)) {
		return p, err
	}
	first, rest, _ := strings.Cut(path.Dir(p.Name), "/")
	// In /app/src/a.js, an unknown folder stands above one that the workspace has at its top.
	above := slashed[0] == '/' && !v.holds(first) && slices.ContainsFunc(strings.Split(rest, "/"), v.holds)
	if above || outsideRoot.MatchString(slashed) || strings.HasPrefix(s, `\\`) {
		return Path{}, fmt.Errorf("%w To make that very folder in the workspace, write ./%s", v.outsideError(s), p.Name)
	}
	return p, nil
}

// belowOwnName finds the rest of a path that starts with the workspace's own name, as /shop/a.js and shop/src/a.js
// do in shop. A package is often named as its project, so shop/a.py and shop/new/a.py are taken as they are.
func (v *View) belowOwnName(typed, name string) (inside string, found bool) {
	own := v.stores.Config.Name
	inside, found = strings.CutPrefix(name, own+"/")
	if !found || strings.HasPrefix(typed, "./") || v.holds(own) {
		return "", false
	}
	first, _, deeper := strings.Cut(inside, "/")
	return inside, strings.HasPrefix(typed, "/") || deeper && v.holds(first)
}

// explainOutside improves on ParsePath's error for a path such as C:\shop\a.js or ~/a.js.
func (v *View) explainOutside(s string, err error) error {
	if len(s) <= maxPathBytes && outsideRoot.MatchString(strings.ReplaceAll(s, `\`, "/")) {
		return v.outsideError(s)
	}
	return err
}

func (v *View) outsideError(s string) error {
	return BadPath(s, fmt.Sprintf("it is a path on a computer, but paths start at the top of the workspace. Did you mean %s?",
		v.likelyPath(strings.ReplaceAll(s, `\`, "/"))))
}

// likelyPath is the end of an outside path that starts in what the workspace
// has and needs the fewest new names, or else what follows its root.
func (v *View) likelyPath(outside string) string {
	likely := strings.TrimPrefix(path.Clean("/"+outsideRoot.ReplaceAllString(outside, "")), "/")
	names := strings.Split(strings.Trim(path.Clean(outside), "/"), "/")
	fewest := len(names)
	for start := 1; start < len(names); start++ {
		depth := 0
		for start+depth < len(names) && v.holds(path.Join(names[start:start+depth+1]...)) {
			depth++
		}
		if absent := len(names) - start - depth; depth > 0 && absent < fewest {
			likely, fewest = path.Join(names[start:]...), absent
		}
	}
	return path.Clean(likely)
}

func (v *View) holds(name string) bool {
	_, err := v.Stat(Path{Workspace, name})
	return err == nil
}
