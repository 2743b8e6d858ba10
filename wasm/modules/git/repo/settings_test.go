package repo

import (
	"fmt"
	"strings"
	"testing"
)

func TestStatusFollowsTheRepositorysSettings(t *testing.T) {
	f := newFixture(t, map[string]string{"assumed": "1", "shared": "[core]\nexcludesFile = rules\nignoreCase\n", "rules": "*.tmp\nOUT/\n"})
	f.commit("First")
	f.git("config", "include.path", "../shared")
	f.git("update-index", "--assume-unchanged", "assumed")
	f.git("update-index", "--split-index")
	f.write(".git/info/exclude", "!kept.tmp\n")
	for _, name := range []string{"assumed", "a.TMP", "kept.tmp", "out/b", "new"} {
		f.write(name, "22")
	}
	f.same("git's status", f.git("status", "--porcelain", "-uall"), "?? kept.tmp\n?? new\n")
	f.same("status", f.all("git_status", args{}), "?? kept.tmp\n?? new\n")

	f.git("config", "--remove-section", "include")
	f.git("config", "core.excludesFile", "~/rules")
	if result, err := f.call("git_status", args{}); err != nil || !strings.Contains(fmt.Sprint(result.Notes), "core.excludesFile is outside") {
		t.Errorf("got %+v, %v", result, err)
	}
}
