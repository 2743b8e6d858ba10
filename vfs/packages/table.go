package packages

import (
	"fmt"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/vfs"
)

// addition is a link, a kept package, or with neither field a folder that holds such.
type addition struct {
	target string
	pack   string
}

// table has a project's additions by folder and name.
type table map[string]map[string]addition

// add leaves out what is not in a package's place, or would lead out of the workspace.
func (t table) add(name string, what addition) {
	if !isPackage(name) || vfs.CheckNames(name) != nil || what.pack == "" && vfs.Workspace.Path(what.target).Validate() != nil {
		return
	}
	for base := ""; base != modules; name, what = path.Dir(name), (addition{}) {
		folder := path.Dir(name)
		if base = path.Base(name); t[folder] == nil {
			t[folder] = map[string]addition{}
		}
		t[folder][base] = what
	}
}

// isPackage reports a name of the form node_modules/a or node_modules/@s/a, in any folder.
func isPackage(name string) bool {
	folder, base := path.Split(name)
	folder, parent := path.Split(strings.TrimSuffix(folder, "/"))
	if strings.HasPrefix(parent, "@") {
		parent = path.Base(folder)
	}
	return parent == modules && base != modules && !strings.HasPrefix(base, "@")
}

// stampOf is "" if none of the files is there.
func stampOf(files vfs.Reader, names ...string) (stamp string) {
	for _, name := range names {
		if info, err := files.Stat(name); err == nil {
			stamp += fmt.Sprint(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// links gives the table of the links that a package manager makes for the project in a folder.
func (s *Store) links(plain *vfs.View, project string) (any, error) {
	work := func() (any, error) {
		links, err := s.Links(plain, project)
		found := table{}
		for name, target := range links {
			found.add(name, addition{target: target})
		}
		return found, err
	}
	files := plain.Store(vfs.Workspace)
	if stamp := stampOf(files, path.Join(project, modules, ".pnpm/lock.yaml"), path.Join(project, modules, ".modules.yaml")); stamp != "" {
		return s.recall("pnpm "+project, stamp, work)
	}
	// Other links follow from many manifests, so no one stamp tells of a change.
	if declaresLinks(files, project) {
		return work()
	}
	return table(nil), nil
}

// declaresLinks spares most projects the loading of the module that works links out.
func declaresLinks(files vfs.Reader, project string) bool {
	text, err := files.ReadFile(path.Join(project, manifest))
	if err != nil {
		return false
	}
	ranges := gjson.GetBytes(text, "dependencies").Raw + gjson.GetBytes(text, "devDependencies").Raw + gjson.GetBytes(text, "optionalDependencies").Raw
	for sign := range strings.FieldsSeq(`"link: "file: "portal: ".`) {
		if strings.Contains(ranges, sign) {
			return true
		}
	}
	return gjson.GetBytes(text, "workspaces").Exists() || stampOf(files, path.Join(project, "pnpm-workspace.yaml")) != ""
}

// layouts gives the tables of what was installed here, by project.
func (s *Store) layouts() (any, error) {
	return s.recall(layoutsFile, stampOf(s.Files, layoutsFile), func() (any, error) {
		text, err := s.Files.ReadFile(layoutsFile)
		if err != nil && !vfs.Missing(err) {
			return nil, err
		}
		tables := map[string]table{}
		gjson.ParseBytes(text).ForEach(func(project, layout gjson.Result) bool {
			found := table{}
			tables[project.Str] = found
			layout.ForEach(func(name, placed gjson.Result) bool {
				found.add(path.Join(project.Str, name.Str), addition{placed.Get("target").Str, placed.Get("pack").Str})
				return true
			})
			return true
		})
		return tables, nil
	})
}
