package repo

import (
	"maps"
	"path"
	"slices"
	"strings"

	"tabkeel/vfs/listing"
)

// chooseIgnored goes through the wanted files that git does not show. One that was tracked in
// spite of the rules stays tracked when it moves. Moving any other under a rule takes it out of git.
func (p *planner) chooseIgnored() error {
	shown := map[string]bool{}
	for _, change := range p.changes {
		shown[p.Key(change.Path)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(p.job.Placements)) {
		key, placement := p.Key(name), p.job.Placements[name]
		if !placement.Wanted || !p.covers(name) || shown[key] || p.disk.entries[key] != nil {
			continue
		}
		if info, err := p.Disk.Stat(name); err != nil || info.IsDir() {
			continue
		}
		now, err := p.ignoredAt(name)
		if err != nil {
			return err
		} else if now == "" {
			continue // It belongs to a repository inside.
		}
		// A rule for the file's own name held before as well, though its .gitignore may have moved along.
		forced := now == name && path.Base(name) == path.Base(placement.From)
		if !forced && placement.From != "" {
			before, err := p.ignoredAt(placement.From)
			if forced = before != ""; err != nil {
				return err
			}
		}
		if forced {
			p.chosen[name] = choice{fromDisk: true}
		} else {
			p.ignored = append(p.ignored, name)
		}
	}
	return nil
}

// ignoredAt gives the first of the folders above name, or else name itself, that a rule ignores.
// It gives "" if there is none before the path leads into another repository.
func (r *Repo) ignoredAt(name string) (string, error) {
	rules, parts, keys := listing.RulesOf(r.Checkout), strings.Split(name, "/"), strings.Split(r.Key(name), "/")
	for depth := range parts {
		folder := path.Join(parts[:depth]...)
		if _, err := r.Disk.Stat(path.Join(folder, ".git")); err == nil && depth > 0 {
			break
		}
		source, err := r.optionalText(path.Join(folder, ".gitignore"))
		if err != nil {
			return "", err
		}
		if rules = rules.With(depth, source); rules.Match(keys[:depth+1], depth+1 < len(parts)) {
			return path.Join(folder, parts[depth]), nil
		}
	}
	return "", nil
}
